/* The search for a stretch of kernels that repeats within the steps of one track. */
#pragma once

#include "model/calls/tracks.h"

struct chain_kernel {
	const struct kernel *call;
	int64_t gap; /* ns of free time before it */
	uint32_t kind; /* kernels of the same type and phase have the same number */
	uint32_t pass; /* kernels of one pass of one micro-batch in one step have the same number */
	uint32_t taken_before; /* how many earlier kernels are taken */
	bool taken; /* it belongs to a block that was found already */
};

/* A track's compute kernels in time order, with the communication that they wait for. */
struct kernel_chain {
	struct chain_kernel *kernels; /* with one more at the end, which has only `taken_before` */
	size_t count;
	const struct job *job; /* that of the track; once it is cancelled, nothing repeats */

	/* A polynomial hash of each prefix, and the powers of its base, give the hash of any stretch at once. */
	uint64_t *prefix_hashes, *powers;
};

/* Consecutive kernels of a chain. */
struct stretch {
	size_t start, length;
};

/* A kernel's type, or for a communication call its operation, which the calls of all layers share. It is interned. */
const char *type_in_layer(const struct signature *signature, struct text_pool *pool);

/* The track must have calls, and outlive the chain. The source has the attributions of its calls. */
struct kernel_chain kernel_chain_of(const struct track *track, const struct call_source *source,
				    struct text_pool *pool);
void kernel_chain_free(struct kernel_chain *chain);

/* One occurrence of the repeating stretch that covers most untaken kernels. Its length is 0 if none repeats. */
struct stretch find_repeat(const struct kernel_chain *chain);

/* Whether the kernels from `start` on are untaken, in one pass, and of the same kinds as those of the pattern. */
bool repeats_at(const struct kernel_chain *chain, struct stretch pattern, size_t start);

/* Brings `taken_before` up to date, after kernels were marked as taken. */
void kernel_chain_count_taken(struct kernel_chain *chain);
