// functions.c: the functions that addons make.
#include "api/api.h"

// CLASS_AddonFunction.
typedef struct {
    Callable callable;
    Cell *env;
    Object *owner; // a method's class, whose instances alone it accepts; else null
    void *callback, *data;
} AddonFunction;

const ClassInfo AddonFunction_class = {.size = sizeof(AddonFunction),
                                       .gc.references = REFERENCES(AddonFunction, callable.realm, owner)};
