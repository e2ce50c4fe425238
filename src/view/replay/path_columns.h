/* The columns that say what a part of the critical path was spent on. */
#pragma once

#include "analysis/replay/path.h"
#include "view/model_columns.h"
#include "view/view.h"

enum {
	PATH_KEY_CAUSE,
	PATH_KEY_RANK,
	PATH_KEY_TYPE,
	PATH_KEY_NAME,
	PATH_KEY_SHAPES,
	PATH_KEY_HOST,
	PATH_KEY_CODE,
	PATH_KEY_COUNT
};

/* Each takes further fields of its struct column. */
#define PATH_COLUMNS(...) \
	[PATH_KEY_CAUSE] = { .id = "cause", \
			     .title = N_("Cause"), \
			     .unit = UNIT_TEXT, \
			     .term = true, \
			     .help = N_( \
				     "compute, transfer, copy, host, late-rank (one that was not captured, or began " \
				     "later), latency (of the device) or unexplained"), \
			     __VA_ARGS__ }, \
	[PATH_KEY_RANK] = { .id = "rank", \
			    .title = N_("Rank"), \
			    .unit = UNIT_ID, \
			    .help = N_("The rank that the path runs through, or waits for"), \
			    __VA_ARGS__ }, \
	[PATH_KEY_TYPE] = { .id = "type", \
			    .title = N_("Type"), \
			    .unit = UNIT_TEXT, \
			    .help = N_("Of the kernel or the collective"), \
			    __VA_ARGS__ }, \
	[PATH_KEY_NAME] = { .id = "name", \
			    .title = N_("Name"), \
			    .unit = UNIT_TEXT, \
			    .help = N_("Of the kernel, the collective or the kind of latency"), \
			    __VA_ARGS__ }, \
	[PATH_KEY_SHAPES] = { .id = "shapes", \
			      .title = N_("Input shapes"), \
			      .unit = UNIT_TEXT, \
			      .help = N_("Input shapes: ; between tensors, and commas between dimensions"), \
			      __VA_ARGS__ }, \
	[PATH_KEY_HOST] = { .id = "host", \
			    .title = N_("Host function"), \
			    .unit = UNIT_TEXT, \
			    .help = N_("The innermost function that the host was in"), \
			    __VA_ARGS__ }, \
	[PATH_KEY_CODE] = { CODE_FIELDS, __VA_ARGS__ }

static inline void set_path_cells(union cell cells[PATH_KEY_COUNT], const struct path_part *part)
{
	cells[PATH_KEY_CAUSE].text = path_cause_name(part->cause);
	cells[PATH_KEY_RANK].integer = part->rank;
	cells[PATH_KEY_TYPE].text = part->type;
	cells[PATH_KEY_NAME].text = part->name;
	cells[PATH_KEY_SHAPES].text = part->shapes;
	cells[PATH_KEY_HOST].text = part->host;
	cells[PATH_KEY_CODE].text = part->code;
}

static inline void set_path_model_cells(union cell cells[MODEL_KEY_COUNT], const struct path_part *part)
{
	for (size_t i = 0; i < MODEL_KEY_COUNT; i++)
		if (i != MODEL_KEY_STAGE)
			cells[i] = attribution_value(part->attribution, model_keys[i]);

	cells[MODEL_KEY_STAGE].integer = part->capture ? part->capture->settings.place[PARALLEL_PP] : NONE;
}
