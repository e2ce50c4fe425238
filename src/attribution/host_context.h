/* What the host was in when it launched each kernel: the framework's operator, its modules, and the user's ranges. */
#pragma once

#include "attribution/step_calls.h"
#include "base/intern.h"

struct host_contexts;

/* `host` are the capture's spans. It and `kernels` must outlive the result. NULL if it ties no kernel to a call. */
struct host_contexts *host_contexts_new(const struct records *host, const struct records *kernels,
					struct text_pool *pool);

/* Takes NULL. */
void host_contexts_free(struct host_contexts *contexts);

/* Sets what the host says of the call: its module, operator and code, and its pass and part where they show. */
void take_host_context(struct host_contexts *contexts, struct step_call *call);
