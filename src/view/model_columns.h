/* The columns that say where in the model a call belongs, for views that are not grouped by call keys. */
#pragma once

#include "model/calls/call_keys.h"

/* These are their offsets from the first. */
enum {
	MODEL_KEY_PASS,
	MODEL_KEY_PART,
	MODEL_KEY_MODULE,
	MODEL_KEY_OPERATOR,
	MODEL_KEY_STAGE,
	MODEL_KEY_LAYER,
	MODEL_KEY_MICRO_BATCH,
	MODEL_KEY_PURPOSE,
	MODEL_KEY_COUNT,
};

/* Each takes further fields of its struct column. */
#define MODEL_COLUMNS(first, ...) \
	[(first) + MODEL_KEY_PASS] = { PASS_FIELDS, __VA_ARGS__ }, \
		   [(first) + MODEL_KEY_PART] = { PART_FIELDS, __VA_ARGS__ }, \
		   [(first) + MODEL_KEY_MODULE] = { MODULE_FIELDS, __VA_ARGS__ }, \
		   [(first) + MODEL_KEY_OPERATOR] = { OPERATOR_FIELDS, __VA_ARGS__ }, \
		   [(first) + MODEL_KEY_STAGE] = { STAGE_FIELDS, __VA_ARGS__ }, \
		   [(first) + MODEL_KEY_LAYER] = { LAYER_FIELDS, __VA_ARGS__ }, \
		   [(first) + MODEL_KEY_MICRO_BATCH] = { MICRO_BATCH_FIELDS, __VA_ARGS__ }, \
		   [(first) + MODEL_KEY_PURPOSE] = { PURPOSE_FIELDS, __VA_ARGS__ }

static const enum call_key model_keys[MODEL_KEY_COUNT] = {
	[MODEL_KEY_PASS] = KEY_PASS,
	[MODEL_KEY_PART] = KEY_PART,
	[MODEL_KEY_MODULE] = KEY_MODULE,
	[MODEL_KEY_OPERATOR] = KEY_OPERATOR,
	[MODEL_KEY_STAGE] = KEY_STAGE,
	[MODEL_KEY_LAYER] = KEY_LAYER,
	[MODEL_KEY_MICRO_BATCH] = KEY_MICRO_BATCH,
	[MODEL_KEY_PURPOSE] = KEY_PURPOSE,
};
