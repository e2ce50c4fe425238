#include "model/splits.h"

#include "base/number.h"
#include "base/sort.h"

struct split_walk {
	struct splits *splits;
	struct selection *selection;
	enum grain grain;
};

/* The splits of one capture, numbered by their rank, device and step. */
struct capture_splits {
	VECTOR(struct split) list;
	struct dictionary keys;
};

int64_t split_length(const struct split *split)
{
	return step_length(&split->sum);
}

const char *part_name(enum part part)
{
	static const char *const names[PART_COUNT] = {
		[PART_COMPUTING] = N_("computing"),
		[PART_COMMUNICATION] = N_("communication"),
		[PART_FREE] = N_("free"),
	};

	return names[part];
}

static int64_t sum_if_known(int64_t a, int64_t b)
{
	return a == NONE || b == NONE ? NONE : a + b;
}

static void add_to_split(struct split *split, const struct step *step)
{
	for (size_t part = 0; part < PART_COUNT; part++)
		split->sum.parts[part] += step->parts[part];
	split->sum.overlapped = sum_if_known(split->sum.overlapped, step->overlapped);
	split->sum.bubble = sum_if_known(split->sum.bubble, step->bubble);
	split->sum.preparing = sum_if_known(split->sum.preparing, step->preparing);

	split->first_step = split->step_count ? MIN(split->first_step, step->id) : step->id;
	split->last_step = MAX(split->last_step, step->id);
	split->step_count++;
}

static void set_shares(struct split *split)
{
	int64_t length = split_length(split);
	for (size_t part = 0; part < PART_COUNT; part++)
		split->shares[part] = length ? scale_rounded(split->sum.parts[part], WHOLE, length) : NONE;
}

void split_add(struct split *split, const struct split *other)
{
	add_to_split(split, &other->sum);
	split->step_count += other->step_count - 1;
	split->derived |= other->derived;
	set_shares(split);
}

const char *rank_list(int64_t *ranks, size_t count, struct text_pool *pool)
{
	if (!count)
		return NULL;

	struct buffer listed = { 0 };
	add_number_list(&listed, ranks, sort_distinct(ranks, count), SIZE_MAX);

	size_t kept = 0;
	for (size_t i = 0; i < listed.length; i++)
		if (listed.bytes[i] != ' ')
			listed.bytes[kept++] = listed.bytes[i];

	const char *list = intern_format(pool, "%.*s", (int)kept, listed.bytes);
	buffer_free(&listed);
	return list;
}

/* `empty` says where the step comes from, and starts its split if it is the first in it. */
static void add_step(const struct split_walk *walk, struct capture_splits *found, struct split empty,
		     const struct step *step)
{
	const struct scope *scope = walk->selection->scope;
	int64_t rank = step->rank == NONE ? capture_rank(empty.capture, step->device) : step->rank;
	if (!scope_has_device(scope, rank, step->device) || !scope_has_step(scope, step->id))
		return;

	struct {
		int64_t rank, device;
		const struct step *step;
	} key = { .rank = rank, .device = step->device };
	empty.sum = (struct step){ .id = NONE, .device = step->device, .rank = rank };

	if (walk->grain == GRAIN_FILE && !empty.derived)
		key.device = NONE;
	if (walk->grain == GRAIN_STEP) {
		key.step = step;
		empty.sum.id = step->id;
	}

	size_t number = NUMBER_FOR(&found->keys, &key, sizeof(key), found->list, empty);
	add_to_split(&found->list.items[number], step);
}

/* The kernels whose iterations stand for the capture's steps, which the caller releases; or NULL. */
static struct records *kernels_for_iterations(const struct split_walk *walk, const struct capture *capture,
					      const struct records *steps)
{
	const struct scope *scope = walk->selection->scope;
	steps_vector listed = steps_in(steps);
	bool unmarked = listed.count && listed.items[0].id == NONE;

	if (scope->phase || (unmarked && scope->steps))
		return selection_read(walk->selection, capture, RECORDS_GROUPS);
	if (unmarked && walk->splits->by_iteration)
		return selection_borrow(walk->selection, capture, RECORDS_GROUPS);

	return NULL;
}

static void split_capture(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	const struct split_walk *walk = context;
	const struct scope *scope = walk->selection->scope;
	struct capture_splits *found = summary;
	struct split empty = {
		.capture = capture,
		.path = records->files.items[0],
		.derived = records->derived,
		.last_step = NONE,
		.outlier = PART_COUNT,
	};

	struct records *kernels = kernels_for_iterations(walk, capture, records);
	if (kernels && iterations_in(kernels).count) {
		empty.path = kernels->files.items[0];
		empty.derived = true;
		EACH(iteration, iterations_in(kernels))
			if (scope_has_phase(scope, iteration->phase))
				add_step(walk, found, empty, &iteration->split);
	} else if (!scope->phase) {
		EACH(step, steps_in(records))
			add_step(walk, found, empty, step);
	}

	dictionary_free(&found->keys);
	records_release(kernels);
}

static void merge_splits(void *context, void *summary)
{
	struct split_walk *walk = context;
	struct capture_splits *found = summary;

	EACH(split, found->list) {
		set_shares(split);
		if (split_length(split) || walk->grain == GRAIN_STEP)
			VECTOR_PUSH(walk->splits->list, *split);
		else
			notes_add(&walk->selection->table->notes, SEVERITY_WARNING, split->path,
				  _("computing, communication and free time are all zero; skipped"));
	}

	free(found->list.items);
}

bool splits_collect(struct splits *splits, struct selection *selection, enum grain grain)
{
	static const struct reducer reducer = {
		.needs = RECORDS_STEPS,
		.summary_size = sizeof(struct capture_splits),
		.reduce = split_capture,
		.merge = merge_splits,
	};

	struct split_walk walk = { .splits = splits, .selection = selection, .grain = grain };
	if (!selection_reduce(selection, &reducer, &walk))
		return false;
	if (splits->list.count)
		return true;

	if (scope_is_narrow(selection->scope))
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("No step matches the ranks, steps or phase asked for; npuscope show steps lists them."));
	else
		table_fail(selection->table, OUTCOME_NO_DATA, _("No step has any time in it."));
	return false;
}

/* The indexes of `peers` are those of some splits. Their keys are overwritten. */
static void mark_outliers_in_part(struct splits *splits, struct keyed *peers, size_t count, enum part part)
{
	enum { LEAST_EXCESS = WHOLE / 20 };

	for (size_t i = 0; i < count; i++)
		peers[i].key = splits->list.items[peers[i].index].shares[part];
	sort_keyed(peers, count);
	int64_t median = (peers[(count - 1) / 2].key + peers[count / 2].key) / 2;

	for (size_t i = 0; i < count; i++) {
		struct split *split = &splits->list.items[peers[i].index];
		int64_t excess = split->shares[part] - median;
		if (excess >= LEAST_EXCESS && excess > split->excess) {
			split->outlier = part;
			split->excess = excess;
		}
	}
}

/* Pipeline stages and roles differ by design, so a rank's peers are those of its own. */
void splits_mark_outliers(struct splits *splits)
{
	enum { LEAST_PEERS = 3, MOST_ROLES = 16 };

	struct keyed *by_stage = allocate(splits->list.count, sizeof(*by_stage));
	size_t count = 0;
	for (size_t i = 0; i < splits->list.count; i++) {
		const struct split *split = &splits->list.items[i];
		int64_t stage = CLAMP(split->capture->settings.place[PARALLEL_PP], -1, INT32_MAX);
		if (split_length(split))
			by_stage[count++] =
				(struct keyed){ .key = stage * MOST_ROLES + (int64_t)split->role, .index = i };
	}
	sort_keyed(by_stage, count);

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && by_stage[end].key == by_stage[first].key)
			end++;
		for (enum part part = 0; end - first >= LEAST_PEERS && part < PART_COUNT; part++)
			mark_outliers_in_part(splits, by_stage + first, end - first, part);
	}

	free(by_stage);
}
