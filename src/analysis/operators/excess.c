#include "analysis/operators/excess.h"

#include <inttypes.h>

#include "analysis/operators/pivot.h"
#include "base/number.h"
#include "base/sort.h"
#include "model/sources.h"
#include "model/splits.h"

static int64_t computing_of(const struct split *split)
{
	return split->sum.parts[PART_COMPUTING] / split->step_count;
}

static int64_t stage_of(const struct split *split)
{
	return split->capture->settings.place[PARALLEL_PP];
}

/* The typical rank is the median of the stage's others that have kernels. */
static void choose_ranks(struct excess *excess, const struct splits *splits)
{
	struct keyed *order = allocate(splits->list.count, sizeof(*order));
	size_t count = 0;
	for (size_t i = 0; i < splits->list.count; i++)
		if (splits->list.items[i].sum.rank != NONE &&
		    source_size(splits->list.items[i].capture, RECORDS_GROUPS))
			order[count++] = (struct keyed){ computing_of(&splits->list.items[i]), i };
	sort_keyed(order, count);
	for (size_t i = 0; i < count; i++)
		order[i].key = stage_of(&splits->list.items[order[i].index]);
	sort_keyed(order, count);
	int64_t wanted = excess->own, most = NONE;
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		for (size_t i = first, middle = first + (end - first - 1) / 2; end - first > 1 && i < end; i++) {
			const struct split *own = &splits->list.items[order[i].index];
			const struct split *typical = &splits->list.items[order[middle + (i == middle)].index];
			if (wanted == NONE ? computing_of(own) - computing_of(typical) <= most :
					     own->sum.rank != wanted)
				continue;
			most = computing_of(own) - computing_of(typical);
			excess->own = own->sum.rank;
			excess->typical = typical->sum.rank;
		}
	}
	free(order);
}

static int by_excess(const void *left, const void *right)
{
	const struct operator_excess *a = left, *b = right;
	return compare_reals(b->time[0] - b->time[1], a->time[0] - a->time[1]);
}

static void compare(struct excess *excess, const struct pivot *pivot)
{
	struct dictionary types = { 0 };
	EACH(group, pivot->groups) {
		size_t number = NUMBER_FOR(&types, &group->keys[0], sizeof(group->keys[0]), excess->list,
					   (struct operator_excess){ group->keys[0].text });
		size_t side = group->keys[1].integer != excess->own;
		excess->list.items[number].time[side] = group->per_step;
		excess->list.items[number].calls[side] =
			(double)group->tally.calls * group->per_step / (double)MAX(group->tally.total, 1);
	}
	VECTOR_SORT(excess->list, by_excess);
	dictionary_free(&types);
}

bool excess_find(struct excess *excess, struct selection *selection)
{
	struct splits splits = { .by_iteration = true };
	excess->typical = NONE;
	selection_keep_newest(selection, RECORDS_GROUPS);
	bool known = splits_collect(&splits, selection, GRAIN_DEVICE);
	choose_ranks(excess, &splits);
	free(splits.list.items);
	if (known && excess->typical == NONE)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("That needs the kernels of the rank and of another in its pipeline stage."));
	return excess->typical != NONE && excess_compare(excess, selection, "rank");
}

bool excess_compare(struct excess *excess, struct selection *selection, const char *key)
{
	struct conditions pair = { 0 };
	conditions_add(&pair, (struct condition){ key, RELATION_AMONG,
						  intern_format(selection->dataset->pool, "%" PRId64 "|%" PRId64,
								excess->own, excess->typical) });
	struct pivot pivot = { 0 };
	pivot_set_keys(&pivot, "type");
	pivot_set_keys(&pivot, key);
	bool done = pivot_run(&pivot, selection, &pair);
	compare(excess, &pivot);
	pivot_free(&pivot);
	return done;
}
