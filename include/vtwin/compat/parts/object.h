// object.h: objects and their properties.
#pragma once

#include "callback.h"

namespace v8
{

class PropertyDescriptor
{
  public:
    PropertyDescriptor() = default;
    explicit PropertyDescriptor(Local<Value> initial) { definition_.value = internal::raw(initial); }
    PropertyDescriptor(Local<Value> initial, bool is_writable) : PropertyDescriptor(initial)
    {
        specify(VT_WRITABLE, is_writable);
    }
    PropertyDescriptor(Local<Value> getter, Local<Value> setter)
        : definition_{nullptr, internal::raw(getter), internal::raw(setter), 0, 0}
    {
    }
    PropertyDescriptor(const PropertyDescriptor &) = delete;
    void operator=(const PropertyDescriptor &) = delete;

    Local<Value> value() const { return internal::local(definition_.value); }
    Local<Value> get() const { return internal::local(definition_.getter); }
    Local<Value> set() const { return internal::local(definition_.setter); }
    bool writable() const { return definition_.attributes & VT_WRITABLE; }
    bool enumerable() const { return definition_.attributes & VT_ENUMERABLE; }
    bool configurable() const { return definition_.attributes & VT_CONFIGURABLE; }
    bool has_value() const { return definition_.value; }
    bool has_get() const { return definition_.getter; }
    bool has_set() const { return definition_.setter; }
    bool has_writable() const { return definition_.present & VT_WRITABLE; }
    bool has_enumerable() const { return definition_.present & VT_ENUMERABLE; }
    bool has_configurable() const { return definition_.present & VT_CONFIGURABLE; }
    void set_enumerable(bool is_set) { specify(VT_ENUMERABLE, is_set); }
    void set_configurable(bool is_set) { specify(VT_CONFIGURABLE, is_set); }

  private:
    void specify(unsigned attribute, bool is_set)
    {
        definition_.present |= attribute;
        definition_.attributes =
            is_set ? definition_.attributes | attribute : definition_.attributes & ~attribute;
    }

    friend class Object;
    vt_definition definition_{};
};

enum PropertyFilter {
    ALL_PROPERTIES = 0,
    ONLY_WRITABLE = VT_KEYS_ONLY_WRITABLE,
    ONLY_ENUMERABLE = VT_KEYS_ONLY_ENUMERABLE,
    ONLY_CONFIGURABLE = VT_KEYS_ONLY_CONFIGURABLE,
    SKIP_STRINGS = VT_KEYS_SKIP_STRINGS,
    SKIP_SYMBOLS = VT_KEYS_SKIP_SYMBOLS,
};
enum class KeyCollectionMode { kOwnOnly, kIncludePrototypes };
enum class IndexFilter { kIncludeIndices, kSkipIndices };
enum class KeyConversionMode { kConvertToString, kKeepNumbers, kNoNumbers };
enum class IntegrityLevel { kFrozen, kSealed };

// Tags serve V8's sandbox. As in a V8 built without it, they are not checked.
using EmbedderDataTypeTag = uint16_t;
constexpr EmbedderDataTypeTag kEmbedderDataTypeTagDefault = 0;

class Object : public Value
{
  public:
    VT_V8_CAST(Object)
    static Local<Object> New(Isolate *isolate)
    {
        return internal::local(vt_object_new(internal::raw(isolate)));
    }

    static Local<Object> New(Isolate *isolate, Local<Value> prototype, Local<Name> *names,
                             Local<Value> *values, size_t count)
    {
        vt_value object = vt_object_create(internal::raw(isolate), internal::raw(prototype));
        for (size_t i = 0; i < count; i++)
            vt_object_define(internal::raw(isolate), object, internal::raw(names[i]),
                             internal::raw(values[i]), internal::all_attributes);
        return internal::local(object);
    }

    [[nodiscard]] MaybeLocal<Value> Get(Local<Context> context, Local<Value> key)
    {
        return internal::local(vt_object_get(internal::In(context), handle(), internal::raw(key)));
    }
    [[nodiscard]] MaybeLocal<Value> Get(Local<Context> context, uint32_t index)
    {
        return internal::local(vt_object_get_index(internal::In(context), handle(), index));
    }
    [[nodiscard]] MaybeLocal<Value> Get(Local<Context> context, Local<Value> key, MaybeLocal<Object> receiver)
    {
        return internal::local(vt_object_get_with_receiver(
            internal::In(context), handle(), internal::raw(key), internal::raw(receiver.FromMaybe(me()))));
    }

    // As in sloppy code, a refusal is no failure.
    [[nodiscard]] Maybe<bool> Set(Local<Context> context, Local<Value> key, Local<Value> value,
                                  MaybeLocal<Object> receiver = {})
    {
        return internal::done(vt_object_try_set(internal::In(context), handle(), internal::raw(key),
                                                internal::raw(value), internal::raw(receiver)) != VT_THROWN);
    }
    [[nodiscard]] Maybe<bool> Set(Local<Context> context, uint32_t index, Local<Value> value)
    {
        return Set(context, IndexKey(index), value);
    }

    [[nodiscard]] Maybe<bool> Has(Local<Context> context, Local<Value> key)
    {
        return internal::answer(vt_object_has(internal::In(context), handle(), internal::raw(key)));
    }
    [[nodiscard]] Maybe<bool> Has(Local<Context> context, uint32_t index)
    {
        return Has(context, IndexKey(index));
    }

    [[nodiscard]] Maybe<bool> Delete(Local<Context> context, Local<Value> key)
    {
        return internal::answer(vt_object_delete(internal::In(context), handle(), internal::raw(key)));
    }
    [[nodiscard]] Maybe<bool> Delete(Local<Context> context, uint32_t index)
    {
        return Delete(context, IndexKey(index));
    }

    [[nodiscard]] Maybe<bool> CreateDataProperty(Local<Context> context, Local<Name> key, Local<Value> value)
    {
        return DefineOwnProperty(context, key, value);
    }
    [[nodiscard]] Maybe<bool> CreateDataProperty(Local<Context> context, uint32_t index, Local<Value> value)
    {
        return DefineOwnProperty(context, Local<Value>(IndexKey(index)).As<Name>(), value);
    }

    [[nodiscard]] Maybe<bool> DefineOwnProperty(Local<Context> context, Local<Name> key, Local<Value> value,
                                                PropertyAttribute attributes = None)
    {
        return define(internal::In(context), key,
                      {internal::raw(value), nullptr, nullptr, internal::granted(attributes),
                       internal::all_attributes});
    }

    [[nodiscard]] Maybe<bool> DefineProperty(Local<Context> context, Local<Name> key,
                                             PropertyDescriptor &descriptor)
    {
        return define(internal::In(context), key, descriptor.definition_);
    }

    void SetAccessorProperty(Local<Name> key, Local<Function> getter, Local<Function> setter = {},
                             PropertyAttribute attributes = None)
    {
        define(internal::current(), key,
               {nullptr, internal::or_undefined(getter), internal::or_undefined(setter),
                internal::granted(attributes | ReadOnly), VT_ENUMERABLE | VT_CONFIGURABLE});
    }

    [[nodiscard]] Maybe<bool>
    SetNativeDataProperty(Local<Context> context, Local<Name> key, AccessorNameGetterCallback getter,
                          AccessorNameSetterCallback setter = nullptr, Local<Value> data = {},
                          PropertyAttribute attributes = None, SideEffectType = {}, SideEffectType = {})
    {
        return define_native(context, key,
                             internal::native_property(getter, setter, data, attributes, false));
    }

    [[nodiscard]] Maybe<bool> SetLazyDataProperty(Local<Context> context, Local<Name> key,
                                                  AccessorNameGetterCallback getter, Local<Value> data = {},
                                                  PropertyAttribute attributes = None, SideEffectType = {},
                                                  SideEffectType = {})
    {
        return define_native(context, key,
                             internal::native_property(getter, nullptr, data, attributes, true));
    }

    [[nodiscard]] Maybe<bool> HasOwnProperty(Local<Context> context, Local<Name> key)
    {
        return owns(context, key, vt_object_get_own);
    }
    [[nodiscard]] Maybe<bool> HasOwnProperty(Local<Context> context, uint32_t index)
    {
        return owns(context, IndexKey(index), vt_object_get_own);
    }
    [[nodiscard]] Maybe<bool> HasRealNamedProperty(Local<Context> context, Local<Name> key)
    {
        return owns(context, key, vt_object_get_stored);
    }
    [[nodiscard]] Maybe<bool> HasRealIndexedProperty(Local<Context> context, uint32_t index)
    {
        return owns(context, IndexKey(index), vt_object_get_stored);
    }
    bool HasNamedLookupInterceptor() const { return vt_object_intercepts_names(handle()); }
    bool HasIndexedLookupInterceptor() const { return vt_object_intercepts_indices(handle()); }

    [[nodiscard]] MaybeLocal<Value> GetOwnPropertyDescriptor(Local<Context> context, Local<Name> key)
    {
        return internal::local(vt_object_get_descriptor(internal::In(context), handle(), internal::raw(key)));
    }

    [[nodiscard]] Maybe<PropertyAttribute> GetPropertyAttributes(Local<Context> context, Local<Value> key)
    {
        vt_property property;
        vt_maybe found = look_up(internal::In(context), key, vt_object_get_own, &property);
        if (found != VT_YES)
            return found == VT_NO ? Just(None) : Nothing<PropertyAttribute>();
        return Just(static_cast<PropertyAttribute>(
            internal::granted(property.attributes | (property.value ? 0U : unsigned{VT_WRITABLE}))));
    }

    [[nodiscard]] MaybeLocal<Value> GetRealNamedProperty(Local<Context> context, Local<Name> key)
    {
        internal::In iso(context);
        vt_property property;
        if (look_up(iso, key, vt_object_get_stored, &property) != VT_YES)
            return {};
        if (property.value || vt_is_undefined(property.getter))
            return internal::local(property.value ? property.value : property.getter);
        return internal::local(vt_function_call(iso, property.getter, handle(), 0, nullptr));
    }

    [[nodiscard]] MaybeLocal<Array>
    GetPropertyNames(Local<Context> context, KeyCollectionMode mode = KeyCollectionMode::kIncludePrototypes,
                     PropertyFilter filter = PropertyFilter(ONLY_ENUMERABLE | SKIP_SYMBOLS),
                     IndexFilter indices = IndexFilter::kIncludeIndices,
                     KeyConversionMode conversion = KeyConversionMode::kKeepNumbers)
    {
        unsigned flags = filter;
        if (mode == KeyCollectionMode::kIncludePrototypes)
            flags |= VT_KEYS_INHERITED;
        if (indices == IndexFilter::kSkipIndices || conversion == KeyConversionMode::kNoNumbers)
            flags |= VT_KEYS_SKIP_INDICES;
        if (conversion == KeyConversionMode::kKeepNumbers)
            flags |= VT_KEYS_INDICES_AS_NUMBERS;
        return internal::local(vt_object_keys(internal::In(context), handle(), flags));
    }

    [[nodiscard]] MaybeLocal<Array>
    GetOwnPropertyNames(Local<Context> context,
                        PropertyFilter filter = PropertyFilter(ONLY_ENUMERABLE | SKIP_SYMBOLS),
                        KeyConversionMode conversion = KeyConversionMode::kKeepNumbers)
    {
        return GetPropertyNames(context, KeyCollectionMode::kOwnOnly, filter, IndexFilter::kIncludeIndices,
                                conversion);
    }

    Maybe<bool> HasPrivate(Local<Context> context, Local<Private> key)
    {
        return Just(vt_object_get_private(internal::In(context), handle(), internal::raw(key)) != nullptr);
    }
    MaybeLocal<Value> GetPrivate(Local<Context> context, Local<Private> key)
    {
        vt_value value = vt_object_get_private(internal::In(context), handle(), internal::raw(key));
        return internal::local(value ? value : vt_undefined());
    }
    Maybe<bool> SetPrivate(Local<Context> context, Local<Private> key, Local<Value> value)
    {
        return internal::done(
            vt_object_set_private(internal::In(context), handle(), internal::raw(key), internal::raw(value)));
    }
    Maybe<bool> DeletePrivate(Local<Context> context, Local<Private> key)
    {
        return SetPrivate(context, key, {});
    }

    // A proxy's trap is not run.
    Local<Value> GetPrototypeV2()
    {
        return internal::local(IsProxy() ? vt_null()
                                         : vt_object_get_prototype(internal::current(), handle()));
    }
    Local<Value> GetPrototype() { return GetPrototypeV2(); }
    [[nodiscard]] Maybe<bool> SetPrototypeV2(Local<Context> context, Local<Value> prototype)
    {
        return internal::done(
            vt_object_set_prototype(internal::In(context), handle(), internal::raw(prototype)) == VT_YES);
    }
    [[nodiscard]] Maybe<bool> SetPrototype(Local<Context> context, Local<Value> prototype)
    {
        return SetPrototypeV2(context, prototype);
    }

    Local<Object> FindInstanceInPrototypeChain(Local<FunctionTemplate> constructor)
    {
        for (Local<Value> link = me(); link->IsObject(); link = link.As<Object>()->GetPrototypeV2())
            if (vt_function_template_has_instance(internal::raw<vt_template>(constructor),
                                                  internal::raw(link)))
                return link.As<Object>();
        return {};
    }

    Maybe<bool> SetIntegrityLevel(Local<Context> context, IntegrityLevel level)
    {
        return internal::done(vt_object_restrict(internal::In(context), handle(),
                                                 level == IntegrityLevel::kFrozen ? VT_FROZEN : VT_SEALED));
    }

    [[nodiscard]] MaybeLocal<String> ObjectProtoToString(Local<Context> context)
    {
        return internal::local(vt_object_tag_string(internal::In(context), handle()));
    }
    Local<String> GetConstructorName()
    {
        return internal::local(vt_object_constructor_name(internal::current(), handle()));
    }
    int GetIdentityHash() { return internal::positive_hash(vt_identity_hash(internal::current(), handle())); }
    Local<Object> Clone(Isolate * = nullptr)
    {
        return internal::local(vt_object_clone(internal::current(), handle()));
    }
    MaybeLocal<Context> GetCreationContext(Isolate * = nullptr)
    {
        return internal::local(vt_object_context(internal::current(), handle()));
    }
    Local<Context> GetCreationContextChecked(Isolate * = nullptr)
    {
        return GetCreationContext().ToLocalChecked();
    }
    Isolate *GetIsolate() { return internal::wrap(internal::current()); }

    int InternalFieldCount() const { return static_cast<int>(vt_object_field_count(handle())); }
    Local<Data> GetInternalField(int index)
    {
        return internal::local(
            vt_object_get_field(internal::current(), handle(), static_cast<uint32_t>(index)));
    }
    void SetInternalField(int index, Local<Data> data)
    {
        vt_object_set_field(internal::current(), handle(), static_cast<uint32_t>(index), *data);
    }
    void *GetAlignedPointerFromInternalField(int index, EmbedderDataTypeTag = 0)
    {
        return vt_object_get_pointer(handle(), static_cast<uint32_t>(index));
    }
    void *GetAlignedPointerFromInternalField(Isolate *, int index, EmbedderDataTypeTag)
    {
        return GetAlignedPointerFromInternalField(index);
    }
    void SetAlignedPointerInInternalField(int index, void *pointer, EmbedderDataTypeTag = 0)
    {
        vt_object_set_pointer(handle(), static_cast<uint32_t>(index), pointer);
    }

    bool IsCallable() const { return IsFunction(); }
    bool IsConstructor() const { return vt_function_traits(handle()) & VT_FUNCTION_IS_CONSTRUCTOR; }

    [[nodiscard]] MaybeLocal<Value> CallAsFunction(Local<Context> context, Local<Value> receiver, int count,
                                                   Local<Value> arguments[])
    {
        return internal::local(vt_function_call(internal::In(context), handle(), internal::raw(receiver),
                                                static_cast<size_t>(count), internal::raw_list(arguments)));
    }

    [[nodiscard]] MaybeLocal<Value> CallAsConstructor(Local<Context> context, int count,
                                                      Local<Value> arguments[]) const
    {
        return internal::local(vt_function_construct(
            internal::In(context), handle(), static_cast<size_t>(count), internal::raw_list(arguments)));
    }

  private:
    using Describe = vt_maybe (*)(vt_isolate *, vt_value, vt_value, vt_property *);

    // A number is no reference, so its slot needs no scope.
    struct IndexKey {
        explicit IndexKey(uint32_t index) : slot(vt_slot_of_number(index)) {}
        operator Local<Value>() const { return internal::local(&slot); }
        vt_slot slot;
    };

    Local<Object> me() const { return internal::local(this); }

    Maybe<bool> define(vt_isolate *iso, Local<Name> key, const vt_definition &definition)
    {
        vt_property property = {definition.value, definition.getter, definition.setter,
                                definition.attributes};
        return internal::answer(
            vt_object_define_property(iso, handle(), internal::raw(key), &property, definition.present));
    }

    Maybe<bool> define_native(Local<Context> context, Local<Name> key, const vt_native_property &property)
    {
        return internal::answer(
            vt_object_define_native(internal::In(context), handle(), internal::raw(key), &property));
    }

    Maybe<bool> owns(Local<Context> context, Local<Value> key, Describe describe)
    {
        vt_property property;
        return internal::answer(describe(internal::In(context), handle(), internal::raw(key), &property));
    }

    vt_maybe look_up(vt_isolate *iso, Local<Value> key, Describe describe, vt_property *property)
    {
        for (vt_value link = handle(); link; link = vt_object_get_prototype(iso, link)) {
            if (vt_is_null(link))
                return VT_NO;
            if (vt_maybe found = describe(iso, link, internal::raw(key), property); found != VT_NO)
                return found;
        }
        return VT_THROWN;
    }
};

} // namespace v8
