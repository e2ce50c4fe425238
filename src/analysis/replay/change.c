#include "analysis/replay/change.h"

#include <math.h>
#include <string.h>

#include "analysis/replay/path.h"
#include "base/number.h"
#include "base/text.h"

/* A slower speed would overflow the times of a long capture. */
#define LEAST_SPEED 0.001

/* A change with one of these keys is about communication, and may also pick it by name. */
static const char transfer_keys[] = "op purpose";
static const char key_letters[] = "abcdefghijklmnopqrstuvwxyz_";

static bool parse_speed(const char *text, double *speed)
{
	enum { DECIMALS = 6 };

	int64_t millionths;
	if (text_equal(text, "inf"))
		*speed = INFINITY;
	else if (parse_fixed(text, DECIMALS, &millionths))
		*speed = (double)millionths / 1e6;
	else
		return false;

	return *speed >= LEAST_SPEED;
}

/* The length of the first condition. A plus sign ends it only before another KEY=, since values may have one. */
static size_t condition_length(const char *text)
{
	for (const char *plus = strchr(text, '+'); plus; plus = strchr(plus + 1, '+')) {
		size_t key = strspn(plus + 1, key_letters);
		if (key && plus[1 + key] && strchr("=!<>~|", plus[1 + key]))
			return (size_t)(plus - text);
	}

	return strlen(text);
}

static enum change_fault check_condition(const struct change *change, const struct condition *condition)
{
	enum call_key key = call_key_named(condition->column, strlen(condition->column));
	if (change->kind == CHANGE_TRANSFERS && list_has(transfer_keys, condition->column))
		return CHANGE_IS_VALID;
	if (key == KEY_COUNT || (change->kind == CHANGE_TRANSFERS && key != KEY_NAME))
		return CHANGE_HAS_UNKNOWN_KEY;

	struct test test;
	return test_prepare(&test, condition, call_key_columns[key].unit) ? CHANGE_IS_VALID : CHANGE_HAS_BAD_VALUE;
}

static bool has_transfer_key(const char *conditions, struct text_pool *pool)
{
	for (const char *text = conditions;; text++) {
		size_t key = strspn(text, key_letters);
		if (list_has(transfer_keys, intern_bytes(pool, text, key)))
			return true;

		text += condition_length(text);
		if (!*text)
			return false;
	}
}

static enum change_fault parse_conditions(struct change *change, const char *text, struct text_pool *pool)
{
	change->kind = has_transfer_key(text, pool) ? CHANGE_TRANSFERS : CHANGE_KERNELS;

	for (;;) {
		size_t length = condition_length(text);
		struct condition condition;
		if (!condition_parse(&condition, intern_bytes(pool, text, length), pool) ||
		    !conditions_add(&change->conditions, condition))
			return CHANGE_HAS_NO_FORM;

		enum change_fault fault = check_condition(change, &condition);
		if (fault != CHANGE_IS_VALID || !text[length])
			return fault;
		text += length + 1;
	}
}

static enum change_fault parse_on_time(struct change *change, const char *rank)
{
	change->kind = CHANGE_ON_TIME;
	if (text_equal(rank, "all"))
		return CHANGE_IS_VALID;

	return parse_integer(rank, &change->rank) && change->rank >= 0 ? CHANGE_IS_VALID : CHANGE_HAS_BAD_RANK;
}

/* It is "ID", or "ID:F" to save only a part of what the finding names. */
static enum change_fault parse_finding(struct change *change, const char *text, struct text_pool *pool)
{
	size_t length = strcspn(text, ":");
	change->kind = CHANGE_FINDING;
	change->finding = intern_bytes(pool, text, length);
	if (!length)
		return CHANGE_HAS_NO_FORM;

	return !text[length] || parse_speed(text + length + 1, &change->speed) ? CHANGE_IS_VALID : CHANGE_HAS_BAD_SPEED;
}

/* It is "best", or a number for each stage. */
static enum change_fault parse_layers(struct change *change, const char *list, struct text_pool *pool)
{
	struct pipeline_change *pipeline = &change->pipeline;
	change->kind = CHANGE_PIPELINE;
	pipeline->best_split = text_equal(list, "best");
	if (pipeline->best_split)
		return CHANGE_IS_VALID;

	for (;; list++) {
		size_t length = strcspn(list, ",");
		int64_t layers;
		if (!parse_integer(intern_bytes(pool, list, length), &layers) || layers < 0 || layers > MOST_LAYERS)
			return CHANGE_HAS_BAD_LAYERS;
		if (pipeline->stages == MOST_STAGES)
			return CHANGE_HAS_BAD_LAYERS;

		pipeline->layers[pipeline->stages++] = (int32_t)layers;
		list += length;
		if (!*list)
			return CHANGE_IS_VALID;
	}
}

static enum change_fault parse_micro_batches(struct change *change, const char *text)
{
	int64_t count;
	change->kind = CHANGE_PIPELINE;
	if (!parse_integer(text, &count) || count < 1 || count > MOST_MICRO_BATCHES)
		return CHANGE_HAS_BAD_MICRO_BATCHES;

	change->pipeline.micro_batches = (int32_t)count;
	return CHANGE_IS_VALID;
}

enum change_fault change_parse(struct change *change, const char *text, struct text_pool *pool)
{
	*change = (struct change){ .text = intern(pool, text), .speed = INFINITY, .rank = NONE };
	if (starts_with(text, "on-time:"))
		return parse_on_time(change, text + strlen("on-time:"));
	if (starts_with(text, "fix:"))
		return parse_finding(change, text + strlen("fix:"), pool);
	if (starts_with(text, "layers:"))
		return parse_layers(change, text + strlen("layers:"), pool);
	if (starts_with(text, "micro-batches:"))
		return parse_micro_batches(change, text + strlen("micro-batches:"));

	const char *colon = strrchr(text, ':');
	if (!colon)
		return CHANGE_HAS_NO_FORM;

	const char *subject = intern_bytes(pool, text, (size_t)(colon - text));
	enum change_fault fault = CHANGE_IS_VALID;
	if (text_equal(subject, "host"))
		change->kind = CHANGE_HOST;
	else if (text_equal(subject, "network"))
		change->kind = CHANGE_NETWORK;
	else
		fault = parse_conditions(change, subject, pool);

	if (fault == CHANGE_IS_VALID && !parse_speed(colon + 1, &change->speed))
		return CHANGE_HAS_BAD_SPEED;
	return fault;
}

/* A change's conditions, made ready. */
struct change_tests {
	struct {
		enum call_key key; /* KEY_COUNT for the op of a collective */
		struct test test;
	} items[CONDITION_LIMIT];
	size_t count;
};

static struct change_tests prepare_tests(const struct conditions *conditions)
{
	struct change_tests tests = { .count = conditions->count };
	for (size_t i = 0; i < conditions->count; i++) {
		const struct condition *condition = &conditions->items[i];
		enum call_key key = call_key_named(condition->column, strlen(condition->column));
		tests.items[i].key = key;
		test_prepare(&tests.items[i].test, condition,
			     key == KEY_COUNT ? UNIT_TEXT : call_key_columns[key].unit);
	}

	return tests;
}

static bool kernels_pass(const struct change_tests *tests, const struct graph *graph, const struct activity *activity)
{
	if (!signature_of_activity(graph, activity))
		return false;

	const struct call_source *groups = &graph->ranks.items[activity->rank].groups;
	const struct kernel *like = &kernels_in(groups->records).items[activity->group];
	for (size_t i = 0; i < tests->count; i++)
		if (!test_holds(&tests->items[i].test, call_key_value(groups, like, tests->items[i].key)))
			return false;

	return true;
}

static const char *transfer_value(const struct graph *graph, const struct activity *activity, enum call_key key)
{
	const struct transfer *transfer = &graph->transfers.items[activity->transfer];
	const struct attribution *attribution = attribution_of_activity(graph, activity);

	if (key == KEY_PURPOSE)
		return attribution ? purpose_name(attribution->purpose) : NULL;
	return key == KEY_NAME ? transfer->name : transfer->op;
}

static bool transfer_passes(const struct change_tests *tests, const struct graph *graph,
			    const struct activity *activity)
{
	for (size_t i = 0; i < tests->count; i++) {
		union cell value = { .text = transfer_value(graph, activity, tests->items[i].key) };
		if (!test_holds(&tests->items[i].test, value))
			return false;
	}

	return true;
}

static bool is_changed(const struct change *change, const struct change_tests *tests, const struct graph *graph,
		       const struct activity *activity)
{
	if (change->kind == CHANGE_HOST)
		return cause_of_activity(activity) == PATH_HOST;
	if (change->kind == CHANGE_KERNELS)
		return kernels_pass(tests, graph, activity);

	return activity->kind == ACTIVITY_TRANSFER && transfer_passes(tests, graph, activity);
}

/* Whether the change picks ranks by number, and among them one that has only its replica's kernels. */
static bool names_rank_without_kernels(const struct change_tests *tests, const struct graph *graph)
{
	for (size_t i = 0; i < tests->count; i++) {
		if (tests->items[i].key != KEY_RANK)
			continue;

		EACH(rank, graph->ranks)
			if (rank->from_replica &&
			    test_holds(&tests->items[i].test, (union cell){ .integer = rank->number }))
				return true;
	}

	return false;
}

static enum change_effect change_pipeline(struct scenario *scenario, const struct pipeline_change *change)
{
	struct pipeline pipeline = pipeline_of(scenario->graph);
	struct pipeline_change *made = &scenario->pipeline_change;
	if (pipeline.fault != PIPELINE_IS_1F1B)
		return CHANGE_LACKS_SCHEDULE;

	if (change->micro_batches) {
		made->micro_batches = change->micro_batches;
		return CHANGE_APPLIED;
	}

	if (!pipeline_has_layers(&pipeline))
		return CHANGE_LACKS_LAYERS;
	if (!change->best_split && change->stages != pipeline.stages)
		return CHANGE_HAS_OTHER_STAGES;

	int32_t micro_batches = made->micro_batches;
	*made = *change;
	made->micro_batches = micro_batches;
	return CHANGE_APPLIED;
}

enum change_effect apply_change(struct scenario *scenario, const struct change *change)
{
	if (change->kind == CHANGE_FINDING)
		return CHANGE_MATCHES_NOTHING;
	if (change->kind == CHANGE_ON_TIME)
		return put_rank_on_time(scenario, change->rank);
	if (change->kind == CHANGE_PIPELINE)
		return change_pipeline(scenario, &change->pipeline);

	const struct graph *graph = scenario->graph;
	struct change_tests tests = prepare_tests(&change->conditions);
	bool matched = change->kind == CHANGE_HOST;

	for (size_t i = 0; i < graph->activities.count; i++) {
		if (is_changed(change, &tests, graph, &graph->activities.items[i])) {
			scenario->scales[i] /= change->speed;
			matched = true;
		}
	}

	if (matched)
		return CHANGE_APPLIED;
	return names_rank_without_kernels(&tests, graph) ? CHANGE_LACKS_KERNELS : CHANGE_MATCHES_NOTHING;
}
