#include "model/calls/call_source.h"

#include "model/calls/ranges.h"

/* Under a byte budget, the host's calls are used only if they are at hand. */
static enum record_kind kind_of_attributions(const struct selection *selection, const struct capture *capture,
					     unsigned needs)
{
	bool host_is_costly = selection->byte_budget && dataset_cost(selection->dataset, capture, RECORDS_SPANS);

	return host_is_costly || (needs & NEEDS_NO_HOST) ? RECORDS_INFERRED_ATTRIBUTIONS : RECORDS_ATTRIBUTIONS;
}

struct call_source call_source_open(const struct selection *selection, const struct capture *capture,
				    const struct records *records, unsigned needs)
{
	struct call_source source = { .capture = capture, .records = records };
	if (!kernels_in(records).count)
		return source;

	if (needs & NEEDS_RANGES)
		source.ranges = ranges_of_calls(selection, capture, records);
	if (needs & (NEEDS_PARTS | NEEDS_ATTRIBUTIONS))
		source.attributions =
			selection_read(selection, capture, kind_of_attributions(selection, capture, needs));
	return source;
}

void call_source_close(struct call_source *source)
{
	free(source->ranges);
	records_release(source->attributions);
}

const struct attribution *attribution_of(const struct call_source *source, const struct kernel *call)
{
	if (source->group_attribution || !source->attributions)
		return source->group_attribution;

	return attribution_at(source->attributions, (size_t)(call - kernels_in(source->records).items));
}
