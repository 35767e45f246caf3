// platform.h: starting and stopping the engine, its flags, and foreground tasks.
#pragma once

#include <chrono>
#include <cstdio>
#include <memory>
#include <string>

#include "local.h"

// The version of V8 whose API this is.
#define V8_MAJOR_VERSION 14
#define V8_MINOR_VERSION 6
#define V8_BUILD_NUMBER 0
#define V8_PATCH_LEVEL 0

namespace v8
{

class Task
{
  public:
    virtual ~Task() = default;
    virtual void Run() = 0;
};

// Any thread may post, for as long as the isolate lives.
class TaskRunner final
{
  public:
    explicit TaskRunner(Isolate *isolate) : iso_(internal::raw(isolate)) {}

    void PostTask(std::unique_ptr<Task> task) { PostDelayedTask(std::move(task), 0); }

    void PostDelayedTask(std::unique_ptr<Task> task, double delay_in_seconds)
    {
        auto run = [](vt_isolate *, void *data) { std::unique_ptr<Task>(static_cast<Task *>(data))->Run(); };
        auto drop = [](void *data) { delete static_cast<Task *>(data); };
        Task *posted = task.release();
        if (!vt_isolate_post_task(iso_, {run, drop, posted}, delay_in_seconds * 1000))
            drop(posted);
    }

  private:
    vt_isolate *iso_;
};

// The engine schedules its own work, so a host cannot derive a platform from this one.
class Platform final
{
  public:
    explicit Platform(bool has_workers) : has_workers_(has_workers) {}

    std::shared_ptr<TaskRunner> GetForegroundTaskRunner(Isolate *isolate)
    {
        return std::make_shared<TaskRunner>(isolate);
    }
    int NumberOfWorkerThreads() { return has_workers_; }
    double MonotonicallyIncreasingTime() { return seconds<std::chrono::steady_clock>(); }
    double CurrentClockTimeMillis() { return seconds<std::chrono::system_clock>() * 1000; }

  private:
    template <class Clock> static double seconds()
    {
        return std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
    }

    bool has_workers_;
};

namespace internal
{

// Written only by class V8, before the first isolate and after the last.
struct Process {
    vt_platform_options options;
    Platform *platform;
    vt_platform *engine;
};

__attribute__((visibility("default"))) inline Process process;

} // namespace internal

class V8
{
  public:
    static const char *GetVersion() { return vt_version(); }

    // The engine has no data files.
    static bool InitializeICU(const char * = nullptr) { return true; }
    static bool InitializeICUDefaultLocation(const char *, const char * = nullptr) { return true; }
    static void InitializeExternalStartupData(const char *) {}

    static void InitializePlatform(Platform *platform) { internal::process.platform = platform; }

    // Before Initialize(). The engine can only use its own signal handler.
    static bool EnableWebAssemblyTrapHandler(bool use_v8_signal_handler)
    {
        return internal::process.options.allow_guard_pages =
                   use_v8_signal_handler && !internal::process.engine;
    }

    static bool Initialize()
    {
        internal::Process &process = internal::process;
        internal::require(process.platform, "V8::Initialize", "call V8::InitializePlatform() first");
        internal::require(!process.engine, "V8::Initialize", "it was called twice");
        process.options.allow_threads = process.platform->NumberOfWorkerThreads();
        process.engine = vt_platform_new(&process.options);
        return process.engine;
    }

    static bool Dispose()
    {
        return vt_platform_dispose(std::exchange(internal::process.engine, nullptr)), true;
    }
    static void DisposePlatform() { Dispose(), InitializePlatform(nullptr); }
    static void ShutdownPlatform() { DisposePlatform(); }
    static void SetFatalErrorHandler(vt_fatal_callback callback) { vt_on_fatal_error(callback); }

    static void SetFlagsFromString(const char *flags)
    {
        SetFlagsFromString(flags, std::char_traits<char>::length(flags));
    }

    static void SetFlagsFromString(const char *flags, size_t length)
    {
        const std::string text(flags, length);
        for (size_t start, end = 0; (start = text.find_first_not_of(" \t\n", end)) != text.npos;) {
            end = text.find_first_of(" \t\n", start);
            const std::string flag = text.substr(start, end - start);
            if (!set_flag(flag.c_str()))
                fprintf(stderr, "vtwin: there is no flag %s\n", flag.c_str());
        }
    }

    // Arguments that are no flag of the engine's are left for the host.
    static void SetFlagsFromCommandLine(int *argc, char **argv, bool remove_flags)
    {
        int kept = *argc > 0;
        for (int i = kept; i < *argc; i++)
            if (!set_flag(argv[i]) || !remove_flags)
                argv[kept++] = argv[i];
        *argc = kept;
    }

  private:
    static bool set_flag(const char *flag)
    {
        internal::require(!internal::process.engine, "V8::SetFlags", "flags are fixed by V8::Initialize()");
        return vt_platform_parse_flag(&internal::process.options, flag);
    }
};

namespace platform
{

// The engine has no idle tasks, and installs no signal handler.
enum class IdleTaskSupport { kDisabled };
enum class InProcessStackDumping { kDisabled };
enum class MessageLoopBehavior : bool { kDoNotWait, kWaitForWork };

inline std::unique_ptr<Platform> NewDefaultPlatform(int /* thread_pool_size */ = 0, IdleTaskSupport = {},
                                                    InProcessStackDumping = {})
{
    return std::make_unique<Platform>(true);
}

inline std::unique_ptr<Platform> NewSingleThreadedDefaultPlatform(IdleTaskSupport = {},
                                                                  InProcessStackDumping = {})
{
    return std::make_unique<Platform>(false);
}

inline Platform *CreateDefaultPlatform(int thread_pool_size = 0)
{
    return NewDefaultPlatform(thread_pool_size).release();
}

inline bool PumpMessageLoop(Platform *, Isolate *isolate,
                            MessageLoopBehavior behavior = MessageLoopBehavior::kDoNotWait)
{
    HandleScope scope(isolate);
    return vt_isolate_run_task(internal::raw(isolate), behavior == MessageLoopBehavior::kWaitForWork
                                                           ? VT_WAIT_FOREVER
                                                           : VT_DO_NOT_WAIT);
}

// An isolate drops its own tasks.
inline void NotifyIsolateShutdown(Platform *, Isolate *) {}

} // namespace platform

} // namespace v8
