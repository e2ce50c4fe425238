/* The step split of each rank, and of each of its steps. */
#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/topics.h"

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
	[CAPTURE] = { "capture", N_("Capture"), N_("The capture's path below the input"), UNIT_PATH, .key = true },
	[HOST] = { "host", N_("Host"), N_("Host name, where the capture tells"), UNIT_TEXT },
	[RANK] = { "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true },
	[DEVICE] = { "device", N_("Device"), N_("Device number on its host"), UNIT_ID, .key = true },
	[PLACE] = { "pp", N_("PP"), N_("Pipeline stage"), UNIT_ID },
	{ "dp", N_("DP"), N_("Place in its data-parallel group"), UNIT_ID },
	{ "tp", N_("TP"), N_("Place in its tensor-parallel group"), UNIT_ID },
	[LENGTH] = { "step_us", N_("Step len"), N_("Mean length of a step"), UNIT_TIME, .largest_first = true },
	[PARTS] = { "computing_us", N_("Computing"), N_("Time in which a compute kernel ran"), UNIT_TIME,
		    .largest_first = true },
	{ "communication_us", N_("Exposed"), N_("Communication that no computing hid, waits for peers included"),
	  UNIT_TIME, .largest_first = true },
	{ "free_us", N_("Free"), N_("Time with neither computing nor communication"), UNIT_TIME,
	  .largest_first = true },
	[OVERLAPPED] = { "overlapped_us", N_("Overlapped"), N_("Communication hidden behind computing"), UNIT_TIME,
			 .largest_first = true },
	[BUBBLE] = { "bubble_us", N_("Bubble"), N_("Time in hcom_receive, waiting for another pipeline stage"),
		     UNIT_TIME, .largest_first = true },
	[PREPARING] = { "preparing_us", N_("Preparing"), N_("From a step's start on the host to its first device task"),
			UNIT_TIME, .largest_first = true },
	[SHARES] = { "computing_pct", N_("Comp%"), N_("Computing as a share of the step"), UNIT_PERCENT,
		     .largest_first = true },
	{ "communication_pct", N_("Comm%"), N_("Exposed communication as a share of the step"), UNIT_PERCENT,
	  .largest_first = true },
	{ "free_pct", N_("Free%"), N_("Free time as a share of the step"), UNIT_PERCENT, .largest_first = true },
	[SOURCE] = { "source", N_("Source"), N_("reported by the profiler, or derived from kernel times"), UNIT_TEXT,
		     .term = true },
	[STEP_COUNT] = { "steps", NC_("count", "Steps"), N_("How many steps the row adds up"), UNIT_COUNT },
	[OUTLIER] = { "outlier", N_("Stands out"),
		      N_("A share at least 5 points above the median of its pipeline stage, which needs 3 rows"),
		      UNIT_TEXT, .alerts = true },
	[PATH] = { "path", N_("File"), N_("The file that the figures come from"), UNIT_PATH, .hidden = true },
	[BAR] = { "split", "", N_("Computing, exposed communication and free time"), UNIT_BAR,
		  .parts = { "computing_pct", "communication_pct", "free_pct" } },
	[STEP] = { "step", N_("Step"), N_("Step number; missing if the job marked none"), UNIT_ID, .key = true },
};

static void add_row(struct table *table, const struct split *split)
{
	const struct settings *settings = &split->capture->settings;
	union cell *row = table_add_row(table);
	row[CAPTURE].text = split->capture->name;
	row[HOST].text = settings->host;
	row[RANK].integer = split->sum.rank;
	row[DEVICE].integer = split->sum.device;
	for (size_t i = 0; i < PARALLELISM_COUNT; i++)
		row[PLACE + i].integer = settings->place[i];
	row[LENGTH].integer = scale_rounded(split_length(split), 1, split->step_count);
	for (size_t part = 0; part < PART_COUNT; part++) {
		row[PARTS + part].integer = split->sum.parts[part];
		if (split->shares[part] != NONE)
			row[SHARES + part].real = (double)split->shares[part] / 100;
	}
	row[OVERLAPPED].integer = split->sum.overlapped;
	row[BUBBLE].integer = split->sum.bubble;
	row[PREPARING].integer = split->sum.preparing;
	row[SOURCE].text = split->derived ? "derived" : "reported";
	row[STEP_COUNT].integer = split->step_count;
	if (split->outlier != PART_COUNT)
		row[OUTLIER].text =
			table_format(table, "%s +%.1f", _(part_name(split->outlier)), (double)split->excess / 100);
	row[PATH].text = split->path;
	if (table->columns.count > STEP)
		row[STEP].integer = split->sum.id;
}

/* Leads with whatever tells these rows apart. */
static const char *identity_of(const struct splits *splits)
{
	struct dictionary ranks = { 0 }, devices = { 0 }, rows = { 0 };
	bool ranked = true, placed = true;
	EACH(split, splits->list) {
		int64_t row[] = { (int64_t)split->capture->index, split->sum.rank, split->sum.device };
		if (!dictionary_add_new(&rows, row, sizeof(row)))
			continue;
		ranked &= dictionary_add_new(&ranks, &row[1], sizeof(*row)) && row[1] != NONE;
		placed &= dictionary_add_new(&devices, &row[2], sizeof(*row)) && row[2] != NONE;
	}
	size_t rows_count = rows.keys.count;
	dictionary_free(&ranks);
	dictionary_free(&devices);
	dictionary_free(&rows);
	return ranked ? "rank" : placed ? "device" : rows_count > 1 ? "capture rank" : "";
}

/* Beside a step's mean length, a sum over steps looks impossible unless it says what it is. */
static void mark_sums(struct table *table, const struct splits *splits)
{
	bool summed = false;
	EACH(split, splits->list)
		summed |= split->step_count > 1;
	for (size_t i = PARTS; summed && i < SHARES; i++)
		table->columns.items[i].title = table_format(table, _("%s sum"), _(columns[i].title));
	table->columns.items[STEP_COUNT].hidden = !summed;
}

static void build_splits(const struct request *request, enum grain grain)
{
	struct table *table = request->table;
	struct splits splits = { 0 };
	if (splits_collect(&splits, request->selection, grain)) {
		splits_mark_outliers(&splits);
		EACH(split, splits.list)
			add_row(table, split);
		const char *identity = identity_of(&splits);
		const struct topic *topic = request->query->topic;
		table->lead = table_format(
			table, "%s step %s %s %s", identity,
			text_equal(request->query->sort, "-bubble_us") ? "bubble_us" : "",
			topic && topic < topics + PART_COUNT ? columns[PARTS + (topic - topics)].id : "", table->lead);
		table->columns.items[CAPTURE].hidden = !list_has(identity, "capture");
		mark_sums(table, &splits);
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
	drill_to_rank(drill);
	drill->next.view = drill->from->topic == &topics[PART_COMMUNICATION] ? &collective_calls_view : &steps_view;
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
	const char *rank = drill->label;
	bool stepped = narrow_to_step(drill);
	if (!drill->from->scope.name)
		drill->label = stepped ? intern_format(drill->pool, "%s, %s", rank, drill->label) : rank;
	else if (!stepped)
		drill->label = _("whole capture");
	drill->next.view = drill->from->topic == &topics[PART_FREE] ? &gaps_view : &operators_view;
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
