#include "wording/serving.h"

#include <inttypes.h>

#include "base/number.h"

const struct latency *latency_or_refusal(struct selection *selection, double slow_factor)
{
	const struct latency *latency = latency_of(selection, slow_factor);
	if (!latency || latency->iterations.count)
		return latency;

	if (selection->scope->phase)
		table_fail(selection->table, OUTCOME_NO_DATA, _("No iteration has that phase."));
	else
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("Found no iterations: the kernels do not clearly repeat, or their steps are marked and "
			     "show no prefill or decode. --iteration-marker NAME names the kernel that starts one."));

	analysis_release(latency);
	return NULL;
}

void add_layers_rank(struct buffer *out, const struct layers *layers)
{
	if (layers->blocks.count && layers->rank != NONE)
		buffer_format(out, _("Rank %" PRId64 "."), layers->rank);
}

void add_block_summaries(struct buffer *out, const struct layers *layers)
{
	EACH(block, layers->blocks) {
		ptrdiff_t number = block - layers->blocks.items;
		buffer_separate(out, " ");
		buffer_format(out, _("Block %td: %zu layers a pass, each "), number, block->places.count);
		add_duration(out, rounded(block->mean_length));

		if (block->slow_places)
			buffer_format(out, _(" and %.0f%% free; slow layers: %zu."), block->free_pct,
				      block->slow_places);
		else
			buffer_format(out, _(" and %.0f%% free."), block->free_pct);
	}
}
