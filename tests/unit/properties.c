/* What must hold for any generated job. */
#include <inttypes.h>
#include <linux/magic.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/id_numbers.h"
#include "base/random.h"
#include "base/text.h"
#include "model/load.h"
#include "tests/unit/unit.h"
#include "view/drill.h"

enum { SEEDS = 12 };

static struct made *random_job(uint64_t seed, unsigned threads, const char *outputs)
{
	struct random random = { .state = seed };
	struct buffer ops = { 0 };
	for (int64_t count = random_between(&random, 2, 9); count--;) {
		int64_t us = random_between(&random, 1, 900);
		int64_t type = random_between(&random, 0, 3);
		buffer_format(&ops,
			      "{'type': 'Op%" PRId64 "', 'shapes': '%" PRId64 ",8;8', 'us': %" PRId64
			      ", 'gap_us': %" PRId64 ", '%s': [0.%d, 0.2, 0.3, 0.5]},",
			      type, us % 3, us, us % 50 + 1, type % 2 ? "cube" : "vector", (int)(us % 10));
		if (us % 3 == 0)
			buffer_format(&ops, "{'collective': 'allReduce', 'mb': 4, 'us': %" PRId64 ", 'hidden': %s},",
				      us / 2 + 1, us % 2 ? "true" : "false");
	}

	int64_t ranks = random_between(&random, 1, 5);
	int64_t steps = random_between(&random, 1, 3);
	struct made *made = made_open(threads,
				      "{'seed': %" PRIu64 ", 'ranks': %" PRId64 ", 'steps': %" PRId64
				      ", 'noise_pct': 30, 'clock_skew_us': 1e6, 'outputs': '%s',"
				      "'blocks': [{'range': 'body', 'repeat': 3, 'ops': [%s {'type': 'Last', 'us': "
				      "2000}]}, {'ops': [{'type': 'End', 'us': 7}]}]}",
				      seed, ranks, steps, outputs, ops.bytes);
	buffer_free(&ops);
	return made;
}

/* In the columns that `ids` lists, or all but paths if it is NULL. */
static void assert_same_view(const struct made *a, const struct made *b, struct query query, const char *ids)
{
	struct result first = made_run(a, query);
	struct result second = made_run(b, query);
	struct buffer one = { 0 }, other = { 0 };
	assert_int_equal(first.rows.count, second.rows.count);
	assert_true(first.rows.count > 0);

	for (size_t row = 0; row < first.rows.count; row++)
		for (size_t i = 0; i < first.table->columns.count; i++) {
			const struct column *column = &first.table->columns.items[i];
			if (!column->id || (ids ? !list_has(ids, column->id) : column->unit == UNIT_PATH))
				continue;

			buffer_clear(&one);
			buffer_clear(&other);
			add_cell_exact(&one, column->unit, table_cell(first.table, row, i));
			add_cell_exact(&other, column->unit, table_cell(second.table, row, i));
			if (!text_equal(buffer_text(&one), buffer_text(&other)))
				fail_msg("%s of row %zu: %s, then %s", column->id, row, buffer_text(&one),
					 buffer_text(&other));
		}

	buffer_free(&one);
	buffer_free(&other);
	result_free(&first);
	result_free(&second);
}

TEST(the_thread_count_changes_nothing)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct made *one = random_job(seed, 1, "text");
		struct made *many = random_job(seed, 7, "text");
		assert_same_view(one, many, (struct query){ .view = &operators_view, .group_by = "type,shapes" }, NULL);
		assert_same_view(one, many, (struct query){ .view = &kernels_view }, NULL);
		made_close(one);
		made_close(many);
	}
}

TEST(derived_steps_equal_reported_ones)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct made *reported = random_job(seed, 2, "text");
		struct made *derived = random_job(seed, 2, "kernels");
		assert_same_view(reported, derived, (struct query){ .view = &steps_view },
				 "rank step computing_us communication_us free_us overlapped_us");
		made_close(reported);
		made_close(derived);
	}
}

TEST(csv_database_and_trace_give_the_same_tables)
{
	static const char steps[] = "rank device step computing_us communication_us free_us overlapped_us";
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct made *csv = random_job(seed, 2, "text");
		struct made *database = random_job(seed, 2, "db");
		struct made *analysed = random_job(seed, 2, "analysis");
		struct made *trace = random_job(seed, 2, "trace");

		assert_same_view(csv, analysed, (struct query){ .view = &steps_view }, steps);
		assert_same_view(csv, database, (struct query){ .view = &steps_view }, steps);
		assert_same_view(csv, trace, (struct query){ .view = &steps_view }, steps);
		assert_same_view(
			csv, database,
			(struct query){ .view = &operators_view, .group_by = "type,shapes,dtype,core,step,stream" },
			NULL);
		assert_same_view(csv, trace,
				 (struct query){ .view = &operators_view, .group_by = "name,core,rank,step" },
				 "name core rank step calls total_us per_step_us p50_us");
		assert_same_view(database, trace, (struct query){ .view = &operators_view, .group_by = "range,name" },
				 "range name calls total_us");
		assert_same_view(database, trace, (struct query){ .view = &system_view }, NULL);

		made_close(csv);
		made_close(database);
		made_close(analysed);
		made_close(trace);
	}
}

static int64_t column_sum(const struct made *made, struct query query, const char *id)
{
	struct result result = made_run(made, query);
	int64_t sum = 0;
	for (size_t i = 0; i < result.rows.count; i++)
		sum += table_integer_at(result.table, result.rows.items[i], id);
	result_free(&result);
	return sum;
}

TEST(any_grouping_adds_up_to_the_same_calls)
{
	static const char *const groupings[] = { "type", "name,shapes", "rank,step", "core,dtype,stream", "capture" };
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct made *made = random_job(seed, 2, "text");
		struct condition computes = { .column = "class", .relation = RELATION_EQUAL, .value = "compute" };
		struct query calls = { .view = &kernels_view, .filters = { .items = { computes }, .count = 1 } };
		int64_t total = column_sum(made, calls, "duration_us");

		for (size_t i = 0; i < COUNT_OF(groupings); i++) {
			struct query groups = { .view = &operators_view, .group_by = groupings[i] };
			assert_int_equal(column_sum(made, groups, "total_us"), total);
		}
		made_close(made);
	}
}

TEST(opening_a_group_leads_to_exactly_its_calls)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct made *made = random_job(seed, 2, "text");
		struct query query = { .view = &operators_view, .group_by = seed % 2 ? "type" : "rank,core" };
		while (query_keys(&query)) {
			struct result result = made_run(made, query);
			size_t row = result.rows.count - 1;
			struct drill drill = drill_start(&query, result.table, row, made->pool);
			assert_true(query.view->open_row(&drill));
			query = drill.next;

			/* Groups lead to smaller groups, and at last to single calls, which have no keys. */
			const char *time = query_keys(&query) ? "total_us" : "duration_us";
			assert_int_equal(column_sum(made, query, time),
					 table_integer_at(result.table, row, "total_us"));
			result_free(&result);
		}
		made_close(made);
	}
}

TEST(a_budget_defers_ranks_and_says_so)
{
	struct made *made = made_open(1, "{'ranks': 4, 'blocks': [{'ops': [{'type': 'Add', 'us': 5}]}]}");
	int64_t each = capture_file(made->context.dataset->survey.captures.items[0], FILE_KERNEL_DETAILS)->bytes;
	struct result result = made_run(made, (struct query){ .view = &operators_view, .byte_budget = each * 5 / 2 });

	assert_string_equal(result.table->coverage, "2 of 4 ranks");
	assert_int_equal(result.table->deferred_bytes, 2 * each);
	assert_int_equal(table_integer_at(result.table, 0, "calls"), 2);
	result_free(&result);
	made_close(made);
}

TEST(the_verdict_reads_no_kernel_table)
{
	struct made *made = random_job(1, 1, "text");
	struct dataset *dataset = made->context.dataset;
	struct result result = made_run(made, (struct query){ .view = &verdict_view });
	assert_true(dataset_cost(dataset, dataset->survey.captures.items[0], RECORDS_KERNELS) > 0);
	assert_int_equal(dataset_cost(dataset, dataset->survey.captures.items[0], RECORDS_STEPS), 0);
	result_free(&result);
	made_close(made);
}

TEST(a_cancelled_read_is_not_remembered)
{
	struct made *made = made_open(1, "{'blocks': [{'repeat': 9, 'ops': [{'type': 'Add', 'us': 5}]}]}");
	struct query query = { .view = &operators_view };
	struct result result = query_run(&query, &made->context, &(struct job){ .cancelled = true });
	assert_int_equal(result_outcome(&result), OUTCOME_CANCELLED);
	assert_int_equal(column_sum(made, query, "calls"), 9);
	result_free(&result);
	made_close(made);
}

static int64_t captures_with_rows(const struct made *made)
{
	int64_t count = 0;
	EACH(capture, made->context.dataset->survey.captures)
		if (!dataset_weight(made->context.dataset, *capture, RECORDS_KERNELS))
			count++;
	return count;
}

/* Three of its ten ranks fit. Rows that do not are spilled to that directory, if it takes them. */
static struct made *made_past_the_limit(const char *spill_directory)
{
	struct made *made = made_open(1, "{'name':'job','ranks':10,'steps':4,'outputs':'text','blocks':[{'repeat':500,"
					 "'ops':[{'type':'Add','us':10}]}]}");
	made->context.dataset->options.memory_limit = 3 * 2000 * (int64_t)sizeof(struct kernel);
	setenv("TMPDIR", spill_directory, true);
	return made;
}

TEST(past_the_memory_limit_spilled_rows_need_no_file)
{
	struct statfs system;
	assert_int_equal(statfs(".", &system), 0);
	bool may_spill = system.f_type != TMPFS_MAGIC;

	struct made *made = made_past_the_limit(".");
	struct result first = made_run(made, (struct query){ .view = &operators_view });
	assert_in_range(captures_with_rows(made), 1, 3);
	EACH(capture, made->context.dataset->survey.captures)
		assert_int_equal(unlink(capture_file(*capture, FILE_KERNEL_DETAILS)->path), 0);

	struct result calls = made_run(made, (struct query){ .view = &kernels_view });
	assert_int_equal(calls.rows.count == 20000, may_spill);

	unsetenv("TMPDIR");
	result_free(&first);
	result_free(&calls);
	made_close(made);
}

TEST(past_the_memory_limit_rows_go_and_the_pivot_needs_no_file)
{
	struct made *made = made_past_the_limit("/dev/null");
	struct dataset *dataset = made->context.dataset;

	struct result first = made_run(made, (struct query){ .view = &operators_view });
	assert_in_range(captures_with_rows(made), 1, 3);
	EACH(capture, dataset->survey.captures)
		assert_int_equal(dataset_weight(dataset, *capture, RECORDS_GROUPS), 0);

	struct result again = made_run(made, (struct query){ .view = &operators_view });
	struct result calls = made_run(made, (struct query){ .view = &kernels_view });
	assert_int_equal(table_integer_at(again.table, 0, "calls"), 20000);
	assert_int_equal(table_integer_at(again.table, 0, "per_step_us"),
			 table_integer_at(first.table, 0, "per_step_us"));
	assert_int_equal(calls.rows.count, 20000);

	unsetenv("TMPDIR");
	result_free(&first);
	result_free(&again);
	result_free(&calls);
	made_close(made);
}

TEST(the_explorers_findings_do_not_depend_on_the_memory_limit)
{
	int64_t stakes[2];
	for (int limited = 0; limited < 2; limited++) {
		struct made *made = made_open(1, "{'name':'job','ranks':4,'steps':2,'outputs':'text','late':[{'rank':1,"
						 "'cause':'host','us':900}],"
						 "'blocks':[{'repeat':9,'ops':[{'collective':'allReduce','mb':20,'us':"
						 "900,'hidden':true},{'type':'Add','us':1200},"
						 "{'collective':'allGather','mb':20,'us':300}]}]}");
		made->context.dataset->options.memory_limit = limited;
		struct result result =
			made_run(made, (struct query){ .view = &findings_view, .byte_budget = 100 * MIB });

		stakes[limited] = 0;
		for (size_t row = 0; row < result.table->row_count; row++)
			stakes[limited] += MAX(table_integer_at(result.table, row, "stake_us"), 0);
		result_free(&result);
		made_close(made);
	}

	assert_true(stakes[0] > 0);
	assert_int_equal(stakes[1], stakes[0]);
}

/* The cancel comes after the dataset has looked for one, and before the first file. */
TEST(a_load_that_is_cancelled_at_once_reads_nothing)
{
	struct made *made = made_open(1, "{'name': 'job', 'ranks': 1, 'steps': 1, 'outputs': 'text db analysis trace', "
					 "'blocks': [{'ops': [{'type': 'Add', 'us': 10}]}]}");
	struct dataset *dataset = made->context.dataset;
	for (enum record_kind kind = RECORDS_STEPS; kind < RECORD_KIND_COUNT; kind++) {
		struct records *records = load_records(dataset, dataset->survey.captures.items[0], kind,
						       &(struct job){ .cancelled = true }, NULL);
		assert_int_equal(steps_in(records).count + kernels_in(records).count, 0);
		records_release(records);
	}
	made_close(made);
}

TEST(id_numbers_agree_with_a_dictionary)
{
	struct id_numbers numbers = { 0 };
	struct dictionary known = { 0 };
	struct random random = { .state = 7 };
	int64_t id = 0;

	for (int i = 0; i < 20000; i++) {
		bool jumps = random_between(&random, 0, 15) == 0;
		id = jumps ? random_between(&random, -INT64_MAX / 4, INT64_MAX / 4) :
			     id + random_between(&random, -6, 9);
		assert_int_equal(id_numbers_find(&numbers, id), dictionary_find(&known, &id, sizeof(id)));
		assert_int_equal(id_numbers_add(&numbers, id), dictionary_add(&known, &id, sizeof(id)));
	}

	id_numbers_free(&numbers);
	dictionary_free(&known);
}
