/* The report for programs: every row and column, as CSV or JSON. */
#include <errno.h>
#include <sys/stat.h>

#include "action/report.h"
#include "output/saved_file.h"

static bool has_table(const struct section *section)
{
	return result_outcome(&section->result) == OUTCOME_DONE;
}

static struct excerpt whole_table(const struct section *section)
{
	return (struct excerpt){
		.view = section->view,
		.table = section->result.table,
		.rows = section->result.rows,
	};
}

void write_report_csv(FILE *out, const struct report *report)
{
	const char *separator = "";
	EACH(section, report->sections) {
		if (!has_table(section))
			continue;

		struct excerpt excerpt = whole_table(section);
		fprintf(out, "%s%s\n", separator, section->view);
		write_csv(out, &excerpt);
		separator = "\n";
	}
}

/* A file is named for its view, with a number from the view's second section on. The caller frees it. */
static char *table_path(const char *directory, const struct report *report, const struct section *section)
{
	size_t number = 1;
	for (const struct section *earlier = report->sections.items; earlier < section; earlier++)
		if (earlier->view == section->view)
			number++;

	if (number == 1)
		return format_text("%s/%s.csv", directory, section->view);
	return format_text("%s/%s-%zu.csv", directory, section->view, number);
}

static bool save_table(const char *path, const struct section *section)
{
	struct saved_file file;
	if (!saved_file_open(&file, path))
		return false;

	struct excerpt excerpt = whole_table(section);
	write_csv(file.out, &excerpt);
	return saved_file_close(&file);
}

bool save_report_tables(const char *directory, const struct report *report)
{
	if (mkdir(directory, 0777) != 0 && errno != EEXIST)
		return false;

	EACH(section, report->sections) {
		if (!has_table(section))
			continue;

		char *path = table_path(directory, report, section);
		bool saved = save_table(path, section);
		free(path);
		if (!saved)
			return false;
	}
	return true;
}

void write_report_json(FILE *out, const struct report *report)
{
	fputs("{\"tables\":[", out);

	const char *separator = "\n";
	EACH(section, report->sections) {
		if (!has_table(section))
			continue;

		struct excerpt excerpt = whole_table(section);
		fputs(separator, out);
		write_json(out, &excerpt, section->role == SECTION_ROW ? section->title : NULL);
		separator = ",\n";
	}

	fputs("\n],\"notes\":", out);
	write_json_notes(out, &report->notes);
	fputs("}\n", out);
}
