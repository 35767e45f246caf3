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

// The name that the module was given, or undefined.
VT_API vt_value vt_module_name(vt_isolate *iso, vt_module module);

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
