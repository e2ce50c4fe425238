/* Rules on device memory. What they threaten is running out of it, so they have no stake in time. */
#include "analysis/memory.h"

#include <inttypes.h>
#include <math.h>

#include "findings/inquiry.h"

static void show_peak(struct inquiry *inquiry, struct finding *finding, const struct memory_peak *peak)
{
	int64_t rank = capture_rank(peak->capture, peak->device);
	finding->view = "memory";
	narrow_evidence(inquiry, "component", RELATION_EQUAL, peak->component);
	add_evidence(inquiry, _("On %s, %s reserves %.0f MB and allocates at most %.0f."),
		     rank == NONE ? peak->capture->name :
				    table_format(inquiry->selection->table, _("rank %" PRId64), rank),
		     peak->component, peak->reserved, peak->allocated);
}

static void find_fragmentation(struct inquiry *inquiry, void *context)
{
	const struct memory_peaks *peaks = context;
	const struct memory_peak *worst = NULL;
	EACH(peak, peaks->list) {
		double unused = peak->reserved - peak->allocated;
		if (unused >= threshold(inquiry, "least_mb") &&
		    100 * unused >= threshold(inquiry, "unused_pct") * peak->reserved &&
		    (!worst || unused > worst->reserved - worst->allocated))
			worst = peak;
	}
	if (worst)
		show_peak(inquiry,
			  raise_finding(inquiry, NAN, _("%.0f MB of reserved memory is never used"),
					worst->reserved - worst->allocated),
			  worst);
}

static void find_growth(struct inquiry *inquiry, void *context)
{
	const struct memory_peaks *peaks = context;
	const struct memory_peak *worst = NULL;
	EACH(peak, peaks->list)
		if (peak->growth >= threshold(inquiry, "least_mb") && (!worst || peak->growth > worst->growth))
			worst = peak;
	if (worst)
		show_peak(inquiry, raise_finding(inquiry, NAN, _("Memory grows by %.1f MB every step"), worst->growth),
			  worst);
}

void find_memory_faults(struct inquiry *inquiry)
{
	static const struct rule rules[] = {
		{ "memory-fragmentation", NEEDS_MEMORY, find_fragmentation },
		{ "memory-growth", NEEDS_MEMORY, find_growth },
	};
	struct selection fork = selection_fork(inquiry->selection);
	struct memory_peaks peaks = { .with_growth = true };
	struct scope whole = *fork.scope;
	whole.steps = NULL;
	fork.scope = &whole;
	if (inquiry_may_read(inquiry, RECORDS_MEMORY))
		memory_peaks_collect(&peaks, &fork, RECORDS_MEMORY);
	selection_join(inquiry->selection, &fork);
	inquiry_run(inquiry, PART_COMPUTING, rules, COUNT_OF(rules), peaks.list.count ? NEEDS_MEMORY : 0, &peaks);
	free(peaks.list.items);
}
