// absent.c: what takes this folder's place in a build without ICU.
#ifdef VT_NO_ICU

#include "builtins/intl/locale_methods.h"
#include "builtins/string/methods.h"

// No script can reach these.
#define AS_EMPTY_SPEC(name) const IntrinsicSpec name##_spec = {0};
#define AS_EMPTY_CLASS(name) const ClassInfo name##_class = {0};
INTL_INTRINSICS(AS_EMPTY_SPEC, INTRINSIC_PAIR)
INTL_CLASSES(AS_EMPTY_CLASS)

Value intl_compare_strings(Isolate *iso, String *a, String *b, Args args) { return VALUE_HOLE; }
Value intl_change_case(Isolate *iso, String *string, bool to_upper, Args args) { return VALUE_HOLE; }
Value intl_format_numeric(Isolate *iso, Value numeric, Args args) { return VALUE_HOLE; }
Value intl_format_date(Isolate *iso, double time, DateFormat format, Args args) { return VALUE_HOLE; }
Value temporal_to_locale_string(Isolate *iso, Value receiver, Value locales, Value options)
{
    return VALUE_HOLE;
}
Value intl_locale_compare(Isolate *iso, Value receiver, Args args)
{
    return string_locale_compare(iso, receiver, args);
}
Value default_locale(Isolate *iso) { return VALUE_HOLE; }

#endif
