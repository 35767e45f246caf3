// scripts.cc: scripts, the code cache and modules.
#include <cstring>
#include <map>

#include "harness.h"

TEST(script_unbound)
{
    ScriptCompiler::Source source(str("globalThis.runs = (globalThis.runs ?? 0) + 1"),
                                  ScriptOrigin(str("counter.js")));
    Local<UnboundScript> unbound = ScriptCompiler::CompileUnboundScript(isolate, &source).ToLocalChecked();
    Local<Script> script = unbound->BindToCurrentContext();
    Line("first context") << script->Run(context) << script->Run(context) << unbound->GetScriptName()
                          << script->GetResourceName()
                          << (script->GetUnboundScript()->ScriptId() == unbound->ScriptId());
    Local<Context> other = Context::New(isolate);
    Context::Scope scope(other);
    Line("second context") << unbound->BindToCurrentContext()->Run(other);
}

static void run_with_cache(const char *label, const char *text, const uint8_t *bytes, int length)
{
    Isolate *isolate = new_isolate();
    {
        Isolate::Scope isolate_scope(isolate);
        HandleScope handle_scope(isolate);
        Local<Context> context = Context::New(isolate);
        Context::Scope context_scope(context);
        ScriptCompiler::Source source(str(text), new ScriptCompiler::CachedData(bytes, length));
        Local<Script> script =
            ScriptCompiler::Compile(context, &source, ScriptCompiler::kConsumeCodeCache).ToLocalChecked();
        Line(label) << source.GetCachedData()->rejected << script->Run(context);
    }
    isolate->Dispose();
}

TEST(script_code_cache)
{
    const char *text = "function twice(x) { return 2 * x; } twice(21)";
    ScriptCompiler::Source source(str(text));
    Local<Script> script =
        ScriptCompiler::Compile(context, &source, ScriptCompiler::kEagerCompile).ToLocalChecked();
    std::unique_ptr<ScriptCompiler::CachedData> cache(
        ScriptCompiler::CreateCodeCache(script->GetUnboundScript()));
    run_with_cache("intact", text, cache->data, cache->length);
    run_with_cache("other source", "6 * 7", cache->data, cache->length);
    run_with_cache("truncated", text, cache->data, 8);
}

TEST(script_functions)
{
    ScriptCompiler::Source source(str("return a + b + extra;"));
    Local<String> parameters[] = {str("a"), str("b")};
    Local<Object> extensions[] = {run<Object>("({ extra: 100 })")};
    Local<Value> arguments[] = {num(1), num(2)};
    Local<Function> function =
        ScriptCompiler::CompileFunction(context, &source, 2, parameters, 1, extensions).ToLocalChecked();
    TryCatch caught(isolate);
    ScriptCompiler::Source escaping(str("}, function () {"));
    Line("compiled") << function->Call(context, Undefined(isolate), 2, arguments)
                     << ScriptCompiler::CompileFunction(context, &escaping).IsEmpty() << caught.HasCaught();
}

static std::map<std::string, Global<Module>> modules;

static Local<Module> add_module(const char *name, const char *text)
{
    ScriptCompiler::Source source(str(text),
                                  ScriptOrigin(str(name), 0, 0, false, -1, {}, false, false, true));
    Local<Module> module = ScriptCompiler::CompileModule(Isolate::GetCurrent(), &source).ToLocalChecked();
    modules[name].Reset(Isolate::GetCurrent(), module);
    return module;
}

static MaybeLocal<Module> resolve(Local<Context>, Local<String> specifier, Local<FixedArray> attributes,
                                  Local<Module> referrer)
{
    Isolate *isolate = Isolate::GetCurrent();
    Line line("resolve");
    line << specifier << referrer->GetResourceName() << attributes->Length();
    if (attributes->Length())
        line << attributes->Get(0).As<Value>() << attributes->Get(1).As<Value>();
    if (modules.count(describe(specifier)))
        return modules[describe(specifier)].Get(isolate);
    isolate->ThrowError("no such module");
    return {};
}

static MaybeLocal<Value> resolved_promise(Local<Context> context, Local<Value> value)
{
    Local<Promise::Resolver> resolver = Promise::Resolver::New(context).ToLocalChecked();
    resolver->Resolve(context, value).Check();
    return resolver->GetPromise();
}

TEST(module_graph)
{
    Local<String> exports[] = {str("answer")};
    auto fill = [](Local<Context> context, Local<Module> module) {
        module->SetSyntheticModuleExport(Isolate::GetCurrent(), str("answer"), num(42)).Check();
        return resolved_promise(context, num(0));
    };
    Local<Module> host = Module::CreateSyntheticModule(isolate, str("host"), {exports, 1}, fill);
    modules["host"].Reset(isolate, host);
    add_module("slow", "export const late = await 1;");
    Local<Module> main = add_module("main", "import { answer } from 'host' with { type: 'native' };\nimport "
                                            "{ late } from 'slow'; export default answer + late;");
    Local<FixedArray> requests = main->GetModuleRequests();
    Local<ModuleRequest> second = requests->Get(1).As<ModuleRequest>();
    Line("compiled") << main->GetStatus() << requests->Length() << second->GetSpecifier()
                     << main->SourceOffsetToLocation(second->GetSourceOffset()).GetLineNumber()
                     << requests->Get(0).As<ModuleRequest>()->GetImportAttributes()->Length()
                     << main->IsSourceTextModule() << host->IsSyntheticModule()
                     << (main->GetIdentityHash() == main->GetIdentityHash());
    Line("linked") << main->InstantiateModule(context, resolve) << main->GetStatus() << main->IsGraphAsync()
                   << main->HasTopLevelAwait();
    Local<Promise> done = main->Evaluate(context).ToLocalChecked().As<Promise>();
    isolate->PerformMicrotaskCheckpoint();
    Line("evaluated") << done->State() << main->GetStatus() << main->GetModuleNamespace()
                      << main->GetModuleNamespace()->IsModuleNamespaceObject();

    TryCatch caught(isolate);
    Line("missing") << add_module("broken", "import 'absent';")->InstantiateModule(context, resolve)
                    << caught.Exception();
    Local<Module> failing = add_module("failing", "throw new RangeError('no')");
    failing->InstantiateModule(context, resolve).Check();
    Line("failing") << failing->Evaluate(context).ToLocalChecked().As<Promise>()->State()
                    << failing->GetStatus() << failing->GetException();
    modules.clear();
}

TEST(module_callbacks)
{
    isolate->SetHostInitializeImportMetaObjectCallback(
        [](Local<Context> context, Local<Module> module, Local<Object> meta) {
            meta->CreateDataProperty(context, str("url"), module->GetResourceName()).Check();
        });
    isolate->SetHostImportModuleDynamicallyCallback([](Local<Context> context, Local<Data>,
                                                       Local<Value> referrer, Local<String> specifier,
                                                       Local<FixedArray> attributes) -> MaybeLocal<Promise> {
        Line("import") << referrer << specifier << attributes->Length();
        Local<Module> module = add_module("dynamic", "export const url = import.meta.url;");
        module->InstantiateModule(context, resolve).Check();
        module->Evaluate(context).ToLocalChecked();
        return resolved_promise(context, module->GetModuleNamespace()).ToLocalChecked().As<Promise>();
    });
    run("var loaded; import('anything', { with: { type: 'js' } }).then(module => (loaded = module))");
    isolate->PerformMicrotaskCheckpoint();
    Line("loaded") << outcome("loaded");
    modules.clear();
}

TEST(script_origins)
{
    Local<PrimitiveArray> options = PrimitiveArray::New(isolate, 2);
    options->Set(isolate, 1, str("option"));
    isolate->SetHostImportModuleDynamicallyCallback(
        [](Local<Context> importer, Local<Data> data, Local<Value>, Local<String>, Local<FixedArray>) {
            Local<PrimitiveArray> given = data.As<PrimitiveArray>();
            Line("options") << given->Length() << given->Get(Isolate::GetCurrent(), 0)
                            << given->Get(Isolate::GetCurrent(), 1);
            return resolved_promise(importer, num(0)).As<Promise>();
        });
    ScriptOrigin origin(str("page.html"), 4, 10, false, -1, {}, false, false, false, options);
    const char *text = "import('x'); (function named() {})\n//# sourceURL=inline.js\n//# "
                       "sourceMappingURL=inline.map";
    Local<Script> script = Script::Compile(context, str(text), &origin).ToLocalChecked();
    Local<Function> function = script->Run(context).ToLocalChecked().As<Function>();
    isolate->PerformMicrotaskCheckpoint();
    Local<UnboundScript> unbound = script->GetUnboundScript();
    Line("origin") << origin.LineOffset() << origin.ColumnOffset() << origin.SourceMapUrl()
                   << (origin.GetHostDefinedOptions() == options);
    Line("script") << unbound->GetSourceURL() << unbound->GetSourceMappingURL() << unbound->GetLineNumber(55)
                   << unbound->GetColumnNumber(3);
    Line("function") << function->GetDebugName() << function->GetScriptLocation().GetLineNumber()
                     << function->GetScriptColumnNumber() << function->GetScriptStartPosition()
                     << (function->ScriptId() == script->ScriptId())
                     << function->GetScriptOrigin().LineOffset();
}

TEST(script_other_caches)
{
    ScriptCompiler::Source body(str("return 7"));
    std::unique_ptr<ScriptCompiler::CachedData> cache(ScriptCompiler::CreateCodeCacheForFunction(
        ScriptCompiler::CompileFunction(context, &body).ToLocalChecked()));
    ScriptCompiler::Source cached(str("return 7"),
                                  new ScriptCompiler::CachedData(cache->data, cache->length));
    Local<Function> function = ScriptCompiler::CompileFunction(context, &cached, 0, nullptr, 0, nullptr,
                                                               ScriptCompiler::kConsumeCodeCache)
                                   .ToLocalChecked();
    Line("function") << cached.GetCachedData()->rejected
                     << function->Call(context, Null(isolate), 0, nullptr);
    cache.reset(
        ScriptCompiler::CreateCodeCache(add_module("cached", "export default 1")->GetUnboundModuleScript()));
    Line("module") << (cache->length > 0)
                   << (ScriptCompiler::CachedDataVersionTag() == ScriptCompiler::CachedDataVersionTag());
    modules.clear();
}
