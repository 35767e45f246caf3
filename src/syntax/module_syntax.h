// module_syntax.h: what a module imports, exports and declares. It lives as long as the module's unit.
#pragma once

#include "base/text.h"
#include "base/vector.h"

typedef struct {
    Text key, value;
} ImportAttribute;

// Imports and exports with the same specifier and attributes share one.
typedef struct {
    Text specifier;
    VECTOR(ImportAttribute) attributes;
    uint32_t position;
} ModuleRequest;

typedef struct {
    uint32_t request;
    bool is_namespace; // then it has no `import_name`
    Text import_name, local_name;
    uint32_t position;
} ImportEntry;

typedef enum {
    EXPORT_LOCAL,     // `name` is declared here; never that of an import
    EXPORT_INDIRECT,  // `name` is an export of `request`
    EXPORT_NAMESPACE, // export * as export_name
    EXPORT_STAR,      // it has neither name
} ExportKind;

typedef struct {
    ExportKind kind;
    uint32_t request;
    Text export_name, name;
    uint32_t position;
} ExportEntry;

// A top-level variable other than an import. The value of `export default` is named "*default*".
typedef struct {
    Text name;
    bool is_var; // starts as undefined, or as a closure of `function`; the others start uninitialized
    bool is_constant;
    struct FunctionInfo *function; // null unless it is a hoisted function, which needs no environment
} ModuleVariable;

// Each list is in source order.
typedef struct {
    VECTOR(ModuleRequest) requests;
    VECTOR(ImportEntry) imports;
    VECTOR(ExportEntry) exports;
    VECTOR(ModuleVariable) variables;
    bool shadows_undefined;
} ModuleSyntax;
