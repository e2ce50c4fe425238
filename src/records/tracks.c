#include "records/tracks.h"

const char *idle_cause_name(enum idle_cause cause)
{
	static const char *const names[IDLE_CAUSE_COUNT] = {
		[IDLE_UNKNOWN] = N_("unknown"), [IDLE_PYTHON] = N_("python"),
		[IDLE_LAUNCH] = N_("launch"),	[IDLE_LOADER] = N_("dataloader"),
		[IDLE_GC] = N_("gc"),		[IDLE_SYNC] = N_("sync"),
		[IDLE_COMPILE] = N_("compile"), [IDLE_ALLOCATION] = N_("allocation"),
		[IDLE_COPY] = N_("copy"),
	};

	return names[cause];
}
