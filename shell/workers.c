// workers.c: the `Worker` class, a worker's own globals, and the delivery of events to both.
#include <stdlib.h>
#include <string.h>

#include "shell/workers.h"

// Null once the worker's thread has ended.
static Worker *worker_of(vt_call *call) { return vt_object_get_pointer(call->receiver, 0); }

// Messages that wait are in no isolate's heap, so they are held to a share of its limit.
enum { MAILBOX_DIVISOR = 2 };

// `receiver` may be null.
static vt_parcel *pack_arguments(vt_call *call, Shell *receiver)
{
    if (receiver && mailbox_bytes(receiver) > vt_isolate_statistics(call->isolate).limit / MAILBOX_DIVISOR) {
        vt_throw_error(call->isolate, VT_RANGE_ERROR, "Too many messages are waiting to be received");
        return NULL;
    }
    return vt_host_pack(call->isolate, vt_call_argument(call, 0), vt_call_argument(call, 1));
}

static void post_to_worker(vt_call *call)
{
    vt_parcel *parcel = pack_arguments(call, worker_of(call) ? &worker_of(call)->shell : NULL);
    if (parcel && worker_of(call))
        worker_send_down(worker_of(call), parcel);
    else
        vt_parcel_dispose(parcel);
}

static void terminate_worker(vt_call *call)
{
    Worker *worker = worker_of(call);
    if (worker) {
        worker->is_ignored = true;
        worker_terminate(worker);
    }
}

static void post_to_parent(vt_call *call)
{
    vt_parcel *parcel = pack_arguments(call, shell_of(call->isolate)->worker->parent);
    if (parcel)
        worker_send_up(shell_of(call->isolate)->worker, MESSAGE_DATA, parcel);
}

static void close_worker(vt_call *call) { shell_of(call->isolate)->is_closing = true; }

// Sets the kind that the options' `type` asks for, if any. Throws.
static bool read_type(vt_isolate *iso, vt_value options, InputKind *kind)
{
    static const struct {
        const char *name;
        InputKind kind;
    } types[] = {{"classic", INPUT_SCRIPT}, {"module", INPUT_MODULE}, {"string", INPUT_CODE}};
    vt_value type = vt_is_object(options) ? vt_object_get_named(iso, options, "type") : vt_undefined();
    if (!type || vt_is_undefined(type))
        return type;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (vt_strict_equals(iso, type, vt_string_new(iso, types[i].name))) {
            *kind = types[i].kind;
            return true;
        }
    }
    vt_throw_error(iso, VT_TYPE_ERROR, "A worker's type must be 'classic', 'module' or 'string'");
    return false;
}

static void construct_worker(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    if (vt_is_undefined(vt_call_new_target(call))) {
        vt_throw_error(iso, VT_TYPE_ERROR, "Constructor Worker requires 'new'");
        return;
    }

    vt_utf8 text = vt_to_utf8(iso, vt_call_argument(call, 0));
    InputKind kind = text.bytes ? input_kind_of_file(text.bytes) : INPUT_SCRIPT;
    if (text.bytes && read_type(iso, vt_call_argument(call, 1), &kind)) {
        Worker *worker = worker_start(shell_of(iso), (Input){kind, allocated(strdup(text.bytes))});
        if (worker) {
            worker->object = vt_persistent_new(iso, call->receiver);
            vt_object_set_pointer(call->receiver, 0, worker);
        } else {
            vt_throw_error(iso, VT_PLAIN_ERROR, "Cannot start a thread for the worker");
        }
    }
    vt_utf8_dispose(text);
}

static void add_method(vt_isolate *iso, vt_template owner, vt_method method)
{
    vt_function_options options = {
        .callback = method.callback, .signature = owner, .length = method.length, .is_method = true};
    vt_template function = vt_function_template_new(iso, &options);
    vt_value name = vt_string_new(iso, method.name);
    vt_function_template_set_name(iso, function, name);
    vt_template_set(iso, vt_function_template_prototype(iso, owner), name, function,
                    VT_WRITABLE | VT_CONFIGURABLE);
}

bool workers_install(Shell *shell)
{
    static const vt_method of_worker[] = {{"postMessage", 1, post_to_parent}, {"close", 0, close_worker}};
    vt_isolate *iso = shell->iso;
    vt_template worker =
        vt_function_template_new(iso, &(vt_function_options){.callback = construct_worker, .length = 1});
    vt_function_template_set_name(iso, worker, vt_string_new(iso, "Worker"));
    vt_object_template_set_field_count(iso, vt_function_template_instance(iso, worker), 1);
    add_method(iso, worker, (vt_method){"postMessage", 1, post_to_worker});
    add_method(iso, worker, (vt_method){"terminate", 0, terminate_worker});
    vt_value global = vt_host_global(iso);
    if (!vt_host_define(iso, global, "Worker", vt_template_instantiate(iso, worker)))
        return false;
    return !shell->worker || (vt_object_define_methods(iso, global, COUNT_OF(of_worker), of_worker, NULL) &&
                              vt_host_define(iso, global, "self", global) &&
                              vt_host_define(iso, global, "onmessage", vt_null()));
}

// Empty if there is none.
static vt_value find_handler(vt_isolate *iso, vt_value target, const char *name)
{
    vt_value handler = vt_object_get_named(iso, target, name);
    return handler && vt_is_callable(handler) ? handler : NULL;
}

bool has_message_handler(vt_isolate *iso)
{
    vt_scope scope = vt_scope_open(iso);
    bool found = find_handler(iso, vt_host_global(iso), "onmessage");
    vt_scope_close(iso, scope);
    return found;
}

static bool add_field(vt_isolate *iso, vt_value event, const char *name, vt_value value)
{
    return value && vt_object_set_named(iso, event, name, value);
}

static vt_value error_event(vt_isolate *iso, vt_value exception, vt_message message)
{
    vt_value event = vt_object_new(iso), text = vt_to_string(iso, exception);
    add_field(iso, event, "message", text ? text : vt_string_new(iso, "Uncaught exception"));
    vt_location location;
    if (message && vt_message_location(iso, message, &location) == VT_YES) {
        add_field(iso, event, "filename", location.script_name);
        add_field(iso, event, "lineno", vt_int32_new(iso, location.line));
        add_field(iso, event, "colno", vt_number_new(iso, location.column + 1));
    }
    return event;
}

void workers_forward_exception(Shell *shell, vt_value exception, vt_message message)
{
    vt_isolate *iso = shell->iso;
    vt_try_catch ignored;
    vt_try_begin(iso, &ignored);
    vt_value event = error_event(iso, exception, message);
    vt_parcel *parcel =
        add_field(iso, event, "error", exception) ? vt_host_pack(iso, event, vt_undefined()) : NULL;
    // Of an exception that cannot be cloned, only the text arrives.
    if (!parcel && add_field(iso, event, "error", vt_object_get_named(iso, event, "message")))
        parcel = vt_host_pack(iso, event, vt_undefined());
    vt_try_end(iso, &ignored);
    if (parcel)
        worker_send_up(shell->worker, MESSAGE_ERROR, parcel);
}

static void deliver_data(vt_isolate *iso, vt_value target, vt_parcel *parcel)
{
    vt_value handler = find_handler(iso, target, "onmessage"), event = vt_object_new(iso);
    if (handler && add_field(iso, event, "data", vt_host_unpack(iso, parcel)))
        vt_function_call(iso, handler, target, 1, &event);
}

static vt_value heap_limit_event(vt_isolate *iso)
{
    vt_value text = vt_string_new(iso, "A worker exceeded the heap limit"),
             event = error_event(iso, text, NULL);
    return add_field(iso, event, "error", text) ? event : NULL;
}

// Without a handler, the error is the parent's own.
static void deliver_error(Shell *shell, vt_value target, vt_parcel *parcel)
{
    vt_isolate *iso = shell->iso;
    vt_value event = parcel ? vt_host_unpack(iso, parcel) : heap_limit_event(iso);
    vt_value error = event ? vt_object_get_named(iso, event, "error") : NULL;
    vt_value handler = error ? find_handler(iso, target, "onerror") : NULL;
    if (handler)
        vt_function_call(iso, handler, target, 1, &event);
    else if (error)
        shell_report_exception(iso, error, NULL);
}

void workers_deliver_one(Shell *shell)
{
    vt_isolate *iso = shell->iso;
    Message *message = mailbox_take(shell);
    Worker *sender = message->sender;
    vt_scope scope = vt_scope_open(iso);
    vt_value target = sender ? vt_persistent_get(iso, sender->object) : vt_host_global(iso);
    bool is_ignored = sender && sender->is_ignored;
    if (message->kind == MESSAGE_EXIT) {
        vt_object_set_pointer(target, 0, NULL);
        worker_dispose(sender);
    } else if (message->kind == MESSAGE_DATA && !is_ignored) {
        deliver_data(iso, target, message->parcel);
    } else if (!is_ignored) {
        deliver_error(shell, target, message->parcel);
    }
    vt_scope_close(iso, scope);
    message_dispose(message);
}
