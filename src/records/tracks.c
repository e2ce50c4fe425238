#include "records/tracks.h"

const char *idle_cause_name(enum idle_cause cause)
{
	static const char *const names[IDLE_CAUSE_COUNT] = {
		[IDLE_UNKNOWN] = N_("unknown"),
		[IDLE_PYTHON] = N_("python"),
		[IDLE_LAUNCH] = N_("launch"),
		[IDLE_LOADER] = N_("dataloader"),
		[IDLE_GC] = N_("gc"),
		[IDLE_SYNC] = N_("sync"),
		[IDLE_COMPILE] = N_("compile"),
		[IDLE_ALLOCATION] = N_("allocation"),
		[IDLE_COPY] = N_("copy"),
		[IDLE_FALLBACK] = N_("cpu-fallback"),
		[IDLE_CPU_COLLECTIVE] = N_("cpu-collective"),
		[IDLE_SLOW_LAUNCH] = N_("slow-launch"),
		[IDLE_LATENCY] = N_("latency"),
	};

	return names[cause];
}

int64_t gap_size_class(int64_t ns)
{
	enum { SMALLEST_CLASS_NS = 1000 };

	int64_t decade = SMALLEST_CLASS_NS;
	while (ns / 10 >= decade)
		decade *= 10;

	if (ns < decade)
		return decade;
	if (ns < 2 * decade)
		return 2 * decade;
	if (ns < LATENCY_LIMIT_NS)
		return LATENCY_LIMIT_NS;
	if (ns < 5 * decade)
		return 5 * decade;
	return 10 * decade;
}

const char *gap_place_name(bool leading)
{
	return leading ? N_("before the first kernel") : N_("between kernels");
}
