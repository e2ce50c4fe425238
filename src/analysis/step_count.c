#include "analysis/step_count.h"

static int64_t count_reported(const struct selection *selection, const struct capture *capture, int32_t device)
{
	if (!capture_reports_steps(capture))
		return 0;
	struct records *records = dataset_records(selection->dataset, capture, RECORDS_STEPS, selection->job);
	int64_t count = 0;
	for (size_t i = 0; records && i < records->steps.count; i++) {
		const struct step *step = &records->steps.items[i];
		count += step->id != NONE && (device == NO_ID || step->device == NONE || step->device == device);
	}
	records_release(records);
	return count;
}

struct step_count count_steps(const struct selection *selection, const struct call_filter *filter,
			      const struct call_source *source, int32_t device)
{
	struct dictionary seen = { 0 };
	int64_t count = 0;
	int32_t last = NO_ID;
	EACH(kernel, source->records->kernels)
		if (kernel->device == device && kernel->step != last && kernel->step != NO_ID) {
			last = kernel->step;
			count += dictionary_add_new(&seen, &last, sizeof(last)) &&
				 call_filter_passes_place(filter, source, kernel);
		}
	dictionary_free(&seen);
	return (struct step_count){ last == NO_ID ? count_reported(selection, source->capture, device) : count,
				    last != NO_ID };
}

void check_kernels(const struct selection *selection, const struct call_source *source, struct notes *notes)
{
	const struct records *kernels = source->records;
	int64_t held = 0, reported = 0;
	bool marked = false;
	EACH(kernel, kernels->kernels) {
		marked |= kernel->step != NO_ID;
		held += kernels->signatures.items[kernel->signature].class == CLASS_COMPUTE ? kernel->duration : 0;
	}
	if (selection->scope->steps && !marked)
		notes_add(notes, SEVERITY_WARNING, kernels->files.items[0],
			  _("its calls have no step numbers, so choosing steps leaves them all out"));
	struct records *steps =
		kernels->kernels.count && capture_reports_steps(source->capture) ?
			dataset_records(selection->dataset, source->capture, RECORDS_STEPS, selection->job) :
			NULL;
	for (size_t i = 0; steps && i < steps->steps.count; i++)
		reported += steps->steps.items[i].parts[PART_COMPUTING];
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
