#include "analysis/memory.h"

#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "records/kernels.h"

enum { LEAST_STEPS_FOR_GROWTH = 3 };

/* A smaller remainder of a peak, in MiB, is only rounding. */
static const double least_unexplained_size = 0.001;

struct peak_search {
	struct memory_peaks *peaks;
	const struct selection *selection;
	bool with_growth;
};

/* The start of each step's first kernel in time order, and then the end of the last kernel. */
struct step_edges {
	VECTOR(int64_t) times;
};

static int by_time(const void *a, const void *b)
{
	return compare_integers(*(const int64_t *)a, *(const int64_t *)b);
}

static bool may_be_on_device(const struct kernel *kernel, int64_t device)
{
	return kernel->device == NO_ID || device == NONE || kernel->device == device;
}

static struct step_edges find_step_edges(const struct records *kernels, int64_t device)
{
	struct step_edges edges = { 0 };
	struct dictionary steps = { 0 };
	int64_t end = NONE;

	EACH(kernel, kernels_in(kernels)) {
		if (kernel->step == NO_ID || kernel->start == NONE || !may_be_on_device(kernel, device))
			continue;

		size_t number = NUMBER_FOR(&steps, &kernel->step, sizeof(kernel->step), edges.times, kernel->start);
		edges.times.items[number] = MIN(edges.times.items[number], kernel->start);
		end = MAX(end, kernel->start + kernel->duration);
	}

	VECTOR_SORT(edges.times, by_time);
	VECTOR_PUSH(edges.times, end);
	dictionary_free(&steps);
	return edges;
}

/*
 * The least that the peak's component had allocated in each step, or NAN; one more value follows for the time after the
 * last step. The caller frees them. The host runs ahead of the device, which shifts a step's edges but hardly its least
 * level.
 */
static double *least_levels(const struct records *memory, const struct memory_peak *peak,
			    const struct step_edges *edges)
{
	const int64_t *times = edges->times.items;
	double *least = allocate(edges->times.count, sizeof(*least));
	for (size_t i = 0; i < edges->times.count; i++)
		least[i] = NAN;

	size_t step = 0;
	EACH(level, memory_levels_in(memory)) {
		while (step + 1 < edges->times.count && level->time >= times[step + 1])
			step++;

		if (level->component == peak->component && level->device == peak->device && level->time >= times[0])
			least[step] = fmin(least[step], level->allocated);
	}

	return least;
}

/* The mean rise from step to step, or 0 unless every step rose. NAN if that cannot be told. */
static double steady_rise(const double *levels, size_t step_count)
{
	if (step_count < LEAST_STEPS_FOR_GROWTH)
		return NAN;

	double rise = (levels[step_count - 1] - levels[0]) / (double)(step_count - 1);
	if (isnan(rise))
		return NAN;

	for (size_t i = 1; i < step_count; i++) {
		bool rose = levels[i] > levels[i - 1];
		if (!rose)
			return 0;
	}

	return rise;
}

static double growth_of(const struct records *memory, const struct records *kernels, const struct memory_peak *peak)
{
	struct step_edges edges = find_step_edges(kernels, peak->device);
	double *least = least_levels(memory, peak, &edges);
	double growth = steady_rise(least, edges.times.count - 1);

	free(least);
	free(edges.times.items);
	return growth;
}

static bool in_scope(const struct peak_search *search, const struct capture *capture, int64_t device)
{
	return scope_has_device(search->selection->scope, capture_rank(capture, device), device);
}

static struct memory_peak blank_peak(const struct capture *capture, const struct memory_level *level, int64_t origin)
{
	return (struct memory_peak){
		.capture = capture,
		.component = level->component,
		.device = level->device,
		.allocated = NAN,
		.reserved = NAN,
		.time = NONE,
		.origin = origin,
		.growth = NAN,
	};
}

static void raise_peak(struct memory_peak *peak, const struct memory_level *level)
{
	/* The -1 lets a first level of 0 set the time. */
	if (level->allocated > fmax(peak->allocated, -1))
		peak->time = level->time;

	peak->allocated = fmax(peak->allocated, level->allocated);
	peak->reserved = fmax(peak->reserved, level->reserved);
}

static int64_t first_level_time(const struct records *records)
{
	EACH(level, memory_levels_in(records))
		if (level->time != NONE)
			return level->time;

	return NONE;
}

static void find_peaks(struct memory_peaks *peaks, const struct peak_search *search, const struct capture *capture,
		       const struct records *records)
{
	struct dictionary known = { 0 };
	int64_t origin = first_level_time(records);

	EACH(level, memory_levels_in(records)) {
		if (!in_scope(search, capture, level->device))
			continue;

		int64_t key[] = { (intptr_t)level->component, level->device };
		size_t number = NUMBER_FOR(&known, key, sizeof(key), peaks->list, blank_peak(capture, level, origin));
		raise_peak(&peaks->list.items[number], level);
	}

	dictionary_free(&known);
}

static void find_growths(struct memory_peaks *peaks, const struct peak_search *search, const struct capture *capture,
			 const struct records *records)
{
	struct records *kernels = selection_borrow(search->selection, capture, RECORDS_KERNELS);
	if (!kernels)
		return;

	EACH(peak, peaks->list)
		if (!isnan(peak->allocated))
			peak->growth = growth_of(records, kernels, peak);

	records_release(kernels);
}

static void reduce(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	const struct peak_search *search = context;
	struct memory_peaks *peaks = summary;

	find_peaks(peaks, search, capture, records);
	if (search->with_growth && peaks->list.count)
		find_growths(peaks, search, capture, records);

	/* A digest has the peaks themselves in place of the levels. */
	EACH(digested, memory_peaks_in(records)) {
		struct memory_peak peak = *digested;
		peak.capture = capture;
		if (in_scope(search, capture, peak.device))
			VECTOR_PUSH(peaks->list, peak);
	}
}

static void merge(void *context, void *summary)
{
	struct peak_search *search = context;
	struct memory_peaks *of_capture = summary;

	EACH(peak, of_capture->list)
		VECTOR_PUSH(search->peaks->list, *peak);
	free(of_capture->list.items);
}

static bool compute_peaks(void *result, struct selection *selection, const void *options)
{
	const struct memory_options *wanted = options;
	struct peak_search search = { .peaks = result, .selection = selection, .with_growth = wanted->with_growth };
	struct reducer reducer = {
		.needs = wanted->kind,
		.summary_size = sizeof(struct memory_peaks),
		.reduce = reduce,
		.merge = merge,
	};

	return selection_reduce(selection, &reducer, &search);
}

static bool same_options(const void *left, const void *right)
{
	const struct memory_options *a = left;
	const struct memory_options *b = right;
	return a->kind == b->kind && a->with_growth == b->with_growth;
}

static size_t peaks_bytes(const void *result)
{
	const struct memory_peaks *peaks = result;
	return VECTOR_BYTES(peaks->list);
}

static void free_peaks(void *result)
{
	struct memory_peaks *peaks = result;
	free(peaks->list.items);
}

const struct analysis memory_peaks_analysis = {
	.options_size = sizeof(struct memory_options),
	.result_size = sizeof(struct memory_peaks),
	.compute = compute_peaks,
	.same_options = same_options,
	.owned_bytes = peaks_bytes,
	.free_result = free_peaks,
};

const struct memory_peaks *memory_peaks_of(struct selection *selection, struct memory_options options)
{
	return analysis_result(&memory_peaks_analysis, selection, &options);
}

const struct memory_peak *highest_peak(const struct memory_peaks *peaks)
{
	const struct memory_peak *highest = NULL;
	EACH(peak, peaks->list)
		if (peak->allocated > (highest ? highest->allocated : 0))
			highest = peak;

	return highest;
}

const struct memory_peak *highest_peak_of_component(const struct memory_peaks *peaks, const char *component)
{
	const struct memory_peak *highest = NULL;
	EACH(peak, peaks->list)
		if (text_equal(peak->component, component) && (!highest || peak->reserved > highest->reserved))
			highest = peak;

	return highest;
}

bool ge_memory_changes_at(const struct records *records, int64_t time)
{
	EACH(level, memory_levels_in(records))
		if (level->time == time && text_equal(level->component, "GE"))
			return true;

	return false;
}

double peak_unused_pct(const struct memory_peak *peak)
{
	return peak->reserved > 0 ? 100 * (1 - peak->allocated / peak->reserved) : NAN;
}

static bool is_alive_at(const struct allocation *allocation, const struct memory_peak *peak)
{
	if (allocation->device != peak->device || allocation->start > peak->time)
		return false;

	return allocation->end == NONE || allocation->end > peak->time;
}

allocations_vector allocations_at_peak(const struct records *records, const struct memory_peak *peak)
{
	allocations_vector alive = { 0 };
	struct allocation earlier = { .device = peak->device, .start = NONE, .end = NONE, .size = peak->allocated };

	EACH(allocation, allocations_in(records))
		if (is_alive_at(allocation, peak)) {
			VECTOR_PUSH(alive, *allocation);
			earlier.size -= allocation->size;
		}

	if (earlier.size > least_unexplained_size)
		VECTOR_PUSH(alive, earlier);
	return alive;
}
