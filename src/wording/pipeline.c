#include "wording/pipeline.h"

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"

void add_pipeline_fault(struct buffer *out, const struct pipeline *pipeline)
{
	start_sentence(out);

	switch (pipeline->fault) {
	case PIPELINE_HAS_NO_PASSES:
		buffer_add(out, _("No backward pass was found, so this is not a training schedule."));
		break;
	case PIPELINE_STAGES_UNKNOWN:
		buffer_add(out, _("The ranks' stages are not known; they are in profiler_metadata.json."));
		break;
	case PIPELINE_LACKS_STAGE:
		buffer_format(out, _("No rank of stage %" PRId64 " with a kernel table is in scope."),
			      pipeline->faulty_stage);
		break;
	case PIPELINE_TOO_LARGE:
		buffer_format(out, _("A schedule may have at most %d stages and %d micro-batches."), MOST_STAGES,
			      MOST_MICRO_BATCHES);
		break;
	case PIPELINE_IS_OTHER_SCHEDULE:
		buffer_format(out,
			      _("The passes of stage %" PRId64 " are not in the order of 1F1B, the only schedule that "
				"is recognised. It may be interleaved, or overlap its sends with computing."),
			      pipeline->faulty_stage);
		break;
	case PIPELINE_IS_1F1B:
		break;
	}
}

void add_bubble(struct buffer *out, const struct schedule *schedule, struct table *table)
{
	const struct pipeline *pipeline = &schedule->pipeline;
	struct stage_summary mean = mean_stage(schedule);

	start_sentence(out);
	buffer_format(out,
		      _("The bubble is %s a step on the mean stage, %.0f%% of the schedule: warm-up %s, "
			"imbalance %s, drain %s."),
		      duration_text(table, rounded(stage_wait(&mean))), 100 * stage_wait(&mean) / MAX(mean.length, 1),
		      duration_text(table, rounded(mean.waits[WAIT_WARM_UP])),
		      duration_text(table, rounded(mean.waits[WAIT_IMBALANCE])),
		      duration_text(table, rounded(mean.waits[WAIT_DRAIN])));
	if (pipeline->fault != PIPELINE_IS_1F1B)
		return;

	start_sentence(out);
	buffer_format(out, _("With even stages it would be %.0f%% (1F1B; stages: %d, micro-batches: %d)."),
		      100 * theoretical_bubble(pipeline->stages, pipeline->micro_batches), pipeline->stages,
		      pipeline->micro_batches);
}

bool is_telling(const struct stage_imbalance *imbalance)
{
	const double least_ratio = 1.05;

	return imbalance->heavy != NONE && imbalance->heavy_time > least_ratio * imbalance->light_time;
}

void add_stage_imbalance(struct buffer *out, const struct stage_imbalance *imbalance, struct table *table)
{
	const double least_share = 0.1;

	double excess = imbalance->heavy_time - imbalance->light_time;
	struct keyed order[MODEL_PART_COUNT];
	for (size_t part = 0; part < MODEL_PART_COUNT; part++)
		order[part] = (struct keyed){ .key = -rounded(imbalance->excess[part]), .index = part };
	sort_keyed(order, MODEL_PART_COUNT);

	struct buffer parts = { 0 };
	for (size_t i = 0; i < MODEL_PART_COUNT && imbalance->excess[order[i].index] >= least_share * excess; i++) {
		enum model_part part = (enum model_part)order[i].index;
		buffer_separate(&parts, _(", "));
		buffer_format(&parts, "%s +%s", _(model_part_name(part)),
			      duration_text(table, rounded(imbalance->excess[part])));
	}

	start_sentence(out);
	buffer_format(out, _("Stage %" PRId64 " computes %s a step more than stage %" PRId64 ": %s."), imbalance->heavy,
		      duration_text(table, rounded(excess)), imbalance->light, buffer_text(&parts));
	buffer_free(&parts);
}

void add_layer_list(struct buffer *out, const struct pipeline *pipeline)
{
	for (int32_t stage = 0; stage < pipeline->stages; stage++)
		buffer_format(out, stage ? ",%d" : "%d", pipeline->layers[stage]);
}

void note_pipeline_change(struct notes *notes, const struct pipeline_change *change, const struct pipeline *pipeline)
{
	int32_t before = 0;
	int32_t after = 0;
	for (int32_t stage = 0; stage < change->stages; stage++) {
		before += pipeline->layers[stage];
		after += change->layers[stage];
	}

	if (change->stages || change->best_split)
		notes_add(notes, SEVERITY_INFO, NULL,
			  _("moving layers changes only the passes here; a stage that gains layers also needs more "
			    "memory, and longer to reduce its gradients and update its weights"));
	if (before != after)
		notes_add(notes, SEVERITY_WARNING, NULL, _("the model has %d layers, and this split gives it %d"),
			  before, after);
	if (change->micro_batches && change->micro_batches != pipeline->micro_batches)
		notes_add(notes, SEVERITY_INFO, NULL,
			  _("each micro-batch keeps its size, so a step of %d does %.2f times the work of one of %d"),
			  change->micro_batches, (double)change->micro_batches / pipeline->micro_batches,
			  pipeline->micro_batches);
}
