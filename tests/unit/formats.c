/* The entries of formats.def are complete, and are preferred in the order that npuscope-formats(5) gives. */
#include "base/text.h"
#include "model/sources.h"
#include "unit.h"

TEST(formats_have_distinct_names)
{
	for (enum file_kind a = 0; a < FILE_KIND_COUNT; a++) {
		assert_non_null(file_kind_name(a));

		for (enum file_kind b = 0; b < a; b++)
			assert_string_not_equal(file_kind_name(a), file_kind_name(b));
	}
}

TEST(each_format_has_a_recogniser)
{
	for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
		const struct file_format *format = file_formats[kind];
		if (!format->extension || *format->extension != '.')
			fail_msg("%s has no extension", format->name);

		if (!format->stem && !format->matches_path && !format->looks_like && !format->foreign)
			fail_msg("nothing recognises %s", format->name);

		if ((format->starts_like || format->magic) && !format->foreign)
			fail_msg("%s tests its first bytes, but is not marked as foreign", format->name);
	}
}

TEST(a_stem_and_extension_name_their_format)
{
	struct text_pool *pool = text_pool_new();

	for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
		const struct file_format *format = file_formats[kind];
		if (!format->stem || !*format->stem)
			continue;

		struct data_file file;
		const char *path = intern_format(pool, "output/%s%s", format->stem, format->extension);
		assert_true(data_file_recognise(&file, path, pool));
		assert_string_equal(file_kind_name(file.kind), format->name);
		assert_true(data_file_has_standard_name(&file));
	}

	text_pool_free(pool);
}

/* The sources of a capture that has a file of every format. */
static struct file_sources all_sources(enum record_kind records)
{
	struct capture *capture = capture_new(CAPTURE_FILES, ".");
	for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
		VECTOR_PUSH(capture->files, (struct data_file){ .kind = kind });

	struct file_sources sources;
	find_file_sources(&sources, capture, records);
	capture_free(capture);
	return sources;
}

TEST(each_kind_of_record_but_a_summary_has_a_source)
{
	for (enum record_kind kind = 0; kind < RECORD_KIND_COUNT; kind++) {
		bool has_source = all_sources(kind).count > 0 || derived_source_of(kind);
		bool needs_source = kind != RECORDS_NONE && record_kind_rows(kind) == kind;

		if (needs_source && !has_source)
			fail_msg("nothing mends \"%s\"", record_kind_info(kind)->lack);
		if (has_source && !needs_source)
			fail_msg("record kind %d has a source that would never be read", (int)kind);
	}
}

/* Checks the order of the formats that `names` lists, so that a new format needs no change here. */
static void assert_preference(enum record_kind kind, const char *names)
{
	struct file_sources sources = all_sources(kind);
	struct buffer found = { 0 };

	for (size_t i = 0; i < sources.count; i++) {
		const char *name = file_kind_name(sources.items[i]);
		if (list_has(names, name)) {
			buffer_separate(&found, " ");
			buffer_add(&found, name);
		}
	}

	assert_string_equal(buffer_text(&found), names);
	buffer_free(&found);
}

TEST(steps_come_from_a_step_file_then_a_database_then_cluster_output)
{
	assert_preference(RECORDS_STEPS, "step_trace_time analysis_db communication_db "
					 "cluster_step_trace_time cluster_db");
	assert_int_equal(derived_source_of(RECORDS_STEPS)->from, RECORDS_KERNELS);
}

TEST(kernels_come_from_a_table_then_a_database_then_a_trace_then_totals)
{
	assert_preference(RECORDS_KERNELS, "kernel_details op_summary pytorch_db mindspore_db msprof_db "
					   "trace_view msprof_timeline kineto_timeline nsys_db nsys_gpu_trace "
					   "nsys_kernel_sum op_statistic");
	assert_null(derived_source_of(RECORDS_KERNELS));
}
