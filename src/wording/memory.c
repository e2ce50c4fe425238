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

const char *peak_place(struct table *table, const struct memory_peak *peak)
{
	int64_t rank = capture_rank(peak->capture, peak->device);
	return rank == NONE ? peak->capture->name : table_format(table, _("rank %" PRId64), rank);
}
