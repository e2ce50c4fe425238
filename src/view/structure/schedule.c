/* The pipeline's schedule: pass by pass, and summed for each stage. */
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "model/calls/model_fields.h"
#include "view/drill.h"
#include "view/replay/changed_job.h"
#include "wording/pipeline.h"

enum { RANK, STAGE, STEP, PASS, MICRO_BATCH, START, DURATION, WAIT, BLOCK, LAYERS, JOB_TIME, CAPTURE, DEVICE };

static const struct column columns[] = {
	[RANK] = { .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID },
	[STAGE] = { STAGE_FIELDS },
	[STEP] = { .id = "step", .title = N_("Step"), .help = N_("Step number"), .unit = UNIT_ID },
	[PASS] = { .id = "pass",
		   .title = N_("Pass"),
		   .help = N_("forward, backward (with its recomputation) or optimizer; missing for a wait"),
		   .unit = UNIT_TEXT,
		   .term = true },
	[MICRO_BATCH] = { MICRO_BATCH_FIELDS },
	[START] = { .id = "start_us",
		    .title = N_("Start us"),
		    .help = N_("Start, from that rank's first task"),
		    .unit = UNIT_INSTANT },
	[DURATION] = { .id = "duration_us",
		       .title = N_("Duration"),
		       .help = N_("From its first kernel to its last, with the gaps between them"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[WAIT] = { .id = "wait",
		   .title = N_("Wait"),
		   .help = N_("warm-up or drain, which even stages would have too, or imbalance"),
		   .unit = UNIT_TEXT,
		   .term = true },
	[BLOCK] = { .id = "block",
		    .title = N_("Block"),
		    .help = N_("F or B with the micro-batch, or Opt"),
		    .unit = UNIT_TEXT },
	[LAYERS] = { .id = "layers",
		     .title = NC_("count", "Layers"),
		     .help = N_("How many the pass ran"),
		     .unit = UNIT_COUNT },
	[JOB_TIME] = { .id = "job_start_us",
		       .title = N_("On one clock"),
		       .help = N_("Start, on a clock that all ranks share"),
		       .unit = UNIT_INSTANT,
		       .hidden = true },
	[CAPTURE] = { .id = "capture",
		      .title = N_("Capture"),
		      .help = N_("The capture's path below the input"),
		      .unit = UNIT_PATH,
		      .hidden = true },
	[DEVICE] = { .id = "device",
		     .title = N_("Device"),
		     .help = N_("Device number on its host"),
		     .unit = UNIT_ID,
		     .hidden = true },
};

enum {
	STAGE_NUMBER,
	STAGE_RANKS,
	STAGE_LAYERS,
	STAGE_MICRO_BATCHES,
	STAGE_FORWARD,
	STAGE_BACKWARD,
	STAGE_WARM_UP,
	STAGE_IMBALANCE,
	STAGE_DRAIN,
	STAGE_BUBBLE,
	STAGE_BUBBLE_SHARE,
	STAGE_EVEN_SHARE,
};

#define STAGE_TIME(column_id, column_title, column_help) \
	{ \
		.id = (column_id), .title = (column_title), .help = (column_help), .unit = UNIT_TIME, \
		.largest_first = true \
	}

static const struct column stage_columns[] = {
	[STAGE_NUMBER] = { STAGE_FIELDS, .key = true },
	[STAGE_RANKS] = { .id = "ranks",
			  .title = NC_("count", "Ranks"),
			  .help = N_("How many of its ranks are averaged"),
			  .unit = UNIT_COUNT },
	[STAGE_LAYERS] = { .id = "layers",
			   .title = NC_("count", "Layers"),
			   .help = N_("How many the pass ran"),
			   .unit = UNIT_COUNT },
	[STAGE_MICRO_BATCHES] = { .id = "micro_batches",
				  .title = N_("Micro-batches"),
				  .help = N_("Forward passes in a step"),
				  .unit = UNIT_COUNT },
	[STAGE_FORWARD] = STAGE_TIME("forward_us", N_("Forward"), N_("One forward pass")),
	[STAGE_BACKWARD] = STAGE_TIME("backward_us", N_("Backward"), N_("One backward pass, with its recomputation")),
	[STAGE_WARM_UP] = STAGE_TIME("warm_up_us", N_("Warm-up"), N_("Waiting for the pipeline to fill")),
	[STAGE_IMBALANCE] = STAGE_TIME("imbalance_us", N_("Imbalance"),
				       N_("Waiting beyond what even stages would, with the sends themselves")),
	[STAGE_DRAIN] = STAGE_TIME("drain_us", N_("Drain"), N_("Waiting for the pipeline to empty")),
	[STAGE_BUBBLE] = STAGE_TIME("bubble_us", N_("Bubble"), N_("The three waits together, in a step")),
	[STAGE_BUBBLE_SHARE] = { .id = "bubble_pct",
				 .title = N_("Bubble%"),
				 .help = N_("Of the time from the first stage's first pass to its last"),
				 .unit = UNIT_PERCENT,
				 .largest_first = true },
	[STAGE_EVEN_SHARE] = { .id = "even_bubble_pct",
			       .title = N_("If even%"),
			       .help = N_("The same in theory: (stages - 1) / (micro-batches + stages - 1)"),
			       .unit = UNIT_PERCENT },
};

/* NULL for a wait. */
static const char *block_label(struct table *table, const struct schedule_entry *entry)
{
	if (entry->pass == PASS_UNKNOWN)
		return NULL;
	if (entry->pass == PASS_OPTIMIZER)
		return "Opt";

	const char *letter = entry->pass == PASS_FORWARD ? "F" : "B";
	return entry->micro_batch == NONE ? letter : table_format(table, "%s%" PRId64, letter, entry->micro_batch);
}

static void add_entry_rows(struct table *table, const struct schedule *schedule)
{
	EACH(entry, schedule->entries) {
		union cell *row = table_add_row(table);
		row[STAGE].integer = entry->stage;
		row[STEP].integer = entry->step;
		row[PASS].text = pass_name(entry->pass);
		row[MICRO_BATCH].integer = entry->micro_batch;
		row[WAIT].text = wait_kind_name(entry->wait);
		row[BLOCK].text = block_label(table, entry);
		row[LAYERS].integer = entry->layers;
		row[JOB_TIME].integer = rounded(entry->start);
		row[START].integer = rounded(entry->start);
		row[DURATION].integer = rounded(entry->end - entry->start);

		const struct graph_rank *rank = entry->rank;
		if (!rank)
			continue;

		row[START].integer -= rank->clock_shift + rank->first_task;
		row[RANK].integer = rank->number;
		row[CAPTURE].text = rank->capture->name;
		row[DEVICE].integer = rank->device;
	}

	table->plot =
		(struct plot){ .x = "job_start_us", .y = "stage", .colour = COLOUR_COMPUTING, .is_schedule = true };
}

static void add_stage_rows(struct table *table, const struct schedule *schedule)
{
	const struct pipeline *pipeline = &schedule->pipeline;

	EACH(stage, schedule->stages) {
		union cell *row = table_add_row(table);
		row[STAGE_NUMBER].integer = stage->stage;
		row[STAGE_RANKS].integer = schedule->simulated ? NONE : stage->ranks;
		row[STAGE_LAYERS].integer = stage->layers;
		row[STAGE_MICRO_BATCHES].integer = stage->micro_batches;
		row[STAGE_FORWARD].integer = stage->forward > 0 ? rounded(stage->forward) : NONE;
		row[STAGE_BACKWARD].integer = stage->backward > 0 ? rounded(stage->backward) : NONE;
		if (!schedule->has_waits)
			continue;

		row[STAGE_WARM_UP].integer = rounded(stage->waits[WAIT_WARM_UP]);
		row[STAGE_IMBALANCE].integer = rounded(stage->waits[WAIT_IMBALANCE]);
		row[STAGE_DRAIN].integer = rounded(stage->waits[WAIT_DRAIN]);
		row[STAGE_BUBBLE].integer = rounded(stage_wait(stage));
		row[STAGE_BUBBLE_SHARE].real = 100 * stage_wait(stage) / fmax(stage->length, 1);
		if (pipeline->fault == PIPELINE_IS_1F1B)
			row[STAGE_EVEN_SHARE].real =
				100 * theoretical_bubble(pipeline->stages, pipeline->micro_batches);
	}
}

static void caption_schedule(const struct changed_job *job, const struct schedule *schedule)
{
	struct table *table = job->request->table;
	struct buffer caption = { 0 };
	add_changes_made(&caption, job);

	if (schedule->simulated) {
		start_sentence(&caption);
		buffer_add(&caption, _("This step is simulated from the mean time of each pass."));
	}
	if (schedule->has_waits) {
		add_bubble(&caption, schedule, table);
		add_pipeline_fault(&caption, &schedule->pipeline);
	}
	table->caption = table_take_text(table, &caption);

	if (schedule->lacks_first_stage)
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("no rank is known to be of the first stage, so the waits before a stage's first pass and "
			    "after its last are left out"));
}

typedef void row_adder(struct table *table, const struct schedule *schedule);

static void build(const struct request *request, row_adder *add_rows)
{
	struct changed_job job;
	struct replay replay = { 0 };

	if (measured_job_open(&job, request) && replay_changed_job(&job, &replay)) {
		struct schedule schedule = schedule_of(&replay, &request->query->scope);
		add_rows(request->table, &schedule);
		if (schedule.stages.count)
			caption_schedule(&job, &schedule);
		schedule_free(&schedule);
	}

	request->table->when_empty = _("No forward or backward pass can be told from these kernels.");
	replay_free(&replay);
	changed_job_close(&job);
}

static void build_schedule(const struct request *request)
{
	build(request, add_entry_rows);
}

static void build_stages(const struct request *request)
{
	struct table *table = request->table;
	build(request, add_stage_rows);

	if (table->row_count > 1 && table->caption && !request->query->changes.count) {
		struct buffer caption = { 0 };
		buffer_add(&caption, table->caption);
		start_sentence(&caption);
		buffer_add(&caption,
			   _("The profiler's own Bubble counts only hcom_receive, and is 0 with batchSendRecv."));
		table->caption = table_take_text(table, &caption);
	}
}

/* A pass leads to its parts on that stage, and a wait to the communication calls of its rank. */
static bool open_entry(struct drill *drill)
{
	if (!table_text_at(drill->table, drill->row, "capture"))
		return false;

	int64_t step = table_integer_at(drill->table, drill->row, "step");
	if (step != NONE)
		drill->next.scope.steps = intern_format(drill->pool, "%" PRId64, step);

	if (table_text_at(drill->table, drill->row, "wait")) {
		drill_to_rank(drill);
		drill->next.view = &collective_calls_view;
		return true;
	}

	if (table_integer_at(drill->table, drill->row, "stage") != NONE)
		drill_into(drill, "stage");
	drill_into(drill, "pass");
	if (table_integer_at(drill->table, drill->row, "micro_batch") != NONE)
		drill_into(drill, "micro_batch");

	drill->next.view = &operators_view;
	drill->next.group_by = "part";
	return true;
}

static bool open_stage(struct drill *drill)
{
	if (table_integer_at(drill->table, drill->row, "stage") != NONE)
		drill_into(drill, "stage");

	drill->next.view = &operators_view;
	drill->next.group_by = "part,pass";
	return true;
}

const struct view schedule_view = {
	.name = "schedule",
	.title = N_("Schedule"),
	.help = N_("Each rank's forward and backward passes, micro-batch by micro-batch, and the waits between them"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "stage rank step block wait start_us duration_us layers",
	.takes_changes = true,
	.build = build_schedule,
	.open_row = open_entry,
};

const struct view stages_view = {
	.name = "stages",
	.title = N_("Pipeline stages"),
	.help = N_("Each stage's layers and passes, and its bubble split into warm-up, imbalance and drain"),
	.needs = RECORDS_KERNELS,
	.columns = stage_columns,
	.column_count = COUNT_OF(stage_columns),
	.lead = "stage layers forward_us backward_us warm_up_us imbalance_us drain_us bubble_pct even_bubble_pct",
	.takes_changes = true,
	.build = build_stages,
	.open_row = open_stage,
};
