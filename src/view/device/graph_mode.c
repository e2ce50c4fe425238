/* What msprof says of jobs in graph mode: their iterations, and the operators that the compiler fused. */
#include "base/number.h"
#include "records/device.h"
#include "view/drill.h"
#include "view/request.h"

enum { MODEL = PLACE_COLUMN_COUNT, ITERATION, DURATION, DATA_WAIT, PASSES, REFRESH, REDUCTIONS, REDUCTION_TIME };

static const struct column step_columns[] = {
	PLACE_COLUMNS,
	[MODEL] = { "model", N_("Model"), N_("The compiled graph; missing for a framework's own steps"), UNIT_ID,
		    .key = true },
	[ITERATION] = { "iteration", N_("Iteration"), N_("Iteration number"), UNIT_ID, .key = true },
	[DURATION] = { "iteration_us", N_("Length"), N_("The iteration's length"), UNIT_TIME, .largest_first = true },
	[DATA_WAIT] = { "data_wait_us", N_("Data wait"),
			N_("From the previous iteration's end to this forward pass (Data Aug Bound)"), UNIT_TIME,
			.largest_first = true },
	[PASSES] = { "fp_bp_us", N_("FP to BP"),
		     N_("From the start of the forward pass to the end of the backward pass"), UNIT_TIME,
		     .largest_first = true },
	[REFRESH] = { "refresh_us", N_("Refresh"), N_("From the end of the backward pass to that of the iteration"),
		      UNIT_TIME, .largest_first = true },
	[REDUCTIONS] = { "reductions", N_("Reductions"), N_("Number of gradient reductions"), UNIT_COUNT,
			 .largest_first = true },
	[REDUCTION_TIME] = { "reduce_us", N_("Reducing"), N_("Their total length"), UNIT_TIME, .largest_first = true },
	{ "bar", "", N_("Data wait, both passes, and refresh"), UNIT_BAR,
	  .parts = { "fp_bp_us", "refresh_us", "data_wait_us" } },
};

static int compare_models(const struct graph_step *a, const struct graph_step *b)
{
	return a->device != b->device ? compare_integers(a->device, b->device) : compare_integers(a->model, b->model);
}

static int by_iteration(const void *left, const void *right)
{
	const struct graph_step *a = left, *b = right;
	return compare_models(a, b) ? compare_models(a, b) : compare_integers(a->iteration, b->iteration);
}

static void add_steps(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	VECTOR(struct graph_step) steps = { 0 };
	EACH(step, graph_steps_in(records))
		VECTOR_PUSH(steps, *step);
	VECTOR_SORT(steps, by_iteration);
	EACH(step, steps) {
		/* The old layout repeats all iterations in the file of each. */
		bool follows = step > steps.items && compare_models(step - 1, step) == 0;
		bool wanted = !(follows && step[-1].iteration == step->iteration) &&
			      scope_has_step(&request->query->scope, step->iteration);
		union cell *row = wanted ? add_placed_row(request, capture, step->device) : NULL;
		if (!row)
			continue;
		follows = follows && step[-1].iteration + 1 == step->iteration;
		row[MODEL].integer = step->model;
		row[ITERATION].integer = step->iteration;
		row[DURATION].integer = step->duration;
		row[DATA_WAIT].integer = step->data_wait == NONE && follows ?
						 time_between(step[-1].end, step->forward_start) :
						 step->data_wait;
		row[PASSES].integer = time_between(step->forward_start, step->backward_end);
		row[REFRESH].integer = time_between(step->backward_end, step->end);
		row[REDUCTIONS].integer = step->reductions;
		row[REDUCTION_TIME].integer = step->reduction_time;
	}
	free(steps.items);
}

static void build_steps(const struct request *request)
{
	request_visit(request, add_steps);
}

static bool open_step(struct drill *drill)
{
	drill_to_rank(drill);
	drill->next.scope.steps =
		intern_format(drill->pool, "%lld", (long long)table_cell(drill->table, drill->row, ITERATION).integer);
	drill->label = intern_format(drill->pool, _("iteration %s"), drill->next.scope.steps);
	drill->next.view = &operators_view;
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

enum { NAME = MODEL + 1, ORIGINALS, BYTES };

static const struct column fusion_columns[] = {
	PLACE_COLUMNS,
	[MODEL] = { "model", N_("Model"), N_("The compiled graph"), UNIT_TEXT, .key = true },
	[NAME] = { "name", N_("Fused operator"), N_("The operator that runs"), UNIT_TEXT, .key = true },
	[ORIGINALS] = { "originals", N_("Made from"), N_("The operators that it replaces"), UNIT_TEXT },
	[BYTES] = { "bytes", N_("Memory"), N_("Its inputs, outputs, weights and workspace together"), UNIT_BYTES,
		    .largest_first = true },
};

static void add_fusions(void *context, const struct capture *capture, const struct records *records)
{
	EACH(fusion, fusions_in(records)) {
		union cell *row = add_placed_row(context, capture, fusion->device);
		if (!row)
			continue;
		row[MODEL].text = fusion->model;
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
