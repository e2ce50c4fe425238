/* How far a single kernel is from what the chip can do. */
#include <math.h>

#include "analysis/kernel/utilisation.h"
#include "base/number.h"
#include "base/text.h"
#include "view/view.h"
#include "wording/cores.h"

enum { NAME, TEXT, SHARE, VALUE, LIMIT, UNIT, INTENSITY, TFLOPS, BAR };

static const struct column columns[] = {
	[NAME] = { .id = "name",
		   .title = N_("Measure"),
		   .help = N_("Cores, memory, arithmetic, the flows of data, the instruction cache, or the vendor's "
			      "advice"),
		   .unit = UNIT_TEXT,
		   .term = true,
		   .key = true },
	[TEXT] = { .id = "text", .title = N_("Use"), .help = N_("In words"), .unit = UNIT_TEXT, .key = true },
	[SHARE] = { .id = "share_pct",
		    .title = N_("Share%"),
		    .help = N_("Of the chip's limit; for the instruction cache, of the cores' time"),
		    .unit = UNIT_PERCENT },
	[VALUE] = { .id = "value",
		    .title = N_("Value"),
		    .help = N_("Working cores, GB/s, TFLOPS, bytes of a flow, or microseconds of waiting"),
		    .unit = UNIT_REAL,
		    .mixed = true,
		    .hidden = true },
	[LIMIT] = { .id = "limit",
		    .title = N_("Limit"),
		    .help = N_("What the share is of"),
		    .unit = UNIT_REAL,
		    .mixed = true,
		    .hidden = true },
	[UNIT] = { .id = "unit", .title = N_("Unit"), .help = N_("Of the value"), .unit = UNIT_TEXT, .hidden = true },
	[INTENSITY] = { .id = "intensity",
			.title = N_("FLOP/byte"),
			.help = N_("Operations for each byte that global memory gave or took"),
			.unit = UNIT_REAL,
			.hidden = true },
	[TFLOPS] = { .id = "tflops",
		     .title = "TFLOPS",
		     .help = N_("Of the kind of core that does more operations"),
		     .unit = UNIT_REAL,
		     .hidden = true },
	[BAR] = { .id = "bar", .title = "", .help = N_("The share"), .unit = UNIT_BAR, .parts = { "share_pct" } },
};

/* NULL for a count. */
static const char *unit_of(const char *name)
{
	static const struct {
		const char *name, *unit;
	} units[] = {
		{ .name = "bandwidth", .unit = "GB/s" },  { .name = "arithmetic", .unit = "TFLOPS" },
		{ .name = "roofline", .unit = "TFLOPS" }, { .name = "reads", .unit = "B" },
		{ .name = "writes", .unit = "B" },	  { .name = "L2 cache", .unit = "%" },
		{ .name = "icache", .unit = "us" },
	};

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (text_equal(units[i].name, name))
			return units[i].unit;

	return NULL;
}

/* The limit may be NAN. */
static union cell *add_measure(struct table *table, const char *name, const char *text, double value, double limit)
{
	union cell *row = table_add_row(table);
	row[NAME].text = name;
	row[TEXT].text = text;
	row[VALUE].real = value;
	row[UNIT].text = unit_of(name);
	row[LIMIT].real = limit;
	row[SHARE].real = 100 * value / limit;
	return row;
}

static const char *name_of_cores(const char *kind)
{
	if (!kind)
		return N_("AI cores");

	return text_equal(kind, "cube") ? N_("cube cores") : N_("vector cores");
}

static void add_cores(struct table *table, const struct cores *cores, const struct utilisation *launch)
{
	EACH(mean, cores->means) {
		if (mean->launch != launch->launch)
			continue;

		/* A kernel may have more blocks than the chip has cores. */
		size_t available = available_cores(launch, mean);
		size_t working = MIN(mean->working, available);
		const char *text = table_format(table, _("%zu of %zu work"), working, available);
		add_measure(table, name_of_cores(mean->kind), text, (double)working, (double)available);
	}
}

static void add_bandwidth(struct table *table, const struct utilisation *launch)
{
	double total = total_gbps(launch);
	double of_memory = memory_gbps_used(launch);
	double limit = launch->chip.gbps ? (double)launch->chip.gbps : NAN;
	if (isnan(total))
		return;

	/* Without the hit rates, all traffic may be the cache's. */
	if (isnan(of_memory)) {
		add_measure(table, N_("bandwidth"), table_format(table, _("%.0f GB/s, L2 hits included"), total), total,
			    NAN);
		return;
	}

	const char *used = table_format(table, "%.0f", of_memory);
	if (!isnan(limit))
		used = table_format(table, _("%s of %.0f"), used, limit);
	add_measure(table, N_("bandwidth"), table_format(table, _("%s GB/s; %.0f with L2 hits"), used, total),
		    of_memory, limit);
}

static void add_arithmetic(struct table *table, const struct utilisation *launch)
{
	double tflops = tflops_used(launch);
	double peak = peak_tflops(launch);
	if (!(tflops > 0))
		return;

	const char *used = table_format(table, "%.3g", tflops);
	if (!isnan(peak))
		used = table_format(table, _("%s of %.3g"), used, peak);

	union cell *row = add_measure(table, N_("arithmetic"), table_format(table, "%s TFLOPS", used), tflops, peak);
	row[TFLOPS].real = tflops;
	row[INTENSITY].real = 1e3 * tflops / memory_gbps_used(launch);
}

static void add_roofline(struct table *table, const struct utilisation *launch)
{
	double slope = (double)launch->chip.gbps / 1e3;
	double peak = peak_tflops(launch);
	double intensity = 1e3 * tflops_used(launch) / memory_gbps_used(launch);
	if (!(slope > 0 && peak > 0 && intensity > 0 && isfinite(intensity)))
		return;

	double roof = fmin(slope * intensity, peak);
	const char *text = roof < peak ? table_format(table, _("%.2g FLOP/byte: memory sets the roof"), intensity) :
					 table_format(table, _("%.3g FLOP/byte: arithmetic sets the roof"), intensity);
	add_measure(table, N_("roofline"), text, tflops_used(launch), roof);

	table->plot = (struct plot){
		.colour = COLOUR_COMPUTING,
		.x = "intensity",
		.y = "tflops",
		.logarithmic = true,
		.slope = slope,
		.ceiling = peak,
		.yields_to_rows = true,
	};
}

static const char *size_text(struct table *table, double bytes)
{
	struct buffer text = { 0 };
	if (isnan(bytes))
		buffer_add(&text, "?");
	else
		add_size(&text, rounded(bytes));

	return table_take_text(table, &text);
}

/* Each path that carries anything is one line of the diagram. They all pass the L2 cache in one column. */
static void add_flows(struct table *table, const struct utilisation *launch)
{
	static const struct {
		const char *name, *buffer;
		enum data_path outer, inner;
	} flows[] = {
		{ .name = N_("reads"), .buffer = "UB", .outer = PATH_MISSED, .inner = PATH_TO_UB },
		{ .name = N_("reads"), .buffer = "L1", .outer = PATH_MISSED, .inner = PATH_TO_L1 },
		{ .name = N_("writes"), .buffer = "UB", .outer = PATH_WRITTEN, .inner = PATH_FROM_UB },
		{ .name = N_("writes"), .buffer = "L0C", .outer = PATH_WRITTEN, .inner = PATH_FROM_L0C },
	};

	enum data_path drawn = DATA_PATH_COUNT;
	for (size_t i = 0; i < COUNT_OF(flows); i++) {
		double bytes = launch->bytes[flows[i].inner];
		if (!(bytes > 0))
			continue;

		const char *arrow = flows[i].outer == PATH_MISSED ? "-- %8s ->" : "<- %8s --";
		struct buffer line = { 0 };
		if (drawn == flows[i].outer) {
			buffer_repeat(&line, " ", (int)strlen("GM -- 1023 MiB -> "));
		} else {
			buffer_add(&line, "GM ");
			buffer_format(&line, arrow, size_text(table, launch->bytes[flows[i].outer]));
			buffer_add(&line, " ");
		}

		buffer_add(&line, "L2 ");
		buffer_format(&line, arrow, size_text(table, bytes));
		buffer_format(&line, " %s", flows[i].buffer);
		add_measure(table, flows[i].name, table_take_text(table, &line), bytes, NAN);
		drawn = flows[i].outer;
	}

	double hit_pct = l2_hit_pct(launch);
	if (!isnan(hit_pct))
		add_measure(table, N_("L2 cache"), table_format(table, _("%.0f%% of reads hit"), hit_pct), hit_pct,
			    100);
}

static void add_instruction_cache(struct table *table, const struct core *mean)
{
	if (isnan(mean->icache_miss_pct))
		return;

	const char *text = table_format(table, _("%.1f%% of fetches miss"), mean->icache_miss_pct);
	if (!isnan(mean->fetch_wait))
		text = table_format(table, _("%s; a core waits %s"), text,
				    duration_text(table, rounded(mean->fetch_wait)));
	add_measure(table, N_("icache"), text, mean->fetch_wait / 1e3, mean->duration / 1e3);
}

static const char *caption_of(struct table *table, const struct utilisation *launch)
{
	struct buffer text = { 0 };
	const char *name = launch->operator_name ? launch->operator_name : launch->launch;
	if (!isnan(launch->duration))
		buffer_format(&text, _("%s takes %s."), name ? name : _("The kernel"),
			      duration_text(table, rounded(launch->duration)));

	start_sentence(&text);
	if (launch->chip.source == CHIP_UNKNOWN)
		buffer_add(&text, _("The chip is unknown; --chip gives its limits."));
	else if (launch->chip_name)
		buffer_format(&text, _("The limits are those of the %s."), launch->chip_name);

	if (launch->chip.other_gbps) {
		start_sentence(&text);
		buffer_format(&text, _("Some such chips have %" PRId64 " GB/s."), launch->chip.other_gbps);
	}
	return table_take_text(table, &text);
}

static void add_launch(struct table *table, const struct cores *cores, const struct utilisation *launch)
{
	add_cores(table, cores, launch);
	add_bandwidth(table, launch);
	add_arithmetic(table, launch);
	add_roofline(table, launch);
	add_flows(table, launch);
	if (launch->limiting)
		add_instruction_cache(table, launch->limiting);

	EACH(advice, launch->advice)
		add_measure(table, N_("msopprof says"), *advice, NAN, NAN);
	table->caption = caption_of(table, launch);
}

static void build(const struct request *request)
{
	const struct cores *cores = explained_cores(request->selection);
	if (!cores)
		return;

	struct utilisations launches = utilisations_of(request->selection, &request->context->chip);
	add_launch(request->table, cores, longest_launch(&launches));
	note_longest_launch(request->table, cores);

	utilisations_free(&launches);
	analysis_release(cores);
}

static bool open_row(struct drill *drill)
{
	static const struct {
		const char *names, *table;
	} tables[] = {
		{ .names = "bandwidth reads writes", .table = "Memory" },
		{ .names = "arithmetic roofline", .table = "ArithmeticUtilization" },
		{ .names = "icache", .table = "PipeUtilization" },
	};

	const char *name = table_text_at(drill->table, drill->row, "name");
	if (ends_with(name, " cores")) {
		drill->next.view = &cores_view;
		return true;
	}

	drill->next.view = &blocks_view;
	if (text_equal(name, "L2 cache"))
		drill->label = "L2Cache";
	for (size_t i = 0; i < COUNT_OF(tables); i++)
		if (list_has(tables[i].names, name))
			drill->label = tables[i].table;

	drill->next.subject = subject_named(drill->label);
	return drill->label != NULL;
}

const struct view limits_view = {
	.name = "limits",
	.title = N_("Distance from the limits"),
	.help = N_(
		"A single kernel against the chip: cores, bandwidth, arithmetic, the roofline and the flows of data"),
	.needs = RECORDS_METRICS,
	.answers_from_other_records = true,
	.useful_records = { RECORDS_METRICS, RECORDS_INSTRUCTIONS },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "name text share_pct bar",
	.build = build,
	.open_row = open_row,
};
