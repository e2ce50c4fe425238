#include "model/calls/step_count.h"

#include "records/groups.h"

/* The steps of the profiler's step file, which the caller releases; or NULL. */
static struct records *reported_steps(const struct selection *selection, const struct capture *capture)
{
	if (!capture_reports_steps(capture))
		return NULL;

	return dataset_records(selection->dataset, capture, RECORDS_STEPS, selection->job);
}

static int64_t count_reported_steps(const struct selection *selection, const struct capture *capture, int32_t device)
{
	struct records *records = reported_steps(selection, capture);
	if (!records)
		return 0;

	int64_t count = 0;
	EACH(step, steps_in(records)) {
		bool of_device = device == NO_ID || step->device == NONE || step->device == device;
		if (step->id != NONE && of_device)
			count++;
	}

	records_release(records);
	return count;
}

struct step_count count_steps(const struct selection *selection, const struct call_filter *filter,
			      const struct call_source *source, int32_t device)
{
	struct step_count count = { 0 };
	EACH(mark, step_marks_in(source->records)) {
		if (mark->device != device)
			continue;

		count.on_calls = true;
		if (call_filter_passes_place(filter, source, mark))
			count.steps++;
	}

	if (!count.on_calls)
		count.steps = count_reported_steps(selection, source->capture, device);
	return count;
}

static int64_t total_compute_time(const struct records *kernels)
{
	int64_t total = 0;
	EACH(call, kernels_in(kernels))
		if (kernel_signature(kernels, call)->class == CLASS_COMPUTE)
			total += call->duration;
	EACH(group, call_groups_in(kernels))
		total += group->tally.total;

	return total;
}

/* 0 without a step file. */
static int64_t reported_compute_time(const struct selection *selection, const struct capture *capture)
{
	struct records *records = reported_steps(selection, capture);
	if (!records)
		return 0;

	int64_t total = 0;
	EACH(step, steps_in(records))
		total += step->parts[PART_COMPUTING];

	records_release(records);
	return total;
}

void check_kernels(const struct selection *selection, const struct call_source *source, struct notes *notes)
{
	enum { TOLERANCE_DIVISOR = 50 };

	const struct records *kernels = source->records;
	if (selection->scope->steps && !step_marks_in(kernels).count)
		notes_add(notes, SEVERITY_WARNING, kernels->files.items[0],
			  _("its calls have no step numbers, so choosing steps leaves them all out"));
	if (!kernels_in(kernels).count && !call_groups_in(kernels).count)
		return;

	/* Computing is the union of these calls, so their sum cannot be less. */
	int64_t held = total_compute_time(kernels);
	int64_t reported = reported_compute_time(selection, source->capture);
	if (held < reported - reported / TOLERANCE_DIVISOR)
		notes_add(notes, SEVERITY_WARNING, kernels->files.items[0],
			  _("holds only %.0f%% of the computing time in the step file; it may be cut short"),
			  100 * (double)held / (double)reported);
}

void note_unmarked_steps(struct table *table)
{
	notes_add(&table->notes, SEVERITY_INFO, NULL,
		  _("no steps are marked, so per-step figures take the whole capture as one step"));
}
