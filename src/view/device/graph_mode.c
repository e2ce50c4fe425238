/* What msprof says of jobs in graph mode: their iterations, and the operators that the compiler fused. */
#include <inttypes.h>

#include "analysis/steps/graph_steps.h"
#include "records/device.h"
#include "view/drill.h"
#include "view/request.h"

enum { MODEL = PLACE_COLUMN_COUNT, ITERATION, DURATION, DATA_WAIT, PASSES, REFRESH, REDUCTIONS, REDUCTION_TIME, BAR };

static const struct column step_columns[] = {
	PLACE_COLUMNS,
	[MODEL] = { .id = "model",
		    .title = N_("Model"),
		    .help = N_("The compiled graph; missing for a framework's own steps"),
		    .unit = UNIT_ID,
		    .key = true },
	[ITERATION] = { .id = "iteration",
			.title = N_("Iteration"),
			.help = N_("Iteration number"),
			.unit = UNIT_ID,
			.key = true },
	[DURATION] = { .id = "iteration_us",
		       .title = N_("Length"),
		       .help = N_("The iteration's length"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[DATA_WAIT] = { .id = "data_wait_us",
			.title = N_("Data wait"),
			.help = N_("From the previous iteration's end to this forward pass (Data Aug Bound)"),
			.unit = UNIT_TIME,
			.largest_first = true },
	[PASSES] = { .id = "fp_bp_us",
		     .title = N_("FP to BP"),
		     .help = N_("From the start of the forward pass to the end of the backward pass"),
		     .unit = UNIT_TIME,
		     .largest_first = true },
	[REFRESH] = { .id = "refresh_us",
		      .title = N_("Refresh"),
		      .help = N_("From the end of the backward pass to that of the iteration"),
		      .unit = UNIT_TIME,
		      .largest_first = true },
	[REDUCTIONS] = { .id = "reductions",
			 .title = N_("Reductions"),
			 .help = N_("Number of gradient reductions"),
			 .unit = UNIT_COUNT,
			 .largest_first = true },
	[REDUCTION_TIME] = { .id = "reduce_us",
			     .title = N_("Reducing"),
			     .help = N_("Their total length"),
			     .unit = UNIT_TIME,
			     .largest_first = true },
	[BAR] = { .id = "bar",
		  .title = "",
		  .help = N_("Data wait, both passes, and refresh"),
		  .unit = UNIT_BAR,
		  .parts = { "fp_bp_us", "refresh_us", "data_wait_us" },
		  .colours = { COLOUR_COMPUTING, COLOUR_AMOUNT, COLOUR_FREE } },
};

static void add_step(const struct request *request, const struct capture *capture, const struct graph_step *step)
{
	union cell *row = add_placed_row(request, capture, step->device);
	if (!row)
		return;

	row[MODEL].integer = step->model;
	row[ITERATION].integer = step->iteration;
	row[DURATION].integer = step->duration;
	row[DATA_WAIT].integer = step->data_wait;
	row[PASSES].integer = time_between(step->forward_start, step->backward_end);
	row[REFRESH].integer = time_between(step->backward_end, step->end);
	row[REDUCTIONS].integer = step->reductions;
	row[REDUCTION_TIME].integer = step->reduction_time;
}

static void add_steps(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	graph_steps_vector steps = ordered_graph_steps(records);

	EACH(step, steps)
		if (scope_has_step(&request->query->scope, step->iteration))
			add_step(request, capture, step);

	free(steps.items);
}

static void build_steps(const struct request *request)
{
	request_visit(request, add_steps);
}

static bool open_step(struct drill *drill)
{
	int64_t iteration = table_cell(drill->table, drill->row, ITERATION).integer;

	drill_to_rank(drill);
	drill->next.view = &operators_view;
	drill->next.scope.steps = intern_format(drill->pool, "%" PRId64, iteration);
	drill->label = intern_format(drill->pool, _("iteration %s"), drill->next.scope.steps);
	return true;
}

const struct view step_trace_view = {
	.name = "step-trace",
	.title = N_("Graph iterations"),
	.help = N_("The iterations of a job in graph mode (step_trace)"),
	.needs = RECORDS_GRAPH_STEPS,
	.columns = step_columns,
	.column_count = COUNT_OF(step_columns),
	.lead = "iteration device iteration_us fp_bp_us refresh_us data_wait_us bar reduce_us reductions model rank",
	.build = build_steps,
	.open_row = open_step,
};

enum { FUSION_MODEL = PLACE_COLUMN_COUNT, NAME, ORIGINALS, BYTES };

static const struct column fusion_columns[] = {
	PLACE_COLUMNS,
	[FUSION_MODEL] = { .id = "model",
			   .title = N_("Model"),
			   .help = N_("The compiled graph"),
			   .unit = UNIT_TEXT,
			   .key = true },
	[NAME] = { .id = "name",
		   .title = N_("Fused operator"),
		   .help = N_("The operator that runs"),
		   .unit = UNIT_TEXT,
		   .key = true },
	[ORIGINALS] = { .id = "originals",
			.title = N_("Made from"),
			.help = N_("The operators that it replaces"),
			.unit = UNIT_TEXT },
	[BYTES] = { .id = "bytes",
		    .title = N_("Memory"),
		    .help = N_("Its inputs, outputs, weights and workspace together"),
		    .unit = UNIT_BYTES,
		    .largest_first = true },
};

static void add_fusions(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;

	EACH(fusion, fusions_in(records)) {
		union cell *row = add_placed_row(request, capture, fusion->device);
		if (!row)
			continue;

		row[FUSION_MODEL].text = fusion->model;
		row[NAME].text = fusion->name;
		row[ORIGINALS].text = fusion->originals;
		row[BYTES].integer = fusion->bytes;
	}
}

static void build_fusions(const struct request *request)
{
	request_visit(request, add_fusions);
}

static bool open_fusion(struct drill *drill)
{
	drill_to_rank(drill);
	drill_into(drill, "name");
	drill->next.view = &kernels_view;
	return true;
}

const struct view fusion_view = {
	.name = "fusion-op",
	.title = N_("Fused operators"),
	.help = N_("The operators that the graph compiler fused (fusion_op)"),
	.needs = RECORDS_FUSIONS,
	.columns = fusion_columns,
	.column_count = COUNT_OF(fusion_columns),
	.lead = "name bytes originals model rank device",
	.build = build_fusions,
	.open_row = open_fusion,
};
