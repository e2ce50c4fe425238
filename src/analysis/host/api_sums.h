/* CANN's calls on the host, added up over the captures. */
#pragma once

#include "model/selection.h"

/* Levels nest, so they are always kept apart. */
struct api_grouping {
	bool by_name, by_rank;
};

/* The fields that the grouping leaves out are zero. */
struct api_key {
	const char *level, *name;
	int64_t rank;
};

struct api_sum {
	struct api_key key;
	int64_t calls;
	int64_t total, mean, longest; /* ns */
};

struct api_sums {
	VECTOR(struct api_sum) list; /* in order of first appearance */
};

/* It fails the table if no capture has such calls. The caller frees the list. */
struct api_sums add_up_api_calls(struct selection *selection, struct api_grouping grouping);
