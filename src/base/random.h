/* Seeded numbers that are the same on every machine, for made-up captures and property tests. */
#pragma once

#include "base/common.h"

struct random {
	uint64_t state; /* starts as the seed */
};

/* This is the SplitMix64 generator. */
static inline uint64_t random_next(struct random *random)
{
	random->state += 0x9e3779b97f4a7c15U;

	uint64_t value = random->state;
	value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
	value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
	return value ^ (value >> 31);
}

/* Both ends are included. */
static inline int64_t random_between(struct random *random, int64_t low, int64_t high)
{
	return low + (int64_t)(random_next(random) % (uint64_t)(high - low + 1));
}
