// through_quickjs.cc: the same jobs as in through_v8.cc, on QuickJS's own API.
#include <cstring>
#include <memory>
#include <vector>

#include "measure.h"
#include "quickjs.h"

static JSValue run(JSContext *context, const char *source)
{
    return JS_Eval(context, source, strlen(source), "script", JS_EVAL_TYPE_GLOBAL);
}

static JSContext *context_that_ran_script(JSRuntime *runtime)
{
    JSContext *context = JS_NewContext(runtime);
    JS_FreeValue(context, run(context, one_line_script));
    return context;
}

struct Instance {
    ~Instance()
    {
        JS_FreeContext(context);
        JS_FreeRuntime(runtime);
    }

    JSRuntime *runtime = JS_NewRuntime();
    JSContext *context = context_that_ran_script(runtime);
};

static void measure_memory()
{
    Instance first;
    double before = resident_kilobytes();
    std::vector<Instance> instances(live_isolates);
    printf("memory %.1f\n", (resident_kilobytes() - before) / live_isolates);
}

static JSValue add(JSContext *context, JSValueConst, int, JSValueConst *arguments)
{
    double a, b;
    JS_ToFloat64(context, &a, arguments[0]);
    JS_ToFloat64(context, &b, arguments[1]);
    return JS_NewFloat64(context, a + b);
}

static void measure_in_context(JSContext *context)
{
    JSValue increment = run(context, increment_script), loop = run(context, host_loop_script);
    measure("call-in", [&](int count) {
        for (int i = 0; i < count; i++) {
            JSValue argument = JS_NewInt32(context, i);
            JS_FreeValue(context, JS_Call(context, increment, JS_UNDEFINED, 1, &argument));
        }
    });
    JSValue global = JS_GetGlobalObject(context);
    JS_SetPropertyStr(context, global, "add", JS_NewCFunction(context, add, "add", 2));
    measure("call-out", [&](int count) {
        JSValue argument = JS_NewInt32(context, count);
        JS_FreeValue(context, JS_Call(context, loop, JS_UNDEFINED, 1, &argument));
    });
    JSAtom id = JS_NewAtom(context, "id"), name = JS_NewAtom(context, "name");
    measure("object", [&](int count) {
        for (int i = 0; i < count; i++) {
            JSValue object = JS_NewObject(context);
            JS_SetProperty(context, object, id, JS_NewInt32(context, i));
            JS_SetProperty(context, object, name, JS_NewString(context, "a new string"));
            JS_FreeValue(context, JS_GetProperty(context, object, id));
            JS_FreeValue(context, object);
        }
    });
    JS_FreeAtom(context, id);
    JS_FreeAtom(context, name);
    for (JSValue value : {increment, loop, global})
        JS_FreeValue(context, value);
}

int main()
{
    measure_memory();
    measure("isolate", [](int count) {
        for (int i = 0; i < count; i++)
            Instance instance;
    });
    Instance instance;
    measure("context", [&](int count) {
        for (int i = 0; i < count; i++)
            JS_FreeContext(context_that_ran_script(instance.runtime));
    });
    measure_in_context(instance.context);
}
