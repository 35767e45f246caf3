// compile_job.h: turns a finished graph into installed code, on the platform's worker if there is one.
//
// The back end reads only the job and constant fields of the code space. The job's CompiledCode depends on
// its watchpoints from the start, so whatever the script changes meanwhile is noticed before the code is
// used.
#pragma once

#include "base/os_worker.h"
#include "jit/compiled_code.h"

typedef struct CompileJob {
    Task task;
    struct CompileJob *next; // of the same isolate, in order of submission
    CompiledCode *compiled;  // it has no machine code yet
    const CodeSpace *space;
    Guard guard;    // the arena's, since the isolate's is not for other threads
    size_t charged; // to the isolate meanwhile
    Arena arena;
    IrFunction graph;
    PreparedCode *prepared;
} CompileJob;

CompileJob *compile_job_new(Isolate *iso);
void compile_job_free(Isolate *iso, CompileJob *job);
// Takes over the job. Until it is finished, its function has JIT_COMPILING.
void compile_job_start(Isolate *iso, CompileJob *job);

void install_finished_jobs(Isolate *iso);
void trace_compile_jobs(Isolate *iso, Tracer *tracer);
void cancel_compile_jobs(Isolate *iso);
