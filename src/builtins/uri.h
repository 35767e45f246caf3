// uri.h: the global functions that deal in percent escapes.
#pragma once

#include "builtins/builtins.h"

Value global_decode_uri(Isolate *iso, Value receiver, Args args);
Value global_decode_uri_component(Isolate *iso, Value receiver, Args args);
Value global_encode_uri(Isolate *iso, Value receiver, Args args);
Value global_encode_uri_component(Isolate *iso, Value receiver, Args args);
Value global_escape(Isolate *iso, Value receiver, Args args);
Value global_unescape(Isolate *iso, Value receiver, Args args);
