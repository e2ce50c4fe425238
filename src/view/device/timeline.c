/* The timeline of a job's ranks, or of a simulated core's pipes. A row is an event, which is read when asked for. */
#include "wording/timeline.h"

#include <math.h>
#include <string.h>

#include "analysis/timeline/pipeline_lanes.h"
#include "analysis/timeline/timeline_lanes.h"
#include "records/kernels.h"
#include "view/drill.h"
#include "view/kernel/kernel_columns.h"
#include "view/request.h"
#include "wording/cores.h"
#include "wording/memory.h"

enum { LANE = PLACE_COLUMN_COUNT, DEPTH, NAME, START, DURATION, VALUE, CALL, CORE, KERNEL, THREAD, PEER };

static const struct column columns[] = {
	PLACE_COLUMNS,
	[LANE] = { .id = "lane",
		   .title = N_("Lane"),
		   .help = N_("Steps, the device's band, a stream, communication, its sub-tasks, a host thread or a "
			      "counter"),
		   .unit = UNIT_TEXT },
	[DEPTH] = { .id = "depth",
		    .title = N_("Depth"),
		    .help = N_("How many events of its lane lie around it"),
		    .unit = UNIT_COUNT },
	[NAME] = { .id = "name",
		   .title = N_("Name"),
		   .help = N_("The event; of a kernel its type, and of a counter its unit"),
		   .unit = UNIT_TEXT },
	[START] = { .id = "start_us",
		    .title = N_("Start us"),
		    .help = N_(
			    "From the first rank's first task; other ranks are lined up on the end of a shared call"),
		    .unit = UNIT_INSTANT },
	[DURATION] = { .id = "duration_us",
		       .title = N_("Duration"),
		       .help = N_("Its length"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[VALUE] = { .id = "value",
		    .title = N_("Value"),
		    .help = N_("Of a counter"),
		    .unit = UNIT_REAL,
		    .largest_first = true },
	[CALL] = { .id = "call",
		   .title = N_("Call"),
		   .help = N_("The number of a kernel or an instruction, for --item of the views call and instruction"),
		   .unit = UNIT_ID,
		   .hidden = true },
	[CORE] = CORE_COLUMN,
	[KERNEL] = KERNEL_COLUMN,
	[THREAD] = { .id = "thread",
		     .title = N_("Thread"),
		     .help = N_("A host lane by its thread's role: main, backward or the launch queue"),
		     .unit = UNIT_TEXT },
	[PEER] = { .id = "peer",
		   .title = N_("Peer"),
		   .help = N_("The other rank of a sub-task, numbered within its communicator"),
		   .unit = UNIT_ID },
};

static union cell cell_of(const void *context, size_t row, size_t column)
{
	const struct timeline *timeline = context;
	const struct timeline_lane *lane = lane_of_row(timeline, row);
	const struct timeline_owner *owner = &timeline->owners.items[lane->owner];
	const struct slice *slice = &lane->slices.items[row - lane->first_row];
	double value = lane->kind == LANE_COUNTER ? slice->value : NAN;
	int64_t call = lane_has_kernels(lane) || lane->kind == LANE_PIPE ? slice->call : NONE;

	const union cell cells[] = {
		[PLACE_CAPTURE].text = owner->capture,
		[PLACE_RANK].integer = owner->rank,
		[PLACE_DEVICE].integer = owner->device,
		[LANE].text = lane->label,
		[DEPTH].integer = (int64_t)lane->depth,
		[NAME].text = slice->name,
		[START].integer = slice->start,
		[DURATION].integer = slice->end - slice->start,
		[VALUE].real = value,
		[CALL].integer = call,
		[CORE].text = owner->core,
		[KERNEL].text = owner->launch,
		[THREAD].text = lane->title,
		[PEER].integer = lane->kind == LANE_SUBTASKS ? wide_id(slice->peer) : NONE,
	};
	return cells[column];
}

static void release(void *timeline)
{
	timeline_free(timeline);
	free(timeline);
}

/* Beyond this time, the distance to an event could overflow. */
#define LATEST_MOMENT (INT64_MAX / 4)

/* The row to open at. The events of the steps lane are named as --item spells a step. */
static size_t row_of_subject(const struct timeline *timeline, const struct subject *subject, struct text_pool *pool)
{
	if (subject->kind == SUBJECT_MOMENT && llabs(subject->time) < LATEST_MOMENT)
		return timeline_row_at_time(timeline, subject->time);
	return timeline_row_named(timeline, subject_text(subject, pool));
}

/* False if that failed the table. */
static bool gather_ranks(const struct request *request, struct selection *selection, struct timeline *timeline,
			 const struct awaited *awaited)
{
	int64_t rank = request->query->subject.rank;
	struct clock_anchor anchor = { 0 };
	if (awaited->arriving) {
		const struct collective_call *waiting = &awaited->waiting->call;
		const struct collective_call *arriving = &awaited->arriving->call;
		anchor = (struct clock_anchor){
			.is_set = true,
			.ranks = { rank, awaited->last_rank },
			.ends = { waiting->start + waiting->duration, arriving->start + arriving->duration },
		};
	}

	struct table *table = request->table;
	note_omissions(table, timeline_gather(timeline, selection, anchor));
	label_lanes(timeline, request->context->dataset->pool);
	caption_job_timeline(table, timeline, rank, awaited);

	if (table->outcome == OUTCOME_DONE && !timeline->row_count)
		refuse_for_lack(selection, RECORDS_KERNELS);
	return table->outcome == OUTCOME_DONE;
}

static void show_job(const struct request *request, struct timeline *timeline)
{
	const struct subject *subject = &request->query->subject;

	if (gather_ranks(request, request->selection, timeline, &(struct awaited){ 0 }) &&
	    subject->kind != SUBJECT_NONE)
		timeline->focus = row_of_subject(timeline, subject, request->context->dataset->pool);
}

/* A selection of its own for a part of the request's scope. The caller opens and closes it. */
static struct selection selection_within(const struct request *request, const struct scope *scope)
{
	return (struct selection){
		.dataset = request->selection->dataset,
		.scope = scope,
		.job = request->selection->job,
		.table = request->table,
		.family = request->selection->family,
	};
}

/* Memory is allocated on the host, so the operator that ran there says more than the kernel of that moment. */
static void focus_on_memory(const struct request *request, struct timeline *timeline, const struct memory_peak *peak)
{
	int64_t from_first_record = request->query->subject.time;
	if (peak->time == NONE || (from_first_record != NONE && llabs(from_first_record) >= LATEST_MOMENT))
		return;

	int64_t instant = from_first_record == NONE ? peak->time : peak->origin + from_first_record;
	struct records *levels = selection_read(request->selection, peak->capture, RECORDS_MEMORY);
	bool on_queue = levels && ge_memory_changes_at(levels, instant);
	records_release(levels);

	int64_t time = instant - timeline->owners.items[0].offset;
	timeline->focus = timeline_operator_at_time(timeline, time, on_queue);
	if (timeline->focus == NO_SLICE)
		timeline->focus = timeline_row_at_time(timeline, time);
}

/* Shows the rank that the views of memory show: the one with the highest peak. */
static void show_memory(const struct request *request, struct timeline *timeline)
{
	struct memory_peak peak;
	if (!choose_memory_peak(request->selection, NULL, &peak))
		return;

	struct text_pool *pool = request->context->dataset->pool;
	struct scope scope = request->query->scope;
	int64_t rank = capture_rank(peak.capture, peak.device);
	scope.name = peak.capture->name;
	if (rank != NONE)
		scope.ranks = intern_format(pool, "%" PRId64, rank);

	struct selection selection = selection_within(request, &scope);
	if (selection_open(&selection) && gather_ranks(request, &selection, timeline, &(struct awaited){ 0 }))
		focus_on_memory(request, timeline, &peak);
	selection_close(&selection);
}

/* Opens on the last rank's arrival, with the whole wait in view. */
static void focus_on_arrival(struct timeline *timeline, int64_t rank, const struct awaited *awaited)
{
	size_t waiting = timeline_row_of_collective(timeline, rank, awaited->waiting->call.start);
	if (waiting == NO_SLICE)
		return;

	const struct slice *slice = slice_of_row(timeline, waiting);
	timeline->focus = waiting;
	timeline->focus_time = (struct interval){ .start = slice->start, .end = slice->end };
	if (!awaited->arriving)
		return;

	size_t arriving = timeline_row_of_collective(timeline, awaited->last_rank, awaited->arriving->call.start);
	if (arriving != NO_SLICE)
		timeline->focus = arriving;
}

/* Stacks the waiting rank and the one that it waited for. */
static void show_wait_of(const struct request *request, struct timeline *timeline, const struct awaited *awaited)
{
	int64_t rank = request->query->subject.rank;
	int64_t other = awaited->arriving ? awaited->last_rank : rank;
	struct scope pair = request->query->scope;
	pair.ranks = intern_format(request->context->dataset->pool, "%" PRId64 ",%" PRId64, rank, other);

	struct selection selection = selection_within(request, &pair);
	if (selection_open(&selection) && gather_ranks(request, &selection, timeline, awaited))
		focus_on_arrival(timeline, rank, awaited);
	selection_close(&selection);
}

static void show_wait(const struct request *request, struct timeline *timeline)
{
	const struct subject *subject = &request->query->subject;
	struct selection fork = selection_fork(request->selection);
	const struct collectives *collectives = collectives_of(&fork, plan_peer_waits(&fork));
	struct awaited awaited = { 0 };
	if (collectives)
		awaited = find_awaited(collectives, subject->rank, subject->time);
	else
		table_fail(request->table, fork.table->outcome, "%s", fork.table->problem);
	selection_join(request->selection, &fork);
	if (!collectives)
		return;

	if (awaited.waiting)
		show_wait_of(request, timeline, &awaited);
	else
		table_fail(request->table, OUTCOME_NO_DATA,
			   _("Rank %" PRId64 " is in no communication call at that time."), subject->rank);
	analysis_release(collectives);
}

static void show_pipeline(const struct request *request, struct timeline *timeline)
{
	const struct cores *cores = explained_cores(request->selection);
	if (!cores)
		return;

	/* --item is parsed before the input is known to be a kernel. A core that is typed in full is shown alone. */
	struct text_pool *pool = request->context->dataset->pool;
	struct subject wanted = request->query->subject;
	bool typed = wanted.kind != SUBJECT_NONE && wanted.kind != SUBJECT_CORE;
	if (typed)
		wanted = parse_core_subject(subject_text(&wanted, pool), pool);

	struct shown_cores shown = choose_cores(cores, wanted.launch, wanted.name, !typed);
	if (!shown.list.count)
		refuse_unknown_core(request->table, wanted.name);
	else if (wanted.name && isnan(shown.list.items[0]->duration))
		refuse_untraced_core(request->table, shown.list.items[0]);
	else if (timeline_gather_pipeline(timeline, request->selection, &shown))
		explain_pipeline(request->table, cores, &shown);
	else if (request->table->outcome == OUTCOME_DONE)
		refuse_for_lack(request->selection, RECORDS_PIPELINE);

	free(shown.list.items);
	analysis_release(cores);
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	struct timeline *timeline = allocate(1, sizeof(*timeline));
	table->source = (struct row_source){ .cell = cell_of, .release = release, .context = timeline };

	enum family family = request->selection->captures.items[0]->family;
	if (family == FAMILY_KERNEL)
		show_pipeline(request, timeline);
	else if (family == FAMILY_HOST)
		table_fail(table, OUTCOME_NO_DATA, _("Host files have no timeline; that needs a capture of the job."));
	else if (request->query->subject.kind == SUBJECT_WAIT)
		show_wait(request, timeline);
	else if (request->query->subject.kind == SUBJECT_MEMORY)
		show_memory(request, timeline);
	else
		show_job(request, timeline);

	table->row_count = timeline->row_count;
}

static bool open_arrivals(struct drill *drill)
{
	drill->label = table_text_at(drill->table, drill->row, "name");
	drill->next.view = &arrivals_view;
	drill->next.subject = (struct subject){
		.kind = SUBJECT_COLLECTIVE,
		.name = drill->label,
		.rank = table_integer_at(drill->table, drill->row, "rank"),
	};

	widen_to_all_ranks(&drill->next.scope);

	/* A name may come again in each step. */
	int64_t step = slice_of_row(drill->table->source.context, drill->row)->step;
	if (step != NO_ID)
		drill->next.scope.steps = intern_format(drill->pool, "%" PRId64, step);
	return true;
}

static bool open_row(struct drill *drill)
{
	if (lane_of_row(drill->table->source.context, drill->row)->kind == LANE_COLLECTIVES_ALONE)
		return open_arrivals(drill);

	int64_t call = table_integer_at(drill->table, drill->row, "call");
	if (call == NONE)
		return false;

	drill_to_rank(drill);
	drill_to_call(drill, call);
	if (lane_of_row(drill->table->source.context, drill->row)->kind == LANE_PIPE) {
		drill->next.view = &instruction_view;
		drill->label = table_text_at(drill->table, drill->row, "name");
	}
	return true;
}

const struct view timeline_view = {
	.name = "timeline",
	.title = N_("Timeline"),
	.help = N_("Steps, streams, communication and host threads of up to 8 ranks in lanes; for one rank, also its "
		   "counters. Of a simulated kernel, the pipes of a core such as core3.veccore0 or core3, or with "
		   "--item all every core"),
	.shape = SHAPE_SPANS,
	.needs = RECORDS_KERNELS,
	.answers_from_other_records = true,
	.useful_records = { RECORDS_KERNELS, RECORDS_COLLECTIVES, RECORDS_PIPELINE },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "lane name start_us duration_us rank core",
	.build = build,
	.open_row = open_row,
	.parse_subject = parse_event_subject,
};
