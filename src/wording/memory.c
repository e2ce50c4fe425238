#include "wording/memory.h"

#include <inttypes.h>

const struct memory_peaks *explained_memory_peaks(struct selection *selection, struct memory_options options)
{
	selection_keep_newest(selection, options.kind);
	if (selection->scope->steps)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("memory is of the whole capture, whatever the steps chosen"));

	return memory_peaks_of(selection, options);
}

bool choose_memory_peak(struct selection *selection, const char *component, struct memory_peak *chosen)
{
	struct table *table = selection->table;
	struct memory_options options = { .kind = RECORDS_MEMORY };
	const struct memory_peaks *peaks = explained_memory_peaks(selection, options);

	/* The table is of a single rank, so it need not say how many have memory records. */
	table->coverage = NULL;
	if (!peaks)
		return false;

	const struct memory_peak *peak = component ? NULL : highest_peak(peaks);
	if (!peak)
		peak = highest_peak_of_component(peaks, component);

	bool usable = peak && !peak->capture->digest;
	if (usable)
		*chosen = *peak;
	else if (peak)
		refuse_digest(table, peak->capture);
	else
		refuse_for_lack(selection, RECORDS_MEMORY);

	analysis_release(peaks);
	return usable;
}

const char *peak_place(struct table *table, const struct memory_peak *peak)
{
	int64_t rank = capture_rank(peak->capture, peak->device);
	return rank == NONE ? peak->capture->name : table_format(table, _("rank %" PRId64), rank);
}
