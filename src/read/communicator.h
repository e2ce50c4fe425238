/* Communication files name a group of ranks by a hash of its communicator's id. */
#pragma once

#include "base/common.h"

static inline uint64_t communicator_hash(const char *id)
{
	uint32_t high = 0, low = 0;
	for (; *id; id++) {
		high = high * 29 + (unsigned char)*id;
		low = low * 131 + (unsigned char)*id;
	}
	return (uint64_t)high << 32 | low;
}
