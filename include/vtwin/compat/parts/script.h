// script.h: scripts, their origins, the code cache, and functions.
#pragma once

#include <memory>

#include "object.h"

namespace v8
{

// A list that the facade makes, as an array that no script sees.
class FixedArray : public Data
{
  public:
    VT_V8_CAST(FixedArray)
    int Length() const { return static_cast<int>(vt_array_length(handle())); }
    Local<Data> Get(int index) const
    {
        return internal::local(
            vt_object_get_index(internal::current(), handle(), static_cast<uint32_t>(index)));
    }
    Local<Data> Get(Local<Context>, int index) const { return Get(index); }
};

class PrimitiveArray : public FixedArray
{
  public:
    VT_V8_CAST(PrimitiveArray)

    static Local<PrimitiveArray> New(Isolate *isolate, int length)
    {
        std::vector<vt_value> items(static_cast<size_t>(length), vt_undefined());
        return internal::local(vt_array_new(internal::raw(isolate), items.size(), items.data()));
    }

    Local<Primitive> Get(Isolate *, int index) { return FixedArray::Get(index).As<Primitive>(); }
    void Set(Isolate *isolate, int index, Local<Primitive> item)
    {
        vt_object_set_index(internal::raw(isolate), handle(), static_cast<uint32_t>(index),
                            internal::raw(item));
    }
};

class ScriptOrigin
{
  public:
    // The flags and the id serve only a browser or a debugger.
    ScriptOrigin(Local<Value> name, int line_offset = 0, int column_offset = 0,
                 bool /* is_shared_cross_origin */ = false, int script_id = -1,
                 Local<Value> source_map_url = {}, bool /* is_opaque */ = false, bool /* is_wasm */ = false,
                 bool /* is_module */ = false, Local<Data> host_defined_options = {})
        : script_id_(script_id), source_map_url_(source_map_url)
    {
        origin_.name_value = internal::raw(name);
        origin_.line_offset = line_offset;
        origin_.column_offset = column_offset;
        origin_.host_data = internal::raw(host_defined_options);
    }

    // As before V8 13.
    template <class... Rest>
    ScriptOrigin(Isolate *, Local<Value> name, Rest... rest) : ScriptOrigin(name, rest...)
    {
    }

    explicit ScriptOrigin(vt_script script) : ScriptOrigin(Local<Value>())
    {
        if (!script)
            return;
        vt_isolate *iso = internal::current();
        vt_position start = vt_script_position(iso, script, 0);
        origin_.name_value = vt_script_name(iso, script);
        origin_.line_offset = start.line;
        origin_.column_offset = start.column;
        origin_.host_data = vt_script_host_data(iso, script);
        script_id_ = vt_script_id(iso, script);
        source_map_url_ = internal::local(vt_script_source_map_url(iso, script));
    }

    Local<Value> ResourceName() const { return internal::local(origin_.name_value); }
    int LineOffset() const { return origin_.line_offset; }
    int ColumnOffset() const { return origin_.column_offset; }
    int ScriptId() const { return script_id_; }
    Local<Value> SourceMapUrl() const { return source_map_url_; }
    Local<Data> GetHostDefinedOptions() const { return internal::local(origin_.host_data); }
    const vt_origin &origin() const { return origin_; }

  private:
    vt_origin origin_{};
    int script_id_;
    Local<Value> source_map_url_;
};

class Location
{
  public:
    Location(int line, int column) : line_(line), column_(column) {}
    int GetLineNumber() const { return line_; }
    int GetColumnNumber() const { return column_; }

  private:
    int line_, column_;
};

namespace internal
{

inline Location locate(vt_script script, int offset)
{
    vt_position position =
        script ? vt_script_position(current(), script, static_cast<uint32_t>(offset)) : vt_position{-1, -1};
    return {position.line, position.column};
}

class AnyScript : public Data
{
  public:
    static constexpr int kNoScriptId = 0;
    int ScriptId() const { return vt_script_id(current(), script()); }
    Local<Value> GetSourceURL() const { return local(vt_script_source_url(current(), script())); }
    Local<Value> GetSourceMappingURL() const { return local(vt_script_source_map_url(current(), script())); }

  protected:
    vt_script script() const { return self<vt_script>(this); }
};

} // namespace internal

class UnboundModuleScript : public internal::AnyScript
{
};

class UnboundScript : public internal::AnyScript
{
  public:
    Local<Script> BindToCurrentContext()
    {
        return internal::local(vt_script_bind(internal::current(), script()));
    }
    int GetId() const { return ScriptId(); }
    Local<Value> GetScriptName() { return internal::local(vt_script_name(internal::current(), script())); }
    int GetLineNumber(int offset = 0) { return internal::locate(script(), offset).GetLineNumber(); }
    int GetColumnNumber(int offset = 0) { return internal::locate(script(), offset).GetColumnNumber(); }
};

class Script : public internal::AnyScript
{
  public:
    [[nodiscard]] static MaybeLocal<Script> Compile(Local<Context> context, Local<String> source,
                                                    ScriptOrigin *origin = nullptr)
    {
        internal::In iso(context);
        vt_script unbound =
            vt_script_compile(iso, internal::raw(source), origin ? &origin->origin() : nullptr);
        return internal::local(unbound ? vt_script_bind(iso, unbound) : nullptr);
    }

    [[nodiscard]] MaybeLocal<Value> Run(Local<Context> context)
    {
        return internal::local(vt_script_run(internal::In(context), script()));
    }
    Local<UnboundScript> GetUnboundScript() { return internal::local(this); }
    Local<Value> GetResourceName() { return GetUnboundScript()->GetScriptName(); }
};

class Function : public Object
{
  public:
    VT_V8_CAST(Function)
    static constexpr int kLineOffsetNotFound = -1;

    static MaybeLocal<Function> New(Local<Context> context, FunctionCallback callback, Local<Data> data = {},
                                    int length = 0,
                                    ConstructorBehavior behavior = ConstructorBehavior::kAllow,
                                    SideEffectType = {})
    {
        vt_function_options options = internal::function_options(callback, data, length, behavior);
        return internal::local(vt_function_new_with(internal::In(context), &options));
    }

    [[nodiscard]] MaybeLocal<Value> Call(Local<Context> context, Local<Value> receiver, int count,
                                         Local<Value> arguments[])
    {
        return CallAsFunction(context, receiver, count, arguments);
    }
    [[nodiscard]] MaybeLocal<Value> Call(Isolate *, Local<Context> context, Local<Value> receiver, int count,
                                         Local<Value> arguments[])
    {
        return CallAsFunction(context, receiver, count, arguments);
    }
    [[nodiscard]] MaybeLocal<Object> NewInstance(Local<Context> context, int count = 0,
                                                 Local<Value> arguments[] = nullptr) const
    {
        return CallAsConstructor(context, count, arguments).As<Object>();
    }

    void SetName(Local<String> name)
    {
        vt_isolate *iso = internal::current();
        vt_object_define(internal::Silence(iso), handle(), vt_string_new(iso, "name"), internal::raw(name),
                         VT_CONFIGURABLE);
    }

    Local<Value> GetName() const
    {
        vt_isolate *iso = internal::current();
        vt_property name{};
        bool has_name = !IsProxy() &&
                        vt_object_get_own(iso, handle(), vt_string_new(iso, "name"), &name) == VT_YES &&
                        name.value;
        return internal::local(has_name ? name.value : vt_string_new(iso, ""));
    }

    Local<Value> GetDebugName() const { return GetName(); }
    int GetScriptStartPosition() const { return vt_function_offset(internal::current(), handle()); }
    Location GetScriptLocation() const { return internal::locate(script(), GetScriptStartPosition()); }
    int GetScriptLineNumber() const { return GetScriptLocation().GetLineNumber(); }
    int GetScriptColumnNumber() const { return GetScriptLocation().GetColumnNumber(); }
    ScriptOrigin GetScriptOrigin() const { return ScriptOrigin(script()); }
    int ScriptId() const
    {
        return script() ? vt_script_id(internal::current(), script()) : UnboundScript::kNoScriptId;
    }

  private:
    vt_script script() const { return vt_function_script(internal::current(), handle()); }
};

class ScriptCompiler
{
  public:
    struct CachedData {
        enum BufferPolicy { BufferNotOwned, BufferOwned };

        CachedData() = default;
        CachedData(const uint8_t *bytes, int size, BufferPolicy policy = BufferNotOwned)
            : data(bytes), length(size), buffer_policy(policy)
        {
        }
        CachedData(const CachedData &) = delete;
        void operator=(const CachedData &) = delete;

        ~CachedData()
        {
            if (buffer_policy == BufferOwned)
                delete[] data;
        }

        const uint8_t *data = nullptr;
        int length = 0;
        bool rejected = false;
        BufferPolicy buffer_policy = BufferNotOwned;
    };

    class Source
    {
      public:
        // Takes over `cache`.
        Source(Local<String> text, const ScriptOrigin &origin, CachedData *cache = nullptr)
            : text_(text), origin_(origin.origin()), cache_(cache)
        {
        }
        explicit Source(Local<String> text, CachedData *cache = nullptr) : text_(text), cache_(cache) {}
        const CachedData *GetCachedData() const { return cache_.get(); }

      private:
        friend class ScriptCompiler;
        Local<String> text_;
        vt_origin origin_{};
        std::unique_ptr<CachedData> cache_;
    };

    enum CompileOptions { kNoCompileOptions = 0, kConsumeCodeCache = 1 << 0, kEagerCompile = 1 << 1 };
    enum NoCacheReason { kNoCacheNoReason };

    [[nodiscard]] static MaybeLocal<UnboundScript>
    CompileUnboundScript(Isolate *isolate, Source *source, CompileOptions options = {}, NoCacheReason = {})
    {
        return compile(source, options, [&](vt_value text, const vt_origin *origin) {
            return vt_script_compile(internal::raw(isolate), text, origin);
        });
    }

    [[nodiscard]] static MaybeLocal<Script> Compile(Local<Context> context, Source *source,
                                                    CompileOptions options = {}, NoCacheReason = {})
    {
        internal::In iso(context);
        Local<UnboundScript> unbound;
        return CompileUnboundScript(internal::wrap(iso), source, options).ToLocal(&unbound)
                   ? unbound->BindToCurrentContext()
                   : Local<Script>();
    }

    [[nodiscard]] static MaybeLocal<Module> CompileModule(Isolate *isolate, Source *source,
                                                          CompileOptions options = {}, NoCacheReason = {})
    {
        return compile(source, options, [&](vt_value text, const vt_origin *origin) {
            return vt_module_compile(internal::raw(isolate), text, origin);
        });
    }

    [[nodiscard]] static MaybeLocal<Function>
    CompileFunction(Local<Context> context, Source *source, size_t parameter_count = 0,
                    Local<String> parameters[] = nullptr, size_t extension_count = 0,
                    Local<Object> extensions[] = nullptr, CompileOptions options = {}, NoCacheReason = {})
    {
        vt_function_head head = {internal::raw_list(parameters), parameter_count,
                                 internal::raw_list(extensions), extension_count};
        return compile(source, options, [&](vt_value text, const vt_origin *origin) {
            return vt_function_compile(internal::In(context), text, &head, origin);
        });
    }

    static CachedData *CreateCodeCache(Local<UnboundScript> script)
    {
        return save(internal::raw<vt_script>(script));
    }
    static CachedData *CreateCodeCache(Local<UnboundModuleScript> script)
    {
        return save(internal::raw<vt_script>(script));
    }
    static CachedData *CreateCodeCacheForFunction(Local<Function> function)
    {
        return save(vt_function_script(internal::current(), internal::raw(function)));
    }
    static uint32_t CachedDataVersionTag() { return vt_code_cache_version(); }

  private:
    template <class Compiler>
    static internal::AnyLocal compile(Source *source, CompileOptions options, Compiler compiler)
    {
        CachedData *cached = options & kConsumeCodeCache ? source->cache_.get() : nullptr;
        vt_code_cache cache{};
        vt_origin origin = source->origin_;
        origin.is_eager = options & kEagerCompile;
        if (cached) {
            cache = {cached->data, static_cast<size_t>(cached->length), VT_CACHE_DAMAGED};
            origin.cache = &cache;
        }
        const void *result = compiler(internal::raw(source->text_), &origin);
        if (cached)
            cached->rejected = cache.status != VT_CACHE_ACCEPTED;
        return {result};
    }

    static CachedData *save(vt_script script)
    {
        std::unique_ptr<vt_unit, void (*)(vt_unit *)> unit(vt_script_unit(internal::current(), script),
                                                           vt_unit_dispose);
        vt_code_cache cache = vt_unit_save(unit.get());
        if (!cache.bytes)
            return nullptr;
        auto *bytes = static_cast<uint8_t *>(memcpy(new uint8_t[cache.size], cache.bytes, cache.size));
        vt_code_cache_dispose(cache);
        return new CachedData(bytes, static_cast<int>(cache.size), CachedData::BufferOwned);
    }
};

} // namespace v8
