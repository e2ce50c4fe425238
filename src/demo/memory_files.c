/* A made-up rank's memory: every fourth kernel keeps an activation until its step ends. */
#include <inttypes.h>

#include "demo/writers.h"

enum { WEIGHTS_MB = 14000, RESERVED_MB = 18432, HCCL_MB = 400, ACTIVATION_MB = 64 };
enum { CALLS_PER_ACTIVATION = 4 };

static void write_level(FILE *out, const struct made_rank *rank, int64_t time, size_t activations)
{
	size_t allocated_mb = WEIGHTS_MB + ACTIVATION_MB * activations;

	fprintf(out, "PTA," US_FORMAT ",%zu,%d,NPU:%" PRId64 "\n", US_PARTS(time), allocated_mb, RESERVED_MB,
		made_device(rank));
}

void write_made_memory(FILE *out, const struct made_rank *rank)
{
	const struct made_call *calls = rank->calls.items;
	fputs("Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type\n", out);

	for (size_t first = 0; first < rank->calls.count; first = made_step_end(rank, first)) {
		size_t last = made_step_end(rank, first) - 1;
		size_t activations = 0;

		for (size_t i = first; i < last; i += CALLS_PER_ACTIVATION) {
			activations++;
			write_level(out, rank, calls[i].start, activations);
		}
		write_level(out, rank, calls[last].start, 0);
	}
}

void write_made_allocations(FILE *out, const struct made_rank *rank)
{
	const struct made_call *calls = rank->calls.items;
	fputs("Name,Size(KB),Allocation Time(us),Release Time(us),Device Type\n", out);

	for (size_t first = 0; first < rank->calls.count; first = made_step_end(rank, first)) {
		size_t last = made_step_end(rank, first) - 1;

		for (size_t i = first; i < last; i += CALLS_PER_ACTIVATION)
			fprintf(out, "%s,%d," US_FORMAT "," US_FORMAT ",NPU:%" PRId64 "\n", calls[i].op->host,
				ACTIVATION_MB * 1024, US_PARTS(calls[i].start), US_PARTS(calls[last].start),
				made_device(rank));
	}
}

static void write_module(FILE *out, const struct made_rank *rank, const char *component, int reserved_mb)
{
	int64_t time = rank->calls.count ? rank->calls.items[0].start : 0;

	fprintf(out, "%s," US_FORMAT ",%d,NPU:%" PRId64 "\n", component, US_PARTS(time), reserved_mb,
		made_device(rank));
}

void write_made_module_memory(FILE *out, const struct made_rank *rank)
{
	fputs("Component,Timestamp(us),Total Reserved(MB),Device\n", out);
	write_module(out, rank, "APP", RESERVED_MB);
	write_module(out, rank, "HCCL", HCCL_MB);
}
