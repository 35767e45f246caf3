// vtwin.h: the C API of vtwin, an embeddable JavaScript engine.
//
// One convention holds throughout.
//
// Names. vt_SUBJECT_ACTION. The isolate is the first parameter, and a call works in its current context.
//
// Ownership. Values, contexts, scripts, modules and messages are reached through local handles, which
// belong to the innermost scope and need no freeing. Anything else that a call gives you is yours until
// you pass it to its vt_SUBJECT_dispose(). The engine copies the memory that you pass in.
//
// Errors. A call that can throw says "Throws". It then returns an empty (null) handle, false, or VT_THROWN.
// The exception goes to the first of these that exists:
//   1. the innermost vt_try_catch that was begun in the running host function, or outside any if none runs;
//   2. the script that called the running host function, once that returns;
//   3. the isolate's uncaught-exception callback.
//
// Misuse, such as an empty handle, a value of the wrong kind or no current context, ends the process with a
// message that names the call.
//
// Threads. One thread at a time may use an isolate. The calls that are safe from any thread say so.
#pragma once

#include "vtwin/buffers.h"
#include "vtwin/builtins.h"
#include "vtwin/contexts.h"
#include "vtwin/deadline.h"
#include "vtwin/errors.h"
#include "vtwin/functions.h"
#include "vtwin/handles.h"
#include "vtwin/isolate.h"
#include "vtwin/locale.h"
#include "vtwin/memory.h"
#include "vtwin/modules.h"
#include "vtwin/objects.h"
#include "vtwin/promises.h"
#include "vtwin/scripts.h"
#include "vtwin/serialize.h"
#include "vtwin/snapshots.h"
#include "vtwin/strings.h"
#include "vtwin/tasks.h"
#include "vtwin/templates.h"
#include "vtwin/threads.h"
#include "vtwin/units.h"
#include "vtwin/values.h"
#include "vtwin/wasm.h"
