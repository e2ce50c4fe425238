#include "table/records.h"
#include "base/dictionary.h"
#include "base/number.h"
#include "base/sort.h"
#include "table/summaries.h"

struct records *records_new(void)
{
	struct records *records = allocate(1, sizeof(*records));
	records->references = 1;
	return records;
}

struct records *records_retain(struct records *records)
{
	records->references++;
	return records;
}

// clang-format off
#define VECTORS(F) \
	F(files) F(steps) F(signatures) F(kernels) F(totals) F(collectives) F(exchanges) F(links) \
	F(log_lines) F(tasks) F(graph_steps) F(fusions) F(vendor_advice) F(samples) F(ranges) F(spans) \
	F(api_totals) F(levels) F(allocations) F(threads) F(interrupts) F(profiles) F(frames) F(counts) \
	F(costs) F(pipe_events) F(flags) F(metrics) F(source_texts) F(origins) F(iterations) F(launches) \
	F(marks) F(groups) F(measured_calls) F(tracks) F(gaps) F(pieces) F(sequences) F(clocks) F(peaks)
// clang-format on
#define FREE_ITEMS(name) free(records->name.items);
#define ADD_BYTES(name) bytes += records->name.count * sizeof(*records->name.items);

void records_release(struct records *records)
{
	if (!records || --records->references)
		return;
	notes_free(&records->notes);
	EACH(group, records->groups)
		tally_free(&group->tally);
	VECTORS(FREE_ITEMS)
	free(records);
}

int64_t records_bytes(const struct records *records)
{
	size_t bytes = sizeof(*records);
	VECTORS(ADD_BYTES)
	EACH(group, records->groups)
		bytes += group->tally.durations.bins.count * sizeof(struct histogram_bin);
	return (int64_t)bytes;
}

bool records_admit_time(struct records *records, int64_t ns)
{
	if (ns < 0 || ns > CAPTURE_TIME_LIMIT - records->time_admitted)
		return false;
	records->time_admitted += ns;
	return true;
}

int64_t records_admit_signed_time(struct records *records, int64_t ns)
{
	return ns != NONE && records_admit_time(records, llabs(ns)) ? ns : NONE;
}

void records_add_range(struct records *records, struct range range)
{
	if (!records_admit_time(records, time_between(range.device_start, range.device_end)))
		range.device_start = range.device_end = NONE;
	if (range.name && range.end > range.start && records_admit_time(records, time_between(range.start, range.end)))
		VECTOR_PUSH(records->ranges, range);
}

int64_t possible_instant(int64_t ns)
{
	return ns >= 0 && ns <= INT64_MAX / 2 ? ns : NONE;
}

int64_t possible_part(int64_t ns, int64_t total)
{
	enum { ROUNDING_NS = 1000 };
	return ns >= 0 && ns - ROUNDING_NS - ns / 100 <= total ? ns : NONE;
}

int64_t time_between(int64_t start, int64_t end)
{
	return possible_instant(start) == NONE || possible_instant(end) < start ? NONE : end - start;
}

int64_t without_rounding_slack(int64_t ns)
{
	enum { SLACK_NS = 1000 };
	return ns < 0 && ns > -SLACK_NS ? 0 : ns;
}

const char *signature_name(const struct signature *signature)
{
	return signature->texts[signature->texts[SIGNATURE_NAME] ? SIGNATURE_NAME : SIGNATURE_TYPE];
}

/* The profiler writes -1 or 4294967295 for "none". */
int32_t small_id(int64_t id)
{
	return id >= 0 && id <= INT32_MAX ? (int32_t)id : NO_ID;
}

int64_t wide_id(int32_t id)
{
	return id == NO_ID ? NONE : id;
}

const char *class_name(enum call_class class)
{
	static const char *const names[] = { N_("compute"), N_("communication"), N_("carrier"), N_("placeholder") };
	return names[class];
}

const char *level_name(enum level level)
{
	static const char *const names[LEVEL_COUNT] = { "python", "operator", "queue", "gc",	 "acl",
							"model",  "node",     "hccl",  "runtime" };
	return names[level];
}

static int by_device(const void *a, const void *b)
{
	return compare_integers(((const struct origin *)a)->device, ((const struct origin *)b)->device);
}

void records_find_origins(struct records *records)
{
	struct dictionary devices = { 0 };
	struct origin *origin = NULL;
	EACH(kernel, records->kernels) {
		if (kernel->start == NONE)
			continue;
		if (!origin || origin->device != kernel->device) {
			size_t number = NUMBER_FOR(&devices, &kernel->device, sizeof(kernel->device), records->origins,
						   (struct origin){ kernel->device, kernel->start });
			origin = &records->origins.items[number];
		}
		origin->start = MIN(origin->start, kernel->start);
	}
	VECTOR_SORT(records->origins, by_device);
	dictionary_free(&devices);
}

int64_t records_origin(const struct records *records, int32_t device)
{
	const struct origin *origin = records->origins.count ?
					      bsearch(&(struct origin){ device }, records->origins.items,
						      records->origins.count, sizeof(*origin), by_device) :
					      NULL;
	return origin ? origin->start : NONE;
}

const char *phase_name(enum phase phase)
{
	static const char *const names[PHASE_COUNT] = { NULL, "prefill", "decode" };
	return names[phase];
}

static int by_device_and_step(const void *left, const void *right)
{
	const struct step *a = left, *b = right;
	return a->device != b->device ? compare_integers(a->device, b->device) : compare_integers(a->id, b->id);
}

const struct iteration *records_iteration(const struct records *records, int64_t device, int64_t step)
{
	return records->iterations.count ?
		       bsearch(&(struct step){ step, device }, records->iterations.items, records->iterations.count,
			       sizeof(struct iteration), by_device_and_step) :
		       NULL;
}

enum phase kernel_phase(const struct records *records, const struct kernel *kernel)
{
	const struct iteration *iteration = records_iteration(records, wide_id(kernel->device), wide_id(kernel->step));
	return iteration ? iteration->phase : PHASE_UNKNOWN;
}

int64_t step_length(const struct step *step)
{
	return step->parts[PART_COMPUTING] + step->parts[PART_COMMUNICATION] + step->parts[PART_FREE];
}

const char *idle_cause_name(enum idle_cause cause)
{
	static const char *const names[IDLE_CAUSE_COUNT] = { N_("unknown"),    N_("python"),	 N_("launch"),
							     N_("dataloader"), N_("gc"),	 N_("sync"),
							     N_("compile"),    N_("allocation"), N_("copy") };
	return names[cause];
}

void records_sort_levels(struct records *records)
{
	struct keyed *order = allocate(records->levels.count, sizeof(*order));
	for (size_t i = 0; i < records->levels.count; i++)
		order[i] = (struct keyed){ records->levels.items[i].time, i };
	sort_keyed(order, records->levels.count);
	VECTOR_REORDER(records->levels, order);
	free(order);
}
