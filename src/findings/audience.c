#include "findings/audience.h"

#include "base/text.h"
#include "findings/rule.h"

/* Megatron hands the profiler its arguments, and names its groups. */
static bool has_megatron_layout(const struct job_card *card)
{
	return card->sizes.tp != NONE && card->sizes.pp != NONE && card->sizes.dp != NONE;
}

static void study_job(struct rule_context *context, struct known_job *job)
{
	if (context->selection->captures.items[0]->family == FAMILY_HOST) {
		job->fits[FOR_PLAIN] = true;
		return;
	}

	/* The rules have given the notes on these files. */
	struct selection fork = selection_fork(context->selection);
	job->card = job_card_of(&fork, *context->chip);
	notes_free(&fork.table->notes);
	selection_join(context->selection, &fork);

	const struct job_card *card = &job->card;
	bool is_plain = card->on_gpu || card->kind == JOB_BENCHMARK || text_equal(card->framework, "MindSpore");

	job->fits[FOR_BENCHMARK] = card->kind == JOB_BENCHMARK;
	job->fits[FOR_GPU] = card->on_gpu;
	job->fits[FOR_SERVING] = !is_plain && card->kind == JOB_SERVING;
	job->fits[FOR_MEGATRON] = !is_plain && card->kind != JOB_SERVING && has_megatron_layout(card);
	job->fits[FOR_PLAIN] = is_plain;
}

static const struct known_job *known_job(struct rule_context *context)
{
	if (!context->job.known)
		study_job(context, &context->job);

	context->job.known = true;
	return &context->job;
}

const char *audience_prefix(enum audience audience)
{
	static const char *const prefixes[AUDIENCE_COUNT] = {
		[FOR_BENCHMARK] = "benchmark_", [FOR_GPU] = "gpu_",	[FOR_SERVING] = "serving_",
		[FOR_MEGATRON] = "megatron_",	[FOR_PLAIN] = "plain_",
	};

	return prefixes[audience];
}

bool is_audience(struct rule_context *context, enum audience audience)
{
	return known_job(context)->fits[audience];
}

const struct job_card *job_card(struct rule_context *context)
{
	return &known_job(context)->card;
}
