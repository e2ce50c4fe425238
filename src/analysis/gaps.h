/* The stretches in which a device neither computes nor communicates, and what its host did meanwhile. */
#pragma once

#include "analysis/host_roles.h"
#include "model/selection.h"

struct gap {
	int64_t start, duration; /* from its rank's first task */
	int64_t step;
	const char *before, *next; /* the kernels' names */
	const char *host, *code; /* the function at fault, and the innermost frame of the user's own; or NULL */
	const struct span *span; /* the deepest call that covers most of it, or NULL */
	const struct span *launcher; /* of the next kernel, or NULL */
	enum phase phase;
	enum idle_cause cause; /* of its largest part */
	bool outside; /* of all inferred iterations, as when a server waits for requests */
	bool drained; /* the host was synchronising in it, and so had no work queued */
};

/* What one function takes of one gap. A gap's pieces add up to it. */
struct piece {
	uint32_t gap;
	uint8_t cause, habit;
	const char *host, *code;
	int64_t time;
};

struct idler {
	const struct capture *capture;
	int64_t rank, device, steps;
	int64_t lead; /* how long the host had been in its first step when the first kernel started */
	struct records *host; /* NULL if it has no host calls */
	struct host_counts counts;
	int64_t kernels, attention_kernels, unlinked; /* the last counts gaps before a kernel with no known launch */
	VECTOR(struct gap) gaps; /* in time order */
	VECTOR(struct piece) pieces; /* gap by gap */
};

/* Starts zeroed. */
struct gaps {
	VECTOR(struct idler) idlers;
};

/* False if that failed the table. */
bool gaps_find(struct gaps *gaps, struct selection *selection);
void gaps_free(struct gaps *gaps);
/* Whether it has little but attention kernels, as when those of a replayed graph were not recorded. */
bool idler_misses_graph_work(const struct idler *idler);
