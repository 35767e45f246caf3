// errors.cc: exceptions, messages, stack traces and termination.
#include <thread>

#include "harness.h"

TEST(error_try_catch)
{
    Local<Object> cause = run<Object>("({ cause: 1 })");
    Line("errors") << Exception::Error(str("a")) << Exception::RangeError(str("b"))
                   << Exception::ReferenceError(str("c")) << Exception::SyntaxError(str("d"))
                   << Exception::TypeError(str("e"), cause).As<Object>()->Get(context, str("cause"));
    TryCatch outer(isolate);
    {
        TryCatch inner(isolate);
        Line("before") << inner.HasCaught() << inner.Exception() << inner.Message().IsEmpty();
        Line("thrown") << try_run("throw 5") << inner.HasCaught() << inner.Exception() << inner.CanContinue()
                       << inner.HasTerminated() << inner.StackTrace(context);
        inner.Reset();
        Line("reset") << inner.HasCaught() << try_run("function f() { null.x; }\nf()")
                      << inner.StackTrace(context) << outer.HasCaught();
        inner.ReThrow();
    }
    Line("rethrown") << outer.HasCaught() << outer.Exception();
    outer.Reset();
    isolate->ThrowException(num(3));
    Line("from the host") << outer.Exception();
    set_function("fail",
                 [](const FunctionCallbackInfo<Value> &info) { info.GetIsolate()->ThrowException(info[0]); });
    set_function("pass", [](const FunctionCallbackInfo<Value> &) { Line("passing") << try_run("fail(8)"); });
    set_function("swallow", [](const FunctionCallbackInfo<Value> &info) {
        info.GetReturnValue().Set(str(outcome("fail(9)").c_str()));
    });
    Line("callbacks") << outcome("try { fail(7); } catch (e) { e; }") << outcome("pass()")
                      << outcome("swallow()");
}

static void show_message(const char *label, Local<Message> message)
{
    Local<Context> context = Isolate::GetCurrent()->GetCurrentContext();
    Line(label) << message->Get() << message->GetScriptResourceName() << message->GetLineNumber(context)
                << message->GetStartColumn(context) << message->GetEndColumn(context)
                << message->GetStartPosition() << message->GetEndPosition() << message->GetSourceLine(context)
                << message->GetScriptOrigin().ResourceName();
}

TEST(error_messages)
{
    TryCatch caught(isolate);
    Line("syntax") << try_run("let a = 1;\nlet b = a wrong;", "syntax.js");
    show_message("syntax", caught.Message());
    ScriptOrigin origin(str("shifted.js"), 10);
    Line("thrown") << Script::Compile(context, str("1;\n  throw new Error('here');"), &origin)
                          .ToLocalChecked()
                          ->Run(context);
    show_message("thrown", caught.Message());
    Line("created")
        << Exception::CreateMessage(isolate, run("\nnew RangeError('made')"))->GetLineNumber(context);
}

TEST(error_listeners)
{
    MessageCallback listener = [](Local<Message> message, Local<Value> data) {
        Line("heard") << message->Get() << data;
    };
    isolate->AddMessageListener(listener);
    Line("uncaught") << try_run("throw 'loose'");
    {
        TryCatch caught(isolate);
        Line("quiet") << try_run("throw 'quiet'") << caught.IsVerbose();
        caught.SetVerbose(true);
        Line("verbose") << try_run("throw 'verbose'") << caught.Exception();
    }
    isolate->RemoveMessageListeners(listener);
    isolate->AddMessageListener(listener, str("with data"));
    isolate->SetAbortOnUncaughtExceptionCallback([](Isolate *) { return false; });
    isolate->SetFatalErrorHandler([](const char *, const char *) {});
    Line("again") << try_run("throw 'again'");
}

static void show_trace(Isolate *isolate, Local<StackTrace> trace)
{
    for (int i = 0; i < trace->GetFrameCount(); i++) {
        Local<StackFrame> frame = trace->GetFrame(isolate, static_cast<uint32_t>(i));
        Line("frame") << frame->GetFunctionName() << frame->GetScriptName() << frame->GetLineNumber()
                      << frame->GetColumn() << frame->IsConstructor() << frame->IsEval();
    }
}

TEST(error_stack_traces)
{
    set_function("trace", [](const FunctionCallbackInfo<Value> &info) {
        show_trace(info.GetIsolate(),
                   StackTrace::CurrentStackTrace(info.GetIsolate(), info[0].As<Int32>()->Value()));
    });
    run("function inner(n) { trace(n); }\nfunction Outer(n) { inner(n); }\nnew Outer(10); new Outer(1);");
    isolate->SetCaptureStackTraceForUncaughtExceptions(true);
    TryCatch caught(isolate);
    Line("thrown") << try_run("function fail() { throw new Error; }\nfail();");
    show_trace(isolate, caught.Message()->GetStackTrace());
    Line("of the error") << Exception::GetStackTrace(caught.Exception())->GetFrameCount();
}

TEST(error_termination)
{
    set_function("start", [](const FunctionCallbackInfo<Value> &info) {
        std::thread([isolate = info.GetIsolate()] { isolate->TerminateExecution(); }).join();
    });
    {
        TryCatch caught(isolate);
        Line("terminated")
            << try_run("var finished = false; try { start(); for (;;); } finally { finished = true; }")
                   .IsEmpty()
            << caught.HasCaught() << caught.HasTerminated() << caught.CanContinue();
    }
    Line("usable again") << isolate->IsExecutionTerminating() << outcome("finished");
    set_function("contain", [](const FunctionCallbackInfo<Value> &info) {
        TryCatch caught(info.GetIsolate());
        Line("inner") << try_run("start(); for (;;);").IsEmpty()
                      << info.GetIsolate()->IsExecutionTerminating();
        info.GetIsolate()->CancelTerminateExecution();
    });
    Line("cancelled") << outcome("contain(), 'went on'");
    static bool was_interrupted;
    set_function("interrupted",
                 [](const FunctionCallbackInfo<Value> &info) { info.GetReturnValue().Set(was_interrupted); });
    isolate->RequestInterrupt([](Isolate *, void *flag) { *static_cast<bool *>(flag) = true; },
                              &was_interrupted);
    Line("interrupt") << outcome("while (!interrupted()); 'done'");
}
