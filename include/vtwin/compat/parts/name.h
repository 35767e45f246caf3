// name.h: strings, symbols and private symbols.
#pragma once

#include <cstring>
#include <string>

#include "value.h"

namespace v8
{

namespace internal
{

template <class T> vt_value or_undefined(Local<T> value)
{
    return value.IsEmpty() ? vt_undefined() : raw(value);
}
inline int positive_hash(uint32_t hash) { return static_cast<int>(hash >> 1 | 1); }

} // namespace internal

class Name : public Primitive
{
  public:
    VT_V8_CAST(Name)
    int GetIdentityHash() const
    {
        return internal::positive_hash(vt_identity_hash(internal::current(), handle()));
    }
};

enum class NewStringType { kNormal, kInternalized };

class String : public Name
{
  public:
    VT_V8_CAST(String)
    static constexpr int kMaxLength = (1 << 29) - 24;

    struct WriteFlags {
        // A lone surrogate is always written as U+FFFD.
        enum { kNone = 0, kNullTerminate = 1, kReplaceInvalidUtf8 = 2 };
    };

    class ExternalStringResourceBase
    {
      public:
        virtual ~ExternalStringResourceBase() = default;
        ExternalStringResourceBase(const ExternalStringResourceBase &) = delete;
        void operator=(const ExternalStringResourceBase &) = delete;

      protected:
        ExternalStringResourceBase() = default;
        virtual void Dispose() { delete this; }
        friend class String;
    };

    class ExternalStringResource : public ExternalStringResourceBase
    {
      public:
        virtual const uint16_t *data() const = 0;
        virtual size_t length() const = 0;
    };

    class ExternalOneByteStringResource : public ExternalStringResourceBase
    {
      public:
        virtual const char *data() const = 0;
        virtual size_t length() const = 0;
    };

    class Utf8Value;
    class Value;
    class ValueView;

    static Local<String> Empty(Isolate *isolate) { return NewFromUtf8Literal(isolate, ""); }

    template <int N>
    [[nodiscard]] static Local<String> NewFromUtf8Literal(Isolate *isolate, const char (&literal)[N],
                                                          NewStringType type = NewStringType::kNormal)
    {
        return NewFromUtf8(isolate, literal, type, N - 1).ToLocalChecked();
    }

    [[nodiscard]] static MaybeLocal<String> NewFromUtf8(Isolate *isolate, const char *data,
                                                        NewStringType type = NewStringType::kNormal,
                                                        int length = -1)
    {
        return make(isolate, vt_string_from_utf8, data, type,
                    length < 0 ? strlen(data) : static_cast<size_t>(length));
    }

    [[nodiscard]] static MaybeLocal<String> NewFromOneByte(Isolate *isolate, const uint8_t *data,
                                                           NewStringType type = NewStringType::kNormal,
                                                           int length = -1)
    {
        return make(isolate, vt_string_from_latin1, data, type,
                    length < 0 ? strlen(reinterpret_cast<const char *>(data)) : static_cast<size_t>(length));
    }

    [[nodiscard]] static MaybeLocal<String> NewFromTwoByte(Isolate *isolate, const uint16_t *data,
                                                           NewStringType type = NewStringType::kNormal,
                                                           int length = -1)
    {
        size_t count = length < 0 ? 0 : static_cast<size_t>(length);
        while (length < 0 && data[count])
            count++;
        return make(isolate, vt_string_from_utf16, data, type, count);
    }

    [[nodiscard]] static MaybeLocal<String> NewExternalOneByte(Isolate *isolate,
                                                               ExternalOneByteStringResource *resource)
    {
        return make_external(isolate, {resource->data(), resource->length(), VT_LATIN1}, resource);
    }

    [[nodiscard]] static MaybeLocal<String> NewExternalTwoByte(Isolate *isolate,
                                                               ExternalStringResource *resource)
    {
        return make_external(isolate, {resource->data(), resource->length(), VT_UTF16}, resource);
    }

    static Local<String> Concat(Isolate *isolate, Local<String> left, Local<String> right)
    {
        return internal::local(vt_string_concat(internal::Silence(internal::raw(isolate)),
                                                internal::raw(left), internal::raw(right)));
    }

    int Length() const { return static_cast<int>(vt_string_length(handle())); }
    size_t Utf8LengthV2(Isolate *isolate) const
    {
        return vt_string_utf8_length(internal::raw(isolate), handle());
    }
    int Utf8Length(Isolate *isolate) const { return static_cast<int>(Utf8LengthV2(isolate)); }
    bool IsOneByte() const { return vt_string_get_view(internal::current(), handle()).encoding == VT_LATIN1; }
    bool ContainsOnlyOneByte() const { return vt_string_fits_latin1(internal::current(), handle()); }
    bool StringEquals(Local<String> other) const { return StrictEquals(other); }
    Local<String> InternalizeString(Isolate *isolate) const
    {
        return internal::local(vt_string_intern(internal::raw(isolate), handle()));
    }

    bool IsExternal() const { return resource(); }
    bool IsExternalOneByte() const { return IsExternal() && IsOneByte(); }
    bool IsExternalTwoByte() const { return IsExternal() && !IsOneByte(); }
    const ExternalOneByteStringResource *GetExternalOneByteStringResource() const
    {
        return IsExternalOneByte() ? static_cast<ExternalOneByteStringResource *>(resource()) : nullptr;
    }
    ExternalStringResource *GetExternalStringResource() const
    {
        return IsExternalTwoByte() ? static_cast<ExternalStringResource *>(resource()) : nullptr;
    }

    void WriteV2(Isolate *isolate, uint32_t offset, uint32_t length, uint16_t *buffer, int flags = 0) const
    {
        write(isolate, offset, VT_UTF16, buffer, length, flags, nullptr);
    }

    void WriteOneByteV2(Isolate *isolate, uint32_t offset, uint32_t length, uint8_t *buffer,
                        int flags = 0) const
    {
        write(isolate, offset, VT_LATIN1, buffer, length, flags, nullptr);
    }

    size_t WriteUtf8V2(Isolate *isolate, char *buffer, size_t capacity, int flags = 0,
                       size_t *processed_characters = nullptr) const
    {
        size_t terminator = flags & WriteFlags::kNullTerminate && capacity;
        return write(isolate, 0, VT_UTF8, buffer, capacity - terminator, static_cast<int>(terminator),
                     processed_characters) +
               terminator;
    }

  private:
    template <class Unit>
    static MaybeLocal<String> make(Isolate *isolate, vt_value (*from)(vt_isolate *, const Unit *, size_t),
                                   const Unit *data, NewStringType type, size_t length)
    {
        vt_value string = length <= kMaxLength ? from(internal::raw(isolate), data, length) : nullptr;
        return internal::local(string && type == NewStringType::kInternalized
                                   ? vt_string_intern(internal::raw(isolate), string)
                                   : string);
    }

    static MaybeLocal<String> make_external(Isolate *isolate, vt_string_view text,
                                            ExternalStringResourceBase *owner)
    {
        auto release = [](void *data) { static_cast<ExternalStringResourceBase *>(data)->Dispose(); };
        return internal::local(text.length <= kMaxLength
                                   ? vt_string_external(internal::raw(isolate), text, release, owner)
                                   : nullptr);
    }

    ExternalStringResourceBase *resource() const
    {
        void *data;
        return vt_string_is_external(handle(), &data) ? static_cast<ExternalStringResourceBase *>(data)
                                                      : nullptr;
    }

    template <class Unit>
    size_t write(Isolate *isolate, size_t start, vt_encoding encoding, Unit *out, size_t capacity, int flags,
                 size_t *read) const
    {
        size_t written =
            vt_string_write(internal::raw(isolate), handle(), start, encoding, out, capacity, read);
        if (flags & WriteFlags::kNullTerminate)
            out[written] = 0;
        return written;
    }

    // Empty, with nothing thrown, if the conversion fails.
    static vt_value convert_quietly(vt_isolate *iso, Local<v8::Value> value)
    {
        return value.IsEmpty() || value->IsString()
                   ? internal::raw(value)
                   : vt_convert(internal::Silence(iso), internal::raw(value), VT_TO_STRING);
    }
};

class String::Utf8Value
{
  public:
    explicit Utf8Value(Local<v8::Value> value) : Utf8Value(internal::wrap(internal::current()), value) {}

    Utf8Value(Isolate *isolate, Local<v8::Value> value)
    {
        HandleScope scope(isolate);
        if (vt_value string = convert_quietly(internal::raw(isolate), value))
            text_ = vt_to_utf8(internal::raw(isolate), string);
    }

    ~Utf8Value() { vt_utf8_dispose(text_); }
    Utf8Value(const Utf8Value &) = delete;
    void operator=(const Utf8Value &) = delete;

    char *operator*() { return text_.bytes; }
    const char *operator*() const { return text_.bytes; }
    size_t length() const { return text_.length; }

  private:
    vt_utf8 text_{};
};

class String::Value
{
  public:
    Value(Isolate *isolate, Local<v8::Value> value)
    {
        HandleScope scope(isolate);
        Local<String> string = internal::local(convert_quietly(internal::raw(isolate), value));
        if (string.IsEmpty())
            return;
        units_.resize(static_cast<size_t>(string->Length()) + 1);
        string->WriteV2(isolate, 0, length(), units_.data());
    }

    uint16_t *operator*() { return units_.data(); }
    const uint16_t *operator*() const { return units_.data(); }
    uint32_t length() const { return units_.empty() ? 0 : static_cast<uint32_t>(units_.size() - 1); }

  private:
    std::vector<uint16_t> units_;
};

class String::ValueView : internal::OnStack
{
  public:
    ValueView(Isolate *isolate, Local<String> string)
        : view_(vt_string_get_view(internal::raw(isolate), internal::raw(string)))
    {
    }

    const uint8_t *data8() const { return static_cast<const uint8_t *>(view_.characters); }
    const uint16_t *data16() const { return static_cast<const uint16_t *>(view_.characters); }
    uint32_t length() const { return static_cast<uint32_t>(view_.length); }
    bool is_one_byte() const { return view_.encoding == VT_LATIN1; }

  private:
    vt_string_view view_;
};

class Symbol : public Name
{
  public:
    VT_V8_CAST(Symbol)
    Local<Value> Description(Isolate *isolate) const
    {
        return internal::local(vt_symbol_description(internal::raw(isolate), handle()));
    }

    static Local<Symbol> New(Isolate *isolate, Local<String> description = {})
    {
        return internal::local(vt_symbol_new(internal::raw(isolate), internal::or_undefined(description)));
    }
    static Local<Symbol> For(Isolate *isolate, Local<String> name)
    {
        return internal::local(
            vt_symbol_for(internal::raw(isolate), VT_SCRIPT_REGISTRY, internal::raw(name)));
    }
    static Local<Symbol> ForApi(Isolate *isolate, Local<String> name)
    {
        return internal::local(vt_symbol_for(internal::raw(isolate), VT_HOST_REGISTRY, internal::raw(name)));
    }

    static Local<Symbol> GetAsyncDispose(Isolate *isolate) { return named(isolate, "asyncDispose"); }
    static Local<Symbol> GetAsyncIterator(Isolate *isolate) { return named(isolate, "asyncIterator"); }
    static Local<Symbol> GetDispose(Isolate *isolate) { return named(isolate, "dispose"); }
    static Local<Symbol> GetHasInstance(Isolate *isolate) { return named(isolate, "hasInstance"); }
    static Local<Symbol> GetIsConcatSpreadable(Isolate *isolate)
    {
        return named(isolate, "isConcatSpreadable");
    }
    static Local<Symbol> GetIterator(Isolate *isolate) { return named(isolate, "iterator"); }
    static Local<Symbol> GetMatch(Isolate *isolate) { return named(isolate, "match"); }
    static Local<Symbol> GetReplace(Isolate *isolate) { return named(isolate, "replace"); }
    static Local<Symbol> GetSearch(Isolate *isolate) { return named(isolate, "search"); }
    static Local<Symbol> GetSplit(Isolate *isolate) { return named(isolate, "split"); }
    static Local<Symbol> GetToPrimitive(Isolate *isolate) { return named(isolate, "toPrimitive"); }
    static Local<Symbol> GetToStringTag(Isolate *isolate) { return named(isolate, "toStringTag"); }
    static Local<Symbol> GetUnscopables(Isolate *isolate) { return named(isolate, "unscopables"); }

  private:
    static Local<Symbol> named(Isolate *isolate, const char *name)
    {
        return internal::local(vt_symbol_well_known(internal::raw(isolate), name));
    }
};

class Private : public Data
{
  public:
    VT_V8_CAST(Private)
    Local<Value> Name() const
    {
        return internal::local(vt_symbol_description(internal::current(), handle()));
    }

    static Local<Private> New(Isolate *isolate, Local<String> name = {})
    {
        return internal::local(vt_private_new(internal::raw(isolate), internal::or_undefined(name)));
    }
    static Local<Private> ForApi(Isolate *isolate, Local<String> name)
    {
        return internal::local(
            vt_symbol_for(internal::raw(isolate), VT_PRIVATE_REGISTRY, internal::raw(name)));
    }
};

} // namespace v8
