/* The rule on pipeline stages that wait for each other. */
#include <math.h>

#include "base/text.h"
#include "findings/communication_facts.h"
#include "findings/model_facts.h"
#include "wording/pipeline.h"

struct stage_load {
	int64_t number;
	double ranks;
	double computing; /* ns per step, as the mean of its ranks */
};

/* The pipeline stages with the least and the most computing, out of `count`. */
struct stage_extremes {
	struct stage_load light, heavy;
	size_t count;
};

static struct stage_extremes compare_stages(const struct collectives *collectives)
{
	struct dictionary known = { 0 };
	struct stage_load *stages = allocate(collectives->ranks.count, sizeof(*stages));

	EACH(rank, collectives->ranks) {
		int64_t number = rank_stage(rank);
		if (number == NONE || isnan(rank->parts[PART_COMPUTING]))
			continue;

		size_t index = dictionary_add(&known, &number, sizeof(number));
		struct stage_load *stage = &stages[index];
		stage->number = number;
		stage->ranks++;
		stage->computing += (rank->parts[PART_COMPUTING] - stage->computing) / stage->ranks;
	}

	struct stage_extremes extremes = { .count = known.keys.count };
	for (size_t i = 0; i < extremes.count; i++) {
		if (i == 0 || stages[i].computing < extremes.light.computing)
			extremes.light = stages[i];
		if (i == 0 || stages[i].computing > extremes.heavy.computing)
			extremes.heavy = stages[i];
	}

	dictionary_free(&known);
	free(stages);
	return extremes;
}

struct pipeline_wait {
	double time; /* ns per step and rank */
	const char *main_op;
	bool from_step_files; /* the time is their bubble, because they cover more ranks than the calls do */
};

static struct pipeline_wait measure_pipeline_wait(const struct collectives *collectives)
{
	struct sums by_op = { 0 };
	struct pipeline_wait wait = { 0 };

	EACH(rank_call, collectives->calls) {
		/* NCCL's SendRecv kernel carries all-to-all too. */
		if (!collective_of(collectives, rank_call)->pipeline || text_equal(rank_call->call.op, "SendRecv"))
			continue;

		double time = per_step_and_rank(collectives, rank_call, (double)exposed_wait(collectives, rank_call));
		wait.time += time;
		*sum_for(&by_op, rank_call->call.op) += time;
	}

	wait.main_op = largest_sum(&by_op);
	sums_free(&by_op);

	wait.from_step_files =
		collectives->ranks_with_steps > collectives->captured_count && collectives->bubble > wait.time;
	if (wait.from_step_files)
		wait.time = collectives->bubble;
	return wait;
}

static void show_pipeline_wait(struct rule_context *context, struct finding *finding, const struct pipeline_wait *wait)
{
	const char *time = time_text(context, wait->time);

	if (wait->from_step_files) {
		add_evidence(context, _("The step files have a bubble of %s a step, averaged over all ranks."), time);
		change_view(context, "ranks");
		finding->sort = "-bubble_us";
	} else {
		finding->summed_evidence = table_format(
			context->selection->table,
			_("A rank waits %s a step in calls between stages, most of it in %s."), time, wait->main_op);
		finding->group_by = "op,group,rank";
		finding->sort = "-late_us";
	}
}

static void describe_imbalance(struct rule_context *context, struct finding *finding,
			       const struct stage_extremes *stages)
{
	struct table *table = context->selection->table;
	const struct pivot *pivot = model_facts(context)->pivot;
	struct stage_imbalance imbalance = { .heavy = NONE };
	if (pivot)
		imbalance = stage_imbalance_of(pivot);

	if (imbalance.heavy != stages->heavy.number || !is_telling(&imbalance)) {
		add_evidence(context, _("Stage %" PRId64 " computes %s a step, and stage %" PRId64 " only %s."),
			     stages->heavy.number, time_text(context, stages->heavy.computing), stages->light.number,
			     time_text(context, stages->light.computing));
		return;
	}

	struct buffer text = { 0 };
	add_stage_imbalance(&text, &imbalance, table);
	add_evidence(context, "%s", kept_text(context, &text));

	const double most = 0.75;
	double at_the_end = imbalance.excess[MODEL_HEAD] + imbalance.excess[MODEL_LOSS];
	bool has_both = imbalance.excess[MODEL_HEAD] > 0 && imbalance.excess[MODEL_LOSS] > 0;
	if (has_both && at_the_end > most * (imbalance.heavy_time - imbalance.light_time))
		finding->title = table_format(
			table, _("The head and the loss make stage %" PRId64 " hold up the pipeline"), imbalance.heavy);
}

static void find_pipeline_wait(struct rule_context *context)
{
	const struct communication_facts *facts = communication_facts(context);
	struct pipeline_wait wait = measure_pipeline_wait(facts->collectives);
	double stake = wait.time - facts->slow_rank_stake;
	bool large = stake > threshold(context, "share_pct") / 100 * facts->collectives->step;
	if (!large)
		return;

	struct stage_extremes stages = compare_stages(facts->collectives);
	double even_limit = (1 + threshold(context, "imbalance_pct") / 100) * stages.light.computing;
	bool uneven = stages.count > 1 && stages.heavy.computing > even_limit;
	if (!uneven) {
		struct finding *finding = raise_finding(context, stake, _("Pipeline stages wait for each other"));
		show_pipeline_wait(context, finding, &wait);
		return;
	}

	context->remedy.action = REMEDY_EVEN_STAGES;
	struct finding *finding =
		raise_finding(context, stake, _("Pipeline stages wait for each other; stage %" PRId64 " has most work"),
			      stages.heavy.number);
	show_pipeline_wait(context, finding, &wait);
	describe_imbalance(context, finding, &stages);
	change_advice(context, "uneven_advice");
}

/* Returns the best split of the layers in that scenario, as in "23,5"; or NULL if none is better than theirs. */
static const char *best_split(struct rule_context *context, const struct scenario *scenario, double *gain)
{
	struct scenario changed = scenario_copy(scenario);
	struct replay replay = { 0 };
	changed.pipeline_change.best_split = true;
	replay_run(&replay, &changed, REPLAY_PINNED);

	struct rescheduling best;
	struct buffer list = { 0 };
	if (reschedule(&best, &replay, context->selection->scope) && best.growth < 0) {
		add_layer_list(&list, &best.after.shape);
		*gain = -best.growth;
	}

	replay_free(&replay);
	scenario_free(&changed);
	return table_take_text(context->selection->table, &list);
}

static void advise_split(struct rule_context *context, struct finding *finding, const struct plan_place *place)
{
	struct table *table = context->selection->table;
	double gain = 0;
	double later_gain = 0;
	const char *split = best_split(context, place->unchanged, &gain);
	const char *later_split = best_split(context, place->before, &later_gain);

	if (!split) {
		add_evidence_to(context, finding, _("No other split of the layers is faster."));
		finding->advice = advice_text(context, "advice");
		return;
	}

	struct buffer advice = { 0 };
	if (is_audience(context, FOR_PLAIN))
		buffer_format(&advice, _("Give the stages %s layers, which saves %s."), split,
			      time_text(context, gain));
	else
		buffer_format(&advice, _("Pass --num-layer-list %s (MindSpeed), which saves %s."), split,
			      time_text(context, gain));
	if (later_split && !text_equal(split, later_split)) {
		start_sentence(&advice);
		buffer_format(&advice, _("After the fixes before this one, the best split is %s."), later_split);
	}

	start_sentence(&advice);
	buffer_add(&advice, advice_text(context, "split_advice"));
	finding->advice = table_take_text(table, &advice);
}

/* The schedule's bubble takes the place of the waits in single calls, which are another measure of the same thing. */
static void explain_schedule(struct rule_context *context, struct finding *finding, const struct plan_place *place)
{
	struct replay replay = { 0 };
	replay_run(&replay, place->unchanged, REPLAY_PINNED);
	struct schedule schedule = schedule_of(&replay, context->selection->scope);

	if (schedule.has_waits && schedule.stages.count && !schedule.lacks_first_stage && finding->summed_evidence) {
		struct buffer bubble = { 0 };
		add_bubble(&bubble, &schedule, context->selection->table);
		add_evidence_to(context, finding, "%s", kept_text(context, &bubble));
		finding->summed_evidence = NULL;
		finding->view = "schedule";
		finding->group_by = NULL;
		finding->sort = NULL;
	}

	if (finding->remedy.action == REMEDY_EVEN_STAGES && schedule.pipeline.stages > 1 &&
	    pipeline_has_layers(&schedule.pipeline))
		advise_split(context, finding, place);

	schedule_free(&schedule);
	replay_free(&replay);
}

/* clang-format off */
const struct rule pipeline_wait_rule = {
	.id = "pipeline-wait",
	.area = PART_COMMUNICATION,
	.needs = { &needs_collectives },
	.thresholds = { { .key = "share_pct", .value = 3 }, { .key = "imbalance_pct", .value = 10 } },
	.advice = N_("Shrink the bubble: use more micro-batches a step, or an interleaved schedule "
		     "(--num-layers-per-virtual-pipeline-stage in Megatron)."),
	.other_advice = {
		{ .key = "uneven_advice",
		  .text = N_("Move layers off the heavy stage (--num-layer-list in MindSpeed, "
			     "--decoder-last-pipeline-num-layers in Megatron), and shrink the bubble with more "
			     "micro-batches a step or an interleaved schedule.") },
		{ .key = "split_advice",
		  .text = N_("Check first that the stages which gain layers have the memory; their gradients also "
			     "take longer to reduce. More micro-batches a step shrink the rest of the bubble.") },
		{ .key = "plain_advice",
		  .text = N_("Shrink the bubble: use more micro-batches a step, or an interleaved schedule.") },
		{ .key = "plain_uneven_advice",
		  .text = N_("Move layers off the heavy stage, and use more micro-batches a step.") },
		{ .key = "plain_split_advice",
		  .text = N_("Check first that the stages which gain layers have the memory; their gradients also "
			     "take longer to reduce.") },
		{ .key = "serving_advice",
		  .text = N_("Keep more requests in flight, so that each stage has a batch to work on: raise "
			     "--max-num-seqs.") },
	},
	.views = { "collectives", "ranks", "schedule" },
	.find = find_pipeline_wait,
	.after_plan = explain_schedule,
};
/* clang-format on */
