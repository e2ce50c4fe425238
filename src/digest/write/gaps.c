/* What a digest keeps of gaps: the longest, and the rest added up by what they share. */
#include "wording/gaps.h"

#include "analysis/host/gap_merging.h"
#include "digest/write/parts.h"

enum { GAPS_KEPT_APART = 200 };

/* The gaps belong to the track whose total is added next. */
static void condense_device(struct records *records, struct device_gaps *device)
{
	struct gap_likeness likeness = { .by_step = !records->steps_folded,
					 .by_next = true,
					 .kept_apart = GAPS_KEPT_APART };
	merge_alike_gaps(device, likeness);

	EACH(slice, device->slices) {
		slice->gap += (uint32_t)gaps_in(records).count;
		VECTOR_PUSH(*writable_gap_slices(records), *slice);
	}

	EACH(gap, device->gaps) {
		gap->track = (uint32_t)track_totals_in(records).count;
		VECTOR_PUSH(*writable_gaps(records), *gap);
	}
}

void condense_gaps(struct records *records, struct selection *selection)
{
	/* Nothing else asks for these gaps, so they are not shared. */
	struct gaps gaps = { 0 };
	find_gaps_with_notes(&gaps, selection, false);

	EACH(device, gaps.devices) {
		condense_device(records, device);
		VECTOR_PUSH(*writable_track_totals(records), device->total);
	}

	gaps_free(&gaps);
}
