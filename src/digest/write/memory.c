/* What a digest keeps of memory. */
#include "analysis/memory.h"

#include "digest/write/parts.h"

void condense_memory(struct records *records, struct selection *selection, enum record_kind kind)
{
	struct memory_options options = { .kind = kind, .with_growth = true };
	const struct memory_peaks *peaks = memory_peaks_of(selection, options);
	if (!peaks)
		return;

	EACH(peak, peaks->list)
		VECTOR_PUSH(*writable_memory_peaks(records), *peak);
	analysis_release(peaks);
}
