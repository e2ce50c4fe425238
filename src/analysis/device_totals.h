/* Totals over one capture's user ranges and system counters. The caller frees the lists. */
#pragma once

#include "records/records.h"

/* All the ranges of one name. Times are ns. */
struct range_total {
	const char *name;
	int64_t count;
	int64_t host_time, longest;
	int64_t device_time; /* NONE if no range has one */
};

struct range_totals {
	VECTOR(struct range_total) list; /* in order of first appearance */
};

struct range_totals total_ranges(const struct records *records);

/* All the samples of one counter on one device. */
struct counter_total {
	const char *name, *unit;
	int64_t device, count;
	double least, mean, most;
};

struct counter_totals {
	VECTOR(struct counter_total) list; /* in order of first appearance */
};

struct counter_totals total_counters(const struct records *records);
