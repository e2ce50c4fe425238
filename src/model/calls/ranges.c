#include "model/calls/ranges.h"

#include "attribution/ranges.h"

static void note_matching(void *context, const struct capture *capture, const struct records *records)
{
	struct table *table = context;
	(void)capture;

	if (!ranges_in(records).count)
		notes_add(&table->notes, SEVERITY_INFO, records->files.items[0],
			  _("it has no mstx or msproftx ranges"));
	else if (range_matching_for(records) == BY_HOST_TIME)
		notes_add(&table->notes, SEVERITY_WARNING, records->files.items[0],
			  _("nothing ties these ranges to kernels, so each gets those that started while it was open "
			    "on the host; the device may lag"));
}

bool ranges_load(struct selection *selection)
{
	return selection_visit(selection, RECORDS_RANGES, note_matching, selection->table);
}

const char **ranges_of_calls(const struct selection *selection, const struct capture *capture,
			     const struct records *kernels)
{
	if (!kernels_in(kernels).count)
		return NULL;
	struct records *records = dataset_records(selection->dataset, capture, RECORDS_RANGES, selection->job);
	if (!records)
		return NULL;

	const char **names = innermost_ranges(records, kernels, NULL);
	records_release(records);
	return names;
}
