// workers.h: what the two halves of `Worker` share: threads.c has its threads, and workers.c what scripts
// see.
#pragma once

#include <pthread.h>

#include "shell/shell.h"

typedef enum { MESSAGE_DATA, MESSAGE_ERROR, MESSAGE_EXIT } MessageKind;

typedef struct Message {
    struct Message *next;
    MessageKind kind;
    struct Worker *sender; // null for a message from the parent
    vt_parcel *parcel;     // null if the error is that the heap limit was exceeded
} Message;

typedef struct Worker {
    Shell shell;
    Shell *parent;
    Input input; // owns its text
    pthread_t thread;
    // Only the parent's thread uses these.
    struct Worker *next_sibling;
    vt_persistent *object;
    bool is_ignored; // a script has terminated it, so what it has sent is dropped
    // These are under the lock.
    bool is_open; // its isolate exists
    bool is_busy; // it may yet send something without being sent anything
    bool is_terminated;
} Worker;

// Gives the parent's list a running worker, or returns null. Takes over the input's text.
Worker *worker_start(Shell *parent, Input input);
// These take over the parcel.
void worker_send_down(Worker *worker, vt_parcel *parcel);
void worker_send_up(Worker *worker, MessageKind kind, vt_parcel *parcel);
// Safe from the worker's own thread too.
void worker_terminate(Worker *worker);
size_t mailbox_bytes(Shell *shell);
// Null if there is none.
Message *mailbox_take(Shell *shell);
void message_dispose(Message *message);
// Waits for the thread to end, and frees the worker.
void worker_dispose(Worker *worker);
// Whether the current context has an `onmessage`.
bool has_message_handler(vt_isolate *iso);
