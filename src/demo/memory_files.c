/* A made-up rank's memory: every fourth kernel keeps an activation until its step ends. */
#include <inttypes.h>

#include "demo/writers.h"

enum { WEIGHTS_MB = 14000, RESERVED_MB = 18432, HCCL_MB = 400, ACTIVATION_MB = 64, EVERY = 4 };

/* The last call of the step that `first` starts. */
static size_t step_end(const struct made_rank *rank, size_t first)
{
	size_t last = first;
	while (last + 1 < rank->calls.count && rank->calls.items[last + 1].step == rank->calls.items[first].step)
		last++;
	return last;
}

static void write_level(FILE *out, const struct made_rank *rank, int64_t time, size_t activations)
{
	fprintf(out, "PTA," US_FORMAT ",%zu,%d,NPU:%" PRId64 "\n", US_PARTS(time),
		WEIGHTS_MB + ACTIVATION_MB * activations, RESERVED_MB, rank->rank % MADE_DEVICES_PER_HOST);
}

void write_made_memory(FILE *out, const struct made_rank *rank)
{
	fputs("Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type\n", out);
	for (size_t first = 0, last; first < rank->calls.count; first = last + 1) {
		last = step_end(rank, first);
		for (size_t i = first; i < last; i += EVERY)
			write_level(out, rank, rank->calls.items[i].start, (i - first) / EVERY + 1);
		write_level(out, rank, rank->calls.items[last].start, 0);
	}
}

void write_made_allocations(FILE *out, const struct made_rank *rank)
{
	fputs("Name,Size(KB),Allocation Time(us),Release Time(us),Device Type\n", out);
	for (size_t first = 0, last; first < rank->calls.count; first = last + 1) {
		last = step_end(rank, first);
		for (size_t i = first; i < last; i += EVERY)
			fprintf(out, "%s,%d," US_FORMAT "," US_FORMAT ",NPU:%" PRId64 "\n",
				rank->calls.items[i].op->host ? rank->calls.items[i].op->host : "aten::empty",
				ACTIVATION_MB * 1024, US_PARTS(rank->calls.items[i].start),
				US_PARTS(rank->calls.items[last].start), rank->rank % MADE_DEVICES_PER_HOST);
	}
}

void write_made_module_memory(FILE *out, const struct made_rank *rank)
{
	int64_t time = rank->calls.count ? rank->calls.items[0].start : 0, device = rank->rank % MADE_DEVICES_PER_HOST;
	fprintf(out,
		"Component,Timestamp(us),Total Reserved(MB),Device\nAPP," US_FORMAT ",%d,NPU:%" PRId64
		"\nHCCL," US_FORMAT ",%d,NPU:%" PRId64 "\n",
		US_PARTS(time), RESERVED_MB, device, US_PARTS(time), HCCL_MB, device);
}
