#include "analysis/operators/pivot.h"

#include "base/sort.h"
#include "base/text.h"
#include "model/calls/call_filter.h"
#include "model/calls/ranges.h"
#include "model/calls/step_count.h"
#include "records/groups.h"

struct run {
	struct pivot *pivot;
	struct selection *selection;
	struct call_filter filter;
	bool by_rank, by_step, by_place, with_ranges;
};

/* One device's share of the groups. */
struct member {
	int32_t device;
	int64_t rank;
	struct step_count steps;
	int64_t compute_total, compute_in_steps;
	struct dictionary known;
	VECTOR(struct group) groups;
	uint32_t *memo; /* by signature: enum memo, or FIRST_GROUP plus its group if the signature decides that */
};

enum memo { UNSEEN, REFUSED, PASSED, FIRST_GROUP };

struct summary {
	VECTOR(struct member) members;
	bool totals_only, names_only, inferred;
	struct chip chip;
	struct notes notes;
};

void pivot_set_keys(struct pivot *pivot, const char *list)
{
	const char *item;
	for (size_t length; (length = next_item(&list, &item));) {
		enum call_key key = call_key_named(item, length);
		bool repeated = false;
		for (size_t i = 0; i < pivot->key_count; i++)
			repeated |= pivot->keys[i] == key;
		if (key != KEY_COUNT && !repeated)
			pivot->keys[pivot->key_count++] = key;
	}
}

static struct member *member_for(const struct run *run, const struct call_source *source, struct summary *summary,
				 int32_t device)
{
	EACH(member, summary->members)
		if (member->device == device)
			return member;
	VECTOR_PUSH(summary->members,
		    (struct member){ device, capture_rank(source->capture, wide_id(device)),
				     count_steps(run->selection, &run->filter, source, device),
				     .memo = allocate(signatures_in(source->records).count, sizeof(uint32_t)) });
	return &summary->members.items[summary->members.count - 1];
}

static bool differ_in_size(const struct signature *a, const struct signature *b)
{
	return a->texts[SIGNATURE_TYPE] != b->texts[SIGNATURE_TYPE] ||
	       a->texts[SIGNATURE_SHAPES] != b->texts[SIGNATURE_SHAPES] ||
	       a->texts[SIGNATURE_OUTPUT_SHAPES] != b->texts[SIGNATURE_OUTPUT_SHAPES];
}

static size_t find_group(const struct pivot *pivot, const struct call_source *source, struct member *member,
			 const struct kernel *kernel)
{
	union cell keys[KEY_COUNT];
	for (size_t i = 0; i < pivot->key_count; i++)
		keys[i] = call_key_value(source, kernel, pivot->keys[i]);
	size_t number = dictionary_add(&member->known, keys, pivot->key_count * sizeof(*keys));
	const struct signature *signature = &signatures_in(source->records).items[kernel->signature];
	if (number == member->groups.count)
		VECTOR_PUSH(member->groups, (struct group){ dictionary_key(&member->known, number), *signature });
	member->groups.items[number].mixed |= differ_in_size(signature, &member->groups.items[number].example);
	return number;
}

/* The tally that a call belongs to, or NULL. */
static struct tally *place_call(const struct run *run, const struct call_source *source, struct summary *summary,
				const struct kernel *kernel)
{
	if (signatures_in(source->records).items[kernel->signature].class != CLASS_COMPUTE ||
	    !call_filter_passes_place(&run->filter, source, kernel))
		return NULL;
	struct member *member = member_for(run, source, summary, kernel->device);
	int64_t in_steps = member->steps.on_calls && kernel->step == NO_ID ? 0 : kernel->duration;
	member->compute_total += kernel->duration;
	member->compute_in_steps += in_steps;
	uint32_t *memo = &member->memo[kernel->signature];
	if (*memo == UNSEEN)
		*memo = call_filter_passes_signature(&run->filter, source, kernel) ? PASSED : REFUSED;
	if (*memo == REFUSED || !call_filter_passes_rest(&run->filter, source, kernel))
		return NULL;
	size_t group = *memo == PASSED ? find_group(run->pivot, source, member, kernel) : *memo - FIRST_GROUP;
	if (!run->by_place)
		*memo = (uint32_t)group + FIRST_GROUP;
	member->groups.items[group].per_step += (double)in_steps;
	return &member->groups.items[group].tally;
}

static void reduce(const void *context, const struct capture *capture, struct records *records, void *own)
{
	const struct run *run = context;
	struct call_source source = { capture, records };
	if (run->with_ranges)
		source.ranges = ranges_of_calls(run->selection, capture, records);
	struct summary *summary = own;
	struct tally *tally;
	EACH(kernel, kernels_in(records))
		if ((tally = place_call(run, &source, summary, kernel)))
			tally_add(tally, kernel);
	EACH(group, call_groups_in(records))
		if ((tally = place_call(run, &source, summary, &group->like)))
			tally_merge(tally, &group->tally);
	EACH(total, kernel_totals_in(records)) {
		struct kernel like = { .duration = total->total,
				       .signature = total->signature,
				       .step = NO_ID,
				       .stream = NO_ID,
				       .device = small_id(total->device) };
		if ((tally = place_call(run, &source, summary, &like)))
			tally_add_total(tally, total);
	}
	check_kernels(run->selection, &source, &summary->notes);
	summary->totals_only = kernel_totals_in(records).count > 0;
	summary->names_only = records->names_only;
	summary->inferred = records->inferred;
	summary->chip = chip_of(capture, records);
	free(source.ranges);
}

static void merge_group(struct run *run, const struct member *member, const struct group *own)
{
	struct pivot *pivot = run->pivot;
	size_t number = dictionary_add(&pivot->known, own->keys, pivot->key_count * sizeof(*own->keys));
	if (number == pivot->groups.count)
		VECTOR_PUSH(pivot->groups, (struct group){ dictionary_key(&pivot->known, number), own->example,
							   .rank_least = INT64_MAX, .rank_most = -1 });
	struct group *group = &pivot->groups.items[number];
	int64_t total = own->tally.total;
	tally_merge(&group->tally, &own->tally);
	group->mixed |= own->mixed || differ_in_size(&own->example, &group->example);
	group->per_step += own->per_step / (double)(run->by_step ? 1 : MAX(member->steps.steps, 1));
	group->rank_count++;
	group->rank_least = MIN(group->rank_least, total);
	group->slowest_rank = total > group->rank_most ? member->rank : group->slowest_rank;
	group->rank_most = MAX(group->rank_most, total);
}

static void merge(void *context, void *own)
{
	struct run *run = context;
	struct summary *summary = own;
	struct pivot *pivot = run->pivot;
	pivot->totals_only |= summary->totals_only;
	pivot->names_only |= summary->names_only;
	pivot->inferred |= summary->inferred;
	chip_merge(&pivot->chip, &summary->chip);
	EACH(member, summary->members) {
		pivot->rank_count++;
		pivot->unmarked |= !member->steps.steps;
		pivot->compute_total += (double)member->compute_total;
		pivot->compute_per_step += (double)member->compute_in_steps / (double)MAX(member->steps.steps, 1);
		EACH(group, member->groups) {
			merge_group(run, member, group);
			tally_free(&group->tally);
		}
		free(member->groups.items);
		free(member->memo);
		dictionary_free(&member->known);
	}
	notes_append(&run->selection->table->notes, &summary->notes);
	notes_free(&summary->notes);
	free(summary->members.items);
}

static void sort_groups(struct pivot *pivot)
{
	struct keyed *order = allocate(pivot->groups.count, sizeof(*order));
	for (size_t i = 0; i < pivot->groups.count; i++)
		order[i] = (struct keyed){ -pivot->groups.items[i].tally.total, i };
	sort_keyed(order, pivot->groups.count);
	VECTOR_REORDER(pivot->groups, order);
	free(order);
}

static bool has_key(const struct pivot *pivot, enum call_key key)
{
	for (size_t i = 0; i < pivot->key_count; i++)
		if (pivot->keys[i] == key)
			return true;
	return false;
}

static enum record_kind least_needed(const struct run *run)
{
	const struct scope *scope = run->selection->scope;
	if (run->with_ranges || scope->window)
		return RECORDS_KERNELS;
	if (run->by_step || scope->steps || call_filter_tests(&run->filter, KEY_STEP))
		return RECORDS_STEP_GROUPS;
	bool phased = scope->phase || has_key(run->pivot, KEY_PHASE) || call_filter_tests(&run->filter, KEY_PHASE);
	return phased ? RECORDS_GROUPS : RECORDS_TALLIES;
}

bool pivot_run(struct pivot *pivot, struct selection *selection, const struct conditions *conditions)
{
	struct run run = { pivot, selection };
	if (!call_filter_prepare(&run.filter, selection, conditions))
		return false;
	run.by_rank = has_key(pivot, KEY_RANK) || has_key(pivot, KEY_CAPTURE) || has_key(pivot, KEY_DEVICE);
	run.by_step = has_key(pivot, KEY_STEP);
	run.by_place =
		run.by_step || has_key(pivot, KEY_PHASE) || has_key(pivot, KEY_STREAM) || has_key(pivot, KEY_RANGE);
	run.with_ranges = has_key(pivot, KEY_RANGE) || call_filter_tests(&run.filter, KEY_RANGE);
	call_filter_choose_captures(&run.filter, selection, has_key(pivot, KEY_CAPTURE));
	struct reducer reducer = { least_needed(&run), sizeof(struct summary), reduce, merge };
	if ((run.with_ranges && !ranges_load(selection)) || !selection_reduce(selection, &reducer, &run))
		return false;
	EACH(group, pivot->groups)
		group->per_step /= (double)(run.by_rank ? group->rank_count : pivot->rank_count);
	pivot->compute_per_step /= (double)MAX(pivot->rank_count, 1);
	sort_groups(pivot);
	if (pivot->rank_count || run.filter.count)
		return true;
	table_fail(
		selection->table, OUTCOME_NO_DATA,
		scope_is_narrow(selection->scope) ?
			_("No compute kernel ran on the ranks, and in the steps, phase or time, asked for.") :
			_("No compute kernel was recorded. Check that the job ran on the NPU while it was profiled."));
	return false;
}

void pivot_free(struct pivot *pivot)
{
	EACH(group, pivot->groups)
		tally_free(&group->tally);
	free(pivot->groups.items);
	dictionary_free(&pivot->known);
}
