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

int64_t count_steps(const struct selection *selection, const struct call_source *source, int32_t device)
{
	struct dictionary seen = { 0 };
	int64_t count = 0;
	int32_t last = NO_ID;
	EACH(kernel, source->records->kernels)
		if (kernel->device == device && kernel->step != last && kernel->step != NO_ID) {
			last = kernel->step;
			count += dictionary_add_new(&seen, &last, sizeof(last)) &&
				 scope_has_step(selection->scope, last);
		}
	dictionary_free(&seen);
	return last == NO_ID ? count_reported(selection, source->capture, device) : count;
}

void note_unmarked_steps(struct table *table)
{
	notes_add(&table->notes, SEVERITY_INFO, NULL,
		  _("no steps are marked, so per-step figures take the whole capture as one step"));
}
