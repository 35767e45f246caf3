// binary.cc: buffers, their views, and serialization.
#include <cstdlib>
#include <cstring>

#include "harness.h"

TEST(buffer_views)
{
    Local<ArrayBuffer> buffer = ArrayBuffer::New(isolate, 16);
    static_cast<uint8_t *>(buffer->Data())[4] = 7;
    Local<Int32Array> words = Int32Array::New(buffer, 4, 2);
    Local<DataView> view = DataView::New(buffer, 4, 3);
    uint8_t copy[8] = {};
    Line("views") << buffer->ByteLength() << words << words->Length() << words->ByteOffset()
                  << words->ByteLength() << (words->Buffer() == buffer) << view->CopyContents(copy, 8)
                  << copy[0] << Float64Array::New(buffer, 8, 1) << Uint8Array::New(buffer, 3, 2);
    std::shared_ptr<BackingStore> store = buffer->GetBackingStore();
    Line("detach") << buffer->IsDetachable() << buffer->Detach(Local<Value>()) << buffer->WasDetached()
                   << words->Length() << store->ByteLength()
                   << Uint8Array::New(ArrayBuffer::New(isolate, store), 4, 1);
    Local<ArrayBuffer> resizable = run<ArrayBuffer>("new ArrayBuffer(2, { maxByteLength: 8 })");
    Line("resizable") << resizable->IsResizableByUserJavaScript() << resizable->MaxByteLength()
                      << resizable->GetBackingStore()->MaxByteLength()
                      << static_cast<int16_t *>(
                             run<Int16Array>("new Int16Array([5, 6])")->Buffer()->Data())[1];
}

class CountingAllocator : public ArrayBuffer::Allocator
{
  public:
    void *Allocate(size_t length) override { return outstanding += length, calloc(length, 1); }
    void *AllocateUninitialized(size_t length) override { return Allocate(length); }
    void Free(void *data, size_t length) override { outstanding -= length, free(data); }
    size_t outstanding = 0;
};

TEST(buffer_stores)
{
    static char bytes[] = "host";
    CountingAllocator allocator;
    Isolate::CreateParams params;
    params.array_buffer_allocator = &allocator;
    Local<SharedArrayBuffer> shared = SharedArrayBuffer::New(isolate, 8);
    std::shared_ptr<BackingStore> shared_store = shared->GetBackingStore();
    Isolate *other = new_isolate(params);
    {
        Isolate::Scope isolate_scope(other);
        HandleScope handle_scope(other);
        Context::Scope context_scope(Context::New(other));
        auto deleter = [](void *, size_t length, void *label) {
            Line("deleted") << length << static_cast<char *>(label);
        };
        set_global("wrapped",
                   ArrayBuffer::New(other, ArrayBuffer::NewBackingStore(bytes, 4, deleter, bytes)));
        set_global("shared", SharedArrayBuffer::New(other, shared_store));
        run("new Uint8Array(wrapped)[0] = 72; new Uint8Array(shared)[1] = 9; var large = new "
            "ArrayBuffer(100000)");
        Line("allocated") << allocator.outstanding
                          << ArrayBuffer::NewBackingStore(other, 50000)->ByteLength();
    }
    other->Dispose();
    Line("afterwards") << allocator.outstanding << shared_store->IsShared() << Uint8Array::New(shared, 0, 2)
                       << shared->ByteLength();
}

class Cloner : public ValueSerializer::Delegate, public ValueDeserializer::Delegate
{
  public:
    void ThrowDataCloneError(Local<String> message) override
    {
        Isolate::GetCurrent()->ThrowException(Exception::TypeError(message));
    }

    Maybe<bool> WriteHostObject(Isolate *, Local<Object>) override
    {
        writer->WriteUint32(300);
        writer->WriteUint64(uint64_t{1} << 40);
        writer->WriteDouble(1.5);
        writer->WriteRawBytes("raw", 4);
        return Just(true);
    }

    MaybeLocal<Object> ReadHostObject(Isolate *isolate) override
    {
        uint32_t small;
        uint64_t large;
        double real;
        const void *raw;
        if (!reader->ReadUint32(&small) || !reader->ReadUint64(&large) || !reader->ReadDouble(&real) ||
            !reader->ReadRawBytes(4, &raw))
            return {};
        Line("host object") << small << large << real << static_cast<const char *>(raw);
        return Array::New(isolate, 1);
    }

    Maybe<uint32_t> GetSharedArrayBufferId(Isolate *, Local<SharedArrayBuffer> buffer) override
    {
        return store = buffer->GetBackingStore(), Just(5U);
    }
    MaybeLocal<SharedArrayBuffer> GetSharedArrayBufferFromId(Isolate *isolate, uint32_t) override
    {
        return SharedArrayBuffer::New(isolate, store);
    }

    ValueSerializer *writer = nullptr;
    ValueDeserializer *reader = nullptr;
    std::shared_ptr<BackingStore> store;
};

TEST(buffer_serialization)
{
    Local<ObjectTemplate> host_shape = ObjectTemplate::New(isolate);
    host_shape->SetInternalFieldCount(1);
    set_global("host", host_shape->NewInstance(context).ToLocalChecked());
    Cloner cloner;
    ValueSerializer writer(isolate, &cloner);
    cloner.writer = &writer;
    writer.WriteHeader();
    writer.TransferArrayBuffer(1, run<ArrayBuffer>("var moved = new ArrayBuffer(3); moved"));
    Line("written") << writer.WriteValue(
        context,
        run("({ a: 'b', host, moved, shared: new SharedArrayBuffer(2), map: new Map([['k', 2.5]]) })"));
    auto [bytes, size] = writer.Release();
    std::string hex;
    for (size_t i = 0; i < size; i++)
        hex += {"0123456789abcdef"[bytes[i] >> 4], "0123456789abcdef"[bytes[i] & 15]};
    Line("bytes") << hex;

    ValueDeserializer reader(isolate, bytes, size, &cloner);
    cloner.reader = &reader;
    reader.TransferArrayBuffer(1, ArrayBuffer::New(isolate, 30));
    Line("header") << reader.ReadHeader(context) << reader.GetWireFormatVersion();
    set_global("copy", reader.ReadValue(context).ToLocalChecked());
    Line("read") << outcome(
        "[copy.a, copy.host, copy.moved.byteLength, copy.shared.byteLength, [...copy.map]]");

    TryCatch caught(isolate);
    ValueDeserializer truncated(isolate, bytes, 6);
    Line("truncated") << truncated.ReadHeader(context) << truncated.ReadValue(context) << caught.HasCaught();
    ValueSerializer refusing(isolate, &cloner);
    Line("refused") << refusing.WriteValue(context, run("Symbol('s')")) << caught.Exception();
    free(bytes);
}

class ChoosingCloner : public Cloner
{
    bool HasCustomHostObject(Isolate *) override { return true; }
    Maybe<bool> IsHostObject(Isolate *isolate, Local<Object> object) override
    {
        return object->Has(isolate->GetCurrentContext(), str("isHost"));
    }
};

TEST(buffer_host_objects)
{
    ChoosingCloner cloner;
    ValueSerializer writer(isolate, &cloner);
    cloner.writer = &writer;
    writer.SetTreatArrayBufferViewsAsHostObjects(true);
    writer.WriteHeader();
    writer.WriteValue(context, run("[{ isHost: 1 }, { plain: 1 }, new Uint8Array(1)]")).Check();
    auto [bytes, size] = writer.Release();
    ValueDeserializer reader(isolate, bytes, size, &cloner);
    cloner.reader = &reader;
    reader.ReadHeader(context).Check();
    MaybeLocal<Value> copy = reader.ReadValue(context);
    Line("read")
        << copy << ArrayBuffer::MaybeNew(isolate, size_t{1} << 50).IsEmpty()
        << ArrayBuffer::NewBackingStore(bytes, size, BackingStore::EmptyDeleter, nullptr)->IsShared();
    free(bytes);
}
