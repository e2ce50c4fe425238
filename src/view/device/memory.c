/* Device memory: its peaks, its course, what is alive at the peak, and the modules' shares. */
#include "wording/memory.h"

#include <math.h>

#include "records/memory.h"
#include "view/drill.h"
#include "view/grouping.h"
#include "view/request.h"

/* The view of modules has only the columns before ALLOCATED. */
enum { COMPONENT = PLACE_COLUMN_COUNT, RESERVED, ALLOCATED, UNUSED, PEAK_TIME, GROWTH };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[COMPONENT] = { .id = "component",
			.title = N_("Component"),
			.help = N_("PTA is torch's allocator, GE the graph's, PTA+GE their sum and APP the whole "
				   "process. Or a "
				   "module of CANN"),
			.unit = UNIT_TEXT,
			.key = true },
	[RESERVED] = { .id = "peak_reserved_mb",
		       .title = N_("Reserved MB"),
		       .help = N_("The most that it took from the device. As in the profiler's files, a MB is "
				  "1,048,576 bytes "
				  "here"),
		       .unit = UNIT_REAL,
		       .largest_first = true },
	[ALLOCATED] = { .id = "peak_allocated_mb",
			.title = N_("Allocated MB"),
			.help = N_("The most that tensors used"),
			.unit = UNIT_REAL,
			.largest_first = true },
	[UNUSED] = { .id = "unused_pct",
		     .title = N_("Unused%"),
		     .help = N_("The share of the former that even the latter left free"),
		     .unit = UNIT_PERCENT,
		     .largest_first = true },
	[PEAK_TIME] = { .id = "peak_at_us",
			.title = N_("Peak at"),
			.help = N_("From the first memory record"),
			.unit = UNIT_TIME },
	[GROWTH] = { .id = "growth_mb",
		     .title = N_("Growth MB"),
		     .help = N_(
			     "The mean rise of a step's least allocation, if it rose in each of three or more; else 0"),
		     .unit = UNIT_REAL,
		     .largest_first = true },
};

static void add_peak(const struct request *request, const struct memory_peak *peak, enum record_kind kind)
{
	union cell *row = add_placed_row(request, peak->capture, peak->device);
	if (!row)
		return;

	row[COMPONENT].text = peak->component;
	row[RESERVED].real = peak->reserved;
	if (kind == RECORDS_MODULE_MEMORY)
		return;

	row[ALLOCATED].real = peak->allocated;
	row[UNUSED].real = peak_unused_pct(peak);
	row[PEAK_TIME].integer = time_between(peak->origin, peak->time);
	row[GROWTH].real = peak->growth;
}

static void add_peaks(const struct request *request, struct memory_options options)
{
	const struct memory_peaks *peaks = explained_memory_peaks(request->selection, options);
	if (!peaks)
		return;

	if (!peaks->list.count)
		refuse_for_lack(request->selection, options.kind);
	EACH(peak, peaks->list)
		if (peak->reserved > 0 || peak->allocated > 0)
			add_peak(request, peak, options.kind);

	analysis_release(peaks);
}

static void build_component_peaks(const struct request *request)
{
	add_peaks(request, (struct memory_options){ .kind = RECORDS_MEMORY, .with_growth = true });
	table_sort(request->table, "-peak_allocated_mb");
}

static void build_module_peaks(const struct request *request)
{
	add_peaks(request, (struct memory_options){ .kind = RECORDS_MODULE_MEMORY });
	table_sort(request->table, "-peak_reserved_mb");
}

static bool open_peak(struct drill *drill)
{
	drill_to_rank(drill);
	drill->next.view = &memory_use_view;
	drill->next.subject = subject_named(table_text_at(drill->table, drill->row, "component"));
	return true;
}

/* Aims at the time in that column, which counts from the first memory record; without one, at the peak. */
static void aim_at_memory_time(struct drill *drill, const char *id)
{
	int64_t time = drill_has_row(drill) ? table_integer_at(drill->table, drill->row, id) : NONE;

	drill_aim_timeline(drill);
	drill->next.subject = (struct subject){ .kind = SUBJECT_MEMORY, .time = time };
}

static void aim_at_peak(struct drill *drill)
{
	aim_at_memory_time(drill, "peak_at_us");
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
	.aim_timeline = aim_at_peak,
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

enum { USE_TIME, KIND, SIZE };

static const struct column use_columns[] = {
	[USE_TIME] = { .id = "time_us",
		       .title = N_("Time"),
		       .help = N_("From the first memory record"),
		       .unit = UNIT_TIME,
		       .key = true },
	[KIND] = { .id = "kind",
		   .title = N_("Kind"),
		   .help = N_("allocated or reserved"),
		   .unit = UNIT_TEXT,
		   .term = true,
		   .key = true },
	[SIZE] = { .id = "size_mb",
		   .title = N_("MB"),
		   .help = N_("Its level from then on"),
		   .unit = UNIT_REAL,
		   .largest_first = true },
};

static void add_size_row(struct table *table, int64_t time, const char *kind, double size)
{
	if (isnan(size))
		return;

	union cell *row = table_add_row(table);
	row[USE_TIME].integer = time;
	row[KIND].text = kind;
	row[SIZE].real = size;
}

static void add_level(struct table *table, const struct memory_peak *peak, const struct memory_level *level)
{
	if (level->time == peak->time && !isnan(level->allocated))
		table->first_row = table->row_count;

	int64_t time = time_between(peak->origin, level->time);
	add_size_row(table, time, N_("allocated"), level->allocated);
	add_size_row(table, time, N_("reserved"), level->reserved);
}

static void build_use(const struct request *request)
{
	struct table *table = request->table;
	struct memory_peak peak;
	if (!choose_memory_peak(request->selection, request->query->subject.name, &peak))
		return;

	struct records *records = selection_read(request->selection, peak.capture, RECORDS_MEMORY);
	if (!records)
		return;

	EACH(level, memory_levels_in(records))
		if (level->component == peak.component && level->device == peak.device)
			add_level(table, &peak, level);
	records_release(records);

	table->plot = (struct plot){
		.x = "time_us", .y = "size_mb", .series = "kind", .second = N_("reserved"), .is_curve = true
	};
	table->caption = table_format(table, _("%s on %s."), peak.component, peak_place(table, &peak));
}

static bool open_moment(struct drill *drill)
{
	drill->next.view = &allocations_view;
	return true;
}

static void aim_at_level(struct drill *drill)
{
	aim_at_memory_time(drill, "time_us");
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
	.aim_timeline = aim_at_level,
	.parse_subject = parse_name_subject,
};

enum { KEY_NAME, KEY_START, KEY_HELD };

static const struct column allocation_keys[] = {
	[KEY_NAME] = { .id = "name",
		       .title = N_("Operator"),
		       .help = N_("That which asked for the memory; none for what was allocated before the capture"),
		       .unit = UNIT_TEXT,
		       .key = true },
	[KEY_START] = { .id = "start_us",
			.title = N_("Allocated at"),
			.help = N_("From the first memory record"),
			.unit = UNIT_TIME,
			.key = true },
	[KEY_HELD] = { .id = "held_us",
		       .title = N_("Held"),
		       .help = N_("Until its release; none if it outlived the capture"),
		       .unit = UNIT_TIME,
		       .key = true },
};

enum { ALIVE_SIZE, ALIVE_COUNT, ALIVE_SHARE, ALIVE_BAR };

static const struct column allocation_columns[] = {
	[ALIVE_SIZE] = { .id = "size_mb",
			 .title = N_("MB"),
			 .help = N_("Alive at the peak"),
			 .unit = UNIT_REAL,
			 .largest_first = true },
	[ALIVE_COUNT] = { .id = "allocations",
			  .title = NC_("count", "Allocations"),
			  .help = N_("How many"),
			  .unit = UNIT_COUNT,
			  .largest_first = true },
	[ALIVE_SHARE] = { .id = "share_pct",
			  .title = N_("Share%"),
			  .help = N_("Of the peak"),
			  .unit = UNIT_PERCENT,
			  .largest_first = true },
	[ALIVE_BAR] = { .id = "bar",
			.title = "",
			.help = N_("That share"),
			.unit = UNIT_BAR,
			.parts = { "share_pct" } },
};

static void add_alive(struct grouping *grouping, const struct memory_peak *peak, const struct allocation *allocation)
{
	union cell keys[] = {
		[KEY_NAME] = { .text = allocation->name },
		[KEY_START] = { .integer = time_between(peak->origin, allocation->start) },
		[KEY_HELD] = { .integer = time_between(allocation->start, allocation->end) },
	};
	if (!grouping_admits(grouping, keys))
		return;

	/* A new row's cells are missing, which fmax and MAX turn into 0. */
	union cell *row = grouping_cells(grouping, grouping_row(grouping, keys));
	row[ALIVE_SIZE].real = fmax(row[ALIVE_SIZE].real, 0) + allocation->size;
	row[ALIVE_SHARE].real = 100 * row[ALIVE_SIZE].real / peak->allocated;

	/* Nothing tells how many allocations were made before the capture. */
	if (allocation->start == NONE)
		row[ALIVE_COUNT].integer = NONE;
	else
		row[ALIVE_COUNT].integer = MAX(row[ALIVE_COUNT].integer, 0) + 1;
}

static void add_allocations(struct grouping *grouping, const struct memory_peak *peak, const struct records *records)
{
	allocations_vector alive = allocations_at_peak(records, peak);
	EACH(allocation, alive)
		add_alive(grouping, peak, allocation);
	free(alive.items);
}

static void build_allocations(const struct request *request)
{
	struct table *table = request->table;
	struct memory_peak peak;
	bool has_peak = choose_memory_peak(request->selection, NULL, &peak);
	struct grouping grouping = grouping_start(request);
	if (!has_peak)
		return;

	struct records *records = selection_read(request->selection, peak.capture, RECORDS_ALLOCATIONS);
	if (!records)
		return;

	notes_append(&table->notes, &records->notes);
	if (allocations_in(records).count && peak.time != NONE)
		add_allocations(&grouping, &peak, records);
	else
		refuse_for_lack(request->selection, RECORDS_ALLOCATIONS);
	grouping_finish(&grouping, "-size_mb");
	records_release(records);

	table->caption = table_format(table,
				      _("At the peak of %.1f MB on %s. The row with no operator is from before the "
					"capture, such as the weights."),
				      peak.allocated, peak_place(table, &peak));
}

/* An operator leads to its single allocations, which lead no further. */
static bool open_operator(struct drill *drill)
{
	drill_into_keys(drill);
	drill->next.view = &allocations_view;
	drill->next.group_by = "name,start_us,held_us";
	return !drill->from->group_by;
}

static void aim_at_allocation(struct drill *drill)
{
	aim_at_memory_time(drill, "start_us");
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
	.aim_timeline = aim_at_allocation,
};
