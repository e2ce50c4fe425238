/* How long each rank made the others wait, and why. */
#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "view/communication/communication.h"
#include "view/drill.h"
#include "view/request.h"
#include "view/row_change.h"
#include "view/topics.h"

enum {
	CAPTURED = PLACE_COLUMN_COUNT,
	SLOW,
	WAITED_FOR,
	SHARE,
	CAUSE,
	LATE_CALLS,
	VOTES,
	VOTE_SCORE,
	VOTED,
	SPEED,
	STAGE,
	ROLE,
	COMPUTING,
	COMMUNICATION,
	FREE,
	COMPUTING_SCORE,
	COMMUNICATION_SCORE,
	MARK,
	BAR,
	REASON
};

static const struct column columns[] = {
	PLACE_COLUMNS,
	[CAPTURED] = { .id = "captured",
		       .title = N_("Captured"),
		       .help = N_("False for a rank known only from others' waits"),
		       .unit = UNIT_FLAG },
	[SLOW] = { .id = "slow",
		   .title = N_("Slow"),
		   .help = N_("It costs the others 3 percent of the step more than an ordinary rank does"),
		   .unit = UNIT_FLAG,
		   .largest_first = true },
	[WAITED_FOR] = { .id = "waited_for_us",
			 .title = N_("Waited for"),
			 .help = N_("Per step, by each other rank of the group that it held up most"),
			 .unit = UNIT_TIME,
			 .largest_first = true },
	[SHARE] = { .id = "waited_for_pct",
		    .title = N_("Step%"),
		    .help = N_("That as a share of the step"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[CAUSE] = { .id = "cause",
		    .title = N_("Cause"),
		    .help = N_("Of a slow rank: host (it idled), compute (more or slower kernels) or link"),
		    .unit = UNIT_TEXT,
		    .term = true },
	[LATE_CALLS] = { .id = "late_calls",
			 .title = N_("Late calls"),
			 .help = N_("Calls to which it came last, or with the last"),
			 .unit = UNIT_COUNT,
			 .largest_first = true },
	[VOTES] = { .id = "votes",
		    .title = N_("Votes"),
		    .help = N_(
			    "Calls in which msprof-analyze's test finds its duration an outlier; that needs 4 ranks"),
		    .unit = UNIT_COUNT,
		    .largest_first = true },
	[VOTE_SCORE] = { .id = "z",
			 .title = N_("z"),
			 .help = N_("Its votes in standard deviations from the mean"),
			 .unit = UNIT_REAL,
			 .largest_first = true },
	[VOTED] = { .id = "voted_slow",
		    .title = N_("Voted slow"),
		    .help = N_("The vendor's rule: over 20 votes, and z over 0.5"),
		    .unit = UNIT_FLAG,
		    .largest_first = true },
	[SPEED] = { .id = "card",
		    .title = N_("Card"),
		    .help = N_("slow: more computing and less communication than its stage's mean, by "
			       "--speed-threshold and 1 percent of the step; fast: the reverse"),
		    .unit = UNIT_TEXT },
	[STAGE] = { .id = "pp", .title = N_("PP"), .help = N_("Pipeline stage"), .unit = UNIT_ID },
	[ROLE] = { .id = "role",
		   .title = N_("Role"),
		   .help = N_("Of a serving rank that ran only prefill, decode or idle batches; it is compared with "
			      "its like"),
		   .unit = UNIT_TEXT,
		   .term = true },
	[COMPUTING] = { .id = "computing_us",
			.title = N_("Computing"),
			.help = N_("Per step"),
			.unit = UNIT_TIME,
			.largest_first = true },
	[COMMUNICATION] = { .id = "communication_us",
			    .title = N_("Exposed"),
			    .help = N_("Exposed communication per step"),
			    .unit = UNIT_TIME,
			    .largest_first = true },
	[FREE] = { .id = "free_us",
		   .title = N_("Free"),
		   .help = N_("Per step"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[COMPUTING_SCORE] = { .id = "computing_z",
			      .title = N_("Comp z"),
			      .help = N_("Computing in standard deviations from its stage's mean"),
			      .unit = UNIT_REAL,
			      .largest_first = true },
	[COMMUNICATION_SCORE] = { .id = "communication_z",
				  .title = N_("Comm z"),
				  .help = N_("Exposed communication likewise"),
				  .unit = UNIT_REAL,
				  .largest_first = true },
	[MARK] = { .id = NULL, .title = "", .help = "", .unit = UNIT_FLAG, .alerts = true },
	[BAR] = { .id = "bar",
		  .title = "",
		  .help = N_("The time waited for"),
		  .unit = UNIT_BAR,
		  .parts = { "waited_for_us" },
		  .colours = { COLOUR_WAITING } },
	[REASON] = { .id = "reason",
		     .title = N_("Reason"),
		     .help = N_("What a slow rank did more, by its kernels: data, experts, card for the same work done "
				"slower, or host"),
		     .unit = UNIT_TEXT,
		     .term = true },
};

static void add_rank_row(const struct request *request, const struct rank *rank, const struct straggler *straggler,
			 double step)
{
	union cell *row = table_add_row(request->table);
	row[PLACE_CAPTURE].text = rank->capture ? rank->capture->name : NULL;
	row[PLACE_RANK].integer = rank->number;
	row[PLACE_DEVICE].integer = rank->device;
	row[CAPTURED].integer = rank->capture != NULL;
	row[STAGE].integer = rank_stage(rank);
	row[ROLE].text = serving_role_name(rank->role);

	row[SLOW].integer = straggler->slow;
	row[MARK].integer = straggler->slow ? true : NONE;
	row[WAITED_FOR].integer = rounded(straggler->waited_for);
	row[SHARE].real = 100 * straggler->waited_for / step;
	row[CAUSE].text = cause_name(straggler->cause);
	row[REASON].text = lateness_reason_name(straggler->reason);
	row[LATE_CALLS].integer = straggler->late_calls;

	row[VOTES].integer = straggler->votes;
	row[VOTE_SCORE].real = straggler->vote_score;
	row[VOTED].integer = rank->capture ? is_voted_slow(straggler) : NONE;

	row[COMPUTING].integer = rounded(rank->parts[PART_COMPUTING]);
	row[COMMUNICATION].integer = rounded(rank->parts[PART_COMMUNICATION]);
	row[FREE].integer = rounded(rank->parts[PART_FREE]);
	row[COMPUTING_SCORE].real = straggler->scores[PART_COMPUTING];
	row[COMMUNICATION_SCORE].real = straggler->scores[PART_COMMUNICATION];
	row[SPEED].text = card_speed_name(straggler, step, request->context->speed_threshold);
}

/* A rank that was only inferred is shown in any scope. */
static bool is_shown(const struct rank *rank, const struct scope *scope)
{
	if (!rank->capture)
		return true;

	return scope_has_capture(scope, rank->capture) && scope_has_device(scope, rank->number, rank->device);
}

static void fill(const struct request *request, const struct stragglers *stragglers)
{
	struct table *table = request->table;
	const struct collectives *collectives = stragglers->collectives;
	if (!collectives->ranks.count)
		table_fail(table, OUTCOME_NO_DATA, _("No communication call was recorded."));

	for (size_t i = 0; i < collectives->ranks.count; i++) {
		const struct rank *rank = &collectives->ranks.items[i];
		if (is_shown(rank, &request->query->scope))
			add_rank_row(request, rank, &stragglers->ranks[i], collectives->step);
	}

	table->caption = stragglers_caption(table, stragglers);
	note_guessed_matching(request->selection, collectives);
	table_sort(table, "-waited_for_us");
}

static void compare_ranks(const struct request *request)
{
	request->table->when_empty = _("No communication call was recorded.");

	struct straggler_options options = {
		.plan = peer_plan_with_notes(request->selection),
		.least_share = rules_number(request->context->rules, "slow-rank", "share_pct") / 100,
	};
	const struct stragglers *stragglers = stragglers_of(request->selection, options);
	if (stragglers)
		fill(request, stragglers);
	analysis_release(stragglers);
}

/* A rank is late only beside the others, so choosing ranks chooses rows and not who is compared. */
static void build(const struct request *request)
{
	struct selection *selection = request->selection;
	struct scope all_ranks = *selection->scope;
	widen_to_all_ranks(&all_ranks);

	selection->scope = &all_ranks;
	selection->captures.count = 0;
	if (selection_open(selection))
		compare_ranks(request);
	selection->scope = &request->query->scope;
}

/* Opens the gaps of a rank that has a cause, and else its calls. */
static void open_rank(struct drill *drill, bool has_cause)
{
	drill_to_rank(drill);
	drill->next.topic = &topics[TOPIC_HOST_BOUND];
	drill->next.view = has_cause ? &gap_causes_view : &collective_calls_view;
	drill->next.group_by = has_cause ? "host,cause,code" : NULL;
}

static void open_filtered(struct drill *drill, const struct view *view, const char *column, const char *value)
{
	struct condition filter = { .column = column, .relation = RELATION_EQUAL, .value = value };
	drill->next.view = view;
	conditions_add(&drill->next.filters, filter);
}

static bool open_row(struct drill *drill)
{
	const char *cause = table_text_at(drill->table, drill->row, "cause");
	bool slow = table_integer_at(drill->table, drill->row, "slow");
	bool captured = table_text_at(drill->table, drill->row, "capture") != NULL;
	int64_t rank = table_integer_at(drill->table, drill->row, "rank");
	const char *number = intern_format(drill->pool, "%" PRId64, rank);
	drill->label = intern_format(drill->pool, _("rank %s"), number);

	if (text_equal(cause, cause_name(CAUSE_HOST)) || rank == NONE) {
		open_rank(drill, cause != NULL);
	} else if (text_equal(cause, cause_name(CAUSE_COMPUTE))) {
		drill->next.view = &excess_view;
		drill->next.subject = (struct subject){ .kind = SUBJECT_RANK, .rank = rank };
	} else if (text_equal(cause, cause_name(CAUSE_LINK))) {
		open_filtered(drill, &links_view, "src", number);
	} else if (slow || !captured) {
		open_filtered(drill, &collective_calls_view, "last", number);
		drill->label = intern_format(drill->pool, _("waits for rank %s"), number);
	} else {
		open_filtered(drill, &collective_calls_view, "rank", number);
	}

	return true;
}

/* A rank that was only inferred has no capture to show, so the timeline keeps the ranks in scope. */
static void aim_timeline(struct drill *drill)
{
	if (drill_has_row(drill) && table_text_at(drill->table, drill->row, "capture"))
		drill_to_rank(drill);
	drill->next.subject = drill_timeline_subject(drill);
}

const struct view stragglers_view = {
	.name = "stragglers",
	.title = N_("Stragglers"),
	.help = N_("How long each rank made the others wait, and why; needs no aligned clocks"),
	.needs = RECORDS_COLLECTIVES,
	.answers_from_other_records = true,
	.useful_records = { RECORDS_COLLECTIVES, RECORDS_STEPS },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rank waited_for_us waited_for_pct slow cause reason role captured votes z communication_us card pp "
		"computing_us free_us bar",
	.build = build,
	.open_row = open_row,
	.change_of_row = change_of_rank,
	.aim_timeline = aim_timeline,
};
