/* The step split of each rank, and of each of its steps. */
#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "model/splits.h"
#include "view/drill.h"
#include "view/row_change.h"
#include "view/topics.h"

/* The view of ranks has all the columns but STEP. */
enum {
	CAPTURE,
	HOST,
	RANK,
	DEVICE,
	PLACE,
	LENGTH = PLACE + PARALLELISM_COUNT,
	PARTS,
	OVERLAPPED = PARTS + PART_COUNT,
	BUBBLE,
	PREPARING,
	SHARES,
	SOURCE = SHARES + PART_COUNT,
	STEP_COUNT,
	OUTLIER,
	PATH,
	BAR,
	STEP,
};

static const struct column columns[] = {
	[CAPTURE] = { .id = "capture",
		      .title = N_("Capture"),
		      .help = N_("The capture's path below the input"),
		      .unit = UNIT_PATH,
		      .key = true },
	[HOST] = { .id = "host",
		   .title = N_("Host"),
		   .help = N_("Host name, where the capture tells"),
		   .unit = UNIT_TEXT },
	[RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID, .key = true },
	[DEVICE] = { .id = "device",
		     .title = N_("Device"),
		     .help = N_("Device number on its host"),
		     .unit = UNIT_ID,
		     .key = true },
	[PLACE + PARALLEL_PP] = { .id = "pp", .title = N_("PP"), .help = N_("Pipeline stage"), .unit = UNIT_ID },
	[PLACE + PARALLEL_DP] = { .id = "dp",
				  .title = N_("DP"),
				  .help = N_("Place in its data-parallel group"),
				  .unit = UNIT_ID },
	[PLACE + PARALLEL_TP] = { .id = "tp",
				  .title = N_("TP"),
				  .help = N_("Place in its tensor-parallel group"),
				  .unit = UNIT_ID },
	[LENGTH] = { .id = "step_us",
		     .title = N_("Step len"),
		     .help = N_("Mean length of a step"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[PARTS + PART_COMPUTING] = { .id = "computing_us",
				     .title = N_("Computing"),
				     .help = N_("Time in which a compute kernel ran"),
				     .unit = UNIT_TIME,
				     .largest_first = true },
	[PARTS + PART_COMMUNICATION] = { .id = "communication_us",
					 .title = N_("Exposed"),
					 .help = N_("Communication that no computing hid, waits for peers included"),
					 .unit = UNIT_TIME,
					 .largest_first = true },
	[PARTS + PART_FREE] = { .id = "free_us",
				.title = N_("Free"),
				.help = N_("Time with neither computing nor communication"),
				.unit = UNIT_TIME,
				.largest_first = true },
	[OVERLAPPED] = { .id = "overlapped_us",
			 .title = N_("Overlapped"),
			 .help = N_("Communication hidden behind computing"),
			 .unit = UNIT_TIME,
			 .largest_first = true },
	[BUBBLE] = { .id = "bubble_us",
		     .title = N_("Bubble"),
		     .help = N_("The profiler's: the time in hcom_receive alone, and so 0 with batchSendRecv. The view "
				"stages has the whole bubble"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[PREPARING] = { .id = "preparing_us",
			.title = N_("Preparing"),
			.help = N_("From a step's start on the host to its first device task"),
			.unit = UNIT_TIME,
			.largest_first = true },
	[SHARES + PART_COMPUTING] = { .id = "computing_pct",
				      .title = N_("Comp%"),
				      .help = N_("Computing as a share of the step"),
				      .unit = UNIT_PERCENT,
				      .largest_first = true },
	[SHARES + PART_COMMUNICATION] = { .id = "communication_pct",
					  .title = N_("Comm%"),
					  .help = N_("Exposed communication as a share of the step"),
					  .unit = UNIT_PERCENT,
					  .largest_first = true },
	[SHARES + PART_FREE] = { .id = "free_pct",
				 .title = N_("Free%"),
				 .help = N_("Free time as a share of the step"),
				 .unit = UNIT_PERCENT,
				 .largest_first = true },
	[SOURCE] = { .id = "source",
		     .title = N_("Source"),
		     .help = N_("reported by the profiler, or derived from kernel times"),
		     .unit = UNIT_TEXT,
		     .term = true },
	[STEP_COUNT] = { .id = "steps",
			 .title = NC_("count", "Steps"),
			 .help = N_("How many steps the row adds up"),
			 .unit = UNIT_COUNT },
	[OUTLIER] = { .id = "outlier",
		      .title = N_("Stands out"),
		      .help = N_(
			      "A share at least 5 points above the median of its pipeline stage, which needs 3 rows"),
		      .unit = UNIT_TEXT,
		      .alerts = true },
	[PATH] = { .id = "path",
		   .title = N_("File"),
		   .help = N_("The file that the figures come from"),
		   .unit = UNIT_PATH,
		   .hidden = true },
	[BAR] = { .id = "split",
		  .title = "",
		  .help = N_("Computing, exposed communication and free time"),
		  .unit = UNIT_BAR,
		  .parts = { "computing_pct", "communication_pct", "free_pct" } },
	[STEP] = { .id = "step",
		   .title = N_("Step"),
		   .help = N_("Step number; missing if the job marked none"),
		   .unit = UNIT_ID,
		   .key = true },
};

static void fill_place(union cell *row, const struct split *split)
{
	const struct settings *settings = &split->capture->settings;

	row[CAPTURE].text = split->capture->name;
	row[HOST].text = settings->host;
	row[RANK].integer = split->sum.rank;
	row[DEVICE].integer = split->sum.device;
	for (size_t i = 0; i < PARALLELISM_COUNT; i++)
		row[PLACE + i].integer = settings->place[i];
}

static void fill_times(union cell *row, const struct split *split)
{
	for (size_t part = 0; part < PART_COUNT; part++) {
		row[PARTS + part].integer = split->sum.parts[part];
		if (split->shares[part] != NONE)
			row[SHARES + part].real = (double)split->shares[part] / 100;
	}

	row[LENGTH].integer = scale_rounded(split_length(split), 1, split->step_count);
	row[OVERLAPPED].integer = split->sum.overlapped;
	row[BUBBLE].integer = split->sum.bubble;
	row[PREPARING].integer = split->sum.preparing;
}

/* Gives a text such as "free +7.5", or NULL if no share stands out. */
static const char *outlier_text(struct table *table, const struct split *split)
{
	if (split->outlier == PART_COUNT)
		return NULL;

	return table_format(table, "%s +%.1f", _(part_name(split->outlier)), (double)split->excess / 100);
}

static void add_row(struct table *table, const struct split *split, enum grain grain)
{
	union cell *row = table_add_row(table);
	fill_place(row, split);
	fill_times(row, split);

	row[SOURCE].text = split->derived ? "derived" : "reported";
	row[STEP_COUNT].integer = split->step_count;
	row[OUTLIER].text = outlier_text(table, split);
	row[PATH].text = split->path;
	if (grain == GRAIN_STEP)
		row[STEP].integer = split->sum.id;
}

/* Adds the id to those seen. False if it is missing, or was there already. */
static bool add_distinct_id(struct dictionary *seen, int64_t id)
{
	return id != NONE && dictionary_add_new(seen, &id, sizeof(id));
}

/* The ids of the columns that tell the splits' devices apart. */
static const char *identifying_columns(const struct splits *splits)
{
	struct dictionary places = { 0 };
	struct dictionary ranks = { 0 };
	struct dictionary devices = { 0 };
	bool ranks_differ = true;
	bool devices_differ = true;

	EACH(split, splits->list) {
		int64_t place[] = { (int64_t)split->capture->index, split->sum.rank, split->sum.device };
		if (!dictionary_add_new(&places, place, sizeof(place)))
			continue;

		ranks_differ &= add_distinct_id(&ranks, split->sum.rank);
		devices_differ &= add_distinct_id(&devices, split->sum.device);
	}

	size_t place_count = places.keys.count;
	dictionary_free(&places);
	dictionary_free(&ranks);
	dictionary_free(&devices);

	if (ranks_differ)
		return "rank";
	if (devices_differ)
		return "device";
	return place_count > 1 ? "capture rank" : "";
}

/* The id of the column with the time that the topic is about, or "". The topic may be NULL. */
static const char *topic_column(const struct topic *topic)
{
	for (enum part part = 0; part < PART_COUNT; part++)
		if (topic == topic_of_part(part))
			return columns[PARTS + part].id;

	return "";
}

/* Leads with whatever tells the rows apart, and then with the time that the reader came for. */
static void choose_lead(const struct request *request, const struct splits *splits)
{
	struct table *table = request->table;
	const char *identity = identifying_columns(splits);
	const char *bubble = text_equal(request->query->sort, "-bubble_us") ? "bubble_us" : "";
	const char *of_topic = topic_column(request->query->topic);

	table->lead = table_format(table, "%s step %s %s %s", identity, bubble, of_topic, table->lead);
	table->columns.items[CAPTURE].hidden = !list_has(identity, "capture");
}

/* Beside a step's mean length, a sum over steps looks impossible unless it says what it is. */
static void mark_sums(struct table *table, const struct splits *splits)
{
	bool summed = false;
	EACH(split, splits->list)
		summed |= split->step_count > 1;

	table->columns.items[STEP_COUNT].hidden = !summed;
	if (!summed)
		return;

	for (size_t i = PARTS; i < SHARES; i++)
		table->columns.items[i].title = table_format(table, _("%s sum"), _(columns[i].title));
}

/* A bubble of 0 does not mean that no stage waits. */
static bool has_bubble(const struct splits *splits)
{
	EACH(split, splits->list)
		if (split->sum.bubble > 0)
			return true;

	return false;
}

static void build_splits(const struct request *request, enum grain grain)
{
	struct splits splits = { 0 };

	if (splits_collect(&splits, request->selection, grain)) {
		splits_mark_outliers(&splits);
		EACH(split, splits.list)
			add_row(request->table, split, grain);

		choose_lead(request, &splits);
		mark_sums(request->table, &splits);
		request->table->columns.items[BUBBLE].hidden = !has_bubble(&splits);
	}

	free(splits.list.items);
}

static void build_ranks(const struct request *request)
{
	build_splits(request, GRAIN_DEVICE);
}

static void build_steps(const struct request *request)
{
	build_splits(request, GRAIN_STEP);
}

static bool narrow_to_rank(struct drill *drill)
{
	drill_to_rank(drill);
	return true;
}

static bool open_rank(struct drill *drill)
{
	bool about_communication = drill->from->topic == &topics[TOPIC_COMMUNICATION];

	drill_to_rank(drill);
	drill->next.view = about_communication ? &collective_calls_view : &steps_view;
	return true;
}

static bool narrow_to_step(struct drill *drill)
{
	int64_t step = table_cell(drill->table, drill->row, STEP).integer;
	if (step == NONE)
		return false;

	drill->next.scope.steps = intern_format(drill->pool, "%" PRId64, step);
	drill->label = intern_format(drill->pool, _("step %" PRId64), step);
	return true;
}

static bool open_step(struct drill *drill)
{
	drill_to_rank(drill);
	const char *rank_label = drill->label;
	bool has_step = narrow_to_step(drill);

	/* The label names the rank, unless the breadcrumb has done so already. */
	bool rank_is_named = drill->from->scope.name != NULL;
	if (has_step && !rank_is_named)
		drill->label = intern_format(drill->pool, "%s, %s", rank_label, drill->label);
	else if (!has_step && rank_is_named)
		drill->label = _("whole capture");

	bool about_free_time = drill->from->topic == &topics[TOPIC_HOST_BOUND];
	drill->next.view = about_free_time ? &gaps_view : &operators_view;
	return true;
}

static const char lead[] =
	"computing_pct communication_pct free_pct split step_us outlier computing_us communication_us "
	"free_us overlapped_us bubble_us preparing_us device pp dp tp steps source host";

const struct view ranks_view = {
	.name = "ranks",
	.title = N_("Ranks"),
	.help = N_("How each rank's time divides; times are sums over its steps"),
	.needs = RECORDS_STEPS,
	.columns = columns,
	.column_count = STEP,
	.lead = lead,
	.build = build_ranks,
	.open_row = open_rank,
	.narrow_row = narrow_to_rank,
	.change_of_row = change_of_rank,
};

const struct view steps_view = {
	.name = "steps",
	.title = N_("Steps"),
	.help = N_("How each step of each rank divides"),
	.needs = RECORDS_STEPS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = lead,
	.build = build_steps,
	.open_row = open_step,
	.narrow_row = narrow_to_step,
	.suggests = { .comparing = true },
};
