/* Each iteration of a serving job, with its latency over time. */
#include "view/serving/iterations.h"

#include "base/number.h"
#include "view/drill.h"
#include "view/request.h"
#include "wording/serving.h"

enum {
	INDEX = PLACE_COLUMN_COUNT,
	PHASE,
	START,
	DURATION,
	PARTS,
	TOKENS = PARTS + PART_COUNT,
	KERNELS,
	SLOW,
	EXCESS,
	MARK,
	BAR,
	DRAFTS,
	DRAFT_TIME,
	TARGET_TIME
};

static const struct column columns[] = {
	PLACE_COLUMNS,
	[INDEX] = { .id = "index",
		    .title = N_("Index"),
		    .help = N_("From 0, or the marked step's number; --step takes it"),
		    .unit = UNIT_ID,
		    .key = true },
	[PHASE] = { PHASE_COLUMN_FIELDS },
	[START] = { .id = "start_us",
		    .title = N_("Start us"),
		    .help = N_("From that rank's first task"),
		    .unit = UNIT_INSTANT },
	[DURATION] = { .id = "duration_us",
		       .title = N_("Latency"),
		       .help = N_("To the start of the next, unless the server then waited for requests"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[PARTS + PART_COMPUTING] = { .id = "computing_us",
				     .title = N_("Computing"),
				     .help = N_("Time in which a compute kernel ran"),
				     .unit = UNIT_TIME,
				     .largest_first = true },
	[PARTS + PART_COMMUNICATION] = { .id = "communication_us",
					 .title = N_("Exposed"),
					 .help = N_("Communication that no computing hid"),
					 .unit = UNIT_TIME,
					 .largest_first = true },
	[PARTS + PART_FREE] = { .id = "free_us",
				.title = N_("Free"),
				.help = N_("Time with neither"),
				.unit = UNIT_TIME,
				.largest_first = true },
	[TOKENS] = { .id = "tokens",
		     .title = N_("Tokens"),
		     .help = N_("The most rows of its matmuls"),
		     .unit = UNIT_COUNT,
		     .largest_first = true },
	[KERNELS] = { .id = "kernels",
		      .title = NC_("of kernels", "Calls"),
		      .help = N_("Kernels and communication calls"),
		      .unit = UNIT_COUNT,
		      .largest_first = true },
	[SLOW] = { .id = "slow",
		   .title = N_("Slow"),
		   .help = N_("An outlier among those of its rank and phase"),
		   .unit = UNIT_FLAG,
		   .largest_first = true },
	[EXCESS] = { .id = "excess_us",
		     .title = N_("Excess"),
		     .help = N_("Its latency above the typical one's; for a prefill, at as many tokens"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[MARK] = { .title = "", .help = "", .unit = UNIT_FLAG, .alerts = true },
	[BAR] = { .id = "split",
		  .title = "",
		  .help = N_("Computing, exposed communication and free time"),
		  .unit = UNIT_BAR,
		  .parts = { "computing_us", "communication_us", "free_us" },
		  .colours = { COLOUR_COMPUTING, COLOUR_COMMUNICATION, COLOUR_FREE } },
	[DRAFTS] = { .id = "drafts",
		     .title = N_("Drafts"),
		     .help = N_("Passes of a draft model after the target's, in speculative decoding"),
		     .unit = UNIT_COUNT },
	[DRAFT_TIME] = { .id = "draft_us",
			 .title = N_("Drafting"),
			 .help = N_("From the first draft's start to the last one's end"),
			 .unit = UNIT_TIME,
			 .largest_first = true },
	[TARGET_TIME] = { .id = "target_us",
			  .title = N_("Target"),
			  .help = N_("The rest of an iteration that has drafts"),
			  .unit = UNIT_TIME,
			  .largest_first = true },
};

const struct latency *request_latency(const struct request *request)
{
	double slow_factor = rules_number(request->context->rules, "latency-outliers", "factor");
	return latency_or_refusal(request->selection, slow_factor);
}

static void add_row(const struct request *request, const struct judged_iteration *judged)
{
	const struct iteration *iteration = &judged->iteration;
	union cell *row = add_placed_row(request, judged->capture, iteration->split.device);
	if (!row)
		return;

	row[INDEX].integer = iteration->split.id;
	row[PHASE].text = phase_name(iteration->phase);
	row[TOKENS].integer = iteration->tokens;
	row[KERNELS].integer = iteration->kernels;

	row[START].integer = iteration->start;
	row[DURATION].integer = latency_ns(judged);
	for (enum part part = 0; part < PART_COUNT; part++)
		row[PARTS + part].integer = iteration->split.parts[part];

	if (iteration->drafts) {
		row[DRAFTS].integer = iteration->drafts;
		row[DRAFT_TIME].integer = iteration->draft_time;
		row[TARGET_TIME].integer = latency_ns(judged) - iteration->draft_time;
	}

	row[SLOW].integer = judged->slow;
	row[EXCESS].integer = rounded(judged->excess);
	row[MARK].integer = judged->slow ? true : NONE;
}

static void build(const struct request *request)
{
	const struct latency *latency = request_latency(request);
	if (!latency)
		return;

	EACH(judged, latency->iterations)
		if (scope_has_step(&request->query->scope, judged->iteration.split.id))
			add_row(request, judged);
	analysis_release(latency);

	request->table->plot =
		(struct plot){ .x = "start_us", .y = "duration_us", .series = "phase", .second = "prefill" };
	table_sort(request->table, "start_us");
}

static bool open_row(struct drill *drill)
{
	int64_t index = table_integer_at(drill->table, drill->row, "index");
	drill_to_rank(drill);

	drill->next.view = &iteration_view;
	drill->next.subject = (struct subject){ .kind = SUBJECT_ITERATION, .iteration = index };
	drill->label = intern_format(drill->pool, _("iteration %s"), subject_text(&drill->next.subject, drill->pool));
	return true;
}

void open_slow_iterations(struct drill *drill)
{
	drill->next = (struct query){ .view = &iterations_view, .scope = drill->from->scope, .sort = "-excess_us" };
	drill->label = _("Slow iterations");

	struct condition is_slow = { .column = "slow", .relation = RELATION_EQUAL, .value = "true" };
	conditions_add(&drill->next.filters, is_slow);
}

/* The timeline shows an iteration as the step with its index. */
static void aim_timeline_at_iteration(struct drill *drill)
{
	drill_aim_timeline(drill);
	if (!drill_has_row(drill))
		return;

	int64_t index = table_integer_at(drill->table, drill->row, "index");
	drill->next.subject = (struct subject){ .kind = SUBJECT_STEP, .step = index };
}

const struct view iterations_view = {
	.name = "iterations",
	.title = N_("Iterations"),
	.help = N_(
		"The iterations of a serving job, inferred from its repeating kernels, with their latency over time"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "index rank phase duration_us drafts target_us draft_us tokens excess_us split computing_us "
		"communication_us free_us start_us",
	.build = build,
	.open_row = open_row,
	.aim_timeline = aim_timeline_at_iteration,
	.open_outliers = open_slow_iterations,
	.suggests = { .outliers = true, .choosing_phase = true },
};
