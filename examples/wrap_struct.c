// wrap_struct.c: a C struct as a JavaScript class, freed when its object is collected.
#include "support.h"

typedef struct {
    double balance;
} Account;

static void free_account(vt_isolate *iso, const vt_weak_info *info)
{
    Account *account = info->data;
    printf("freed an account of %g\n", account->balance);
    free(account);
    vt_persistent_dispose(iso, info->persistent);
}

static void account_construct(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    if (vt_is_undefined(vt_call_new_target(call))) {
        vt_throw_error(iso, VT_TYPE_ERROR, "Account requires 'new'");
        return;
    }
    Account *account = calloc(1, sizeof(*account));
    if (!account) {
        vt_throw_error(iso, VT_RANGE_ERROR, "Out of memory");
        return;
    }
    vt_object_set_pointer(call->receiver, 0, account);
    vt_persistent_make_weak(iso, vt_persistent_new(iso, call->receiver), free_account, account);
}

// The engine has checked that the receiver is an Account.
static void account_deposit(vt_call *call)
{
    Account *account = vt_object_get_pointer(call->receiver, 0);
    double amount;
    if (!vt_to_number(call->isolate, vt_call_argument(call, 0), &amount))
        return;
    account->balance += amount;
    vt_call_return(call, vt_number_new(call->isolate, account->balance));
}

static vt_template account_class(vt_isolate *iso)
{
    static const vt_method methods[] = {{"deposit", 1, account_deposit}};
    vt_template class = vt_function_template_new(iso, &(vt_function_options){.callback = account_construct});
    vt_function_template_set_name(iso, class, vt_string_new(iso, "Account"));
    vt_object_template_set_field_count(iso, vt_function_template_instance(iso, class), 1);
    vt_template_set_methods(iso, vt_function_template_prototype(iso, class), 1, methods, NULL);
    return class;
}

int main(void)
{
    vt_platform *platform = vt_platform_new(NULL);
    vt_isolate *iso = new_isolate(platform);
    vt_value global = enter_console_context(iso);
    vt_value constructor = vt_template_instantiate(iso, account_class(iso));
    bool ok = constructor && vt_object_set_named(iso, global, "Account", constructor) &&
              run(iso, "const kept = new Account();\n"
                       "kept.deposit(2);\n"
                       "console.log(kept.deposit(3), new Account().deposit(1));\n"
                       "try { kept.deposit.call({}, 1) } catch (error) { console.log(error.name) }");
    vt_isolate_collect_garbage(iso); // frees the second account
    vt_isolate_finalize_weak(iso);   // and this the first
    vt_isolate_dispose(iso);
    vt_platform_dispose(platform);
    return ok ? 0 : 1;
}
