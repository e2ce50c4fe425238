#include "findings/compute.h"

#include <math.h>
#include <string.h>

#include "base/sums.h"
#include "base/text.h"

enum { NAMED_TYPES = 4, SHOWN_VALUES = 40 };

/* The specific come first, and take their time from the general. */
static const struct rule rules[] = {
	{ "ai-cpu", NEEDS_KERNELS, find_ai_cpu },
	{ "format-conversion", NEEDS_KERNELS, find_format_conversion },
	{ "frequency-drop", NEEDS_CALLS | NEEDS_FREQUENCY, find_frequency_drop },
	{ "decode-bandwidth", NEEDS_KERNELS | NEEDS_SHAPES | NEEDS_ITERATIONS, find_decode_bandwidth },
	{ "cube-alignment", NEEDS_KERNELS | NEEDS_SHAPES | NEEDS_CHIP, find_cube_alignment },
	{ "attention-alignment", NEEDS_KERNELS | NEEDS_SHAPES, find_attention_alignment },
	{ "block-dim", NEEDS_KERNELS | NEEDS_CHIP, find_block_dim },
	{ "unstable-duration", NEEDS_CALLS | NEEDS_SHAPES, find_unstable_durations },
	{ "low-mfu", NEEDS_KERNELS | NEEDS_SHAPES | NEEDS_CHIP, find_low_mfu },
	{ "fusible-sequence", NEEDS_CALLS, find_fusible_sequences },
	{ "scalar-bound", NEEDS_KERNELS | NEEDS_RATIOS, find_scalar_bound },
	{ "memory-bound", NEEDS_KERNELS | NEEDS_RATIOS, find_memory_bound },
	{ "dynamic-shape", NEEDS_KERNELS | NEEDS_STATE, find_dynamic_shapes },
	{ "dominant-operator", NEEDS_KERNELS, find_dominant_operator },
};

/* The latest claim's values of one text, largest stake first: as a filter's list, or for people. */
static const char *list_claimed(const struct inquiry *inquiry, const struct compute *compute, enum signature_text which,
				bool worded)
{
	struct sums stakes = { 0 }, times = { 0 };
	EACH(suspect, compute->suspects)
		if (suspect->stake > 0 && suspect->texts[which]) {
			*sum_for(&stakes, suspect->texts[which]) += suspect->stake;
			*sum_for(&times, suspect->texts[which]) += suspect->time;
		}
	size_t count = stakes.totals.count, most = worded ? NAMED_TYPES : SHOWN_VALUES;
	struct keyed *order = sums_in_order(&stakes);
	struct buffer list = { 0 };
	for (size_t i = 0; i < MIN(count, most); i++) {
		const char *text = sums_text(&stakes, order[i].index);
		buffer_separate(&list, worded ? ", " : "|");
		buffer_add(&list, text);
		if (worded)
			buffer_format(&list, " %s", time_text(inquiry, *sum_for(&times, text)));
	}
	if (worded && count > most)
		buffer_format(&list, _(" and %zu more"), count - most);
	free(order);
	sums_free(&stakes);
	sums_free(&times);
	return kept_text(inquiry, &list);
}

struct claim claim_time(struct inquiry *inquiry, struct compute *compute, estimator *estimate, double least_pct)
{
	struct claim claim = { 0 };
	EACH(suspect, compute->suspects) {
		double share = estimate(inquiry, compute, suspect);
		suspect->stake = share > 0 ? MAX(MIN(share, 1) * suspect->time - suspect->claimed, 0) : 0;
		if (suspect->stake < 1) {
			suspect->stake = 0;
			continue;
		}
		claim.stake += suspect->stake;
		claim.time += suspect->time;
		claim.groups++;
		claim.largest = claim.largest && claim.largest->stake >= suspect->stake ? claim.largest : suspect;
	}
	claim.share_pct = 100 * claim.time / compute->pivot.compute_per_step;
	if (!claim.largest || claim.share_pct < least_pct)
		return (struct claim){ 0 };
	EACH(suspect, compute->suspects)
		suspect->claimed += suspect->stake;
	/* Kernels on several streams run side by side, and save only their part of the time that computing takes. */
	claim.stake *= fmin(inquiry->parts[PART_COMPUTING] / compute->pivot.compute_per_step, 1);
	claim.types = list_claimed(inquiry, compute, SIGNATURE_TYPE, true);
	return claim;
}

void show_suspects(struct inquiry *inquiry, const struct compute *compute, struct finding *finding, const char *view,
		   bool by_shapes)
{
	const char *shapes = by_shapes ? list_claimed(inquiry, compute, SIGNATURE_SHAPES, false) : "";
	finding->view = view;
	narrow_evidence(inquiry, "type", RELATION_AMONG, list_claimed(inquiry, compute, SIGNATURE_TYPE, false));
	if (*shapes)
		narrow_evidence(inquiry, "shapes", RELATION_AMONG, shapes);
	if (*shapes && text_equal(view, "operators"))
		finding->group_by = "type,shapes";
}

const char *brief_type(const struct inquiry *inquiry, const struct suspect *suspect)
{
	return brief_name(inquiry->selection->table, suspect->texts[SIGNATURE_TYPE]);
}

const char *suspect_text(const struct inquiry *inquiry, const struct suspect *suspect)
{
	const char *shapes = suspect->texts[SIGNATURE_SHAPES];
	int length = shapes ? (int)strlen(shapes) : 0;
	while (length && shapes[length - 1] == ';')
		length--;
	return length ? table_format(inquiry->selection->table, "%s (%.*s)", suspect->texts[SIGNATURE_TYPE],
				     MIN(length, 80), shapes) :
			suspect->texts[SIGNATURE_TYPE];
}

/* Returns which needs the kernels meet. */
static unsigned list_suspects(struct compute *compute)
{
	const struct chip *chip = &compute->pivot.chip;
	unsigned has = NEEDS_KERNELS | (chip->cube_cores && chip->mhz ? NEEDS_CHIP : 0);
	struct sums types = { 0 };
	EACH(group, compute->pivot.groups) {
		struct suspect suspect = { group,
					   group->example.texts,
					   group->example.category,
					   group->per_step,
					   (double)tally_mean(&group->tally),
					   .efficiency = efficiency_of(group, chip) };
		suspect.bound = tally_bound(&group->tally, &suspect.busy);
		*sum_for(&types, suspect.texts[SIGNATURE_TYPE]) += suspect.time;
		has |= (suspect.texts[SIGNATURE_SHAPES] ? NEEDS_SHAPES : 0) | (suspect.bound ? NEEDS_RATIOS : 0) |
		       (suspect.texts[SIGNATURE_STATE] ? NEEDS_STATE : 0);
		VECTOR_PUSH(compute->suspects, suspect);
	}
	EACH(suspect, compute->suspects)
		suspect->type_time = *sum_for(&types, suspect->texts[SIGNATURE_TYPE]);
	sums_free(&types);
	return has;
}

static unsigned gather(struct inquiry *inquiry, struct compute *compute)
{
	struct selection fork = selection_fork(inquiry->selection);
	pivot_set_keys(&compute->pivot, "type,name,shapes,output_shapes,dtype,formats,core,blocks,state");
	unsigned has = pivot_run(&compute->pivot, &fork, NULL) ? list_suspects(compute) : 0;
	inquiry->selection->table->coverage = has ? table_text(inquiry->selection->table, fork.table->coverage) : NULL;
	if (has && isnan(inquiry->findings->step))
		inquiry->findings->step = compute->pivot.compute_per_step;
	EACH(group, compute->pivot.groups)
		if (group->example.category == CATEGORY_FUSED_COMMUNICATION && group->tally.total)
			inquiry->findings->fused_pct += 100 * (double)group->tally.total / compute->pivot.compute_total;
	if (has && sequences_find(&compute->sequences, &fork))
		has |= NEEDS_CALLS;

	const struct chip *chip = &compute->pivot.chip;
	compute->frequency = (struct frequency_loss){ rules_number(inquiry->rules, "frequency-drop", "drop_pct") / 100,
						      chip->source >= CHIP_RECORDED ? chip->mhz : 0 };
	if (has & NEEDS_CALLS && rules_enable(inquiry->rules, "frequency-drop") &&
	    inquiry_may_read(inquiry, RECORDS_SAMPLES) && frequency_loss_find(&compute->frequency, &fork))
		has |= NEEDS_FREQUENCY;
	selection_join(inquiry->selection, &fork);
	return has;
}

void find_compute_faults(struct inquiry *inquiry)
{
	struct compute compute = { .pivot.chip = *inquiry->chip };
	inquiry_run(inquiry, PART_COMPUTING, rules, COUNT_OF(rules), gather(inquiry, &compute), &compute);
	sequences_free(&compute.sequences);
	free(compute.suspects.items);
	pivot_free(&compute.pivot);
}
