// serializer.h: structured serialization.
#pragma once

#include "wasm.h"

namespace v8
{

namespace internal
{

inline void refuse_clone(Isolate *isolate, const char *what)
{
    vt_throw_error(raw(isolate), VT_PLAIN_ERROR, "%s could not be cloned.", what);
}

} // namespace internal

class ValueSerializer
{
  public:
    class Delegate
    {
      public:
        virtual ~Delegate() = default;
        virtual void ThrowDataCloneError(Local<String> message) = 0;
        virtual bool HasCustomHostObject(Isolate *) { return false; }
        virtual Maybe<bool> IsHostObject(Isolate *, Local<Object> object)
        {
            return Just(object->InternalFieldCount() > 0);
        }
        virtual Maybe<bool> WriteHostObject(Isolate *isolate, Local<Object>)
        {
            return internal::refuse_clone(isolate, "#<Object>"), Nothing<bool>();
        }
        virtual Maybe<uint32_t> GetSharedArrayBufferId(Isolate *isolate, Local<SharedArrayBuffer>)
        {
            return internal::refuse_clone(isolate, "#<SharedArrayBuffer>"), Nothing<uint32_t>();
        }
        virtual Maybe<uint32_t> GetWasmModuleTransferId(Isolate *isolate, Local<WasmModuleObject>)
        {
            return internal::refuse_clone(isolate, "#<Module>"), Nothing<uint32_t>();
        }
    };

    explicit ValueSerializer(Isolate *isolate, Delegate *delegate = nullptr)
    {
        vt_serializer_options options = delegate ? options_for(isolate, delegate) : vt_serializer_options{};
        serializer_ = vt_serializer_new(internal::raw(isolate), &options);
    }

    ~ValueSerializer() { vt_serializer_dispose(serializer_); }
    ValueSerializer(const ValueSerializer &) = delete;
    void operator=(const ValueSerializer &) = delete;

    void WriteHeader() { vt_serializer_write_header(serializer_); }
    void WriteUint32(uint32_t value) { vt_serializer_write_integer(serializer_, value); }
    void WriteUint64(uint64_t value) { vt_serializer_write_integer(serializer_, value); }
    void WriteDouble(double value) { vt_serializer_write_double(serializer_, value); }
    void WriteRawBytes(const void *bytes, size_t size)
    {
        vt_serializer_write_bytes(serializer_, bytes, size);
    }
    void TransferArrayBuffer(uint32_t id, Local<ArrayBuffer> buffer)
    {
        vt_serializer_transfer_buffer(serializer_, id, internal::raw(buffer));
    }
    void SetTreatArrayBufferViewsAsHostObjects(bool treat)
    {
        vt_serializer_treat_views_as_host_objects(serializer_, treat);
    }

    [[nodiscard]] Maybe<bool> WriteValue(Local<Context> context, Local<Value> value)
    {
        internal::In scope(context);
        return internal::done(vt_serializer_write_value(serializer_, internal::raw(value)));
    }

    // The bytes are the caller's to free().
    [[nodiscard]] std::pair<uint8_t *, size_t> Release()
    {
        size_t size = 0;
        uint8_t *bytes = vt_serializer_release(serializer_, &size);
        return {bytes, size};
    }

  private:
    static vt_serializer_options options_for(Isolate *isolate, Delegate *delegate)
    {
        using namespace internal;
        vt_serializer_options options{};
        options.data = delegate;
        if (delegate->HasCustomHostObject(isolate))
            options.is_host_object = [](vt_isolate *iso, vt_value object, void *data) {
                Maybe<bool> is_host = static_cast<Delegate *>(data)->IsHostObject(wrap(iso), local(object));
                return is_host.IsNothing() ? VT_THROWN : is_host.FromJust() ? VT_YES : VT_NO;
            };
        options.write_host_object = [](vt_isolate *iso, vt_serializer *, vt_value object, void *data) {
            static_cast<Delegate *>(data)->WriteHostObject(wrap(iso), local(object));
        };
        options.shared_buffer_id = [](vt_isolate *iso, vt_value buffer, void *data) {
            return static_cast<Delegate *>(data)
                ->GetSharedArrayBufferId(wrap(iso), local(buffer))
                .FromMaybe(0);
        };
        options.wasm_module_id = [](vt_isolate *iso, vt_value module, void *data) {
            return static_cast<Delegate *>(data)
                ->GetWasmModuleTransferId(wrap(iso), local(module))
                .FromMaybe(0);
        };
        options.throw_clone_error = [](vt_isolate *, vt_value message, void *data) {
            static_cast<Delegate *>(data)->ThrowDataCloneError(local(message));
        };
        return options;
    }

    vt_serializer *serializer_;
};

class ValueDeserializer
{
  public:
    class Delegate
    {
      public:
        virtual ~Delegate() = default;
        virtual MaybeLocal<Object> ReadHostObject(Isolate *isolate) { return refuse(isolate); }
        virtual MaybeLocal<SharedArrayBuffer> GetSharedArrayBufferFromId(Isolate *isolate, uint32_t)
        {
            return refuse(isolate);
        }
        virtual MaybeLocal<WasmModuleObject> GetWasmModuleFromId(Isolate *isolate, uint32_t)
        {
            return refuse(isolate);
        }

      private:
        static internal::AnyLocal refuse(Isolate *isolate)
        {
            vt_throw_error(internal::raw(isolate), VT_PLAIN_ERROR, "Unable to deserialize cloned data.");
            return {nullptr};
        }
    };

    ValueDeserializer(Isolate *isolate, const uint8_t *bytes, size_t size, Delegate *delegate = nullptr)
    {
        vt_deserializer_options options = delegate ? options_for(delegate) : vt_deserializer_options{};
        deserializer_ = vt_deserializer_new(internal::raw(isolate), bytes, size, &options);
    }

    ~ValueDeserializer() { vt_deserializer_dispose(deserializer_); }
    ValueDeserializer(const ValueDeserializer &) = delete;
    void operator=(const ValueDeserializer &) = delete;

    [[nodiscard]] Maybe<bool> ReadHeader(Local<Context> context)
    {
        internal::In scope(context);
        version_ = vt_deserializer_read_header(deserializer_);
        return internal::done(version_);
    }

    [[nodiscard]] MaybeLocal<Value> ReadValue(Local<Context> context)
    {
        internal::In scope(context);
        return internal::local(vt_deserializer_read_value(deserializer_));
    }

    uint32_t GetWireFormatVersion() const { return version_; }
    void TransferArrayBuffer(uint32_t id, Local<ArrayBuffer> buffer)
    {
        vt_deserializer_transfer_buffer(deserializer_, id, internal::raw(buffer));
    }
    [[nodiscard]] bool ReadUint64(uint64_t *value)
    {
        return vt_deserializer_read_integer(deserializer_, value);
    }
    [[nodiscard]] bool ReadDouble(double *value) { return vt_deserializer_read_double(deserializer_, value); }
    [[nodiscard]] bool ReadRawBytes(size_t size, const void **bytes)
    {
        return (*bytes = vt_deserializer_read_bytes(deserializer_, size));
    }

    [[nodiscard]] bool ReadUint32(uint32_t *value)
    {
        uint64_t wide;
        return ReadUint64(&wide) && (*value = static_cast<uint32_t>(wide), true);
    }

  private:
    static vt_deserializer_options options_for(Delegate *delegate)
    {
        using namespace internal;
        vt_deserializer_options options{};
        options.data = delegate;
        options.read_host_object = [](vt_isolate *iso, vt_deserializer *, void *data) {
            return raw(static_cast<Delegate *>(data)->ReadHostObject(wrap(iso)));
        };
        options.shared_buffer_from_id = [](vt_isolate *iso, uint32_t id, void *data) {
            return raw(static_cast<Delegate *>(data)->GetSharedArrayBufferFromId(wrap(iso), id));
        };
        options.wasm_module_from_id = [](vt_isolate *iso, uint32_t id, void *data) {
            return raw(static_cast<Delegate *>(data)->GetWasmModuleFromId(wrap(iso), id));
        };
        return options;
    }

    vt_deserializer *deserializer_;
    uint32_t version_ = 0;
};

} // namespace v8
