// agents.c: `$262.agent`. Each agent is an isolate on a thread of its own.
//
// Invariants:
// - One lock guards all of Agents, and one condition announces each change to it.
// - Agents may run until the process ends, so what they share is never freed.
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "shell/shell.h"

typedef struct Report {
    vt_utf8 text;
    struct Report *next;
} Report;

typedef struct {
    vt_shared_memory *memory;
    int64_t number;
    bool is_bigint;
} Broadcast;

typedef struct Agents {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Report *first_report, **next_report;
    unsigned running;
    Broadcast broadcast;
    unsigned broadcast_count, yet_to_receive;
} Agents;

typedef struct Agent {
    Shell shell;
    vt_utf8 source;
    unsigned broadcasts_received;
} Agent;

static Agents *lock_agents(Shell *shell)
{
    if (!shell->agents) {
        Agents *agents = shell->agents = malloc(sizeof(Agents));
        if (!agents)
            shell_exit(EXIT_HEAP_LIMIT);
        *agents = (Agents){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                           .next_report = &agents->first_report};
    }
    pthread_mutex_lock(&shell->agents->lock);
    return shell->agents;
}

static void unlock_agents(Agents *agents)
{
    pthread_cond_broadcast(&agents->changed);
    pthread_mutex_unlock(&agents->lock);
}

// An agent that has ended must not hold up a broadcast.
static void retire(Agent *agent)
{
    Agents *agents = lock_agents(&agent->shell);
    agents->running--;
    if (agent->broadcasts_received != agents->broadcast_count)
        agents->yet_to_receive--;
    unlock_agents(agents);
    vt_utf8_dispose(agent->source);
    free(agent);
}

static void *run_agent(void *argument)
{
    Agent *agent = argument;
    Shell *shell = &agent->shell;
    if (shell_open(shell) &&
        source_run(shell->iso, agent->source.bytes, agent->source.length, (vt_origin){.name = "[agent]"}))
        loop_run(shell, NULL);
    shell_close(shell);
    loop_dispose(shell);
    retire(agent);
    return NULL;
}

static void agent_start(vt_call *call)
{
    vt_utf8 source = vt_to_utf8(call->isolate, vt_call_argument(call, 0));
    if (!source.bytes)
        return;
    Agent *agent = malloc(sizeof(*agent));
    if (!agent)
        shell_exit(EXIT_HEAP_LIMIT);
    Shell *starter = shell_of(call->isolate);
    Agents *agents = lock_agents(starter);
    Shell shell = {
        .options = starter->options, .platform = starter->platform, .agents = agents, .agent = agent};
    *agent = (Agent){shell, source, agents->broadcast_count};
    agents->running++;
    unlock_agents(agents);

    pthread_t thread;
    if (pthread_create(&thread, NULL, run_agent, agent) == 0) {
        pthread_detach(thread);
    } else {
        retire(agent);
        vt_throw_error(call->isolate, VT_PLAIN_ERROR, "Cannot start a thread for the agent");
    }
}

static bool read_broadcast(const vt_call *call, Broadcast *broadcast)
{
    vt_value buffer = vt_call_argument(call, 0), number = vt_call_argument(call, 1);
    if (vt_kind_of(buffer) != VT_SHARED_ARRAY_BUFFER) {
        vt_throw_error(call->isolate, VT_TYPE_ERROR, "Only a SharedArrayBuffer can be broadcast");
        return false;
    }
    broadcast->is_bigint = vt_kind_of(number) == VT_BIGINT;
    int32_t small = 0;
    if (!broadcast->is_bigint && !vt_to_int32(call->isolate, number, &small))
        return false;
    broadcast->number = broadcast->is_bigint ? vt_bigint_value(number) : small;
    broadcast->memory = vt_buffer_share(call->isolate, buffer);
    return true;
}

static void agent_broadcast(vt_call *call)
{
    Broadcast broadcast;
    if (!read_broadcast(call, &broadcast))
        return;
    Agents *agents = lock_agents(shell_of(call->isolate));
    agents->broadcast = broadcast;
    agents->broadcast_count++;
    agents->yet_to_receive = agents->running;
    pthread_cond_broadcast(&agents->changed);
    while (agents->yet_to_receive > 0)
        pthread_cond_wait(&agents->changed, &agents->lock);
    unlock_agents(agents);
    vt_shared_memory_dispose(broadcast.memory);
}

static void agent_receive_broadcast(vt_call *call)
{
    vt_isolate *iso = call->isolate;
    Agent *agent = shell_of(iso)->agent;
    Agents *agents = lock_agents(&agent->shell);
    while (agent->broadcasts_received == agents->broadcast_count)
        pthread_cond_wait(&agents->changed, &agents->lock);
    Broadcast broadcast = agents->broadcast;
    vt_value arguments[] = {
        vt_buffer_from_shared(iso, broadcast.memory),
        broadcast.is_bigint ? vt_bigint_new(iso, broadcast.number)
                            : vt_int32_new(iso, (int32_t)broadcast.number),
    };
    agent->broadcasts_received++;
    agents->yet_to_receive--;
    unlock_agents(agents);
    if (arguments[0] && arguments[1])
        vt_function_call(iso, vt_call_argument(call, 0), vt_undefined(), COUNT_OF(arguments), arguments);
}

static void agent_report(vt_call *call)
{
    vt_utf8 text = vt_to_utf8(call->isolate, vt_call_argument(call, 0));
    if (!text.bytes)
        return;
    Report *report = malloc(sizeof(*report));
    if (!report)
        shell_exit(EXIT_HEAP_LIMIT);
    *report = (Report){text, NULL};
    Agents *agents = lock_agents(shell_of(call->isolate));
    *agents->next_report = report;
    agents->next_report = &report->next;
    unlock_agents(agents);
}

static void agent_get_report(vt_call *call)
{
    Agents *agents = lock_agents(shell_of(call->isolate));
    Report *report = agents->first_report;
    if (report)
        agents->first_report = report->next;
    if (!agents->first_report)
        agents->next_report = &agents->first_report;
    unlock_agents(agents);
    if (!report) {
        vt_call_return(call, vt_null());
        return;
    }
    vt_call_return(call, vt_string_from_utf8(call->isolate, report->text.bytes, report->text.length));
    vt_utf8_dispose(report->text);
    free(report);
}

static void agent_sleep(vt_call *call)
{
    double milliseconds;
    if (!vt_to_number(call->isolate, vt_call_argument(call, 0), &milliseconds))
        return;
    int64_t nanoseconds = (int64_t)(fmin(fmax(milliseconds, 0), INT32_MAX) * 1e6);
    nanosleep(&(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000}, NULL);
}

// An agent ends by itself when its work does.
static void agent_leaving(vt_call *call) {}

bool agents_install(Shell *shell, vt_value test262)
{
    static const vt_method of_starter[] = {
        {"start", 1, agent_start}, {"broadcast", 2, agent_broadcast}, {"getReport", 0, agent_get_report},
        {"sleep", 1, agent_sleep}, {"monotonicNow", 0, vt_host_now},
    };
    static const vt_method of_agent[] = {
        {"receiveBroadcast", 1, agent_receive_broadcast},
        {"report", 1, agent_report},
        {"leaving", 0, agent_leaving},
        {"sleep", 1, agent_sleep},
        {"monotonicNow", 0, vt_host_now},
    };
    return shell->agent
               ? vt_host_define_object(shell->iso, test262, "agent", COUNT_OF(of_agent), of_agent, NULL)
               : vt_host_define_object(shell->iso, test262, "agent", COUNT_OF(of_starter), of_starter, NULL);
}
