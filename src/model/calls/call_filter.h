/* Which calls a query asks about. */
#pragma once

#include "model/calls/call_keys.h"

/* The conditions on keys among a query's filters, with its scope. */
struct call_filter {
	const struct scope *scope;
	struct interval window;
	size_t count;
	struct key_test {
		enum call_key key;
		struct test test;
	} tests[CONDITION_LIMIT];
};

/* `conditions` may be NULL. False, failing the selection's table, if a value does not suit its key. */
bool call_filter_prepare(struct call_filter *filter, const struct selection *selection,
			 const struct conditions *conditions);

/* Whether the filter says anything about this key. */
bool call_filter_tests(const struct call_filter *filter, enum call_key key);

/* Narrows the selection to the captures that pass, and then, unless `side_by_side`, to the newest of each rank. */
void call_filter_choose_captures(const struct call_filter *filter, struct selection *selection, bool side_by_side);

/* A call passes if it passes all three, which test the keys of each enum key_origin. The scope counts as place. */
bool call_filter_passes_signature(const struct call_filter *filter, const struct call_source *source,
				  const struct kernel *call);
bool call_filter_passes_place(const struct call_filter *filter, const struct call_source *source,
			      const struct kernel *call);
bool call_filter_passes_rest(const struct call_filter *filter, const struct call_source *source,
			     const struct kernel *call);
