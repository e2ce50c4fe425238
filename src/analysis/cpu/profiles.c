#include "analysis/cpu/profiles.h"

#include <math.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

const char *run_path(const struct selection *selection, const char *path)
{
	return path_below(path, selection->dataset->survey.root);
}

/* Whether the value passes every filter on that column. */
static bool passes(const struct conditions *filters, const char *column, const char *value)
{
	for (size_t i = 0; filters && i < filters->count; i++) {
		const struct condition *filter = &filters->items[i];
		if (!text_equal(filter->column, column))
			continue;

		struct test test;
		if (test_prepare(&test, filter, UNIT_TEXT) && !test_holds(&test, (union cell){ .text = value }))
			return false;
	}

	return true;
}

enum profile_source { FROM_PERF_SCRIPT, FROM_FOLDED_STACKS, FROM_TABLE, FROM_PERF_DATA };

/* Stacks come before tables. perf.data gives what its script does, but only on a machine that has its symbols. */
static const enum profile_source sources_best_first[] = { FROM_PERF_SCRIPT, FROM_FOLDED_STACKS, FROM_TABLE,
							  FROM_PERF_DATA };

static enum profile_source source_of(const struct capture *capture)
{
	if (capture_file(capture, FILE_PERF_SCRIPT))
		return FROM_PERF_SCRIPT;
	if (capture_file(capture, FILE_FOLDED_STACKS))
		return FROM_FOLDED_STACKS;
	if (capture_file(capture, FILE_PERF_DATA))
		return FROM_PERF_DATA;
	return FROM_TABLE;
}

struct profile_choice {
	struct chosen_profile chosen;
	const struct conditions *filters;
};

static void consider_profiles(void *context, const struct capture *capture, const struct records *records)
{
	struct profile_choice *choice = context;
	struct chosen_profile *chosen = &choice->chosen;
	profiles_vector profiles = profiles_in(records);
	(void)capture;

	EACH(profile, profiles) {
		bool has_samples = profile->whole > 0;
		if (chosen->records || !has_samples || !passes(choice->filters, "event", profile->event)) {
			chosen->others++;
			continue;
		}

		chosen->records = records_retain((struct records *)records);
		chosen->profile = profile;
		chosen->number = (uint32_t)(profile - profiles.items);
	}
}

static void consider_capture(struct profile_choice *choice, struct selection *selection, const struct capture *capture)
{
	const char *run = run_path(selection, capture->files.items[0].path);
	if (choice->chosen.records || !passes(choice->filters, "run", run)) {
		if (!capture_file(capture, FILE_VTUNE_SUMMARY))
			choice->chosen.others++;
		return;
	}

	struct selection alone = {
		.dataset = selection->dataset,
		.scope = selection->scope,
		.job = selection->job,
		.table = table_new(SHAPE_ROWS),
		.byte_budget = selection->byte_budget,
	};
	VECTOR_PUSH(alone.captures, capture);

	selection_visit(&alone, RECORDS_FRAMES, consider_profiles, choice);
	notes_append(&selection->table->notes, &alone.table->notes);
	selection_join(selection, &alone);
}

struct chosen_profile choose_profile(struct selection *selection, const struct conditions *filters)
{
	struct profile_choice choice = { .filters = filters };
	selection_take_holders(selection, RECORDS_FRAMES);

	for (size_t i = 0; i < COUNT_OF(sources_best_first); i++)
		EACH(capture, selection->captures)
			if (source_of(*capture) == sources_best_first[i])
				consider_capture(&choice, selection, *capture);

	return choice.chosen;
}

double profile_events(const struct profile *profile)
{
	return profile->stated_events ? profile->stated_events : profile->whole;
}

double profile_ns(const struct profile *profile)
{
	/* perf counts a clock in ns. Samples that lack their periods count 1 each, and never add up to this. */
	const double least_clock_ns = 1e6;

	const char *event = profile->event ? profile->event : "";
	if (starts_with(event, "CPU Time") || starts_with(event, "CPU_TIME"))
		return profile->whole * 1e9;

	bool is_clock = starts_with(event, "cpu-clock") || starts_with(event, "task-clock");
	return is_clock && profile_events(profile) >= least_clock_ns ? profile_events(profile) : NAN;
}

/* Each frame's weight with that of what it calls. The caller frees them. */
static double *frame_totals(const struct stack_frame *frames, size_t count, bool has_stacks)
{
	double *totals = allocate(count, sizeof(*totals));

	/* A frame comes after its parent, so going backwards completes it before it is passed up. */
	for (size_t i = count; i--;) {
		totals[i] += has_stacks ? frames[i].self : frames[i].total;
		if (frames[i].parent != NO_FRAME)
			totals[frames[i].parent] += totals[i];
	}

	return totals;
}

struct call_tree profile_tree(const struct chosen_profile *chosen, frame_namer *name, void *context)
{
	stack_frames_vector frames = stack_frames_in(chosen->records);
	double *totals = frame_totals(frames.items, frames.count, chosen->profile->stacks);
	double to_pct = 100 / chosen->profile->whole;
	uint32_t *nodes = allocate(frames.count, sizeof(*nodes));
	struct call_tree tree = { 0 };

	for (size_t i = 0; i < frames.count; i++) {
		const struct stack_frame *frame = &frames.items[i];
		const char *text = frame->profile == chosen->number ? name(context, frame) : NULL;
		uint32_t parent = frame->parent == NO_FRAME ? NO_NODE : nodes[frame->parent];

		/* The children of a frame that is left out go to its parent. */
		nodes[i] = text ? call_tree_child(&tree, parent, text) : parent;
		if (!text)
			continue;

		struct call_node *node = &tree.nodes.items[nodes[i]];
		node->calls++;
		node->self += frame->self * to_pct;
		node->total += totals[i] * to_pct;
	}

	free(nodes);
	free(totals);
	return tree;
}

static const char *function_of(void *context, const struct stack_frame *frame)
{
	(void)context;
	return frame->function;
}

static int by_self(const void *a, const void *b)
{
	return compare_reals(((const struct call_node *)b)->self, ((const struct call_node *)a)->self);
}

struct call_tree profile_functions(const struct chosen_profile *chosen)
{
	struct call_tree tree = profile_tree(chosen, function_of, NULL);
	struct call_tree flat = call_tree_flatten(&tree);
	call_tree_free(&tree);

	VECTOR_SORT(flat.nodes, by_self);
	return flat;
}

static bool compute_hot_functions(void *result, struct selection *selection, const void *options)
{
	struct hot_functions *hot = result;
	(void)options;

	struct chosen_profile chosen = choose_profile(selection, NULL);
	if (!chosen.records)
		return false;

	hot->path = chosen.profile->path;
	hot->functions = profile_functions(&chosen);
	records_release(chosen.records);
	return true;
}

static size_t hot_functions_bytes(const void *result)
{
	const struct hot_functions *hot = result;

	/* The tree's dictionary takes about as much as its nodes. */
	return 2 * VECTOR_BYTES(hot->functions.nodes);
}

static void free_hot_functions(void *result)
{
	struct hot_functions *hot = result;
	call_tree_free(&hot->functions);
}

const struct analysis hot_functions_analysis = {
	.result_size = sizeof(struct hot_functions),
	.compute = compute_hot_functions,
	.owned_bytes = hot_functions_bytes,
	.free_result = free_hot_functions,
};

const struct hot_functions *hot_functions_of(struct selection *selection)
{
	/* Callers that start from different captures then share one result. */
	selection_take_holders(selection, RECORDS_FRAMES);
	return analysis_result(&hot_functions_analysis, selection, NULL);
}
