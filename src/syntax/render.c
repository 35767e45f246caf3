// render.c: parses an expression again, and prints its outline.
#include "syntax/render.h"

#include "base/number_text.h"
#include "syntax/parser.h"

typedef struct {
    RenderedExpression *out;
    Text source;
    const Guard *guard;
} Renderer;

static void add_text(Renderer *r, Text text)
{
    for (uint32_t i = 0; i < text.length && r->out->length < ARRAY_LENGTH(r->out->units); i++)
        r->out->units[r->out->length++] = text_at(text, i);
}

static void add(Renderer *r, const char *ascii) { add_text(r, text_latin1(ascii, strlen(ascii))); }

static void render(Renderer *r, const Node *node);

static void render_list(Renderer *r, const char *open, const Node *first, const char *separator,
                        const char *close)
{
    add(r, open);
    for (const Node *item = first; item; item = item->next) {
        render(r, item);
        add(r, item->next ? separator : "");
    }
    add(r, close);
}

static void render_member(Renderer *r, const Node *node)
{
    const Node *key = node->kind == NODE_INDEX ? node->binary.right : NULL;
    bool is_dotted = key ? key->kind == NODE_STRING : node->kind == NODE_MEMBER;
    render(r, key ? node->binary.left : node->member.object);
    add(r, node->flags & NODE_OPTIONAL ? "?." : is_dotted ? "." : "");
    add(r, is_dotted ? "" : "[");
    if (key && !is_dotted)
        render(r, key);
    else
        add_text(r, key ? key->string.text : node->member.name->text);
    add(r, is_dotted ? "" : "]");
}

static void render_operation(Renderer *r, const Node *node)
{
    add(r, "(");
    if (node->kind == NODE_UNARY) {
        add(r, token_spelling[node->token]);
        add(r, is_identifier_name(node->token) ? " " : "");
        render(r, node->operand);
    } else {
        render(r, node->binary.left);
        add(r, " ");
        add(r, token_spelling[node->token]);
        add(r, " ");
        render(r, node->binary.right);
    }
    add(r, ")");
}

static void render(Renderer *r, const Node *node)
{
    char digits[NUMBER_TEXT_SIZE];
    switch (guard_stack_exhausted(r->guard) ? NODE_INVALID : node->kind) {
    case NODE_NUMBER: return add_text(r, text_latin1(digits, format_number(node->number, digits)));
    case NODE_STRING:
        add(r, "\"");
        add_text(r, node->string.text);
        return add(r, "\"");
    case NODE_IDENTIFIER: return add_text(r, node->identifier.name->text);
    case NODE_NULL:
    case NODE_TRUE:
    case NODE_FALSE:
    case NODE_THIS:
    case NODE_REGEXP: return add_text(r, text_slice(r->source, node->start, node->end));
    case NODE_ARRAY: return render_list(r, "[", node->list.first, ",", "]");
    case NODE_OBJECT: return render_list(r, "{", node->list.first, "", "}");
    case NODE_SEQUENCE: return render_list(r, "(", node->list.first, " , ", ")");
    case NODE_MEMBER:
    case NODE_PRIVATE_MEMBER:
    case NODE_INDEX: return render_member(r, node);
    case NODE_OPTIONAL_CHAIN: return render(r, node->operand);
    case NODE_ASSIGN: return render(r, node->binary.left);
    case NODE_CALL: render(r, node->call.callee); return add(r, "(...)");
    case NODE_UNARY:
    case NODE_BINARY:
    case NODE_LOGICAL: return render_operation(r, node);
    default: return add(r, "(intermediate value)");
    }
}

void render_expression(Guard *guard, Text expression, uint16_t traits, RenderedExpression *out)
{
    Arena summaries = {.guard = guard};
    Parse parse = {.guard = guard, .source = expression, .lasting = &summaries};
    const Node *node = parse_fragment(&parse, traits);
    Renderer renderer = {out, expression, guard};
    out->length = out->callee_length = 0;
    if (node && node->kind == NODE_CALL) {
        render(&renderer, node->call.callee);
        out->callee_length = out->length;
        add(&renderer, "(...)");
    } else if (node) {
        render(&renderer, node);
    }
    parse_free(&parse);
    arena_free(&summaries);
}
