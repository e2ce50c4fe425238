#include "analysis/memory.h"

#include <math.h>

#include "base/number.h"

struct run {
	struct memory_peaks *peaks;
	const struct selection *selection;
};

struct summary {
	VECTOR(struct memory_peak) list;
};

static int by_time(const void *a, const void *b)
{
	return compare_integers(*(const int64_t *)a, *(const int64_t *)b);
}

struct starts {
	VECTOR(int64_t) list;
};

/* Of each step's first kernel, and then the end of the last kernel. */
static struct starts step_starts(const struct records *kernels, int64_t device)
{
	struct starts starts = { 0 };
	struct dictionary steps = { 0 };
	int64_t end = NONE;
	EACH(kernel, kernels_in(kernels)) {
		if (kernel->step == NO_ID || kernel->start == NONE ||
		    (kernel->device != NO_ID && device != NONE && kernel->device != device))
			continue;
		size_t number = NUMBER_FOR(&steps, &kernel->step, sizeof(kernel->step), starts.list, kernel->start);
		starts.list.items[number] = MIN(starts.list.items[number], kernel->start);
		end = MAX(end, kernel->start + kernel->duration);
	}
	VECTOR_SORT(starts.list, by_time);
	VECTOR_PUSH(starts.list, end);
	dictionary_free(&steps);
	return starts;
}

/* The host runs ahead of the device, which shifts a step's edges but hardly its least level. */
static double growth_of(const struct records *memory, const struct records *kernels, const struct memory_peak *peak)
{
	enum { LEAST_STEPS = 3 };
	struct starts starts = step_starts(kernels, peak->device);
	size_t steps = starts.list.count - 1, step = 0;
	double *floors = allocate(steps + 1, sizeof(*floors));
	for (size_t i = 0; i <= steps; i++)
		floors[i] = NAN;
	EACH(level, memory_levels_in(memory)) {
		while (step < steps && level->time >= starts.list.items[step + 1])
			step++;
		if (level->component == peak->component && level->device == peak->device &&
		    level->time >= starts.list.items[0])
			floors[step] = fmin(floors[step], level->allocated);
	}
	double growth = steps < LEAST_STEPS ? NAN : (floors[steps - 1] - floors[0]) / (double)(steps - 1);
	for (size_t i = 1; i < steps && !isnan(growth); i++)
		growth = floors[i] > floors[i - 1] ? growth : 0;
	free(floors);
	free(starts.list.items);
	return growth;
}

static void reduce(const void *context, const struct capture *capture, struct records *records, void *own)
{
	const struct run *run = context;
	struct summary *summary = own;
	struct dictionary known = { 0 };
	int64_t origin = NONE;
	EACH(level, memory_levels_in(records)) {
		origin = origin == NONE ? level->time : origin;
		if (!scope_has_device(run->selection->scope, capture_rank(capture, level->device), level->device))
			continue;
		size_t number = NUMBER_FOR(
			&known, ((int64_t[]){ (intptr_t)level->component, level->device }), 2 * sizeof(int64_t),
			summary->list,
			(struct memory_peak){ capture, level->component, level->device, NAN, NAN, NONE, NONE, NAN });
		struct memory_peak *peak = &summary->list.items[number];
		peak->time = level->allocated > fmax(peak->allocated, -1) ? level->time : peak->time;
		peak->allocated = fmax(peak->allocated, level->allocated);
		peak->reserved = fmax(peak->reserved, level->reserved);
	}
	struct records *kernels = run->peaks->with_growth && summary->list.count ?
					  selection_borrow(run->selection, capture, RECORDS_KERNELS) :
					  NULL;
	EACH(peak, summary->list) {
		peak->origin = origin;
		peak->growth = kernels && !isnan(peak->allocated) ? growth_of(records, kernels, peak) : NAN;
	}
	EACH(peak, memory_peaks_in(records))
		if (scope_has_device(run->selection->scope, capture_rank(capture, peak->device), peak->device)) {
			VECTOR_PUSH(summary->list, *peak);
			summary->list.items[summary->list.count - 1].capture = capture;
		}
	records_release(kernels);
	dictionary_free(&known);
}

static void merge(void *context, void *own)
{
	const struct run *run = context;
	struct summary *summary = own;
	EACH(peak, summary->list)
		VECTOR_PUSH(run->peaks->list, *peak);
	free(summary->list.items);
}

bool memory_peaks_collect(struct memory_peaks *peaks, struct selection *selection, enum record_kind kind)
{
	selection_keep_newest(selection, kind);
	if (selection->scope->steps)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("memory is of the whole capture, whatever the steps chosen"));
	return selection_reduce(selection, &(struct reducer){ kind, sizeof(struct summary), reduce, merge },
				&(struct run){ peaks, selection });
}

const struct memory_peak *highest_peak(const struct memory_peaks *peaks)
{
	const struct memory_peak *highest = NULL;
	EACH(peak, peaks->list)
		if (peak->allocated > (highest ? highest->allocated : 0))
			highest = peak;
	return highest;
}
