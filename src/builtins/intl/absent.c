// absent.c: what takes this folder's place in a build without ICU, where no script can reach these objects.
#include "vm/intrinsics.h"

#define AS_EMPTY_SPEC(name) const IntrinsicSpec name##_spec = {0};
#define AS_EMPTY_CLASS(name) const ClassInfo name##_class = {0};
INTL_INTRINSICS(AS_EMPTY_SPEC, INTRINSIC_PAIR)
INTL_CLASSES(AS_EMPTY_CLASS)
