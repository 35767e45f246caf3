// template.h: function and object templates, and interceptors.
#pragma once

#include "object.h"

namespace v8
{

enum class Intercepted : uint32_t { kYes = VT_INTERCEPTED, kNo = VT_DECLINED };
enum class PropertyHandlerFlags {
    kNone = 0,
    kNonMasking = 1,
    kOnlyInterceptStrings = 1 << 1,
    kHasNoSideEffect = 1 << 2
};

namespace internal
{

// The callbacks of an interceptor whose keys are of one type, and the C struct that holds them.
template <class Key, class Interceptor> struct Handlers {
    using Getter = Intercepted (*)(Key key, const PropertyCallbackInfo<Value> &info);
    using Setter = Intercepted (*)(Key key, Local<Value> value, const PropertyCallbackInfo<void> &info);
    using Query = Intercepted (*)(Key key, const PropertyCallbackInfo<Integer> &info);
    using Deleter = Intercepted (*)(Key key, const PropertyCallbackInfo<Boolean> &info);
    using Enumerator = void (*)(const PropertyCallbackInfo<Array> &info);
    using Definer = Intercepted (*)(Key key, const PropertyDescriptor &descriptor,
                                    const PropertyCallbackInfo<void> &info);
    using Flags = PropertyHandlerFlags;

    Handlers(Getter get, Setter set, Query ask, Deleter remove, Enumerator list, Definer define,
             Getter describe, Local<Value> value = {}, Flags options = {})
        : getter(get), setter(set), query(ask), deleter(remove), enumerator(list), definer(define),
          descriptor(describe), data(value), flags(options)
    {
    }

    explicit Handlers(Getter get = nullptr, Setter set = nullptr, Query ask = nullptr,
                      Deleter remove = nullptr, Enumerator list = nullptr, Local<Value> value = {},
                      Flags options = {})
        : Handlers(get, set, ask, remove, list, nullptr, nullptr, value, options)
    {
    }

    Handlers(Getter get, Setter set, Getter describe, Deleter remove, Enumerator list, Definer define,
             Local<Value> value = {}, Flags options = {})
        : Handlers(get, set, nullptr, remove, list, define, describe, value, options)
    {
    }

    bool has(Flags flag) const { return static_cast<int>(flags) & static_cast<int>(flag); }

    Interceptor interceptor() const
    {
        // A PropertyDescriptor is nothing but its vt_definition.
        static_assert(sizeof(PropertyDescriptor) == sizeof(vt_definition) &&
                      std::is_standard_layout_v<PropertyDescriptor>);
        Interceptor result{};
        assign_callback(result.get, getter);
        assign_callback(result.set, setter);
        assign_callback(result.query, query);
        assign_callback(result.remove, deleter);
        assign_callback(result.enumerate, enumerator);
        assign_callback(result.define, definer);
        assign_callback(result.describe, descriptor);
        result.data.value = raw(data);
        result.is_fallback = has(Flags::kNonMasking);
        return result;
    }

    Getter getter;
    Setter setter;
    Query query;
    Deleter deleter;
    Enumerator enumerator;
    Definer definer;
    Getter descriptor;
    Local<Value> data;
    Flags flags;
};

} // namespace internal

using NamedPropertyHandlerConfiguration = internal::Handlers<Local<Name>, vt_named_interceptor>;
using NamedPropertyGetterCallback = NamedPropertyHandlerConfiguration::Getter;
using NamedPropertySetterCallback = NamedPropertyHandlerConfiguration::Setter;
using NamedPropertyQueryCallback = NamedPropertyHandlerConfiguration::Query;
using NamedPropertyDeleterCallback = NamedPropertyHandlerConfiguration::Deleter;
using NamedPropertyEnumeratorCallback = NamedPropertyHandlerConfiguration::Enumerator;
using NamedPropertyDefinerCallback = NamedPropertyHandlerConfiguration::Definer;
using NamedPropertyDescriptorCallback = NamedPropertyHandlerConfiguration::Getter;

using IndexedPropertyHandlerConfiguration = internal::Handlers<uint32_t, vt_indexed_interceptor>;
using IndexedPropertyGetterCallbackV2 = IndexedPropertyHandlerConfiguration::Getter;
using IndexedPropertySetterCallbackV2 = IndexedPropertyHandlerConfiguration::Setter;
using IndexedPropertyQueryCallbackV2 = IndexedPropertyHandlerConfiguration::Query;
using IndexedPropertyDeleterCallbackV2 = IndexedPropertyHandlerConfiguration::Deleter;
using IndexedPropertyEnumeratorCallback = IndexedPropertyHandlerConfiguration::Enumerator;
using IndexedPropertyDefinerCallbackV2 = IndexedPropertyHandlerConfiguration::Definer;
using IndexedPropertyDescriptorCallbackV2 = IndexedPropertyHandlerConfiguration::Getter;

using AccessCheckCallback = bool (*)(Local<Context> accessing_context, Local<Object> accessed_object,
                                     Local<Value> data);

class Template : public Data
{
  public:
    void Set(Local<Name> name, Local<Data> value, PropertyAttribute attributes = None)
    {
        vt_template_set(internal::current(), blueprint(), internal::raw(name), *value,
                        internal::granted(attributes));
    }
    void Set(Isolate *isolate, const char *name, Local<Data> value, PropertyAttribute attributes = None)
    {
        Set(String::NewFromUtf8(isolate, name).ToLocalChecked(), value, attributes);
    }
    void SetPrivate(Local<Private> name, Local<Data> value, PropertyAttribute attributes = None)
    {
        Set(name.As<Name>(), value, attributes);
    }

    void SetAccessorProperty(Local<Name> name, Local<FunctionTemplate> getter = {},
                             Local<FunctionTemplate> setter = {}, PropertyAttribute attributes = None)
    {
        vt_template_set_accessor(internal::current(), blueprint(), internal::raw(name),
                                 internal::raw<vt_template>(getter), internal::raw<vt_template>(setter),
                                 internal::granted(attributes | ReadOnly));
    }

    void SetNativeDataProperty(Local<Name> name, AccessorNameGetterCallback getter,
                               AccessorNameSetterCallback setter = nullptr, Local<Value> data = {},
                               PropertyAttribute attributes = None, SideEffectType = {}, SideEffectType = {})
    {
        set_native(name, internal::native_property(getter, setter, data, attributes, false));
    }

    void SetLazyDataProperty(Local<Name> name, AccessorNameGetterCallback getter, Local<Value> data = {},
                             PropertyAttribute attributes = None, SideEffectType = {}, SideEffectType = {})
    {
        set_native(name, internal::native_property(getter, nullptr, data, attributes, true));
    }

  protected:
    vt_template blueprint() const { return internal::self<vt_template>(this); }

  private:
    void set_native(Local<Name> name, const vt_native_property &property)
    {
        vt_template_set_native(internal::current(), blueprint(), internal::raw(name), &property);
    }
};

// The function template itself, or undefined to accept any receiver.
class Signature : public Data
{
  public:
    VT_V8_CAST(Signature)
    static Local<Signature> New(Isolate *, Local<FunctionTemplate> receiver = {})
    {
        return internal::local(internal::or_undefined(receiver));
    }
};

class FunctionTemplate : public Template
{
  public:
    VT_V8_CAST(FunctionTemplate)

    static Local<FunctionTemplate> New(Isolate *isolate, FunctionCallback callback = nullptr,
                                       Local<Value> data = {}, Local<Signature> signature = {},
                                       int length = 0,
                                       ConstructorBehavior behavior = ConstructorBehavior::kAllow,
                                       SideEffectType = {})
    {
        vt_function_options options = internal::function_options(callback, data, length, behavior);
        if (!signature.IsEmpty() && signature->IsFunctionTemplate())
            options.signature = internal::raw<vt_template>(signature);
        return internal::local(vt_function_template_new(internal::raw(isolate), &options));
    }

    [[nodiscard]] MaybeLocal<Function> GetFunction(Local<Context> context)
    {
        return internal::local(vt_template_instantiate(internal::In(context), blueprint()));
    }
    Local<ObjectTemplate> InstanceTemplate()
    {
        return internal::local(vt_function_template_instance(internal::current(), blueprint()));
    }
    Local<ObjectTemplate> PrototypeTemplate()
    {
        return internal::local(vt_function_template_prototype(internal::current(), blueprint()));
    }
    bool HasInstance(Local<Value> value)
    {
        return vt_function_template_has_instance(blueprint(), internal::raw(value));
    }

    void SetClassName(Local<String> name)
    {
        vt_function_template_set_name(internal::current(), blueprint(), internal::raw(name));
    }
    void Inherit(Local<FunctionTemplate> parent)
    {
        vt_function_template_inherit(internal::current(), blueprint(), parent->blueprint());
    }
    void SetPrototypeProviderTemplate(Local<FunctionTemplate> provider)
    {
        vt_function_template_share_prototype(internal::current(), blueprint(), provider->blueprint());
    }
    void ReadOnlyPrototype() { vt_function_template_lock_prototype(internal::current(), blueprint()); }

    void SetCallHandler(FunctionCallback callback, Local<Data> data = {}, SideEffectType = {})
    {
        change([&](vt_function_options &options) {
            internal::assign_callback(options.callback, callback);
            options.data.value = internal::raw(data);
        });
    }

    void SetLength(int length)
    {
        change([&](vt_function_options &options) { options.length = static_cast<uint32_t>(length); });
    }

    void RemovePrototype()
    {
        change([](vt_function_options &options) { options.is_method = true; });
    }

  private:
    template <class Edit> void change(Edit edit)
    {
        vt_function_options options = vt_function_template_options(internal::current(), blueprint());
        edit(options);
        vt_function_template_configure(internal::current(), blueprint(), &options);
    }
};

class ObjectTemplate : public Template
{
  public:
    VT_V8_CAST(ObjectTemplate)

    static Local<ObjectTemplate> New(Isolate *isolate, Local<FunctionTemplate> constructor = {})
    {
        return internal::local(
            vt_object_template_new(internal::raw(isolate), internal::raw<vt_template>(constructor)));
    }

    [[nodiscard]] MaybeLocal<Object> NewInstance(Local<Context> context)
    {
        return internal::local(vt_template_instantiate(internal::In(context), blueprint()));
    }
    int InternalFieldCount() const { return static_cast<int>(vt_object_template_field_count(blueprint())); }
    void SetInternalFieldCount(int count)
    {
        vt_object_template_set_field_count(internal::current(), blueprint(), static_cast<uint32_t>(count));
    }
    void SetImmutableProto() { vt_object_template_fix_prototype(internal::current(), blueprint()); }

    void SetHandler(const NamedPropertyHandlerConfiguration &handlers)
    {
        vt_named_interceptor interceptor = handlers.interceptor();
        interceptor.ignores_symbols = handlers.has(PropertyHandlerFlags::kOnlyInterceptStrings);
        vt_object_template_intercept_names(internal::current(), blueprint(), &interceptor);
    }

    void SetHandler(const IndexedPropertyHandlerConfiguration &handlers)
    {
        vt_indexed_interceptor interceptor = handlers.interceptor();
        vt_object_template_intercept_indices(internal::current(), blueprint(), &interceptor);
    }

    void SetCallAsFunctionHandler(FunctionCallback callback, Local<Value> data = {})
    {
        vt_object_template_set_call(internal::current(), blueprint(),
                                    internal::callback_cast<vt_callback>(callback),
                                    {nullptr, internal::raw(data)});
    }

    void SetAccessCheckCallback(AccessCheckCallback callback, Local<Value> data = {})
    {
        vt_object_template_set_access_check(internal::current(), blueprint(),
                                            internal::callback_cast<vt_access_check>(callback),
                                            internal::or_undefined(data));
    }
};

} // namespace v8
