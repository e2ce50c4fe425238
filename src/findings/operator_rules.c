/* Rules on operators of any kind. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/sums.h"
#include "base/text.h"
#include "findings/compute.h"

static void describe_share(struct inquiry *inquiry, const struct claim *claim)
{
	add_evidence(inquiry, _("They take %s a step, %.1f%% of all kernel time: %s."), time_text(inquiry, claim->time),
		     claim->share_pct, claim->types);
}

static bool is_hot(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	return 100 * suspect->type_time >= threshold(inquiry, "type_share_pct") * compute->pivot.compute_per_step &&
	       suspect->mean >= 1e3 * rules_number(inquiry->rules, NULL, "brief_us") &&
	       suspect->category != CATEGORY_FUSED_COMMUNICATION;
}

/* As in the test of one hand-written kernel, where advice on the model does not apply. */
static bool runs_alone(const struct compute *compute, const struct suspect *suspect)
{
	return suspect->type_time > 0.9999 * compute->pivot.compute_per_step;
}

static double on_ai_cpu(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	(void)compute;
	return suspect->category == CATEGORY_AI_CPU && suspect->mean >= 1e3 * threshold(inquiry, "least_us");
}

void find_ai_cpu(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, on_ai_cpu, 0);
	if (!claim.largest)
		return;
	struct finding *finding = raise_finding(inquiry, claim.stake, _("Operators such as %s run on the AI CPU"),
						brief_type(inquiry, claim.largest));
	describe_share(inquiry, &claim);
	show_suspects(inquiry, compute, finding, "operators", false);
	narrow_evidence(inquiry, "category", RELATION_EQUAL, category_name(CATEGORY_AI_CPU));
	finding->group_by = "type,dtype";
}

static double converting(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	(void)inquiry, (void)compute;
	return suspect->category == CATEGORY_CONVERSION;
}

void find_format_conversion(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, converting, threshold(inquiry, "share_pct"));
	if (!claim.largest)
		return;
	raise_finding(inquiry, claim.stake, _("Converting formats and types takes %.0f%% of computing"),
		      claim.share_pct)
		->view = "operators";
	describe_share(inquiry, &claim);
	narrow_evidence(inquiry, "category", RELATION_EQUAL, category_name(CATEGORY_CONVERSION));
}

void find_frequency_drop(struct inquiry *inquiry, void *facts)
{
	struct compute *compute = facts;
	const struct frequency_loss *loss = &compute->frequency;
	if (loss->worst_lost <= 0)
		return;
	raise_finding(inquiry, loss->lost, _("The core clock drops from %.0f to %.0f MHz"), loss->usual_mhz,
		      loss->lowest_mhz)
		->view = "samples";
	add_evidence(inquiry, _("%" PRId64 " calls ran below the usual clock."), loss->slowed_calls);
	if (loss->rank_count > 1 && loss->worst_rank != NONE)
		add_evidence(inquiry, _("Rank %" PRId64 " loses most, %s a step."), loss->worst_rank,
			     time_text(inquiry, loss->worst_lost));
	narrow_evidence(inquiry, "name", RELATION_EQUAL, "AI Core Freq");
	EACH(suspect, compute->suspects)
		suspect->claimed += loss->lost * suspect->time / compute->pivot.compute_per_step;
}

/* An aclnn kernel is always marked dynamic, and there is no static one to have in its place. */
static double compiled_dynamic(const struct inquiry *inquiry, const struct compute *compute,
			       const struct suspect *suspect)
{
	const char *name = suspect->texts[SIGNATURE_NAME];
	if (!text_equal(suspect->texts[SIGNATURE_STATE], "dynamic") || (name && starts_with(name, "aclnn")) ||
	    runs_alone(compute, suspect))
		return 0;
	return threshold(inquiry, "saving_pct") / 100;
}

void find_dynamic_shapes(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, compiled_dynamic, threshold(inquiry, "share_pct"));
	if (!claim.largest)
		return;
	struct finding *finding = raise_finding(inquiry, claim.stake, _("Operators are compiled for dynamic shapes"));
	describe_share(inquiry, &claim);
	show_suspects(inquiry, compute, finding, "operators", false);
	narrow_evidence(inquiry, "state", RELATION_EQUAL, "dynamic");
}

static bool repeats(const struct inquiry *inquiry, const struct compute *compute, const struct sequence *sequence)
{
	return (double)sequence->count > threshold(inquiry, "repeats") * (double)compute->sequences.rank_count;
}

void find_fusible_sequences(struct inquiry *inquiry, void *facts)
{
	struct compute *compute = facts;
	struct sums saved = { 0 };
	const struct sequence *largest = NULL;
	size_t count = 0;
	EACH(sequence, compute->sequences.list)
		if (repeats(inquiry, compute, sequence)) {
			largest = count++ ? largest : sequence;
			for (size_t i = 0; i < SEQUENCE_MOST; i++)
				*sum_for(&saved, sequence->types[i]) += sequence->saved[i];
		}
	double stake = 0;
	EACH(suspect, compute->suspects) {
		double own = suspect->time > 0 ? *sum_for(&saved, suspect->texts[SIGNATURE_TYPE]) * suspect->time /
							 suspect->type_time :
						 0;
		own = CLAMP(own, 0, suspect->time - suspect->claimed);
		suspect->claimed += own;
		stake += own;
	}
	sums_free(&saved);
	if (!largest || stake < 1)
		return;
	struct buffer types = { 0 };
	add_sequence_types(&types, largest, ", ");
	raise_finding(inquiry, stake, _("Runs of elementwise kernels repeat, and could be fused"))->view = "sequences";
	add_evidence(inquiry, _("The costliest is %s: %" PRId64 " times, %s a step."), kept_text(inquiry, &types),
		     largest->count, time_text(inquiry, largest->time));
	if (count > 1)
		add_evidence(inquiry, _("In all, %zu different runs repeat."), count);
}

static double scalar_excess(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	double next = 0;
	for (enum pipe pipe = 0; pipe < PIPE_COUNT; pipe++)
		if (pipe != PIPE_AIC_SCALAR && pipe != PIPE_AIV_SCALAR)
			next = fmax(next, tally_ratio(&suspect->group->tally, pipe));
	return suspect->bound == BOUND_SCALAR && is_hot(inquiry, compute, suspect) ? suspect->busy - next : 0;
}

void find_scalar_bound(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, scalar_excess, 0);
	if (!claim.largest)
		return;
	struct finding *finding = raise_finding(inquiry, claim.stake, _("%s is limited by the scalar unit"),
						brief_type(inquiry, claim.largest));
	add_evidence(inquiry, _("In %s the scalar unit is %.0f%% busy."), suspect_text(inquiry, claim.largest),
		     100 * claim.largest->busy);
	describe_share(inquiry, &claim);
	show_suspects(inquiry, compute, finding, "operators", true);
}

/* A large matmul's loads are always busy; only one with few FLOPs to a byte waits for them. */
static double moving_data(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	bool cube = suspect->category <= CATEGORY_CONVOLUTION;
	if (suspect->bound != BOUND_MEMORY || 100 * suspect->busy < threshold(inquiry, "busy_pct") ||
	    !is_hot(inquiry, compute, suspect) ||
	    (cube && !(suspect->efficiency.intensity < rules_number(inquiry->rules, "low-mfu", "least_intensity"))))
		return 0;
	return threshold(inquiry, "saving_pct") / 100;
}

void find_memory_bound(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, moving_data, 0);
	if (!claim.largest)
		return;
	struct finding *finding = raise_finding(inquiry, claim.stake,
						_("Memory-bound operators take %.0f%% of computing"), claim.share_pct);
	describe_share(inquiry, &claim);
	add_evidence(inquiry, _("%s moves data %.0f%% of its time."), suspect_text(inquiry, claim.largest),
		     100 * claim.largest->busy);
	show_suspects(inquiry, compute, finding, "operators", true);
}

/* The work of these depends on values, or on other ranks, and not on shapes alone. */
static bool varies_by_design(const struct suspect *suspect)
{
	return suspect->category == CATEGORY_FUSED_COMMUNICATION || suspect->efficiency.workload.remark ||
	       !suspect->texts[SIGNATURE_SHAPES];
}

static double above_median(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	(void)compute;
	const struct tally *tally = &suspect->group->tally;
	double median = (double)tally_percentile(tally, 50), high = (double)tally_percentile(tally, 99);
	if (tally->totals_only || varies_by_design(suspect) ||
	    (double)tally->calls < threshold(inquiry, "least_calls") || high < threshold(inquiry, "factor") * median ||
	    high - median < 1e3 * rules_number(inquiry->rules, NULL, "brief_us"))
		return 0;
	return 1 - median / suspect->mean;
}

void find_unstable_durations(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, above_median, 0);
	if (!claim.largest)
		return;
	const struct tally *tally = &claim.largest->group->tally;
	struct finding *finding =
		raise_finding(inquiry, claim.stake, _("%s is at times much slower on the same shapes"),
			      brief_type(inquiry, claim.largest));
	add_evidence(inquiry, _("%s has a median of %s and a 99th percentile of %s over %" PRId64 " calls."),
		     suspect_text(inquiry, claim.largest), time_text(inquiry, (double)tally_percentile(tally, 50)),
		     time_text(inquiry, (double)tally_percentile(tally, 99)), tally->calls);
	show_suspects(inquiry, compute, finding, "outliers", true);
}

static bool is_stock_cube_operator(const char *type)
{
	const char *list = "MatMul BatchMatMul GroupedMatmul QuantBatch WeightQuant Conv FlashAttention FusedInfer "
			   "PromptFlash IncreFlash PagedAttention aclnn Default/ Gradients/",
		   *prefix;
	for (size_t length; (length = next_item(&list, &prefix));)
		if (strncmp(type, prefix, length) == 0)
			return true;
	return false;
}

/* CANN's own matmuls, attention and convolutions are meant to dominate, and count only if their pipes are seen to idle.
 */
static double dominating(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	if (100 * suspect->type_time < threshold(inquiry, "share_pct") * compute->pivot.compute_per_step)
		return 0;
	if (suspect->bound == BOUND_UNKNOWN || suspect->category == CATEGORY_FUSED_COMMUNICATION)
		return !runs_alone(compute, suspect) && (suspect->category > CATEGORY_CONVOLUTION ||
							 !is_stock_cube_operator(suspect->texts[SIGNATURE_TYPE]));
	return 1 - 100 * suspect->busy / threshold(inquiry, "busy_pct");
}

void find_dominant_operator(struct inquiry *inquiry, void *facts)
{
	struct compute *compute = facts;
	struct claim claim = claim_time(inquiry, compute, dominating, 0);
	if (!claim.largest)
		return;
	const struct suspect *worst = claim.largest;
	struct finding *finding = raise_finding(
		inquiry, claim.stake,
		runs_alone(compute, worst) ? _("%s leaves its pipes idle") : _("%s alone takes %.0f%% of computing"),
		brief_type(inquiry, worst), 100 * worst->type_time / compute->pivot.compute_per_step);
	add_evidence(inquiry, _("It takes %s a step."), time_text(inquiry, worst->type_time));
	if (worst->category == CATEGORY_FUSED_COMMUNICATION) {
		add_evidence(inquiry, _("It communicates, so that includes waiting for other ranks."));
		change_advice(inquiry, "fused_advice");
	} else if (worst->bound) {
		add_evidence(inquiry, _("In %s no pipe is more than %.0f%% busy."), suspect_text(inquiry, worst),
			     100 * worst->busy);
	}
	show_suspects(inquiry, compute, finding, "operators", true);
}
