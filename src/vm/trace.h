// trace.h: the VM as the heap's client.
#pragma once

#include "heap/heap.h"

extern const HeapClient vm_heap_client;
