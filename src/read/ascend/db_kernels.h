/* A kernel's place in the profiler database is its rowid in TASK, or a negative number for COMMUNICATION_OP. */
#pragma once

#include "base/common.h"

static inline int64_t place_of_collective(int64_t rowid)
{
	return -1 - rowid;
}

static inline int64_t rowid_of_collective(int64_t place)
{
	return -1 - place;
}
