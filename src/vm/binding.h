// binding.h: variables that live in cells of their own: globals, and the top level of scripts and modules.
//
// A scope is a dictionary object whose properties hold Bindings. An import is the exporter's own Binding.
#pragma once

#include "vm/object.h"

// In `cell.flags`.
enum {
    BINDING_READ_ONLY = 1 << 0,
    BINDING_REASSIGNED = 1 << 1, // it has held two values other than a hole or undefined
    BINDING_RETIRED = 1 << 2,    // deleted, reconfigured or shadowed: it holds a hole, so caches look again
};

typedef struct {
    Cell cell;
    Value value; // a hole until initialized
    // Made by whoever assumes something of it. Fires when it is retired, or is written while not REASSIGNED.
    Watchpoint *watchpoint;
} Binding;

Binding *binding_new(Isolate *iso, Value value, uint8_t flags);
// Stores without checks, and keeps REASSIGNED and the watchpoint true.
void binding_store(Isolate *iso, Binding *binding, Value value);

Object *scope_new(Isolate *iso);
// Null if absent.
Binding *scope_find(const Object *scope, Key name);
// `name` is absent. Can fail.
Value scope_add(Isolate *iso, Object *scope, Key name, Binding *binding);
// Adds an uninitialized let, const or class to the current realm, shadowing a property of its global object.
Value declare_global_lexical(Isolate *iso, Key name, bool is_constant);
