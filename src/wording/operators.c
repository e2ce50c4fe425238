#include "wording/operators.h"

#include <inttypes.h>
#include <math.h>

#include "model/calls/step_count.h"

const struct pivot *pivot_or_refusal(struct selection *selection, struct pivot_request request)
{
	const struct pivot *pivot = pivot_of(selection, request);
	if (!pivot || !pivot->no_compute)
		return pivot;

	if (scope_is_narrow(selection->scope))
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("No compute kernel ran on the ranks, and in the steps, phase or time, asked for."));
	else
		table_fail(
			selection->table, OUTCOME_NO_DATA,
			_("No compute kernel was recorded. Check that the job ran on the NPU while it was profiled."));

	analysis_release(pivot);
	return NULL;
}

void note_inferred_parts(struct table *table, const struct pivot *pivot)
{
	if (pivot->inferred_total <= 0)
		return;

	double inferred_share = pivot->inferred_total / pivot->compute_total;
	double unplaced_share = pivot->unplaced_total / pivot->compute_total;
	if (inferred_share < 1)
		notes_add(
			&table->notes, SEVERITY_INFO, NULL,
			_("the host's calls place %.1f%% of the computing, and the rest is inferred from the order of "
			  "the kernels; %.1f%% fits no part, and is \"other\""),
			100 * (1 - inferred_share), 100 * unplaced_share);
	else
		notes_add(
			&table->notes, SEVERITY_INFO, NULL,
			_("passes, parts, layers and micro-batches are inferred from the order of the kernels; %.1f%% "
			  "of the computing fits no part, and is \"other\""),
			100 * unplaced_share);
}

void note_pivot_limits(struct table *table, const struct pivot *pivot)
{
	note_inferred_parts(table, pivot);
	if (pivot->unmarked)
		note_unmarked_steps(table);
	if (pivot->inferred)
		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("no steps are marked, so inferred iterations count as steps"));
	if (pivot->names_only)
		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("kernels come from the trace, which has their names but no types, shapes or pipe ratios"));
	if (pivot->totals_only)
		notes_add(&table->notes, SEVERITY_INFO, NULL,
			  _("op_statistic gives the whole capture's totals by type and core, with no steps, shapes, "
			    "pipe ratios or single calls"));
}

void add_chip_description(struct buffer *out, const struct chip *chip)
{
	static const char *const sources[] = {
		[CHIP_INFERRED] = N_("inferred from Block Dim and cycle counts; --chip overrides"),
		[CHIP_RECORDED] = N_("from info.json"),
		[CHIP_GIVEN] = N_("from --chip"),
	};

	if (chip_has_peak(chip))
		buffer_format(out, _("the peak is that of %" PRId64 " cube cores at %" PRId64 " MHz (%s)"),
			      chip->cube_cores, chip->mhz, _(sources[chip->source]));
	else
		buffer_add(out,
			   _("MFU is unknown, for the capture does not tell the chip's cores and clock; pass --chip"));
}

void add_workload_sizes(struct buffer *out, const struct workload *workload)
{
	if (workload->batch > 1)
		buffer_format(out, "B=%" PRId64 " ", workload->batch);
	if (workload->m != NONE)
		buffer_format(out, "M=%" PRId64 " N=%" PRId64 " K=%" PRId64, workload->m, workload->n, workload->k);
}

const char *efficiency_remark(const struct efficiency *efficiency)
{
	static const char *const on_workload[] = {
		[WORKLOAD_NO_REMARK] = NULL,
		[WORKLOAD_NO_SHAPES] = N_("no shapes: capture with profiler_level=Level1"),
		[WORKLOAD_OPERANDS_AMBIGUOUS] = N_("ambiguous: the operands fit more than one way"),
		[WORKLOAD_OPERANDS_INCONSISTENT] = N_("inconsistent: no transpose makes the operands fit the output"),
		[WORKLOAD_NO_SEQUENCE_LENGTHS] = N_("unknown: sequence lengths are not in the kernel table"),
		[WORKLOAD_QUERY_INCONSISTENT] =
			N_("inconsistent: no layout makes the query fit the softmax statistics"),
		[WORKLOAD_PACKED_WEIGHTS] = N_("packed weights: the sizes come from the activation and the output"),
		[WORKLOAD_UPPER_BOUND] = N_("an upper bound: group sizes are not recorded, and rows may be padding"),
	};

	if (efficiency->mfu > 1)
		return N_("above the peak: the chip, the data type or the shapes are not what they seem");
	if (efficiency->causal)
		return N_("taken as causal: the matrix unit was not busy enough for more");
	if (isfinite(efficiency->workload.causal_flops))
		return N_("taken as unmasked; the mask is not recorded");

	return on_workload[efficiency->workload.remark];
}

void add_sequence_types(struct buffer *out, const struct sequence *sequence, const char *separator)
{
	for (size_t i = 0; i < SEQUENCE_MOST && sequence->types[i]; i++)
		buffer_format(out, "%s%s", i ? separator : "", sequence->types[i]);
}
