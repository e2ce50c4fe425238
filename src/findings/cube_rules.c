/* Rules on how matmuls and attention fit the cores. */
#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "findings/compute.h"

static bool is_brief(const struct inquiry *inquiry, const struct suspect *suspect)
{
	return suspect->mean < 1e3 * rules_number(inquiry->rules, NULL, "brief_us");
}

/* How far it lies below the roof: a good MFU, or the memory bandwidth, whichever it would meet first. */
static double headroom(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	const struct efficiency *own = &suspect->efficiency;
	double gbps = compute->pivot.chip.gbps ? (double)compute->pivot.chip.gbps :
						 rules_number(inquiry->rules, NULL, "memory_gbps");
	double of_cube = 100 * own->mfu / rules_number(inquiry->rules, NULL, "good_mfu_pct");
	return isfinite(of_cube) && !is_brief(inquiry, suspect) ? 1 - fmax(of_cube, own->gbps / gbps) : 0;
}

/* The length of the first operand's rows that are off the boundary, or 0. Shorter rows would only grow by padding. */
static double unaligned_bytes(const struct inquiry *inquiry, const struct suspect *suspect)
{
	const double *rows = suspect->efficiency.workload.row_bytes, boundary = threshold(inquiry, "boundary_bytes");
	for (size_t i = 0; i < 2; i++)
		if (rows[i] > boundary && fmod(rows[i], boundary) > 0)
			return rows[i];
	return 0;
}

static double misaligned_cube(const struct inquiry *inquiry, const struct compute *compute,
			      const struct suspect *suspect)
{
	const struct group *group = suspect->group;
	double moved = suspect->efficiency.workload.bytes * (double)group->tally.calls / (double)group->rank_count;
	return unaligned_bytes(inquiry, suspect) > 0 && moved >= threshold(inquiry, "least_mib") * (double)MIB ?
		       headroom(inquiry, compute, suspect) :
		       0;
}

static const char *sizes_text(const struct inquiry *inquiry, const struct suspect *suspect)
{
	struct buffer text = { 0 };
	add_workload_sizes(&text, &suspect->efficiency.workload);
	return kept_text(inquiry, &text);
}

static void describe_largest(struct inquiry *inquiry, const struct claim *claim)
{
	const struct suspect *worst = claim->largest;
	add_evidence(inquiry, _("%s, %s, takes %s a step at %.1f%% MFU."), suspect_text(inquiry, worst),
		     sizes_text(inquiry, worst), time_text(inquiry, worst->time), 100 * worst->efficiency.mfu);
	if (claim->groups > 1)
		add_evidence(inquiry, _("All %zu such shapes take %s."), claim->groups,
			     time_text(inquiry, claim->time));
}

void find_cube_alignment(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, misaligned_cube, 0);
	if (!claim.largest)
		return;
	struct finding *finding = raise_finding(inquiry, claim.stake, _("Matmul rows are not aligned to %g bytes"),
						threshold(inquiry, "boundary_bytes"));
	describe_largest(inquiry, &claim);
	add_evidence(inquiry, _("An operand's rows are %.0f bytes long."), unaligned_bytes(inquiry, claim.largest));
	show_suspects(inquiry, compute, finding, "matmuls", true);
}

static double filled_share(int64_t size, double unit)
{
	return (double)size / (ceil((double)size / unit) * unit);
}

static double misaligned_attention(const struct inquiry *inquiry, const struct compute *compute,
				   const struct suspect *suspect)
{
	(void)compute;
	const struct workload *workload = &suspect->efficiency.workload;
	double unit = threshold(inquiry, "multiple");
	if (suspect->category != CATEGORY_ATTENTION || workload->m == NONE || is_brief(inquiry, suspect))
		return 0;
	return 1 - filled_share(workload->m, unit) * filled_share(workload->n, unit) * filled_share(workload->k, unit);
}

void find_attention_alignment(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, misaligned_attention, 0);
	if (!claim.largest)
		return;
	const struct workload *sizes = &claim.largest->efficiency.workload;
	struct finding *finding = raise_finding(inquiry, claim.stake, _("Attention sizes are not multiples of %g"),
						threshold(inquiry, "multiple"));
	add_evidence(inquiry,
		     _("%s has head size %" PRId64 " and sequence lengths %" PRId64 " and %" PRId64
		       ". Such calls take %s a step."),
		     claim.largest->texts[SIGNATURE_TYPE], sizes->k, sizes->m, sizes->n,
		     time_text(inquiry, claim.time));
	show_suspects(inquiry, compute, finding, "matmuls", true);
}

/* 0 for a core that has no blocks. Older chips have one kind of core for both. */
static int64_t cores_for(const struct compute *compute, const struct suspect *suspect)
{
	const char *core = suspect->texts[SIGNATURE_CORE];
	if (text_equal(core, "AI_CORE") || text_equal(core, "MIX_AIC"))
		return compute->pivot.chip.cube_cores;
	return text_equal(core, "AI_VECTOR_CORE") || text_equal(core, "MIX_AIV") ? compute->pivot.chip.vector_cores : 0;
}

static double idle_cores(const struct inquiry *inquiry, const struct compute *compute, const struct suspect *suspect)
{
	int64_t cores = cores_for(compute, suspect),
		blocks = signature_blocks(&suspect->group->example, SIGNATURE_BLOCKS);
	int64_t mixed = signature_blocks(&suspect->group->example, SIGNATURE_MIX_BLOCKS),
		vectors = compute->pivot.chip.vector_cores;
	if (!cores || !blocks || is_brief(inquiry, suspect) ||
	    (mixed && vectors && mixed % vectors == 0 && text_equal(suspect->texts[SIGNATURE_CORE], "MIX_AIC")))
		return 0;
	double idle = 1 - filled_share(blocks, (double)cores);
	return 100 * idle >= threshold(inquiry, "idle_pct") ? idle : 0;
}

void find_block_dim(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, idle_cores, 0);
	if (!claim.largest)
		return;
	struct finding *finding = raise_finding(inquiry, claim.stake,
						_("Kernels leave cores idle: Block Dim is no multiple of the cores"));
	add_evidence(inquiry, _("%s runs as %s blocks on %" PRId64 " cores. Such calls take %s a step: %s."),
		     suspect_text(inquiry, claim.largest), claim.largest->texts[SIGNATURE_BLOCKS],
		     cores_for(compute, claim.largest), time_text(inquiry, claim.time), claim.types);
	show_suspects(inquiry, compute, finding, "operators", true);
	finding->group_by = "type,blocks,shapes";
}

/* One with few FLOPs to a byte has a low MFU by nature, and is left to the rule on memory. */
static double underused_cube(const struct inquiry *inquiry, const struct compute *compute,
			     const struct suspect *suspect)
{
	const struct efficiency *own = &suspect->efficiency;
	double least = threshold(inquiry, suspect->category == CATEGORY_ATTENTION ? "attention_mfu_pct" : "mfu_pct");
	return 100 * own->mfu < least && own->intensity >= threshold(inquiry, "least_intensity") ?
		       headroom(inquiry, compute, suspect) :
		       0;
}

void find_low_mfu(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, underused_cube, 0);
	if (!claim.largest)
		return;
	struct finding *finding =
		raise_finding(inquiry, claim.stake, _("%s reaches only %.0f%% of the cube's peak"),
			      brief_type(inquiry, claim.largest), 100 * claim.largest->efficiency.mfu);
	describe_largest(inquiry, &claim);
	show_suspects(inquiry, compute, finding, "matmuls", true);
}

static double weight_reading(const struct inquiry *inquiry, const struct compute *compute,
			     const struct suspect *suspect)
{
	const struct efficiency *efficiency = &suspect->efficiency;
	double peak = compute->pivot.chip.gbps ? (double)compute->pivot.chip.gbps :
						 rules_number(inquiry->rules, NULL, "memory_gbps");
	bool decodes = suspect->category == CATEGORY_MATMUL && efficiency->workload.m != NONE &&
		       efficiency->workload.m <= inquiry->decode_tokens;
	return decodes && 100 * efficiency->gbps >= threshold(inquiry, "usage_pct") * peak &&
			       efficiency->intensity < rules_number(inquiry->rules, "low-mfu", "least_intensity") ?
		       threshold(inquiry, "saving_pct") / 100 :
		       0;
}

void find_decode_bandwidth(struct inquiry *inquiry, void *compute)
{
	struct claim claim = claim_time(inquiry, compute, weight_reading, 0);
	if (!claim.largest)
		return;
	struct finding *finding = raise_finding(inquiry, claim.stake, _("Decoding is limited by reading the weights"));
	add_evidence(inquiry, _("Its matmuls take %s a step. %s has %" PRId64 " rows, and reads %.0f GB/s."),
		     time_text(inquiry, claim.time), suspect_text(inquiry, claim.largest),
		     claim.largest->efficiency.workload.m, claim.largest->efficiency.gbps);
	show_suspects(inquiry, compute, finding, "matmuls", true);
}
