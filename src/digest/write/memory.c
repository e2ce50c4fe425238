/* What a digest keeps of memory. */
#include "analysis/memory.h"
#include "digest/write/parts.h"

void condense_memory(struct records *records, struct selection *selection, enum record_kind kind)
{
	struct memory_peaks peaks = { .with_growth = true };
	memory_peaks_collect(&peaks, selection, kind);
	EACH(peak, peaks.list)
		VECTOR_PUSH(*writable_memory_peaks(records), *peak);
	free(peaks.list.items);
}
