// buffer.h: buffers, their memory and their views.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "object.h"
#include "state.h"

namespace v8
{

// Memory is zeroed in either mode.
enum class BackingStoreInitializationMode { kZeroInitialized, kUninitialized };
enum class BackingStoreOnFailureMode { kReturnNull, kOutOfMemory };

class BackingStore
{
  public:
    using DeleterCallback = vt_store_deleter;
    static void EmptyDeleter(void *, size_t, void *) {}

    // Takes over a reference.
    explicit BackingStore(vt_store *store) : store_(store) {}
    ~BackingStore() { vt_store_dispose(store_); }
    BackingStore(const BackingStore &) = delete;
    void operator=(const BackingStore &) = delete;

    void *Data() const { return vt_store_describe(store_).bytes; }
    size_t ByteLength() const { return vt_store_describe(store_).size; }
    size_t MaxByteLength() const { return vt_store_describe(store_).max_size; }
    bool IsShared() const { return vt_store_describe(store_).is_shared; }
    bool IsResizableByUserJavaScript() const { return vt_store_describe(store_).is_resizable; }
    vt_store *store() const { return store_; }

  private:
    vt_store *store_;
};

using BackingStoreDeleterCallback = BackingStore::DeleterCallback;

namespace internal
{

// What ArrayBuffer and SharedArrayBuffer have in common.
template <class Self, bool is_shared> class Buffer : public Object
{
  public:
    VT_V8_CAST(Self)
    static constexpr size_t kMaxByteLength = (size_t{1} << 53) - 1;

    static MaybeLocal<Self> MaybeNew(Isolate *isolate, size_t size, BackingStoreInitializationMode = {})
    {
        return local((is_shared ? vt_shared_buffer_new : vt_buffer_new)(Silence(raw(isolate)), size));
    }

    static Local<Self> New(Isolate *isolate, size_t size, BackingStoreInitializationMode = {})
    {
        MaybeLocal<Self> buffer = MaybeNew(isolate, size);
        require(!buffer.IsEmpty(), "ArrayBuffer::New", "there is no memory for it; MaybeNew() reports that");
        return buffer.ToLocalChecked();
    }

    static Local<Self> New(Isolate *isolate, std::shared_ptr<BackingStore> store)
    {
        require(store && store->IsShared() == is_shared, "ArrayBuffer::New",
                "the store is for the other kind of buffer");
        return local(vt_buffer_from_store(raw(isolate), store->store()));
    }

    static std::unique_ptr<BackingStore>
    NewBackingStore(Isolate *isolate, size_t size, BackingStoreInitializationMode = {},
                    BackingStoreOnFailureMode on_failure = BackingStoreOnFailureMode::kOutOfMemory)
    {
        const vt_allocator &allocator = state_of(raw(isolate)).allocator;
        if (!allocator.allocate)
            return adopt(vt_store_new(size, is_shared), on_failure);
        void *bytes = allocator.allocate(size, allocator.data);
        return adopt(bytes || !size ? vt_store_wrap(bytes, size, is_shared, allocator.release, allocator.data)
                                    : nullptr,
                     on_failure);
    }

    static std::unique_ptr<BackingStore> NewBackingStore(void *bytes, size_t size,
                                                         BackingStore::DeleterCallback deleter, void *data)
    {
        return adopt(vt_store_wrap(bytes, size, is_shared, deleter, data),
                     BackingStoreOnFailureMode::kOutOfMemory);
    }

    size_t ByteLength() const { return vt_buffer_size(handle()); }
    size_t MaxByteLength() const { return vt_buffer_max_size(handle()); }
    void *Data() const { return vt_buffer_data(current(), handle()); }
    std::shared_ptr<BackingStore> GetBackingStore()
    {
        return std::make_shared<BackingStore>(vt_buffer_store(current(), handle()));
    }

  private:
    static std::unique_ptr<BackingStore> adopt(vt_store *store, BackingStoreOnFailureMode on_failure)
    {
        require(store || on_failure == BackingStoreOnFailureMode::kReturnNull, "NewBackingStore",
                "there is no memory for it");
        return store ? std::make_unique<BackingStore>(store) : nullptr;
    }
};

} // namespace internal

class ArrayBuffer : public internal::Buffer<ArrayBuffer, false>
{
  public:
    class Allocator
    {
      public:
        virtual ~Allocator() = default;
        virtual void *Allocate(size_t length) = 0;
        virtual void *AllocateUninitialized(size_t length) = 0;
        virtual void Free(void *data, size_t length) = 0;
        static Allocator *NewDefaultAllocator();

      private:
        // An isolate does better without the default one, since it then keeps small buffers in its heap.
        virtual bool is_default() const { return false; }
        friend class Isolate;
    };

    bool IsDetachable() const { return vt_buffer_flags(handle()) & VT_BUFFER_DETACHABLE; }
    bool WasDetached() const { return vt_buffer_flags(handle()) & VT_BUFFER_DETACHED; }
    bool IsResizableByUserJavaScript() const { return vt_buffer_flags(handle()) & VT_BUFFER_RESIZABLE; }
    void Detach() { vt_buffer_detach(internal::current(), handle()); }
    // No buffer has a detach key, so any will do.
    [[nodiscard]] Maybe<bool> Detach(Local<Value>) { return Detach(), Just(true); }
};

inline ArrayBuffer::Allocator *ArrayBuffer::Allocator::NewDefaultAllocator()
{
    class Default : public Allocator
    {
        void *Allocate(size_t length) override { return calloc(length, 1); }
        void *AllocateUninitialized(size_t length) override { return malloc(length); }
        void Free(void *data, size_t) override { free(data); }
        bool is_default() const override { return true; }
    };
    return new Default;
}

class SharedArrayBuffer : public internal::Buffer<SharedArrayBuffer, true>
{
};

class ArrayBufferView : public Object
{
  public:
    VT_V8_CAST(ArrayBufferView)
    Local<ArrayBuffer> Buffer() { return internal::local(vt_view_buffer(internal::current(), handle())); }
    size_t ByteOffset() { return vt_view_describe(handle()).byte_offset; }
    size_t ByteLength() { return vt_view_describe(handle()).byte_length; }

    size_t CopyContents(void *destination, size_t capacity)
    {
        vt_view_info view = vt_view_describe(handle());
        size_t size = std::min(capacity, view.byte_length);
        std::copy_n(static_cast<const char *>(view.bytes), size, static_cast<char *>(destination));
        return size;
    }
};

class TypedArray : public ArrayBufferView
{
  public:
    VT_V8_CAST(TypedArray)
    size_t Length() { return vt_view_describe(handle()).length; }
};

#define VT_V8_VIEW(Class, Base, type)                                                                \
    class Class : public Base                                                                        \
    {                                                                                                \
      public:                                                                                        \
        VT_V8_CAST(Class)                                                                            \
        static Local<Class> New(Local<ArrayBuffer> buffer, size_t byte_offset, size_t length)        \
        {                                                                                            \
            return internal::local(                                                                  \
                vt_view_new(internal::current(), type, internal::raw(buffer), byte_offset, length)); \
        }                                                                                            \
        static Local<Class> New(Local<SharedArrayBuffer> buffer, size_t byte_offset, size_t length)  \
        {                                                                                            \
            return New(buffer.As<ArrayBuffer>(), byte_offset, length);                               \
        }                                                                                            \
    };
#define VT_V8_TYPED_ARRAY(Class, type) VT_V8_VIEW(Class, TypedArray, type)

VT_V8_TYPED_ARRAYS(VT_V8_TYPED_ARRAY)
VT_V8_VIEW(DataView, ArrayBufferView, VT_DATA_VIEW_TYPE)

} // namespace v8
