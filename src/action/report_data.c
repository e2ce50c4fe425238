/* The report for programs: every row and column, as CSV or JSON. */
#include <errno.h>
#include <sys/stat.h>

#include "action/report.h"
#include "output/saved_file.h"

static struct excerpt whole(const struct section *section)
{
	return (struct excerpt){ section->view, section->result.table, section->result.rows };
}

void write_report_csv(FILE *out, const struct report *report)
{
	const char *separator = "";
	EACH(section, report->sections)
		if (result_outcome(&section->result) == OUTCOME_DONE) {
			struct excerpt excerpt = whole(section);
			fprintf(out, "%s%s\n", separator, section->view);
			write_csv(out, &excerpt);
			separator = "\n";
		}
}

bool save_report_tables(const char *directory, const struct report *report)
{
	bool saved = mkdir(directory, 0777) == 0 || errno == EEXIST;
	EACH(section, report->sections) {
		if (!saved || result_outcome(&section->result) != OUTCOME_DONE)
			continue;
		size_t number = 1;
		for (const struct section *earlier = report->sections.items; earlier < section; earlier++)
			number += earlier->view == section->view;
		char *path = number > 1 ? format_text("%s/%s-%zu.csv", directory, section->view, number) :
					  format_text("%s/%s.csv", directory, section->view);
		struct excerpt excerpt = whole(section);
		struct saved_file file;
		if ((saved = saved_file_open(&file, path))) {
			write_csv(file.out, &excerpt);
			saved = saved_file_close(&file);
		}
		free(path);
	}
	return saved;
}

void write_report_json(FILE *out, const struct report *report)
{
	const char *separator = "\n";
	fputs("{\"tables\":[", out);
	EACH(section, report->sections)
		if (result_outcome(&section->result) == OUTCOME_DONE) {
			struct excerpt excerpt = whole(section);
			fputs(separator, out);
			write_json(out, &excerpt, section->role == SECTION_ROW ? section->title : NULL);
			separator = ",\n";
		}
	fputs("\n],\"notes\":", out);
	write_json_notes(out, &report->notes);
	fputs("}\n", out);
}
