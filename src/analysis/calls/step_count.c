#include "analysis/calls/step_count.h"

#include "analysis/calls/call_filter.h"
#include "records/groups.h"

static int64_t count_reported(const struct selection *selection, const struct capture *capture, int32_t device)
{
	if (!capture_reports_steps(capture))
		return 0;
	struct records *records = dataset_records(selection->dataset, capture, RECORDS_STEPS, selection->job);
	int64_t count = 0;
	for (size_t i = 0; records && i < steps_in(records).count; i++) {
		const struct step *step = &steps_in(records).items[i];
		count += step->id != NONE && (device == NO_ID || step->device == NONE || step->device == device);
	}
	records_release(records);
	return count;
}

struct step_count count_steps(const struct selection *selection, const struct call_filter *filter,
			      const struct call_source *source, int32_t device)
{
	struct step_count count = { 0 };
	EACH(mark, step_marks_in(source->records))
		if (mark->device == device) {
			count.on_calls = true;
			count.steps += call_filter_passes_place(filter, source, mark);
		}
	count.steps = count.on_calls ? count.steps : count_reported(selection, source->capture, device);
	return count;
}

void check_kernels(const struct selection *selection, const struct call_source *source, struct notes *notes)
{
	const struct records *kernels = source->records;
	int64_t held = 0, reported = 0;
	EACH(kernel, kernels_in(kernels))
		held += signatures_in(kernels).items[kernel->signature].class == CLASS_COMPUTE ? kernel->duration : 0;
	EACH(group, call_groups_in(kernels))
		held += group->tally.total;
	if (selection->scope->steps && !step_marks_in(kernels).count)
		notes_add(notes, SEVERITY_WARNING, kernels->files.items[0],
			  _("its calls have no step numbers, so choosing steps leaves them all out"));
	struct records *steps =
		(kernels_in(kernels).count || call_groups_in(kernels).count) && capture_reports_steps(source->capture) ?
			dataset_records(selection->dataset, source->capture, RECORDS_STEPS, selection->job) :
			NULL;
	for (size_t i = 0; steps && i < steps_in(steps).count; i++)
		reported += steps_in(steps).items[i].parts[PART_COMPUTING];
	records_release(steps);
	/* Computing is the union of these calls, so their sum cannot be less. */
	if (held < reported - reported / 50)
		notes_add(notes, SEVERITY_WARNING, kernels->files.items[0],
			  _("holds only %.0f%% of the computing time in the step file; it may be cut short"),
			  100 * (double)held / (double)reported);
}

void note_unmarked_steps(struct table *table)
{
	notes_add(&table->notes, SEVERITY_INFO, NULL,
		  _("no steps are marked, so per-step figures take the whole capture as one step"));
}
