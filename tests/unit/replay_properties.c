/* A job is run, a change is predicted from its capture, and the job is run again with the change. The two must agree.
 */
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "base/text.h"
#include "demo/generate.h"
#include "unit.h"

#define TOLERANCE_PCT 2.0

enum { JOBS_OF_A_KIND = 8, QUESTIONS_OF_A_JOB = 4, MOST_CHANGES = 3 };

/* Real queues hold hundreds of items, so only a long step fills them. */
enum { LAYERS_THAT_FILL_QUEUES = 180 };

enum layout { ONE_RANK, DATA_PARALLEL, TENSOR_AND_DATA_PARALLEL, TWO_STAGES, MANY_STAGES };

/* What all the jobs of one test share. The rest is drawn. */
struct kind {
	enum layout layout;
	const char *outputs;
	bool tables_only;
	bool host_runs_ahead; /* nothing synchronises at the end of a step */
	bool bounded_queues;
	bool late_rank_uncaptured;
	bool replicas_without_kernels;
};

struct drawn_job {
	const struct kind *kind;
	struct random random;
	int64_t ranks, stages;
	int64_t late_rank; /* or NONE */
	int64_t longest_kernel_us;
	struct buffer fields; /* of the recipe, with apostrophes for quotes */
};

struct question {
	char texts[MOST_CHANGES][32];
	size_t count;
};

static const char *const kernel_types[] = { "MatMulV3", "Cast", "RmsNorm" };

/*
 * Long kernels keep the host far ahead, and so a slow host makes no rank late. Kernel tables need that because they do
 * not show the host. An uncaptured rank needs it to be late by over 100 us, since shorter waits are not put down to it.
 */
static bool has_long_kernels(const struct kind *kind)
{
	return kind->tables_only || kind->late_rank_uncaptured;
}

static int64_t draw(struct drawn_job *job, int64_t low, int64_t high)
{
	return random_between(&job->random, low, high);
}

static bool one_in(struct drawn_job *job, int64_t cases)
{
	return draw(job, 1, cases) == 1;
}

/* Each number has a statement of its own, because C does not fix the order in which arguments are drawn. */
static void add_number(struct drawn_job *job, const char *key, int64_t low, int64_t high)
{
	buffer_format(&job->fields, "'%s': %" PRId64 ", ", key, draw(job, low, high));
}

static void add_machine(struct drawn_job *job)
{
	buffer_add(&job->fields, "'machine': {");
	add_number(job, "host_us", 5, job->kind->tables_only ? 10 : 120);
	add_number(job, "launch_us", 4, job->kind->tables_only ? 8 : 30);
	add_number(job, "launch_latency_us", 0, 12);
	add_number(job, "stream_latency_us", 1, 4);
	add_number(job, "sync_latency_us", 8, 65);

	if (job->kind->bounded_queues) {
		add_number(job, "queue_depth", 300, 400);
		add_number(job, "launch_depth", 300, 400);
	}
	buffer_add(&job->fields, "'ranks_per_clock': 2}, ");
}

static void add_group(struct drawn_job *job, const char *name, int64_t size, int64_t stride, const char *after)
{
	buffer_format(&job->fields, "{'name': '%s', 'size': %" PRId64 ", 'stride': %" PRId64 "}%s", name, size, stride,
		      after);
}

static void add_layout(struct drawn_job *job)
{
	enum layout layout = job->kind->layout;
	int64_t slices = layout == TENSOR_AND_DATA_PARALLEL ? 2 : 1;
	int64_t replicas = layout == DATA_PARALLEL ? draw(job, 3, 4) : 2;
	if (layout == ONE_RANK || layout == MANY_STAGES)
		replicas = 1;

	job->stages = layout == TWO_STAGES ? 2 : 1;
	if (layout == MANY_STAGES)
		job->stages = draw(job, 3, 4);
	job->ranks = slices * replicas * job->stages;

	buffer_format(&job->fields, "'ranks': %" PRId64 ", 'groups': [", job->ranks);
	add_group(job, "tp", slices, 1, ", ");
	add_group(job, "dp", replicas, slices, ", ");
	add_group(job, "pp", job->stages, slices * replicas, "], ");

	if (job->stages > 1) {
		buffer_add(&job->fields, "'pipeline': {");
		add_number(job, "micro_batches", 2, 4);
		add_number(job, "us", 50, 400);
		buffer_add(&job->fields, "'group': 'pp', 'mb': 1}, ");
	}
}

/* A rank can be put on time only where it has replicas to be compared with. */
static void add_late_rank(struct drawn_job *job)
{
	static const char *const causes[] = { "compute", "loader", "host" };
	const struct kind *kind = job->kind;
	bool has_replicas = kind->layout != ONE_RANK && kind->layout != MANY_STAGES;

	job->late_rank = NONE;
	if (!has_replicas || kind->replicas_without_kernels || (!kind->late_rank_uncaptured && one_in(job, 2)))
		return;

	job->late_rank = draw(job, 0, job->ranks - 1);
	buffer_format(&job->fields, "'late': [{'rank': %" PRId64 ", ", job->late_rank);
	add_number(job, "us", 1000, 6000);
	add_number(job, "slower_pct", 20, 100);
	buffer_format(&job->fields, "'cause': '%s'}], ", causes[draw(job, 0, has_long_kernels(kind) ? 1 : 2)]);

	if (kind->late_rank_uncaptured)
		buffer_format(&job->fields, "'uncaptured': '%" PRId64 "', ", job->late_rank);
}

static void add_kernel(struct drawn_job *job, const char *type, const char *after)
{
	buffer_add(&job->fields, "{");
	add_number(job, "us", job->longest_kernel_us / 5, job->longest_kernel_us);
	buffer_format(&job->fields, "'type': '%s'}%s", type, after);
}

static void add_all_reduce(struct drawn_job *job, const char *group, bool hidden)
{
	buffer_add(&job->fields, ", {");
	add_number(job, "us", job->longest_kernel_us / 4, job->longest_kernel_us * 3);
	buffer_format(&job->fields, "'collective': 'allReduce', 'mb': 1, 'group': '%s', 'hidden': %s}", group,
		      hidden ? "true" : "false");
}

static void add_layers(struct drawn_job *job, const char *pass, int64_t layers)
{
	enum layout layout = job->kind->layout;
	buffer_format(&job->fields, "{'pass': '%s', 'repeat': %" PRId64 ", 'ops': [", pass, layers);
	for (size_t i = 0; i < COUNT_OF(kernel_types); i++)
		add_kernel(job, kernel_types[i], i + 1 < COUNT_OF(kernel_types) ? ", " : "");

	if (layout == TENSOR_AND_DATA_PARALLEL)
		add_all_reduce(job, "tp", false);
	if (text_equal(pass, "backward") && (layout == DATA_PARALLEL || layout == TENSOR_AND_DATA_PARALLEL))
		add_all_reduce(job, "dp", !one_in(job, 3));
	buffer_add(&job->fields, "]}, ");
}

static void add_blocks(struct drawn_job *job)
{
	const struct kind *kind = job->kind;
	int64_t layers = job->stages > 1 ? 2 : draw(job, 3, 6);
	if (kind->bounded_queues)
		layers = LAYERS_THAT_FILL_QUEUES;
	job->longest_kernel_us = has_long_kernels(kind) ? draw(job, 1500, 3000) : draw(job, 40, 600);

	buffer_add(&job->fields, "'blocks': [");
	if (one_in(job, 2))
		buffer_add(&job->fields, "{'ops': [{'copy': true, 'mb': 1, 'us': 150}]}, ");
	add_layers(job, "forward", layers);
	if (job->stages == 1 && !kind->host_runs_ahead && one_in(job, 3))
		buffer_add(&job->fields, "{'ops': [{'synchronize': 'stream'}]}, ");
	add_layers(job, "backward", layers);

	buffer_add(&job->fields, "{'ops': [{'join': true}");
	if (kind->layout == TWO_STAGES)
		add_all_reduce(job, "dp", false);
	buffer_add(&job->fields, ", ");
	add_kernel(job, "ApplyAdamW", ", ");

	/* A latency shows only where something waits, so each step has a kernel that outlasts a launch and a sync. */
	buffer_add(&job->fields, "{'type': 'ReduceSum', 'us': 500}, {'type': 'Sqrt', 'us': 20}");

	bool whole_device = one_in(job, 2);
	if (!kind->host_runs_ahead)
		buffer_format(&job->fields, ", {'synchronize': '%s'}", whole_device ? "device" : "stream");
	buffer_add(&job->fields, "]}]");
}

static struct drawn_job draw_job(const struct kind *kind, uint64_t seed)
{
	struct drawn_job job = { .kind = kind, .random = { .state = seed } };
	buffer_format(&job.fields, "'seed': %" PRIu64 ", 'outputs': '%s', ", seed, kind->outputs);
	buffer_add(&job.fields, "'steps': 3, 'clock_skew_us': 900000, ");
	add_number(&job, "noise_pct", 0, 4);

	/* These are the second replicas of both stages. */
	if (kind->replicas_without_kernels)
		buffer_add(&job.fields, "'without_kernels': '1,3', ");

	add_machine(&job);
	add_layout(&job);
	add_late_rank(&job);
	add_blocks(&job);
	return job;
}

enum target { KERNEL_TYPE, NETWORK, ONE_DEVICE, HOST, LATE_RANK, TARGET_COUNT };

/* Whether the capture holds what a prediction of such a change needs. */
static bool can_be_known(const struct drawn_job *job, enum target target)
{
	const struct kind *kind = job->kind;
	if (target == LATE_RANK)
		return job->late_rank != NONE;

	/* Any other change would also move the uncaptured rank, whose arrivals the replay takes as given. */
	if (kind->late_rank_uncaptured)
		return false;

	if (target == NETWORK)
		return job->ranks > 1;
	if (target == ONE_DEVICE)
		return !kind->replicas_without_kernels;
	return target != HOST || !kind->tables_only;
}

static void draw_change(struct drawn_job *job, enum target target, char *text, size_t size)
{
	/* Without a trace, a kernel that takes no time would uncover a host that nothing has shown. */
	static const char *const speeds[] = { "0.5", "1.3", "2", "4", "inf" };
	int64_t speed_count = job->kind->tables_only ? 3 : (int64_t)COUNT_OF(speeds);
	const char *speed = speeds[draw(job, 0, speed_count - 1)];

	if (target == KERNEL_TYPE)
		snprintf(text, size, "type=%s:%s", kernel_types[draw(job, 0, COUNT_OF(kernel_types) - 1)], speed);
	else if (target == ONE_DEVICE)
		snprintf(text, size, "rank=%" PRId64 ":%s", draw(job, 0, job->ranks - 1), speed);
	else if (target == LATE_RANK)
		snprintf(text, size, "on-time:%" PRId64, job->late_rank);
	else
		snprintf(text, size, "%s:%s", target == HOST ? "host" : "network", speed);
}

/* It has at most `most` changes, each of another target. */
static struct question draw_question(struct drawn_job *job, size_t most)
{
	struct question question = { 0 };
	bool asked[TARGET_COUNT] = { false };

	for (size_t tries = 0; question.count == 0 || (question.count < most && tries < 2 * most); tries++) {
		enum target target = (enum target)draw(job, 0, TARGET_COUNT - 1);
		if (asked[target] || !can_be_known(job, target))
			continue;

		asked[target] = true;
		draw_change(job, target, question.texts[question.count], sizeof(question.texts[0]));
		question.count++;
	}
	return question;
}

/* The caller frees the recipe. */
static char *recipe_with(const struct drawn_job *job, const struct question *question)
{
	struct buffer recipe = { 0 };
	buffer_format(&recipe, "{%s, 'changes': [", job->fields.bytes);
	for (size_t i = 0; i < question->count; i++)
		buffer_format(&recipe, "%s'%s'", i ? ", " : "", question->texts[i]);
	buffer_add(&recipe, "]}");

	for (char *at = recipe.bytes; *at; at++)
		if (*at == '\'')
			*at = '"';
	return recipe.bytes;
}

static double rerun_step_us(const struct drawn_job *job, const struct question *question)
{
	char *recipe = recipe_with(job, question);
	int64_t step = true_step_time(recipe);
	free(recipe);

	assert_true(step > 0);
	return (double)step / 1000;
}

/* What all the changes save together, or NAN if the replay refuses. */
static double predicted_saving_us(const struct made *made, const struct question *question)
{
	struct query query = { .view = &what_if_view };
	for (size_t i = 0; i < question->count; i++)
		change_list_add(&query.changes, intern(made->pool, question->texts[i]));

	struct result result = query_run(&query, &made->context, NULL);
	int64_t saved = NONE;
	if (result_problem(&result))
		printf("# refused: %s\n", result_problem(&result));
	else
		saved = table_integer_at(result.table, result.table->row_count - 1, "saved_us");

	result_free(&result);
	return saved == NONE ? NAN : (double)saved / 1000;
}

/* Prints all that is needed to repeat a miss with make-job. */
static bool prediction_holds(const struct drawn_job *job, const struct made *made, const struct question *question)
{
	double step = rerun_step_us(job, &(struct question){ 0 });
	double saved = step - rerun_step_us(job, question);
	double predicted = predicted_saving_us(made, question);

	double error_pct = 100 * fabs(predicted - saved) / step;
	if (error_pct <= TOLERANCE_PCT)
		return true;

	char *recipe = recipe_with(job, question);
	printf("# off by %.1f%% of %.0f us: saved %.0f, predicted %.0f: %s\n", error_pct, step, saved, predicted,
	       recipe);
	free(recipe);
	return false;
}

static void check_kind(struct kind kind, uint64_t first_seed)
{
	int misses = 0;

	for (uint64_t seed = first_seed; seed < first_seed + JOBS_OF_A_KIND; seed++) {
		struct drawn_job job = draw_job(&kind, seed);
		struct made *made = made_open(1, "{%s}", job.fields.bytes);

		/* Half of the questions have one change, and the others have several. */
		for (int i = 0; i < QUESTIONS_OF_A_JOB; i++) {
			struct question question = draw_question(&job, i % 2 ? MOST_CHANGES : 1);
			if (!prediction_holds(&job, made, &question))
				misses++;
		}

		made_close(made);
		buffer_free(&job.fields);
	}
	assert_int_equal(misses, 0);
}

#define TRACES "text trace"
#define DATABASES "db analysis"
#define TABLES "text"

TEST(replay_predicts_one_rank)
{
	check_kind((struct kind){ .layout = ONE_RANK, .outputs = TRACES }, 100);
}

TEST(replay_predicts_data_parallel_jobs)
{
	check_kind((struct kind){ .layout = DATA_PARALLEL, .outputs = TRACES }, 200);
}

TEST(replay_predicts_jobs_with_two_communicators)
{
	check_kind((struct kind){ .layout = TENSOR_AND_DATA_PARALLEL, .outputs = TRACES }, 300);
}

TEST(replay_predicts_two_stages)
{
	check_kind((struct kind){ .layout = TWO_STAGES, .outputs = TRACES }, 400);
}

TEST(replay_predicts_longer_pipelines)
{
	check_kind((struct kind){ .layout = MANY_STAGES, .outputs = TRACES }, 500);
}

TEST(replay_predicts_from_databases)
{
	check_kind((struct kind){ .layout = DATA_PARALLEL, .outputs = DATABASES }, 600);
}

TEST(replay_predicts_a_host_that_runs_ahead)
{
	check_kind((struct kind){ .layout = DATA_PARALLEL, .outputs = TRACES, .host_runs_ahead = true }, 700);
}

TEST(replay_predicts_a_host_that_full_queues_block)
{
	check_kind((struct kind){ .layout = ONE_RANK, .outputs = TRACES, .bounded_queues = true }, 800);
}

TEST(replay_predicts_an_uncaptured_rank_on_time)
{
	check_kind((struct kind){ .layout = DATA_PARALLEL, .outputs = TRACES, .late_rank_uncaptured = true }, 900);
}

TEST(replay_predicts_data_parallel_jobs_from_tables)
{
	check_kind((struct kind){ .layout = DATA_PARALLEL, .outputs = TABLES, .tables_only = true }, 1000);
}

TEST(replay_predicts_two_communicators_from_tables)
{
	check_kind((struct kind){ .layout = TENSOR_AND_DATA_PARALLEL, .outputs = TABLES, .tables_only = true }, 1100);
}

TEST(replay_predicts_two_stages_from_tables)
{
	check_kind((struct kind){ .layout = TWO_STAGES, .outputs = TABLES, .tables_only = true }, 1200);
}

TEST(replay_predicts_replicas_without_kernel_tables)
{
	struct kind kind = {
		.layout = TWO_STAGES, .outputs = TABLES, .tables_only = true, .replicas_without_kernels = true
	};
	check_kind(kind, 1300);
}

static double column_sum(const struct made *made, const char *view, const char *column)
{
	struct result result = made_run(made, (struct query){ .view = view_named(view) });
	size_t number = table_column(result.table, column);

	double sum = 0;
	for (size_t row = 0; row < result.table->row_count; row++) {
		double value = table_row(result.table, row)[number].real;
		sum += isnan(value) ? 0 : value;
	}

	result_free(&result);
	return sum;
}

TEST(stakes_fit_in_the_step_and_a_large_loss_has_some)
{
	enum { JOBS = 40, FIRST_SEED = 5000 };
	const char *const outputs[] = { TRACES, TABLES, DATABASES };

	for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + JOBS; seed++) {
		struct kind kind = {
			.layout = (enum layout)(seed % (MANY_STAGES + 1)),
			.outputs = outputs[seed % COUNT_OF(outputs)],
			.host_runs_ahead = seed % 4 == 0,
		};
		struct drawn_job job = draw_job(&kind, seed);
		struct made *made = made_open(1, "{%s}", job.fields.bytes);

		double stakes = column_sum(made, "findings", "stake_pct");
		double lost =
			column_sum(made, "verdict", "free_pct") + column_sum(made, "verdict", "communication_pct");
		if (stakes > 100.5 || (lost >= 25 && stakes < 5))
			fail_msg("%.0f%% is lost, and the stakes are %.0f%%: %s", lost, stakes, job.fields.bytes);

		made_close(made);
		buffer_free(&job.fields);
	}
}
