// startup_data.h: the bytes of a snapshot, and the callbacks that save and restore the pointers in fields.
#pragma once

#include "local.h"

namespace v8
{

class StartupData
{
  public:
    bool CanBeRehashed() const { return true; }
    bool IsValid() const
    {
        return raw_size >= 0 && vt_snapshot_check(data, static_cast<size_t>(raw_size), nullptr);
    }

    const char *data;
    int raw_size;
};

namespace internal
{

template <class Function> struct FieldCallback {
    using CallbackFunction = Function *;
    FieldCallback(CallbackFunction function = nullptr, void *data_arg = nullptr)
        : callback(function), data(data_arg)
    {
    }

    CallbackFunction callback;
    void *data;
};

template <class Holder>
using FieldSaver = FieldCallback<StartupData(Local<Holder> holder, int index, void *data)>;
template <class Holder>
using FieldRestorer = FieldCallback<void(Local<Holder> holder, int index, StartupData payload, void *data)>;

// V8 has one callback for objects and one for contexts, where the C API has one for both.
template <template <class> class Callback> struct FieldCallbacks {
    vt_field_callback combined() { return {dispatch, this}; }

    Callback<Object> of_objects;
    Callback<Context> of_contexts;

  private:
    static void dispatch(vt_saved_field *field)
    {
        const auto &both = *static_cast<FieldCallbacks *>(field->data);
        if (field->object && both.of_objects.callback)
            run(both.of_objects, Local<Object>(local(field->object)), field);
        if (field->context && both.of_contexts.callback)
            run(both.of_contexts, Local<Context>(local(field->context)), field);
    }

    template <class Holder>
    static void run(FieldSaver<Holder> saver, Local<Holder> holder, vt_saved_field *field)
    {
        StartupData payload = saver.callback(holder, static_cast<int>(field->index), saver.data);
        if (payload.data && payload.raw_size > 0)
            vt_saved_field_write(field, payload.data, static_cast<size_t>(payload.raw_size));
        delete[] payload.data;
    }

    template <class Holder>
    static void run(FieldRestorer<Holder> restorer, Local<Holder> holder, vt_saved_field *field)
    {
        restorer.callback(holder, static_cast<int>(field->index),
                          {static_cast<const char *>(field->bytes), static_cast<int>(field->size)},
                          restorer.data);
    }
};

} // namespace internal

using SerializeInternalFieldsCallback = internal::FieldSaver<Object>;
using SerializeContextDataCallback = internal::FieldSaver<Context>;
using DeserializeInternalFieldsCallback = internal::FieldRestorer<Object>;
using DeserializeContextDataCallback = internal::FieldRestorer<Context>;

} // namespace v8
