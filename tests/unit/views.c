/* What views declare, and the subjects that they take. */
#include "base/text.h"
#include "tests/unit/unit.h"

/* Checks that the text parses to the subject, and that the subject's fields alone print as the text. */
static void assert_round_trip(subject_parser *parse, const char *text, struct subject subject)
{
	struct text_pool *pool = text_pool_new();
	assert_string_equal(subject_text(&subject, pool), text);

	struct subject parsed = parse(text, pool);
	assert_string_equal(parsed.spelling, text);
	parsed.spelling = NULL;
	assert_true(subject_equal(&parsed, &subject));
	text_pool_free(pool);
}

TEST(numbered_subjects_print_as_they_parse)
{
	assert_round_trip(parse_call_subject, "0", (struct subject){ .kind = SUBJECT_CALL, .call = 0 });
	assert_round_trip(parse_rank_subject, "12", (struct subject){ .kind = SUBJECT_RANK, .rank = 12 });
	assert_round_trip(parse_iteration_subject, "7", (struct subject){ .kind = SUBJECT_ITERATION, .iteration = 7 });
	assert_round_trip(parse_moment_subject, "1500.5", (struct subject){ .kind = SUBJECT_MOMENT, .time = 1500500 });
	assert_round_trip(parse_event_subject, "-0.001", (struct subject){ .kind = SUBJECT_MOMENT, .time = -1 });
	assert_round_trip(parse_event_subject, "step 3", (struct subject){ .kind = SUBJECT_STEP, .step = 3 });
}

TEST(named_subjects_print_as_they_parse)
{
	assert_round_trip(parse_event_subject, "step size", subject_named("step size"));
	assert_round_trip(parse_name_subject, "12", subject_named("12"));

	assert_round_trip(parse_collective_subject, "allReduce#2@5",
			  (struct subject){ .kind = SUBJECT_COLLECTIVE, .name = "allReduce#2", .rank = 5 });
	assert_round_trip(parse_collective_subject, "send@world",
			  (struct subject){ .kind = SUBJECT_COLLECTIVE, .name = "send@world", .rank = NONE });

	assert_round_trip(parse_source_line_subject, "a:b/add.cpp:14",
			  (struct subject){ .kind = SUBJECT_SOURCE_LINE, .path = "a:b/add.cpp", .line = 14 });
	assert_round_trip(parse_source_line_subject, "a:b/add.cpp",
			  (struct subject){ .kind = SUBJECT_SOURCE_LINE, .path = "a:b/add.cpp", .line = NONE });
	assert_round_trip(parse_stack_subject, "a.cpp:1; b.cpp:2;",
			  (struct subject){ .kind = SUBJECT_STACK, .stack = "a.cpp:1; b.cpp:2;" });

	assert_round_trip(parse_host_calls_subject, "operators", (struct subject){ .kind = SUBJECT_HOST_CALLS });
	assert_round_trip(parse_host_calls_subject, "python",
			  (struct subject){ .kind = SUBJECT_HOST_CALLS, .with_python = true });
}

TEST(a_core_prints_after_its_launch)
{
	struct text_pool *pool = text_pool_new();
	struct subject core = { .kind = SUBJECT_CORE, .name = "core0.veccore0" };
	assert_string_equal(subject_text(&core, pool), "core0.veccore0");

	core.launch = "add/0";
	assert_string_equal(subject_text(&core, pool), "add/0/core0.veccore0");
	text_pool_free(pool);
}

TEST(an_item_of_the_wrong_form_is_unrecognised)
{
	struct text_pool *pool = text_pool_new();
	assert_int_equal(view_subject(&call_view, "1.5", pool).kind, SUBJECT_UNRECOGNISED);
	assert_int_equal(view_subject(&excess_view, "two", pool).kind, SUBJECT_UNRECOGNISED);
	assert_int_equal(view_subject(&gap_view, "step 2", pool).kind, SUBJECT_UNRECOGNISED);
	assert_int_equal(view_subject(&flame_view, "perf", pool).kind, SUBJECT_UNRECOGNISED);
	assert_int_equal(view_subject(&gap_view, NULL, pool).kind, SUBJECT_NONE);
	text_pool_free(pool);
}

TEST(every_view_prints_its_item_back_as_typed)
{
	static const char *const items[] = { "007", "1.50", "python", "x.cpp:03", "allReduce@1.0" };
	struct text_pool *pool = text_pool_new();

	for (size_t i = 0; i < view_count; i++) {
		for (size_t item = 0; item < COUNT_OF(items); item++) {
			struct query query = { .view = views[i], .subject = view_subject(views[i], items[item], pool) };
			struct buffer command = { 0 };
			add_query_command(&command, &query, NULL);

			const char *option = strstr(command.bytes, " --item ");
			assert_non_null(option);
			assert_non_null(strstr(option, items[item]));
			buffer_free(&command);
		}
	}
	text_pool_free(pool);
}

TEST(every_listed_view_is_whole_and_has_a_name_to_itself)
{
	for (size_t i = 0; i < view_count; i++) {
		const struct view *view = views[i];
		assert_true(view->name && view->title && view->help && view->build);
		assert_ptr_equal(view_named(view->name), view);
	}
	assert_null(view_named(sql_view.name));
}

static bool has_folding_column(const struct view *view)
{
	for (size_t i = 0; i < view->column_count; i++)
		if (view->columns[i].folds)
			return true;
	return false;
}

/* Fails the test, naming the view, if it has the ability but not what that rests on. */
#define assert_rests_on(view, ability, basis) \
	do { \
		if ((ability) && !(basis)) \
			fail_msg("%s has %s without %s", (view)->name, #ability, #basis); \
	} while (0)

TEST(a_view_suggests_only_what_it_can_do)
{
	for (size_t i = 0; i < view_count; i++) {
		const struct view *view = views[i];
		const struct view_suggestions *suggests = &view->suggests;
		bool has_stacks = view->flame_subject.kind != SUBJECT_NONE || view_key(view, "event");

		assert_rests_on(view, suggests->comparing, view->narrow_row);
		assert_rests_on(view, suggests->histogram, view->filter_to_row_calls);
		assert_rests_on(view, suggests->outliers, view->filter_to_row_calls || view->open_outliers);
		assert_rests_on(view, suggests->unfolding, has_folding_column(view));
		assert_rests_on(view, suggests->choosing_phase, record_kind_info(view->needs)->has_phases);
		assert_rests_on(view, suggests->flame_graph, has_stacks);
	}
}

TEST(a_view_declares_what_its_abilities_rest_on)
{
	for (size_t i = 0; i < view_count; i++) {
		const struct view *view = views[i];
		assert_rests_on(view, view->default_keys, view->key_count);
		assert_rests_on(view, view->filters_before_grouping, view->key_count);
		assert_rests_on(view, view->titled_with_keys, view->default_keys);
		assert_rests_on(view, view->filter_to_row_calls, view->needs == RECORDS_KERNELS);
		assert_rests_on(view, view->prints_as_trace, view->needs == RECORDS_KERNELS);
		assert_rests_on(view, view->answers_from_other_records, view->needs != RECORDS_NONE);
		assert_rests_on(view, view->is_flame_graph, view->shape == SHAPE_TREE);
		assert_rests_on(view, strstr(view->help, "--item") || strstr(view->help, "he item"),
				view->parse_subject);
	}
}
