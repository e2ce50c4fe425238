#include "tests/unit/unit.h"

#include "model/result_cache.h"

static const char recipe[] = "{'name':'job','ranks':3,'steps':2,'outputs':'kernels',"
			     "'blocks':[{'repeat':5,'ops':[{'type':'Add','us':10}]}]}";

struct call_count {
	size_t calls;
};

static void count_calls(void *context, const struct capture *capture, const struct records *records)
{
	struct call_count *count = context;
	(void)capture;
	count->calls += kernels_in(records).count;
}

/* Its option is the most ranks to count. It refuses to count none. */
static bool compute_count(void *result, struct selection *selection, const void *options)
{
	size_t most = *(const size_t *)options;
	if (!most) {
		table_fail(selection->table, OUTCOME_USAGE, "no ranks");
		return false;
	}

	size_t kept = MIN(most, selection->captures.count);
	selection->unusable += selection->captures.count - kept;
	selection->captures.count = kept;
	notes_add(&selection->table->notes, SEVERITY_INFO, NULL, "counted");
	return selection_visit(selection, RECORDS_KERNELS, count_calls, result);
}

static bool same_most(const void *a, const void *b)
{
	return *(const size_t *)a == *(const size_t *)b;
}

static size_t no_bytes(const void *result)
{
	(void)result;
	return 0;
}

static void free_nothing(void *result)
{
	(void)result;
}

static const struct analysis counting = {
	.options_size = sizeof(size_t),
	.result_size = sizeof(struct call_count),
	.compute = compute_count,
	.same_options = same_most,
	.owned_bytes = no_bytes,
	.free_result = free_nothing,
};

struct question {
	size_t most;
	struct scope scope;
	int64_t byte_budget;
	const struct job *job;
};

struct answer {
	size_t calls, captures;
	struct table *table;
};

static struct answer ask(struct made *made, struct question question)
{
	struct selection selection = {
		.dataset = made->context.dataset,
		.scope = &question.scope,
		.job = question.job,
		.table = table_new(SHAPE_ROWS),
		.byte_budget = question.byte_budget,
	};
	assert_true(selection_open(&selection));

	const struct call_count *count = analysis_result(&counting, &selection, &question.most);
	struct answer answer = {
		.calls = count ? count->calls : 0,
		.captures = selection.captures.count,
		.table = selection.table,
	};

	analysis_release(count);
	selection_close(&selection);
	return answer;
}

static size_t computations_after(struct made *made, struct question question)
{
	table_release(ask(made, question).table);
	return analysis_computations(made->context.dataset, &counting);
}

TEST(a_shared_result_leaves_the_selection_as_computing_it_did)
{
	struct made *made = made_open(2, recipe);

	for (int round = 0; round < 2; round++) {
		struct answer answer = ask(made, (struct question){ .most = 2 });
		const struct notes *notes = &answer.table->notes;
		assert_int_equal(answer.calls, 2 * 2 * 5);
		assert_int_equal(answer.captures, 2);
		assert_string_equal(answer.table->coverage, "2 of 3 ranks");
		assert_string_equal(notes->list.items[notes->list.count - 1].message, "counted");
		table_release(answer.table);

		answer = ask(made, (struct question){ .most = 0 });
		assert_int_equal(answer.table->outcome, OUTCOME_USAGE);
		assert_string_equal(answer.table->problem, "no ranks");
		table_release(answer.table);
	}

	assert_int_equal(analysis_computations(made->context.dataset, &counting), 2);
	made_close(made);
}

TEST(a_result_is_shared_only_for_the_same_options_scope_and_language)
{
	struct made *made = made_open(2, recipe);

	assert_int_equal(computations_after(made, (struct question){ .most = 3 }), 1);
	assert_int_equal(computations_after(made, (struct question){ .most = 2 }), 2);
	assert_int_equal(computations_after(made, (struct question){ .most = 3, .scope.steps = "1" }), 3);
	assert_int_equal(computations_after(made, (struct question){ .most = 3, .scope.steps = "1" }), 3);

	enum language before = language_use(LANGUAGE_ENGLISH);
	assert_int_equal(computations_after(made, (struct question){ .most = 3 }), 4);
	language_use(before);

	made_close(made);
}

TEST(a_result_that_may_be_partial_is_not_kept)
{
	struct made *made = made_open(2, recipe);
	struct job cancelled = { .cancelled = true };

	assert_int_equal(computations_after(made, (struct question){ .most = 3, .job = &cancelled }), 1);
	assert_int_equal(computations_after(made, (struct question){ .most = 3, .byte_budget = 1 }), 2);
	assert_int_equal(computations_after(made, (struct question){ .most = 3 }), 3);

	/* A whole one serves a question with a budget too. */
	assert_int_equal(computations_after(made, (struct question){ .most = 3, .byte_budget = 1 }), 3);

	made_close(made);
}
