// exception.h: errors, catching them, their messages and stack traces.
#pragma once

#include "script.h"

namespace v8
{

// An array of the fields below, which no script sees.
class StackFrame
{
  public:
    Local<String> GetFunctionName() const { return text(function_name); }
    Local<String> GetScriptName() const { return text(script_name); }
    Local<String> GetScriptNameOrSourceURL() const { return GetScriptName(); }
    int GetLineNumber() const { return number(line); }
    int GetColumn() const { return number(column); }
    int GetSourcePosition() const { return number(position); }
    int GetScriptId() const { return number(script_id); }
    bool IsConstructor() const { return number(is_constructor); }
    bool IsEval() const { return number(is_eval); }
    bool IsWasm() const { return number(is_wasm); }

  private:
    friend class StackTrace;
    enum Field {
        function_name,
        script_name,
        line,
        column,
        position,
        script_id,
        is_constructor,
        is_eval,
        is_wasm,
        field_count
    };

    static Local<StackFrame> from(vt_isolate *iso, const vt_frame &frame)
    {
        vt_value fields[field_count] = {frame.function_name ? frame.function_name : vt_undefined(),
                                        frame.script_name,
                                        vt_int32_new(iso, frame.line),
                                        vt_int32_new(iso, frame.column),
                                        vt_number_new(iso, frame.position),
                                        vt_int32_new(iso, frame.script_id),
                                        vt_int32_new(iso, frame.is_constructor),
                                        vt_int32_new(iso, frame.is_eval),
                                        vt_int32_new(iso, frame.is_wasm)};
        return internal::local(vt_array_new(iso, field_count, fields));
    }

    vt_value get(Field field) const
    {
        return vt_object_get_index(internal::current(), internal::self(this), field);
    }
    int number(Field field) const { return static_cast<int>(vt_number_value(get(field))); }

    Local<String> text(Field field) const
    {
        vt_value value = get(field);
        return internal::local(vt_is_string(value) && vt_string_length(value) ? value : nullptr);
    }
};

class StackTrace
{
  public:
    // Every frame has all its details.
    enum StackTraceOptions { kOverview, kDetailed };

    static Local<StackTrace> CurrentStackTrace(Isolate *isolate, int frame_limit,
                                               StackTraceOptions = kDetailed)
    {
        return internal::local(vt_stack_current(internal::raw(isolate), static_cast<uint32_t>(frame_limit)));
    }

    int GetFrameCount() const { return static_cast<int>(vt_stack_length(internal::self<vt_stack>(this))); }

    Local<StackFrame> GetFrame(Isolate *isolate, uint32_t index) const
    {
        vt_frame frame;
        bool is_filled =
            vt_stack_frame(internal::raw(isolate), internal::self<vt_stack>(this), index, &frame);
        return is_filled ? StackFrame::from(internal::raw(isolate), frame) : Local<StackFrame>();
    }
};

class Message
{
  public:
    static constexpr int kNoLineNumberInfo = 0, kNoColumnInfo = 0, kNoScriptIdInfo = 0;

    Local<String> Get() const { return internal::local(vt_message_text(internal::current(), message())); }
    Local<StackTrace> GetStackTrace() const
    {
        return internal::local(vt_message_stack(internal::current(), message()));
    }
    Local<Value> GetScriptResourceName() const { return internal::local(place().script_name); }
    ScriptOrigin GetScriptOrigin() const
    {
        return ScriptOrigin(GetScriptResourceName(), 0, 0, false, place().script_id);
    }
    [[nodiscard]] MaybeLocal<String> GetSourceLine(Local<Context>) const
    {
        return internal::local(place().source_line);
    }
    [[nodiscard]] Maybe<int> GetLineNumber(Local<Context>) const { return Just(int{place().line}); }
    int GetStartPosition() const { return static_cast<int>(place().position); }
    int GetEndPosition() const { return static_cast<int>(place().end_position); }
    int GetStartColumn() const { return shifted(&vt_location::column); }
    int GetEndColumn() const { return shifted(&vt_location::end_column); }
    [[nodiscard]] Maybe<int> GetStartColumn(Local<Context>) const { return Just(GetStartColumn()); }
    [[nodiscard]] Maybe<int> GetEndColumn(Local<Context>) const { return Just(GetEndColumn()); }
    Isolate *GetIsolate() const { return internal::wrap(internal::current()); }

  private:
    vt_message message() const { return internal::self<vt_message>(this); }

    vt_location place() const
    {
        vt_location location{};
        if (vt_message_location(internal::current(), message(), &location) != VT_YES) {
            location.script_name = vt_undefined();
            location.source_line = vt_string_new(internal::current(), "");
        }
        return location;
    }

    int shifted(uint32_t vt_location::*column) const
    {
        vt_location location = place();
        return static_cast<int>(location.*column) + location.column_offset;
    }
};

class Exception
{
  public:
    static Local<Value> Error(Local<String> message, Local<Value> options = {})
    {
        return make(VT_PLAIN_ERROR, message, options);
    }
    static Local<Value> RangeError(Local<String> message, Local<Value> options = {})
    {
        return make(VT_RANGE_ERROR, message, options);
    }
    static Local<Value> ReferenceError(Local<String> message, Local<Value> options = {})
    {
        return make(VT_REFERENCE_ERROR, message, options);
    }
    static Local<Value> SyntaxError(Local<String> message, Local<Value> options = {})
    {
        return make(VT_SYNTAX_ERROR, message, options);
    }
    static Local<Value> TypeError(Local<String> message, Local<Value> options = {})
    {
        return make(VT_TYPE_ERROR, message, options);
    }

    static Local<Message> CreateMessage(Isolate *isolate, Local<Value> exception)
    {
        return internal::local(vt_message_of_error(internal::raw(isolate), internal::raw(exception)));
    }
    static Local<StackTrace> GetStackTrace(Local<Value> exception)
    {
        return internal::local(vt_stack_of_error(internal::current(), internal::raw(exception)));
    }

  private:
    static Local<Value> make(vt_error_type type, Local<String> message, Local<Value> options)
    {
        return internal::local(
            vt_error_new(internal::current(), type, internal::raw(message), internal::raw(options)));
    }
};

class TryCatch : internal::OnStack
{
  public:
    explicit TryCatch(Isolate *isolate) : iso_(internal::raw(isolate)) { vt_try_begin(iso_, &try_catch_); }
    ~TryCatch() { vt_try_end(iso_, &try_catch_); }

    bool HasCaught() const { return try_catch_.has_caught; }
    bool HasTerminated() const { return try_catch_.has_terminated; }
    bool CanContinue() const { return !HasTerminated(); }
    Local<Value> Exception() const
    {
        return internal::local(HasTerminated() ? vt_null() : vt_try_exception(iso_, &try_catch_));
    }
    Local<v8::Message> Message() const { return internal::local(vt_try_message(iso_, &try_catch_)); }
    [[nodiscard]] MaybeLocal<Value> StackTrace(Local<Context> context) const
    {
        return StackTrace(context, Exception());
    }
    void Reset() { vt_try_reset(&try_catch_); }
    void SetVerbose(bool is_verbose) { try_catch_.is_verbose = is_verbose; }
    bool IsVerbose() const { return try_catch_.is_verbose; }

    Local<Value> ReThrow()
    {
        try_catch_.will_rethrow = HasCaught();
        return internal::local(HasCaught() ? vt_undefined() : nullptr);
    }

    [[nodiscard]] static MaybeLocal<Value> StackTrace(Local<Context> context, Local<Value> exception)
    {
        if (exception.IsEmpty() || !exception->IsObject())
            return {};
        Local<String> key = String::NewFromUtf8Literal(internal::wrap(internal::current()), "stack");
        Local<Object> error = exception.As<Object>();
        return error->Has(context, key).FromMaybe(false) ? error->Get(context, key) : MaybeLocal<Value>();
    }

  private:
    vt_isolate *iso_;
    vt_try_catch try_catch_;
};

} // namespace v8
