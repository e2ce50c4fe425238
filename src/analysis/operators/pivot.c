#include "analysis/operators/pivot.h"

#include <string.h>

#include "analysis/operators/workload.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/calls/call_filter.h"
#include "model/calls/ranges.h"
#include "model/calls/step_count.h"
#include "records/groups.h"

/* A request in the form by which the cache knows it. */
struct pivot_options {
	enum call_key keys[KEY_COUNT];
	size_t key_count;
	struct conditions conditions;
	struct chip chip;
	bool without_host;
};

struct pivot_walk {
	struct pivot *pivot;
	struct selection *selection;
	struct call_filter filter;
	bool by_rank, by_step;
	unsigned needs; /* flags of enum call_need */
	bool signature_decides_group; /* within one device */
};

/* What is known of a signature's calls on one device, so that most calls need no test and no lookup. */
struct signature_memo {
	enum { SIGNATURE_UNSEEN, SIGNATURE_REFUSED, SIGNATURE_PASSED, SIGNATURE_GROUPED } state;
	uint32_t group; /* once it is grouped */
};

/* One device's share of the groups. */
struct device_groups {
	int32_t device;
	int64_t rank;
	struct step_count steps;
	int64_t compute_total, compute_in_steps;
	int64_t inferred_total, unplaced_total;
	struct dictionary group_numbers;
	VECTOR(struct group) groups;
	struct signature_memo *memos;
};

struct capture_groups {
	VECTOR(struct device_groups) devices;
	bool totals_only, names_only, inferred, incomplete;
	struct chip chip;
	struct notes notes;
};

static struct device_groups *groups_of_device(const struct pivot_walk *walk, const struct call_source *source,
					      struct capture_groups *found, int32_t device)
{
	EACH(known, found->devices)
		if (known->device == device)
			return known;

	struct device_groups added = {
		.device = device,
		.rank = capture_rank(source->capture, wide_id(device)),
		.steps = count_steps(walk->selection, &walk->filter, source, device),
		.memos = allocate(signatures_in(source->records).count, sizeof(struct signature_memo)),
	};
	VECTOR_PUSH(found->devices, added);
	return &found->devices.items[found->devices.count - 1];
}

static bool differ_in_size(const struct signature *a, const struct signature *b)
{
	return a->texts[SIGNATURE_TYPE] != b->texts[SIGNATURE_TYPE] ||
	       a->texts[SIGNATURE_SHAPES] != b->texts[SIGNATURE_SHAPES] ||
	       a->texts[SIGNATURE_OUTPUT_SHAPES] != b->texts[SIGNATURE_OUTPUT_SHAPES];
}

static uint32_t look_up_group(const struct pivot *pivot, const struct call_source *source, struct device_groups *device,
			      const struct kernel *call)
{
	union cell keys[KEY_COUNT];
	for (size_t i = 0; i < pivot->key_count; i++)
		keys[i] = call_key_value(source, call, pivot->keys[i]);

	const struct signature *signature = kernel_signature(source->records, call);
	size_t number = dictionary_add(&device->group_numbers, keys, pivot->key_count * sizeof(*keys));
	if (number == device->groups.count)
		VECTOR_PUSH(device->groups, (struct group){ .keys = dictionary_key(&device->group_numbers, number),
							    .example = *signature });

	struct group *group = &device->groups.items[number];
	group->mixed |= differ_in_size(signature, &group->example);
	return (uint32_t)number;
}

/* NULL if the filters refuse the call. */
static struct group *group_of_call(const struct pivot_walk *walk, const struct call_source *source,
				   struct device_groups *device, const struct kernel *call)
{
	struct signature_memo *memo = &device->memos[call->signature];
	if (memo->state == SIGNATURE_UNSEEN) {
		bool passes = call_filter_passes_signature(&walk->filter, source, call);
		memo->state = passes ? SIGNATURE_PASSED : SIGNATURE_REFUSED;
	}
	if (memo->state == SIGNATURE_REFUSED || !call_filter_passes_rest(&walk->filter, source, call))
		return NULL;

	if (memo->state != SIGNATURE_GROUPED)
		memo->group = look_up_group(walk->pivot, source, device, call);
	if (walk->signature_decides_group)
		memo->state = SIGNATURE_GROUPED;

	return &device->groups.items[memo->group];
}

/* Counts a call's time towards its device and group. Returns the tally that it is to be added to, or NULL. */
static struct tally *count_call(const struct pivot_walk *walk, const struct call_source *source,
				struct capture_groups *found, const struct kernel *call)
{
	if (kernel_signature(source->records, call)->class != CLASS_COMPUTE)
		return NULL;
	if (!call_filter_passes_place(&walk->filter, source, call))
		return NULL;

	struct device_groups *device = groups_of_device(walk, source, found, call->device);
	bool outside_steps = device->steps.on_calls && call->step == NO_ID;
	int64_t time_in_steps = outside_steps ? 0 : call->duration;
	device->compute_total += call->duration;
	device->compute_in_steps += time_in_steps;

	const struct attribution *attribution = walk->needs ? attribution_of(source, call) : NULL;
	if (attribution && !attribution->from_host)
		device->inferred_total += call->duration;
	if (attribution && attribution->part == MODEL_OTHER)
		device->unplaced_total += call->duration;

	struct group *group = group_of_call(walk, source, device, call);
	if (!group)
		return NULL;

	group->per_step += (double)time_in_steps;
	return &group->tally;
}

/* The records hold single calls, groups of them or totals by type. */
static void count_calls(const struct pivot_walk *walk, const struct call_source *source, struct capture_groups *found)
{
	EACH(call, kernels_in(source->records)) {
		if (job_cancelled(walk->selection->job))
			break;

		struct tally *tally = count_call(walk, source, found, call);
		if (tally)
			tally_add(tally, call);
	}

	EACH(group, call_groups_in(source->records)) {
		if (job_cancelled(walk->selection->job))
			break;

		struct call_source of_group = *source;
		struct attribution attribution = attribution_of_group(group);
		of_group.group_attribution = &attribution;

		struct tally *tally = count_call(walk, &of_group, found, &group->like);
		if (tally)
			tally_merge(tally, &group->tally);
	}

	EACH(total, kernel_totals_in(source->records)) {
		struct kernel like = {
			.duration = total->total,
			.signature = total->signature,
			.step = NO_ID,
			.stream = NO_ID,
			.device = small_id(total->device),
		};
		struct tally *tally = count_call(walk, source, found, &like);
		if (tally)
			tally_add_total(tally, total);
	}
}

static void group_capture(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	const struct pivot_walk *walk = context;
	struct capture_groups *found = summary;
	struct call_source source = call_source_open(walk->selection, capture, records, walk->needs);

	count_calls(walk, &source, found);
	check_kernels(walk->selection, &source, &found->notes);
	call_source_close(&source);

	found->incomplete = records->incomplete;
	found->totals_only = kernel_totals_in(records).count > 0;
	found->names_only = records->names_only;
	found->inferred = records->inferred;
	found->chip = chip_of(capture, records);
}

static void merge_group(const struct pivot_walk *walk, const struct device_groups *device, const struct group *share)
{
	struct pivot *pivot = walk->pivot;
	size_t number = dictionary_add(&pivot->group_numbers, share->keys, pivot->key_count * sizeof(*share->keys));
	if (number == pivot->groups.count) {
		struct group empty = {
			.keys = dictionary_key(&pivot->group_numbers, number),
			.example = share->example,
			.rank_least = INT64_MAX,
			.rank_most = -1,
		};
		VECTOR_PUSH(pivot->groups, empty);
	}

	struct group *group = &pivot->groups.items[number];
	int64_t steps = walk->by_step ? 1 : MAX(device->steps.steps, 1);
	tally_merge(&group->tally, &share->tally);
	group->mixed |= share->mixed || differ_in_size(&share->example, &group->example);
	group->per_step += share->per_step / (double)steps;

	group->rank_count++;
	group->rank_least = MIN(group->rank_least, share->tally.total);
	if (share->tally.total > group->rank_most) {
		group->rank_most = share->tally.total;
		group->slowest_rank = device->rank;
	}
}

static void merge_device(const struct pivot_walk *walk, struct device_groups *device)
{
	struct pivot *pivot = walk->pivot;
	pivot->rank_count++;
	pivot->unmarked |= !device->steps.steps;
	pivot->compute_total += (double)device->compute_total;
	pivot->inferred_total += (double)device->inferred_total;
	pivot->unplaced_total += (double)device->unplaced_total;
	pivot->compute_per_step += (double)device->compute_in_steps / (double)MAX(device->steps.steps, 1);

	EACH(group, device->groups) {
		if (!job_cancelled(walk->selection->job))
			merge_group(walk, device, group);
		tally_free(&group->tally);
	}

	free(device->groups.items);
	free(device->memos);
	dictionary_free(&device->group_numbers);
}

static void merge_capture(void *context, void *summary)
{
	const struct pivot_walk *walk = context;
	struct capture_groups *found = summary;
	struct pivot *pivot = walk->pivot;

	pivot->incomplete |= found->incomplete;
	pivot->totals_only |= found->totals_only;
	pivot->names_only |= found->names_only;
	pivot->inferred |= found->inferred;
	chip_merge(&pivot->chip, &found->chip);
	EACH(device, found->devices)
		merge_device(walk, device);

	notes_append(&walk->selection->table->notes, &found->notes);
	notes_free(&found->notes);
	free(found->devices.items);
}

static bool has_key(const enum call_key *keys, size_t count, enum call_key key)
{
	for (size_t i = 0; i < count; i++)
		if (keys[i] == key)
			return true;

	return false;
}

static bool groups_by(const struct pivot *pivot, enum call_key key)
{
	return has_key(pivot->keys, pivot->key_count, key);
}

static bool groups_or_filters_by(const struct pivot_walk *walk, enum call_key key)
{
	return groups_by(walk->pivot, key) || call_filter_tests(&walk->filter, key);
}

static void plan_walk(struct pivot_walk *walk)
{
	const struct pivot *pivot = walk->pivot;
	walk->by_rank = groups_by(pivot, KEY_RANK) || groups_by(pivot, KEY_CAPTURE) || groups_by(pivot, KEY_DEVICE) ||
			groups_by(pivot, KEY_STAGE);
	walk->by_step = groups_by(pivot, KEY_STEP);

	for (enum call_key key = 0; key < KEY_COUNT; key++)
		if (groups_or_filters_by(walk, key))
			walk->needs |= call_key_needs(key);

	walk->signature_decides_group = !walk->by_step && !groups_by(pivot, KEY_PHASE);
	for (size_t i = 0; i < pivot->key_count; i++)
		if (call_key_origin(pivot->keys[i]) == OF_CALL)
			walk->signature_decides_group = false;
}

/* Any other question only needs to know whether a group's shapes are mixed. */
static bool is_about_shapes(const struct pivot_walk *walk)
{
	static const char others[] = "type name core category rank capture";

	for (enum call_key key = 0; key < KEY_COUNT; key++)
		if (groups_or_filters_by(walk, key) && !list_has(others, call_key_columns[key].id))
			return true;

	return false;
}

/* The smallest kind of record that can answer. */
static enum record_kind least_needed(const struct pivot_walk *walk)
{
	const struct scope *scope = walk->selection->scope;
	if ((walk->needs & (NEEDS_RANGES | NEEDS_ATTRIBUTIONS)) || scope->window)
		return RECORDS_KERNELS;

	bool by_step = scope->steps || groups_or_filters_by(walk, KEY_STEP);
	if (walk->needs & NEEDS_PARTS)
		return by_step ? RECORDS_KERNELS : RECORDS_PART_GROUPS;
	if (by_step)
		return RECORDS_STEP_GROUPS;
	if (scope->phase || groups_or_filters_by(walk, KEY_PHASE))
		return RECORDS_GROUPS;

	return is_about_shapes(walk) ? RECORDS_TALLIES : RECORDS_TYPE_TALLIES;
}

/* Only a call that moves more than the L2 cache holds shows what the memory can do. */
static void check_chip_memory(struct pivot *pivot)
{
	const double least_bytes = 100.0 * MIB;

	EACH(group, pivot->groups) {
		if (group->mixed || group->example.category != CATEGORY_MATMUL || !group->tally.total)
			continue;

		struct workload workload = workload_of(&group->example);
		double mean_ns = (double)group->tally.total / (double)group->tally.calls;
		if (workload.remark == WORKLOAD_NO_REMARK && workload.bytes >= least_bytes)
			chip_heed_measured_gbps(&pivot->chip, workload.bytes / mean_ns);
	}
}

/* Turns the sums over ranks into means, and puts the groups in order. */
static void finish_pivot(const struct pivot_walk *walk)
{
	struct pivot *pivot = walk->pivot;
	EACH(group, pivot->groups)
		group->per_step /= (double)(walk->by_rank ? group->rank_count : pivot->rank_count);
	pivot->compute_per_step /= (double)MAX(pivot->rank_count, 1);
	pivot->no_compute = !pivot->rank_count && !walk->filter.count;

	struct keyed *order = allocate(pivot->groups.count, sizeof(*order));
	for (size_t i = 0; i < pivot->groups.count; i++)
		order[i] = (struct keyed){ .key = -pivot->groups.items[i].tally.total, .index = i };
	sort_keyed(order, pivot->groups.count);
	VECTOR_REORDER(pivot->groups, order);
	free(order);
}

static bool compute_pivot(void *result, struct selection *selection, const void *given)
{
	const struct pivot_options *options = given;
	struct pivot *pivot = result;
	memcpy(pivot->keys, options->keys, sizeof(pivot->keys));
	pivot->key_count = options->key_count;
	pivot->chip = options->chip;

	struct pivot_walk walk = { .pivot = pivot, .selection = selection };
	if (!call_filter_prepare(&walk.filter, selection, &options->conditions))
		return false;
	plan_walk(&walk);
	if (options->without_host)
		walk.needs |= NEEDS_NO_HOST;

	call_filter_choose_captures(&walk.filter, selection, groups_by(pivot, KEY_CAPTURE));
	if ((walk.needs & NEEDS_RANGES) && !ranges_load(selection))
		return false;

	struct reducer reducer = {
		.needs = least_needed(&walk),
		.summary_size = sizeof(struct capture_groups),
		.reduce = group_capture,
		.merge = merge_capture,
	};
	if (!selection_reduce(selection, &reducer, &walk))
		return false;

	finish_pivot(&walk);
	if (pivot->chip.other_gbps > pivot->chip.gbps)
		check_chip_memory(pivot);
	return true;
}

static bool same_options(const void *left, const void *right)
{
	const struct pivot_options *a = left;
	const struct pivot_options *b = right;

	return a->key_count == b->key_count && memcmp(a->keys, b->keys, a->key_count * sizeof(*a->keys)) == 0 &&
	       conditions_equal(&a->conditions, &b->conditions) && chip_equal(&a->chip, &b->chip) &&
	       a->without_host == b->without_host;
}

static size_t pivot_bytes(const void *result)
{
	const struct pivot *pivot = result;
	size_t key_bytes = pivot->key_count * sizeof(union cell) + sizeof(struct dictionary_key);

	size_t bytes = VECTOR_BYTES(pivot->groups) + pivot->groups.count * key_bytes;
	EACH(group, pivot->groups)
		bytes += VECTOR_BYTES(group->tally.durations.bins);
	return bytes;
}

static void free_pivot(void *result)
{
	struct pivot *pivot = result;
	EACH(group, pivot->groups)
		tally_free(&group->tally);

	free(pivot->groups.items);
	dictionary_free(&pivot->group_numbers);
}

const struct analysis pivot_analysis = {
	.options_size = sizeof(struct pivot_options),
	.result_size = sizeof(struct pivot),
	.compute = compute_pivot,
	.same_options = same_options,
	.owned_bytes = pivot_bytes,
	.free_result = free_pivot,
};

static void add_keys(struct pivot_options *options, const char *list)
{
	const char *item;
	for (size_t length = next_item(&list, &item); length; length = next_item(&list, &item)) {
		enum call_key key = call_key_named(item, length);
		if (key != KEY_COUNT && !has_key(options->keys, options->key_count, key))
			options->keys[options->key_count++] = key;
	}
}

const struct pivot *pivot_of(struct selection *selection, struct pivot_request request)
{
	struct text_pool *pool = selection->dataset->pool;
	struct pivot_options options = { .chip = request.chip, .without_host = request.without_host };
	add_keys(&options, request.keys);

	for (size_t i = 0; request.conditions && i < request.conditions->count; i++) {
		struct condition condition = request.conditions->items[i];
		condition.column = intern(pool, condition.column);
		condition.value = intern(pool, condition.value);
		if (is_call_key(condition.column))
			conditions_add(&options.conditions, condition);
	}

	return analysis_result(&pivot_analysis, selection, &options);
}

double group_share_pct(const struct pivot *pivot, const struct group *group)
{
	return 100 * (double)group->tally.total / pivot->compute_total;
}
