/* The stretches that threads spend running, waiting for a CPU or asleep. */
#pragma once

#include "records/cpu.h"

/* Adds the spell, unless it has no start or no length. */
void add_spell(struct records *records, struct thread_spell spell);

/* Puts the spells in their order, once a file has been read. */
void sort_spells(struct records *records);

/* One of perf's samples. */
struct sampled_moment {
	int64_t thread, time;
};

/* A sample stands for the usual time between two samples of a busy thread. The moments get sorted. */
void add_sampled_spells(struct records *records, struct sampled_moment *moments, size_t count);
