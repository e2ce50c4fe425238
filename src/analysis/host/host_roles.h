/* What each host call is busy with, as far as an idle device is concerned. */
#pragma once

#include "attribution/call_causes.h"
#include "base/intern.h"

struct role {
	const char *code; /* the innermost frame of the user's code, or NULL */
	uint32_t cause_span; /* the number of the span that gives it its cause: itself or one around it */
	uint8_t cause; /* an enum idle_cause */
	uint8_t fusable; /* an enum fusable */
	bool runs_on_cpu; /* it is, or lies in, a long operator that launches nothing */
};

/* Returns a role for each span, and adds to the counts. The caller frees the roles. */
struct role *host_roles(const struct records *host, struct text_pool *pool, struct host_counts *counts);

/* Whether the host was at its ordinary work of getting a kernel out. */
bool cause_is_dispatch(enum idle_cause cause);
