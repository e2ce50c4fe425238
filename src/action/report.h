/* The whole analysis as a list of tables, and that list in each format. */
#pragma once

#include "output/output.h"
#include "view/query.h"

struct report_request {
	const struct context *context;
	struct scope scope;
	const char *analysis; /* a topic's name or "all"; NULL follows the verdict */
	size_t top; /* 0 if not given */
	bool unfolded;
	bool illustrated; /* for a page, which has room for long lists and for charts */
};

enum section_role {
	SECTION_VERDICT,
	SECTION_FINDINGS,
	SECTION_SHARES,
	SECTION_FILES,
	SECTION_CHAPTER,
	SECTION_ROW, /* what one row of the chapter before it opens */

	/* These are the last, though people see a bar under the verdict, the runs first, and a line under the title. */
	SECTION_PATH,
	SECTION_RUNS,
	SECTION_JOB,
	SECTION_PATH_ROWS, /* only a page has it, below the path's bar */
};

struct section {
	enum section_role role;
	const char *view, *title, *columns;
	struct result result;
	size_t shown; /* rows that text has room for */
	bool is_chart; /* a page has its chart alone */
	const char *title_format; /* a format for the title of a SECTION_ROW, else NULL */
};

/* Starts zeroed. */
struct report {
	const struct survey *survey;
	VECTOR(struct section) sections; /* the verdict first; those that failed say why */
	struct notes notes; /* of all sections, once each */
	const char *described_run; /* of several, the one that all else is about; or NULL */
	enum outcome outcome;
};

void report_build(struct report *report, const struct report_request *request);
void report_free(struct report *report);

const struct result *report_verdict(const struct report *report);

/* The critical path by cause, or NULL if the report has none. */
const struct table *report_path(const struct report *report);

/* The first section of that role that has rows, or NULL. */
const struct section *report_section(const struct report *report, enum section_role role);

/* The runs, or NULL if the input is one run. */
const struct section *report_runs(const struct report *report);

/* Adds the sentence that goes below the runs. */
void add_described_run(struct buffer *out, const struct report *report);

/* One line that says what the job is, or NULL. */
const char *report_job_summary(const struct report *report);

/* Whether people see the section in its place, under its own heading. */
bool section_has_heading(const struct section *section);

/* Whether the section is an opened row that holds nothing, or only one row with no key. */
bool section_repeats_parent(const struct section *section);

/* These give what every format for people says of a section. */
void add_section_heading(struct buffer *out, const struct section *section);
struct excerpt section_excerpt(const struct section *section, size_t most);
const char *section_when_empty(const struct section *section);

/* Adds words such as "and 5 more". Returns false if every row is shown. */
bool add_section_rest(struct buffer *out, const struct section *section, const struct excerpt *shown);

/* Adds the command that prints those rows, if there is one. */
void add_command_for_rest(struct buffer *out, const struct section *section);

void write_report_text(const struct page *page, const struct report *report);
void write_report_csv(FILE *out, const struct report *report);
void write_report_json(FILE *out, const struct report *report);
void write_report_markdown(FILE *out, const struct report *report);
void write_report_html(FILE *out, const struct report *report);

/* Writes a CSV file for each table. Returns false, with the cause in errno, if one could not be written. */
bool save_report_tables(const char *directory, const struct report *report);
