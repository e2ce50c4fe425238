/* What each host call is busy with, as far as an idle device is concerned. */
#pragma once

#include "base/intern.h"
#include "records/host.h"
#include "records/tracks.h"

struct role {
	const char *code; /* the innermost frame of the user's own code, or NULL */
	uint32_t owner; /* the span that gives it its cause: itself or one around it */
	uint8_t cause, fusable;
};

/* One for each span. The caller frees them. */
struct role *host_roles(const struct records *host, struct text_pool *pool, struct host_counts *counts);
bool is_step_mark(const struct span *span);
