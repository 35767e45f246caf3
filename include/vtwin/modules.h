// modules.h: ECMAScript modules. The host finds and caches them; the engine links and evaluates them.
//
// A module belongs to the context in which it was made.
#pragma once

#include "scripts.h"

// Compiles the string `source` as a module. `origin` may be null. Throws a SyntaxError.
VT_API vt_module vt_module_compile(vt_isolate *iso, vt_value source, const vt_origin *origin);
// The same from UTF-8, without making a string first.
VT_API vt_module vt_module_compile_utf8(vt_isolate *iso, const char *bytes, size_t length,
                                        const vt_origin *origin);
// A module that exports the own enumerable properties of the object `exports`, as they are now. Throws.
VT_API vt_module vt_module_new_synthetic(vt_isolate *iso, const char *name, vt_value exports);
// A module whose default export is the value of the JSON string `source`. Throws a SyntaxError.
VT_API vt_module vt_module_new_json(vt_isolate *iso, const char *name, vt_value source);

// Gives a synthetic module its values, with vt_module_set_export(), when it is evaluated. It may throw.
typedef void (*vt_evaluate_callback)(vt_isolate *iso, vt_module module, void *data);

// A synthetic module that is linked and evaluated in its turn, like any other. Its exports are the `count`
// strings `export_names`, and start as undefined. `name` is any value. Throws.
VT_API vt_module vt_module_new_deferred(vt_isolate *iso, vt_value name, const vt_value *export_names,
                                        size_t count, vt_evaluate_callback evaluate, void *data);
// Changes an export of a synthetic module, for all its importers. Throws a ReferenceError if there is none.
VT_API bool vt_module_set_export(vt_isolate *iso, vt_module module, vt_value name, vt_value value);

// The name that the module was given, or undefined.
VT_API vt_value vt_module_name(vt_isolate *iso, vt_module module);
// For the questions of scripts.h, and for its unit; it cannot be run. Empty for a synthetic module.
VT_API vt_script vt_module_script(vt_isolate *iso, vt_module module);
// Never zero, and stays the same; for the host's tables.
VT_API uint32_t vt_module_hash(vt_isolate *iso, vt_module module);

typedef enum {
    VT_MODULE_UNLINKED,
    VT_MODULE_LINKED,
    VT_MODULE_EVALUATING,
    VT_MODULE_AWAITING, // it, or one that it imports, is at a top-level `await`
    VT_MODULE_EVALUATED,
    VT_MODULE_FAILED,
} vt_module_state;

// How far the module has come.
VT_API vt_module_state vt_module_status(vt_isolate *iso, vt_module module);
// What the evaluation of a failed module threw; otherwise empty.
VT_API vt_value vt_module_exception(vt_isolate *iso, vt_module module);
// Whether the module itself has a top-level `await`.
VT_API bool vt_module_has_await(vt_isolate *iso, vt_module module);
// Whether a linked module, or any that it imports, has one. Throws when out of memory.
VT_API vt_maybe vt_module_graph_has_await(vt_isolate *iso, vt_module module);

// What a module asks for by `import` or `export ... from`.
typedef struct {
    vt_value specifier;  // a string
    vt_value attributes; // an object
    uint32_t offset;     // of the specifier, for vt_script_position()
} vt_module_request;

// A module's requests are distinct and in source order, so that a host can fetch them before it links.
VT_API size_t vt_module_request_count(vt_isolate *iso, vt_module module);
// Fills `request`. Throws when out of memory.
VT_API bool vt_module_request_at(vt_isolate *iso, vt_module module, size_t index, vt_module_request *request);

// Finds the module that `referrer` imports, or throws. `specifier` is a string, and `attributes` an object
// with the import's attributes. One file must give one module, however it is asked for.
typedef vt_module (*vt_resolve_callback)(vt_isolate *iso, vt_value specifier, vt_value attributes,
                                         vt_module referrer);

// Finds all that `module` imports, directly or not, and binds the imports to the exports. Throws.
VT_API bool vt_module_link(vt_isolate *iso, vt_module module, vt_resolve_callback resolve);
// Runs a linked module after its imports, each once. Returns a promise for the end, which with top-level
// `await` takes jobs. Throws on termination.
VT_API vt_value vt_module_evaluate(vt_isolate *iso, vt_module module);
// The namespace object of a linked module: `import * as namespace`.
VT_API vt_value vt_module_namespace(vt_isolate *iso, vt_module module);
// Links `module` now and evaluates it in a job. Returns a promise for its namespace, as import() does.
// Throws.
VT_API vt_value vt_module_import(vt_isolate *iso, vt_module module, vt_resolve_callback resolve);

// Serves `import(specifier, {with: attributes})` in the script or module named `referrer_name`. Returns a
// promise for the namespace, or throws, which rejects the import.
typedef vt_value (*vt_import_callback)(vt_isolate *iso, vt_value specifier, vt_value attributes,
                                       vt_value referrer_name);

// Sets that callback. Without one, import() is rejected.
VT_API void vt_isolate_on_import(vt_isolate *iso, vt_import_callback callback);

// Fills the object `meta` when `module` first uses `import.meta`. It may throw.
typedef void (*vt_import_meta_callback)(vt_isolate *iso, vt_module module, vt_value meta);

// Sets that callback. Without one, `import.meta` is empty.
VT_API void vt_isolate_on_import_meta(vt_isolate *iso, vt_import_meta_callback callback);
