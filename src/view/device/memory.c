/* Device memory: its peaks, its course, what is alive at the peak, and the modules' shares. */
#include "analysis/memory.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/request.h"

enum { COMPONENT = PLACE_COLUMN_COUNT, RESERVED, ALLOCATED, UNUSED, PEAK_TIME, GROWTH };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[COMPONENT] = { "component", N_("Component"),
			N_("PTA is torch's allocator, GE the graph's, PTA+GE their sum and APP the whole process. Or a "
			   "module of CANN"),
			UNIT_TEXT, .key = true },
	[RESERVED] = { "peak_reserved_mb", N_("Reserved MB"),
		       N_("The most that it took from the device. As in the profiler's files, a MB is 1,048,576 bytes "
			  "here"),
		       UNIT_REAL, .largest_first = true },
	[ALLOCATED] = { "peak_allocated_mb", N_("Allocated MB"), N_("The most that tensors used"), UNIT_REAL,
			.largest_first = true },
	[UNUSED] = { "unused_pct", N_("Unused%"), N_("The share of the former that even the latter left free"),
		     UNIT_PERCENT, .largest_first = true },
	[PEAK_TIME] = { "peak_at_us", N_("Peak at"), N_("From the first memory record"), UNIT_TIME },
	[GROWTH] = { "growth_mb", N_("Growth MB"),
		     N_("The mean rise of a step's least allocation, if it rose in each of three or more; else 0"),
		     UNIT_REAL, .largest_first = true },
};

static void build_peaks(const struct request *request, enum record_kind kind)
{
	struct memory_peaks peaks = { .with_growth = kind == RECORDS_MEMORY };
	if (memory_peaks_collect(&peaks, request->selection, kind) && !peaks.list.count)
		refuse_for_lack(request->table, kind);
	EACH(peak, peaks.list) {
		union cell *row = peak->reserved > 0 || peak->allocated > 0 ?
					  add_placed_row(request, peak->capture, peak->device) :
					  NULL;
		if (!row)
			continue;
		row[COMPONENT].text = peak->component;
		row[RESERVED].real = peak->reserved;
		if (kind != RECORDS_MEMORY)
			continue;
		row[ALLOCATED].real = peak->allocated;
		row[UNUSED].real = peak->reserved > 0 ? 100 * (1 - peak->allocated / peak->reserved) : NAN;
		row[PEAK_TIME].integer = time_between(peak->origin, peak->time);
		row[GROWTH].real = peak->growth;
	}
	table_sort(request->table, kind == RECORDS_MEMORY ? "-peak_allocated_mb" : "-peak_reserved_mb");
	free(peaks.list.items);
}

static void build_component_peaks(const struct request *request)
{
	build_peaks(request, RECORDS_MEMORY);
}

static void build_module_peaks(const struct request *request)
{
	build_peaks(request, RECORDS_MODULE_MEMORY);
}

static bool open_peak(struct drill *drill)
{
	drill_to_rank(drill);
	drill->next.view = &memory_use_view;
	drill->next.subject = subject_named(table_text_at(drill->table, drill->row, "component"));
	return true;
}

const struct view memory_view = {
	.name = "memory",
	.title = N_("Memory peaks"),
	.help = N_("Each rank's and component's peak of device memory, allocated against reserved"),
	.needs = RECORDS_MEMORY,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rank component peak_allocated_mb peak_reserved_mb unused_pct growth_mb",
	.build = build_component_peaks,
	.open_row = open_peak,
};

const struct view memory_modules_view = {
	.name = "memory-modules",
	.title = N_("Memory by module"),
	.help = N_("The most device memory that each of CANN's modules reserved"),
	.needs = RECORDS_MODULE_MEMORY,
	.columns = columns,
	.column_count = ALLOCATED,
	.lead = "rank component peak_reserved_mb",
	.build = build_module_peaks,
};

/* The highest peak in scope, of one component unless that is NULL. Its capture is NULL if that failed the table. */
static struct memory_peak chosen_peak(const struct request *request, const char *component)
{
	struct memory_peaks peaks = { 0 };
	struct memory_peak chosen = { 0 };
	memory_peaks_collect(&peaks, request->selection, RECORDS_MEMORY);
	EACH(peak, peaks.list)
		if (text_equal(peak->component, component) && (!chosen.capture || peak->reserved > chosen.reserved))
			chosen = *peak;
	if (!component && highest_peak(&peaks))
		chosen = *highest_peak(&peaks);
	if (!chosen.capture && request->table->outcome == OUTCOME_DONE)
		refuse_for_lack(request->table, RECORDS_MEMORY);
	if (chosen.capture && chosen.capture->digest) {
		refuse_digest(request->table, chosen.capture);
		chosen.capture = NULL;
	}
	request->table->coverage = NULL;
	free(peaks.list.items);
	return chosen;
}

static const char *whose(struct table *table, const struct memory_peak *peak)
{
	int64_t rank = capture_rank(peak->capture, peak->device);
	return rank == NONE ? peak->capture->name : table_format(table, _("rank %" PRId64), rank);
}

enum { USE_TIME, KIND, SIZE };

static const struct column use_columns[] = {
	[USE_TIME] = { "time_us", N_("Time"), N_("From the first memory record"), UNIT_TIME, .key = true },
	[KIND] = { "kind", N_("Kind"), N_("allocated or reserved"), UNIT_TEXT, .term = true, .key = true },
	[SIZE] = { "size_mb", N_("MB"), N_("Its level from then on"), UNIT_REAL, .largest_first = true },
};

static void build_use(const struct request *request)
{
	struct table *table = request->table;
	struct memory_peak peak = chosen_peak(request, request->query->subject.name);
	struct records *records =
		peak.capture ? selection_read(request->selection, peak.capture, RECORDS_MEMORY) : NULL;
	if (!records)
		return;
	EACH(level, memory_levels_in(records))
		for (int kind = 0; kind < 2 && level->component == peak.component && level->device == peak.device;
		     kind++) {
			if (isnan(kind ? level->reserved : level->allocated))
				continue;
			table->first_row = !kind && level->time == peak.time ? table->row_count : table->first_row;
			union cell *row = table_add_row(table);
			row[USE_TIME].integer = time_between(peak.origin, level->time);
			row[KIND].text = kind ? N_("reserved") : N_("allocated");
			row[SIZE].real = kind ? level->reserved : level->allocated;
		}
	table->plot = (struct plot){ "time_us", "size_mb", "kind", N_("reserved") };
	table->caption = table_format(table, _("%s on %s."), peak.component, whose(table, &peak));
	records_release(records);
}

static bool open_moment(struct drill *drill)
{
	drill->next.view = &allocations_view;
	return true;
}

const struct view memory_use_view = {
	.name = "memory-use",
	.title = N_("Memory over time"),
	.help = N_("The allocated and reserved memory of the rank with the highest peak; the item is a component"),
	.needs = RECORDS_MEMORY,
	.columns = use_columns,
	.column_count = COUNT_OF(use_columns),
	.build = build_use,
	.open_row = open_moment,
	.parse_subject = parse_name_subject,
};

static const struct column allocation_keys[] = {
	{ "name", N_("Operator"), N_("That which asked for the memory; none for what was allocated before the capture"),
	  UNIT_TEXT, .key = true },
	{ "start_us", N_("Allocated at"), N_("From the first memory record"), UNIT_TIME, .key = true },
	{ "held_us", N_("Held"), N_("Until its release; none if it outlived the capture"), UNIT_TIME, .key = true },
};

enum { ALIVE_SIZE, ALIVE_COUNT, ALIVE_SHARE, ALIVE_BAR };

static const struct column allocation_columns[] = {
	[ALIVE_SIZE] = { "size_mb", N_("MB"), N_("Alive at the peak"), UNIT_REAL, .largest_first = true },
	[ALIVE_COUNT] = { "allocations", NC_("count", "Allocations"), N_("How many"), UNIT_COUNT,
			  .largest_first = true },
	[ALIVE_SHARE] = { "share_pct", N_("Share%"), N_("Of the peak"), UNIT_PERCENT, .largest_first = true },
	[ALIVE_BAR] = { "bar", "", N_("That share"), UNIT_BAR, .parts = { "share_pct" } },
};

static void add_alive(struct grouping *grouping, const struct memory_peak *peak, struct allocation allocation)
{
	union cell keys[] = { { allocation.name },
			      { .integer = time_between(peak->origin, allocation.start) },
			      { .integer = time_between(allocation.start, allocation.end) } };
	if (!grouping_admits(grouping, keys))
		return;
	union cell *row = grouping_cells(grouping, grouping_row(grouping, keys));
	row[ALIVE_SIZE].real = fmax(row[ALIVE_SIZE].real, 0) + allocation.size;
	row[ALIVE_COUNT].integer = allocation.start == NONE ? NONE : MAX(row[ALIVE_COUNT].integer, 0) + 1;
	row[ALIVE_SHARE].real = 100 * row[ALIVE_SIZE].real / peak->allocated;
}

static void build_allocations(const struct request *request)
{
	struct table *table = request->table;
	struct memory_peak peak = chosen_peak(request, NULL);
	struct grouping grouping = grouping_start(request);
	struct records *records =
		peak.capture ? selection_read(request->selection, peak.capture, RECORDS_ALLOCATIONS) : NULL;
	if (!records)
		return;
	double earlier = peak.allocated;
	notes_append(&table->notes, &records->notes);
	EACH(allocation, allocations_in(records))
		if (allocation->device == peak.device && allocation->start <= peak.time &&
		    (allocation->end == NONE || allocation->end > peak.time)) {
			add_alive(&grouping, &peak, *allocation);
			earlier -= allocation->size;
		}
	if (!allocations_in(records).count || peak.time == NONE)
		refuse_for_lack(table, RECORDS_ALLOCATIONS);
	else if (earlier > 0.001)
		add_alive(&grouping, &peak, (struct allocation){ NULL, peak.device, NONE, NONE, earlier });
	table->caption = table_format(table,
				      _("At the peak of %.1f MB on %s. The row with no operator is from before the "
					"capture, such as the weights."),
				      peak.allocated, whose(table, &peak));
	grouping_finish(&grouping, "-size_mb");
	records_release(records);
}

static bool open_operator(struct drill *drill)
{
	drill_into_keys(drill);
	drill->next.view = &allocations_view;
	drill->next.group_by = "name,start_us,held_us";
	return !drill->from->group_by;
}

const struct view allocations_view = {
	.name = "allocations",
	.title = N_("Alive at the peak"),
	.help = N_("The allocations that are alive at the highest peak, by the operator that made them"),
	.needs = RECORDS_MEMORY,
	.columns = allocation_columns,
	.column_count = COUNT_OF(allocation_columns),
	.keys = allocation_keys,
	.key_count = COUNT_OF(allocation_keys),
	.default_keys = "name",
	.filters_before_grouping = true,
	.build = build_allocations,
	.open_row = open_operator,
};
