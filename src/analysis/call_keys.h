/* What calls can be grouped and filtered by. */
#pragma once

#include "model/selection.h"
#include "table/condition.h"

enum call_key {
	/* These come from the signature. */
	KEY_TYPE,
	KEY_NAME,
	KEY_SHAPES,
	KEY_CORE,
	KEY_DTYPE,
	KEY_OUTPUT_SHAPES,
	KEY_FORMATS,
	KEY_STATE,
	KEY_BLOCKS,
	KEY_CATEGORY,
	KEY_CLASS,
	SIGNATURE_KEY_COUNT,
	KEY_RANK = SIGNATURE_KEY_COUNT,
	KEY_STEP,
	KEY_CAPTURE,
	KEY_DEVICE,
	KEY_PHASE,
	KEY_STREAM,
	KEY_RANGE,
	KEY_COUNT,
};

extern const struct column call_key_columns[KEY_COUNT];

/* KEY_COUNT if there is no such key. */
enum call_key call_key_named(const char *id, size_t length);
bool is_call_key(const char *id);

/* A capture's calls. */
struct call_source {
	const struct capture *capture;
	const struct records *records;
	const char **ranges; /* of each kernel, if a key or filter needs them and it has any */
};

union cell call_key_value(const struct call_source *source, const struct kernel *kernel, enum call_key key);

/* The conditions on keys among a query's filters, with its scope. */
struct call_filter {
	const struct scope *scope;
	struct interval window;
	size_t count;
	struct {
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

/*
 * A call passes if it passes all three. The place (capture, rank, device, step, phase, time) is what shares and
 * per-step figures are taken of; the answer for a signature can be remembered; the rest is stream and range.
 */
bool call_filter_passes_rest(const struct call_filter *filter, const struct call_source *source,
			     const struct kernel *kernel);
bool call_filter_passes_signature(const struct call_filter *filter, const struct call_source *source,
				  const struct kernel *kernel);
bool call_filter_passes_place(const struct call_filter *filter, const struct call_source *source,
			      const struct kernel *kernel);
