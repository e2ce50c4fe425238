#include "analysis/steps/splits.h"

#include "base/number.h"
#include "base/sort.h"

struct collection {
	struct splits *splits;
	struct selection *selection;
	enum grain grain;
};

int64_t split_length(const struct split *split)
{
	return step_length(&split->sum);
}

const char *part_name(enum part part)
{
	static const char *const names[] = { N_("computing"), N_("communication"), N_("free") };
	return names[part];
}

static int64_t sum_known(int64_t a, int64_t b)
{
	return a == NONE || b == NONE ? NONE : a + b;
}

static void add_step(struct split *split, const struct step *step)
{
	for (size_t part = 0; part < PART_COUNT; part++)
		split->sum.parts[part] += step->parts[part];
	split->sum.overlapped = sum_known(split->sum.overlapped, step->overlapped);
	split->sum.bubble = sum_known(split->sum.bubble, step->bubble);
	split->sum.preparing = sum_known(split->sum.preparing, step->preparing);
	split->first_step = split->step_count++ ? MIN(split->first_step, step->id) : step->id;
	split->last_step = MAX(split->last_step, step->id);
}

struct summary {
	struct splits splits;
	struct dictionary keys;
};

static void take_step(const struct collection *collection, struct summary *summary, struct split like,
		      const struct step *step)
{
	const struct scope *scope = collection->selection->scope;
	enum grain grain = collection->grain;
	int64_t rank = step->rank == NONE ? capture_rank(like.capture, step->device) : step->rank;
	if (!scope_has_device(scope, rank, step->device) || !scope_has_step(scope, step->id))
		return;
	int64_t key[] = { rank, grain == GRAIN_FILE && !like.derived ? NONE : step->device,
			  grain == GRAIN_STEP ? (intptr_t)step : NONE };
	size_t number = dictionary_add(&summary->keys, key, sizeof(key));
	like.sum = (struct step){ grain == GRAIN_STEP ? step->id : NONE, step->device, rank };
	if (number == summary->splits.list.count)
		VECTOR_PUSH(summary->splits.list, like);
	add_step(&summary->splits.list.items[number], step);
}

static void reduce(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	const struct collection *collection = context;
	const struct selection *selection = collection->selection;
	const struct scope *scope = selection->scope;
	bool unmarked = steps_in(records).count && steps_in(records).items[0].id == NONE;
	struct records *kernels =
		scope->phase || (unmarked && scope->steps)   ? selection_read(selection, capture, RECORDS_GROUPS) :
		unmarked && collection->splits->by_iteration ? selection_borrow(selection, capture, RECORDS_GROUPS) :
							       NULL;
	struct split like = { capture, records->files.items[0], records->derived, .last_step = NONE,
			      .outlier = PART_COUNT };
	if (kernels && iterations_in(kernels).count) {
		like.path = kernels->files.items[0];
		like.derived = true;
		EACH(iteration, iterations_in(kernels))
			if (scope_has_phase(scope, iteration->phase))
				take_step(collection, summary, like, &iteration->split);
	} else if (!scope->phase) {
		EACH(step, steps_in(records))
			take_step(collection, summary, like, step);
	}
	dictionary_free(&((struct summary *)summary)->keys);
	records_release(kernels);
}

static void merge(void *context, void *summary)
{
	struct collection *collection = context;
	struct splits *own = &((struct summary *)summary)->splits;
	EACH(split, own->list) {
		int64_t length = split_length(split);
		for (size_t part = 0; part < PART_COUNT; part++)
			split->shares[part] = length ? scale_rounded(split->sum.parts[part], WHOLE, length) : NONE;
		if (length || collection->grain == GRAIN_STEP)
			VECTOR_PUSH(collection->splits->list, *split);
		else
			notes_add(&collection->selection->table->notes, SEVERITY_WARNING, split->path,
				  _("computing, communication and free time are all zero; skipped"));
	}
	free(own->list.items);
}

bool splits_collect(struct splits *splits, struct selection *selection, enum grain grain)
{
	static const struct reducer reducer = { RECORDS_STEPS, sizeof(struct summary), reduce, merge };
	struct collection collection = { splits, selection, grain };
	if (!selection_reduce(selection, &reducer, &collection))
		return false;
	if (!splits->list.count)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   scope_is_narrow(selection->scope) ? _("No step matches the ranks, steps or phase asked for; "
								 "npuscope show steps lists them.") :
							       _("No step has any time in it."));
	return splits->list.count > 0;
}

static void mark_among(struct splits *splits, struct keyed *peers, size_t count)
{
	enum { LEAST_PEERS = 3, LEAST_EXCESS = WHOLE / 20 };
	for (enum part part = 0; count >= LEAST_PEERS && part < PART_COUNT; part++) {
		for (size_t i = 0; i < count; i++)
			peers[i].key = splits->list.items[peers[i].index].shares[part];
		sort_keyed(peers, count);
		int64_t median = (peers[(count - 1) / 2].key + peers[count / 2].key) / 2;
		for (size_t i = 0; i < count; i++) {
			struct split *split = &splits->list.items[peers[i].index];
			if (peers[i].key - median >= MAX(LEAST_EXCESS, split->excess + 1)) {
				split->outlier = part;
				split->excess = peers[i].key - median;
			}
		}
	}
}

/* Pipeline stages differ by design, so a rank's peers are those of its own stage. */
void splits_mark_outliers(struct splits *splits)
{
	struct keyed *order = allocate(splits->list.count, sizeof(*order));
	size_t count = 0;
	for (size_t i = 0; i < splits->list.count; i++)
		if (split_length(&splits->list.items[i]))
			order[count++] =
				(struct keyed){ splits->list.items[i].capture->settings.place[PARALLEL_PP], i };
	sort_keyed(order, count);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && order[end].key == order[first].key)
			end++;
		mark_among(splits, order + first, end - first);
	}
	free(order);
}
