#include "analysis/operators/excess.h"

#include "analysis/operators/pivot.h"
#include "base/number.h"
#include "base/sort.h"
#include "model/sources.h"
#include "model/splits.h"

double excess_time(const struct operator_excess *excess)
{
	return excess->examined.time - excess->typical.time;
}

static int64_t computing_of(const struct split *split)
{
	return split->sum.parts[PART_COMPUTING] / split->step_count;
}

/* Lists the ranks that have kernels, keyed by pipeline stage, and by computing time within it. Returns their count. */
static size_t order_by_stage(struct keyed *order, const struct splits *splits)
{
	size_t count = 0;
	for (size_t i = 0; i < splits->list.count; i++) {
		const struct split *split = &splits->list.items[i];
		if (split->sum.rank != NONE && source_size(split->capture, RECORDS_GROUPS))
			order[count++] = (struct keyed){ .key = computing_of(split), .index = i };
	}
	sort_keyed(order, count);

	for (size_t i = 0; i < count; i++)
		order[i].key = splits->list.items[order[i].index].capture->settings.place[PARALLEL_PP];
	sort_keyed(order, count);
	return count;
}

/* The typical rank is the median of its stage, or the next one up if that is the examined rank itself. */
static void choose_ranks(struct excess *excess, const struct splits *splits)
{
	struct keyed *order = allocate(splits->list.count, sizeof(*order));
	size_t count = order_by_stage(order, splits);
	int64_t wanted = excess->examined;
	int64_t largest = NONE;

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		size_t median = first + (end - first - 1) / 2;

		for (size_t i = first; end - first > 1 && i < end; i++) {
			const struct split *rank = &splits->list.items[order[i].index];
			const struct split *typical = &splits->list.items[order[i == median ? i + 1 : median].index];
			int64_t above = computing_of(rank) - computing_of(typical);
			bool chosen = wanted == NONE ? above > largest : rank->sum.rank == wanted;
			if (!chosen)
				continue;

			largest = above;
			excess->examined = rank->sum.rank;
			excess->typical = typical->sum.rank;
		}
	}

	free(order);
}

static int by_excess(const void *left, const void *right)
{
	return compare_reals(excess_time(right), excess_time(left));
}

/* The pivot is by type, and then by rank or step. */
static void list_types(struct excess *excess, const struct pivot *pivot)
{
	struct dictionary types = { 0 };
	EACH(group, pivot->groups) {
		const char *type = group->keys[0].text;
		size_t number =
			NUMBER_FOR(&types, &type, sizeof(type), excess->list, (struct operator_excess){ .type = type });

		struct operator_excess *pair = &excess->list.items[number];
		struct operator_load *load =
			group->keys[1].integer == excess->examined ? &pair->examined : &pair->typical;
		load->time = group->per_step;
		load->calls = (double)group->tally.calls * group->per_step / (double)MAX(group->tally.total, 1);
	}

	VECTOR_SORT(excess->list, by_excess);
	dictionary_free(&types);
}

bool excess_compare(struct excess *excess, struct selection *selection, const char *key)
{
	struct text_pool *pool = selection->dataset->pool;
	struct condition either = {
		.column = key,
		.relation = RELATION_AMONG,
		.value = intern_format(pool, "%" PRId64 "|%" PRId64, excess->examined, excess->typical),
	};
	struct conditions conditions = { .items = { either }, .count = 1 };

	struct pivot_request request = { .keys = intern_format(pool, "type,%s", key), .conditions = &conditions };
	const struct pivot *pivot = pivot_of(selection, request);
	if (!pivot)
		return false;

	list_types(excess, pivot);
	analysis_release(pivot);
	return true;
}

bool excess_find(struct excess *excess, struct selection *selection)
{
	struct splits splits = { .by_iteration = true };
	selection_keep_newest(selection, RECORDS_GROUPS);
	splits_collect(&splits, selection, GRAIN_DEVICE);

	excess->typical = NONE;
	choose_ranks(excess, &splits);
	free(splits.list.items);

	return excess->typical != NONE && excess_compare(excess, selection, "rank");
}

struct excess iteration_excess(struct selection *selection, const struct latency *latency,
			       const struct judged_iteration *judged)
{
	const struct judged_iteration *typical = typical_iteration(latency, judged);
	const struct step *split = &judged->iteration.split;

	struct scope its_device = { .name = judged->capture->name };
	if (split->device != NONE)
		its_device.devices = intern_format(selection->dataset->pool, "%" PRId64, split->device);

	struct selection fork = selection_fork(selection);
	fork.scope = &its_device;
	fork.captures.items[0] = judged->capture;
	fork.captures.count = 1;

	struct excess excess = { .examined = split->id, .typical = typical->iteration.split.id };
	excess.lacks_operators = !excess_compare(&excess, &fork, "step");
	selection_join(selection, &fork);

	/* Where both sides are the same step, its calls were counted on the examined side only. */
	if (judged == typical)
		EACH(pair, excess.list)
			pair->typical = pair->examined;
	return excess;
}
