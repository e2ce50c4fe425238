#include "analysis/structure/job_card.h"

#include <math.h>

#include "analysis/operators/workload.h"
#include "analysis/structure/part_pivot.h"
#include "analysis/structure/useful_work.h"
#include "attribution/roles.h"
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/sources.h"
#include "model/splits.h"

/* A count that all of several things must agree on. It starts zeroed. */
struct agreement {
	int64_t value;
	bool seen, broken;
};

static void agree(struct agreement *agreement, int64_t value)
{
	agreement->broken |= agreement->seen && agreement->value != value;
	agreement->value = value;
	agreement->seen = true;
}

static int64_t agreed(const struct agreement *agreement)
{
	return agreement->seen && !agreement->broken && agreement->value > 0 ? agreement->value : NONE;
}

const char *job_kind_name(enum job_kind kind)
{
	static const char *const names[] = {
		[JOB_UNKNOWN] = NULL,
		[JOB_TRAINING] = N_("training"),
		[JOB_SERVING] = N_("serving"),
		[JOB_BENCHMARK] = N_("benchmark"),
	};

	return names[kind];
}

/* What the settings say */

static const char *framework_of(const struct capture *capture)
{
	if (capture->kind == CAPTURE_MINDSPORE || capture->settings.mindspore)
		return "MindSpore";
	if (capture->kind == CAPTURE_PYTORCH || capture_file(capture, FILE_KINETO))
		return "PyTorch";

	return NULL;
}

/* The size that the arguments gave, or else that of the rank's group with one of those names. */
static void agree_on_size(struct agreement *size, int64_t given, struct communicators groups, const char *names)
{
	if (given != NONE) {
		agree(size, given);
		return;
	}

	EACH(group, groups)
		if (group->name && list_has(names, group->name))
			agree(size, (int64_t)group->size);
}

static void take_settings(struct job_card *card, const struct selection *selection)
{
	struct {
		struct agreement world, pp, dp, tp, ep, cp;
	} sizes = { 0 };

	card->framework = framework_of(selection->captures.items[0]);
	card->on_gpu = capture_is_gpu(selection->captures.items[0]);

	EACH(capture, selection->captures) {
		const struct settings *settings = &(*capture)->settings;
		if (!text_equal(card->framework, framework_of(*capture)))
			card->framework = NULL;

		agree_on_size(&sizes.world, settings->world_size, settings->groups, "default_group");
		agree_on_size(&sizes.pp, settings->sizes.pp, settings->groups, "pp");
		agree_on_size(&sizes.dp, settings->sizes.dp, settings->groups, "dp");
		agree_on_size(&sizes.tp, settings->sizes.tp, settings->groups, "tp");
		agree_on_size(&sizes.ep, settings->sizes.ep, settings->groups, "ep exp");
		agree_on_size(&sizes.cp, settings->sizes.cp, settings->groups, "cp");
	}

	card->ranks = agreed(&sizes.world);
	card->sizes = (struct layout_sizes){
		.pp = agreed(&sizes.pp),
		.dp = agreed(&sizes.dp),
		.tp = agreed(&sizes.tp),
		.ep = agreed(&sizes.ep),
		.cp = agreed(&sizes.cp),
	};
}

/* What the steps say */

static void take_steps(struct job_card *card, struct selection *selection)
{
	struct selection fork = selection_fork(selection);
	struct splits splits = { .by_iteration = true };
	selection_keep_newest(&fork, RECORDS_STEPS);

	if (splits_collect(&splits, &fork, GRAIN_DEVICE) && splits.list.count) {
		bool communicates = false;
		card->step = 0;
		EACH(split, splits.list) {
			card->step +=
				(double)split_length(split) / (double)split->step_count / (double)splits.list.count;
			communicates |= split->sum.parts[PART_COMMUNICATION] > 0 || split->sum.overlapped > 0;
		}

		/* Ranks that communicate may have peers that were not captured. */
		card->captured_ranks = (int64_t)splits.list.count;
		if (card->ranks == NONE && !communicates && splits.list.count == 1)
			card->ranks = 1;
	}

	free(splits.list.items);
	selection_join(selection, &fork);
}

/* What the kernels say */

static void keep_one_capture_of_each_stage(struct selection *selection)
{
	struct dictionary stages = { 0 };
	size_t kept = 0;

	selection_keep_newest(selection, RECORDS_GROUPS);
	EACH(capture, selection->captures) {
		const int64_t *stage = &(*capture)->settings.place[PARALLEL_PP];
		if (source_size(*capture, RECORDS_GROUPS) && dictionary_add_new(&stages, stage, sizeof(*stage)))
			selection->captures.items[kept++] = *capture;
	}

	selection->captures.count = kept;
	dictionary_free(&stages);
}

static bool does_work(const struct signature *signature)
{
	return signature->category != CATEGORY_COPY && signature->category != CATEGORY_CONVERSION;
}

static enum job_kind kind_of_kernels(const struct pivot *pivot, bool runs_alone)
{
	struct agreement type = { 0 };
	bool trains = false;
	bool attends = false;

	EACH(group, pivot->groups) {
		const struct signature *signature = &group->example;
		trains |= signature_trains(signature);
		attends |= signature->category == CATEGORY_ATTENTION ||
			   place_of_group(pivot, group).part == MODEL_ATTENTION;
		if (does_work(signature))
			agree(&type, (intptr_t)signature->texts[SIGNATURE_TYPE]);
	}

	if (type.seen && !type.broken)
		return runs_alone ? JOB_BENCHMARK : JOB_UNKNOWN;
	if (trains)
		return JOB_TRAINING;
	return attends ? JOB_SERVING : JOB_UNKNOWN;
}

static bool has_mindspore_scopes(const struct pivot *pivot)
{
	EACH(group, pivot->groups) {
		const char *type = group->example.texts[SIGNATURE_TYPE];
		if (type && starts_with(type, "Default/"))
			return true;
	}

	return false;
}

static double mfu_pct_of(const struct pivot *pivot, double step)
{
	struct useful_work work = { 0 };
	EACH(group, pivot->groups)
		add_useful_work(&work, group, &pivot->chip, place_of_group(pivot, group).pass);

	return useful_work_pct(&work, step * (double)pivot->rank_count);
}

/* The rows of the layers' forward matmuls, if those that take most of their time agree on them. */
static int64_t tokens_of_micro_batch(const struct pivot *pivot)
{
	const double most = 0.9;

	int64_t rows = NONE;
	double agreeing = 0;
	double all = 0;

	EACH(group, pivot->groups) {
		struct group_place place = place_of_group(pivot, group);
		bool is_dense = place.part == MODEL_ATTENTION || place.part == MODEL_MLP;
		if (!is_dense || place.pass != PASS_FORWARD || group->example.category != CATEGORY_MATMUL)
			continue;

		struct workload workload = workload_of(&group->example);
		if (workload.batch > 1)
			continue;
		if (rows == NONE)
			rows = workload.m;
		all += group->per_step;
		agreeing += workload.m == rows ? group->per_step : 0;
	}

	return agreeing >= most * all ? rows : NONE;
}

struct block_counts {
	const struct scope *scope;
	struct agreement micro_batches;
	int64_t stages, layers; /* the layers are NONE once a stage's are not known */
	bool serves;
	bool interleaved; /* a stage runs several chunks of the model, so that a pass is not a whole micro-batch */
};

static void count_blocks(void *context, const struct capture *capture, const struct records *attributions)
{
	struct block_counts *counts = context;
	struct agreement layers = { 0 };
	struct agreement ends_model = { 0 };
	int32_t backward_passes = 0;

	pass_blocks_vector blocks = pass_blocks_in(attributions);
	EACH(block, blocks) {
		if (!scope_has_step(counts->scope, wide_id(block->step)))
			continue;
		/* A draft model's pass has far fewer layers than the target's before it. */
		bool is_draft = counts->serves && layers.seen && 2 * block->layers <= layers.value;
		if (block->pass != PASS_OPTIMIZER && !is_draft)
			agree(&layers, block->layers);
		if (block->pass == PASS_FORWARD && block->exchanges_before)
			agree(&ends_model, block->ends_model);
		if (block->pass == PASS_BACKWARD)
			backward_passes = block->micro_batch;

		bool is_last = block + 1 == blocks.items + blocks.count;
		if (backward_passes && (is_last || block[1].step != block->step || block[1].pass == PASS_OPTIMIZER)) {
			agree(&counts->micro_batches, backward_passes);
			backward_passes = 0;
		}
	}

	counts->stages++;
	counts->interleaved |= ends_model.broken;
	if (agreed(&layers) == NONE || counts->layers == NONE)
		counts->layers = NONE;
	else
		counts->layers += agreed(&layers);

	/* Sends and receives show a pipeline, though not how long it is. */
	EACH(block, blocks)
		if (block->exchanges_before && capture->settings.place[PARALLEL_PP] == NONE)
			counts->layers = NONE;
}

static void take_blocks(struct job_card *card, struct selection *selection, bool has_all_stages)
{
	struct block_counts counts = { .scope = selection->scope, .serves = card->kind == JOB_SERVING };
	if (!selection_visit(selection, RECORDS_INFERRED_ATTRIBUTIONS, count_blocks, &counts) || counts.interleaved)
		return;

	card->micro_batches = agreed(&counts.micro_batches);
	if (has_all_stages && counts.stages == (int64_t)selection->captures.count)
		card->layers = counts.layers;
}

static int64_t tokens_of_step(const struct job_card *card, int64_t rows)
{
	int64_t micro_batches = card->kind == JOB_SERVING ? 1 : card->micro_batches;
	int64_t replicas = card->ranks == 1 ? 1 : card->sizes.dp;
	if (rows == NONE || micro_batches == NONE || replicas == NONE)
		return NONE;

	/* Context parallelism gives each rank a part of the sequence. */
	double tokens = (double)rows * (double)micro_batches * (double)replicas * (double)MAX(card->sizes.cp, 1);
	return tokens < (double)INT64_MAX ? llround(tokens) : NONE;
}

static void take_kernels(struct job_card *card, struct selection *sample)
{
	const struct pivot *pivot = part_pivot_of(sample, WORKLOAD_KEYS, card->chip, false);
	if (!pivot)
		return;

	bool has_all_stages = (int64_t)sample->captures.count >= card->sizes.pp;
	card->kind = kind_of_kernels(pivot, card->ranks == 1 || card->captured_ranks == NONE);
	card->chip = pivot->chip;
	if (!card->framework && has_mindspore_scopes(pivot))
		card->framework = "MindSpore";
	if (has_all_stages && !pivot->totals_only)
		card->mfu_pct = mfu_pct_of(pivot, card->step);

	if (card->kind != JOB_BENCHMARK && !selection_has_digest(sample))
		take_blocks(card, sample, has_all_stages);
	card->tokens = tokens_of_step(card, tokens_of_micro_batch(pivot));
	analysis_release(pivot);
}

struct phase_lengths {
	const struct scope *scope;
	VECTOR(double) of[PHASE_COUNT];
};

static void add_lengths(void *context, const struct capture *capture, const struct records *kernels)
{
	struct phase_lengths *lengths = context;
	(void)capture;

	EACH(iteration, iterations_in(kernels))
		if (scope_has_step(lengths->scope, iteration->split.id))
			VECTOR_PUSH(lengths->of[iteration->phase], (double)step_length(&iteration->split));
}

static void take_latencies(struct job_card *card, struct selection *sample)
{
	struct phase_lengths lengths = { .scope = sample->scope };
	selection_visit(sample, RECORDS_GROUPS, add_lengths, &lengths);

	card->decode = rounded(lower_median(lengths.of[PHASE_DECODE].items, lengths.of[PHASE_DECODE].count));
	card->prefill = rounded(lower_median(lengths.of[PHASE_PREFILL].items, lengths.of[PHASE_PREFILL].count));
	for (enum phase phase = 0; phase < PHASE_COUNT; phase++)
		free(lengths.of[phase].items);
}

struct job_card job_card_of(struct selection *selection, struct chip chip)
{
	struct job_card card = {
		.chip = chip,
		.captured_ranks = NONE,
		.micro_batches = NONE,
		.layers = NONE,
		.tokens = NONE,
		.step = NAN,
		.decode = NONE,
		.prefill = NONE,
		.mfu_pct = NAN,
	};
	take_settings(&card, selection);

	if (selection->captures.items[0]->family == FAMILY_KERNEL) {
		card.kind = JOB_BENCHMARK;
		return card;
	}

	take_steps(&card, selection);

	struct selection sample = selection_fork(selection);
	keep_one_capture_of_each_stage(&sample);
	if (sample.captures.count)
		take_kernels(&card, &sample);
	if (card.kind == JOB_SERVING)
		take_latencies(&card, &sample);
	selection_join(selection, &sample);
	return card;
}
