/* Who the others waited for, and that rank's operators beside a typical rank's. */
#include "analysis/communication/stragglers.h"

#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "view/communication/communication.h"
#include "view/drill.h"
#include "view/request.h"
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
	PARTS,
	SCORES = PARTS + PART_COUNT,
	MARK = SCORES + 2,
	BAR
};

static const struct column columns[] = {
	PLACE_COLUMNS,
	[CAPTURED] = { "captured", N_("Captured"), N_("False for a rank known only from others' waits"), UNIT_FLAG },
	[SLOW] = { "slow", N_("Slow"), N_("It costs the others 3 percent of the step more than an ordinary rank does"),
		   UNIT_FLAG, .largest_first = true },
	[WAITED_FOR] = { "waited_for_us", N_("Waited for"),
			 N_("Per step, by each other rank of the group that it held up most"), UNIT_TIME,
			 .largest_first = true },
	[SHARE] = { "waited_for_pct", N_("Step%"), N_("That as a share of the step"), UNIT_PERCENT,
		    .largest_first = true },
	[CAUSE] = { "cause", N_("Cause"),
		    N_("Of a slow rank: host (it idled), compute (more or slower kernels) or link"), UNIT_TEXT,
		    .term = true },
	[LATE_CALLS] = { "late_calls", N_("Late calls"), N_("Calls to which it came last, or with the last"),
			 UNIT_COUNT, .largest_first = true },
	[VOTES] = { "votes", N_("Votes"),
		    N_("Calls in which msprof-analyze's test finds its duration an outlier; that needs 4 ranks"),
		    UNIT_COUNT, .largest_first = true },
	[VOTE_SCORE] = { "z", N_("z"), N_("Its votes in standard deviations from the mean"), UNIT_REAL,
			 .largest_first = true },
	[VOTED] = { "voted_slow", N_("Voted slow"), N_("The vendor's rule: over 20 votes, and z over 0.5"), UNIT_FLAG,
		    .largest_first = true },
	[SPEED] = { "card", N_("Card"),
		    N_("slow: more computing and less communication than its stage's mean, by --speed-threshold and 1 "
		       "percent "
		       "of the step; fast: the reverse"),
		    UNIT_TEXT },
	[STAGE] = { "pp", N_("PP"), N_("Pipeline stage"), UNIT_ID },
	[ROLE] = { "role", N_("Role"),
		   N_("Of a serving rank that ran only prefill, decode or idle batches; it is compared with its like"),
		   UNIT_TEXT, .term = true },
	[PARTS] = { "computing_us", N_("Computing"), N_("Per step"), UNIT_TIME, .largest_first = true },
	{ "communication_us", N_("Exposed"), N_("Exposed communication per step"), UNIT_TIME, .largest_first = true },
	{ "free_us", N_("Free"), N_("Per step"), UNIT_TIME, .largest_first = true },
	[SCORES] = { "computing_z", N_("Comp z"), N_("Computing in standard deviations from its stage's mean"),
		     UNIT_REAL, .largest_first = true },
	{ "communication_z", N_("Comm z"), N_("Exposed communication likewise"), UNIT_REAL, .largest_first = true },
	[MARK] = { NULL, "", "", UNIT_FLAG, .alerts = true },
	[BAR] = { "bar", "", N_("The time waited for"), UNIT_BAR, .parts = { "waited_for_us" } },
};

static void add_row(const struct request *request, const struct meetings *meetings, const struct party *party,
		    const struct straggler *straggler)
{
	enum { VOTE_LIMIT = 20 };
	double limit = request->context->speed_threshold;
	double computing = straggler->scores[PART_COMPUTING], waiting = straggler->scores[PART_COMMUNICATION];
	union cell *row = table_add_row(request->table);
	row[PLACE_CAPTURE].text = party->capture ? party->capture->name : NULL;
	row[PLACE_RANK].integer = party->rank;
	row[PLACE_DEVICE].integer = party->device;
	row[CAPTURED].integer = party->capture != NULL;
	row[SLOW].integer = straggler->slow;
	row[WAITED_FOR].integer = rounded(straggler->waited_for);
	row[SHARE].real = 100 * straggler->waited_for / meetings->step;
	row[CAUSE].text = cause_name(straggler->cause);
	row[LATE_CALLS].integer = straggler->late_calls;
	row[VOTES].integer = straggler->votes;
	row[VOTE_SCORE].real = straggler->vote_score;
	row[VOTED].integer = party->capture ? straggler->votes > VOTE_LIMIT && straggler->vote_score > 0.5 : NONE;
	bool apart = fabs(straggler->from_mean) >= meetings->step / 100;
	row[SPEED].text = !apart				? NULL :
			  computing > limit && waiting < -limit ? N_("slow") :
			  computing < -limit && waiting > limit ? N_("fast") :
								  NULL;
	row[STAGE].integer = party_stage(party);
	row[ROLE].text = party->role;
	for (size_t part = 0; part < PART_COUNT; part++)
		row[PARTS + part].integer = rounded(party->parts[part]);
	row[SCORES].real = computing;
	row[SCORES + 1].real = waiting;
	row[MARK].integer = straggler->slow ? true : NONE;
}

static const char *caption_for(struct table *table, const struct meetings *meetings,
			       const struct stragglers *stragglers)
{
	bool slow = false, inferred = false, compared = meetings->has_peers;
	double doubtful = 0, staged = 0;
	for (size_t i = 0; i < meetings->parties.count; i++) {
		slow |= stragglers->of[i].slow;
		inferred |= !meetings->parties.items[i].capture;
	}
	EACH(own, meetings->attendances) {
		const struct meeting *meeting = &meetings->list.items[own->meeting];
		compared |= meeting->count > 1 && !meeting->pipeline;
		staged += meeting->pipeline ? meetings_per_step(meetings, own, (double)attendance_wait(meetings, own)) :
					      0;
		doubtful += meeting->doubtful ? meetings_per_step(meetings, own, (double)own->cost) : 0;
	}
	struct buffer text = { 0 };
	bool bubbly = staged > meetings->step / 20;
	if (staged > 0)
		buffer_format(&text,
			      _("Pipeline stages wait %s a step for each other, which counts against no rank; the "
				"collectives have those calls. "),
			      duration_text(table, rounded(staged)));
	if (!slow && !bubbly)
		buffer_add(&text,
			   compared ? _("No rank here is slow. If communication still is, check the links, and the "
					"HCCL logs in ~/ascend/log. ") :
				      _("Too few ranks to compare: that needs two of one group and pipeline stage. "));
	if (doubtful > meetings->step / 20) {
		buffer_format(&text,
			      _("%s a step is in calls that are long on every rank here, and may be waits for an "
				"uncaptured one; a trace or database from Level1 would name it. "),
			      duration_text(table, rounded(doubtful)));
	}
	if (inferred)
		buffer_add(&text, _("Ranks without times of their own are inferred from Notify_Wait tasks; in a ring, "
				    "such a peer may only be passing on a delay. "));
	if (meetings->ranks_with_steps > meetings->captured_count)
		buffer_format(&text, _("Only %zu of %zu ranks have communication calls. "), meetings->captured_count,
			      meetings->ranks_with_steps);
	if (text.length && ends_with(text.bytes, " "))
		buffer_truncate(&text, text.length - 1);
	return table_take_text(table, &text);
}

static void fill(const struct request *request, const struct meetings *meetings)
{
	struct table *table = request->table;
	const struct scope *scope = &request->query->scope;
	struct stragglers stragglers =
		stragglers_find(meetings, rules_number(request->context->rules, "slow-rank", "share_pct") / 100);
	if (!meetings->parties.count)
		table_fail(table, OUTCOME_NO_DATA, _("No communication call was recorded."));
	EACH(party, meetings->parties)
		if (!party->capture ||
		    (scope_has_capture(scope, party->capture) && scope_has_device(scope, party->rank, party->device)))
			add_row(request, meetings, party, &stragglers.of[party - meetings->parties.items]);
	table->caption = caption_for(table, meetings, &stragglers);
	if (meetings->attendances.count && capture_is_gpu(request->selection->captures.items[0]))
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("NCCL's kernels name no group, so calls are matched by their order as if all ranks took "
			    "part; SendRecv counts against no rank"));
	table_sort(table, "-waited_for_us");
	stragglers_free(&stragglers);
}

/* A rank is late only beside the others, so choosing ranks chooses rows and not who is compared. */
static void build(const struct request *request)
{
	struct selection *selection = request->selection;
	struct scope all_ranks = *selection->scope;
	all_ranks.name = all_ranks.ranks = all_ranks.devices = NULL;
	selection->scope = &all_ranks;
	selection->captures.count = 0;
	if (selection_open(selection))
		build_from_meetings(request, fill);
	selection->scope = &request->query->scope;
}

static bool open_row(struct drill *drill)
{
	const char *cause = table_text_at(drill->table, drill->row, "cause");
	int64_t rank = table_integer_at(drill->table, drill->row, "rank");
	const char *number = intern_format(drill->pool, "%" PRId64, rank);
	drill->label = intern_format(drill->pool, _("rank %s"), number);
	if (text_equal(cause, "host") || rank == NONE) {
		drill_to_rank(drill);
		drill->next.topic = &topics[PART_FREE];
		drill->next.view = cause ? &gap_causes_view : &collective_calls_view;
		drill->next.group_by = cause ? "host,cause,code" : NULL;
	} else if (text_equal(cause, "compute")) {
		drill->next.view = &excess_view;
		drill->next.subject = (struct subject){ .kind = SUBJECT_RANK, .rank = rank };
	} else {
		bool slow = table_integer_at(drill->table, drill->row, "slow") ||
			    !table_text_at(drill->table, drill->row, "capture");
		drill->next.view = cause ? &links_view : &collective_calls_view;
		conditions_add(&drill->next.filters, (struct condition){ cause ? "src" :
									 slow  ? "last" :
										 "rank",
									 RELATION_EQUAL, number });
		if (!cause && slow)
			drill->label = intern_format(drill->pool, _("waits for rank %s"), number);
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
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rank waited_for_us waited_for_pct slow cause role captured votes z communication_us card pp "
		"computing_us "
		"free_us bar",
	.build = build,
	.open_row = open_row,
	.aim_timeline = aim_timeline,
};
