/* A table as text, CSV, JSON, Markdown or HTML. Writers leave errors on the stream for the caller to see. */
#pragma once

#include <stdio.h>

#include "output/glyphs.h"
#include "output/layout.h"

/* Where text for a terminal goes. */
struct page {
	FILE *out;
	int width; /* in cells; 0 if there is no limit */
	const struct glyphs *glyphs;
};

/* Some rows of a table. */
struct excerpt {
	const char *view;
	const struct table *table;
	struct rows rows;
	const char *columns; /* as for layout_choose; NULL is each format's default */
};

/* Writes aligned columns, below the chart and caption. Returns how many columns found no room. */
size_t write_text(const struct page *page, const struct excerpt *excerpt, int indent);

/* Writes each row as a block, with a label and a value to a line. */
void write_cards(const struct page *page, const struct excerpt *excerpt);

/* Cleans and wraps the text. Lines after the first are indented by `hang` more. */
void write_paragraph(const struct page *page, const char *text, int indent, int hang);

/* Writes lines such as "npuscope: warning: PATH: MESSAGE", and folds those that say the same of many files. */
void write_notes(FILE *out, const struct notes *notes);

/* Writes one cleaned line that starts with the program's name. */
void write_message(FILE *out, const char *format, ...) PRINTF_LIKE(2, 3);

/* The columns that CSV and JSON have: by default all, in the table's order. */
struct layout exported_columns(const struct excerpt *excerpt);

void write_csv(FILE *out, const struct excerpt *excerpt);

/* `subject`, if given, says what the table is about. No line feed follows. */
void write_json(FILE *out, const struct excerpt *excerpt, const char *subject);

void write_json_notes(FILE *out, const struct notes *notes);

/* Writes a JSON string, or null for NULL. */
void write_json_text(FILE *out, const char *text);

/* The table is the kernels view's. Returns how many calls were left out for having no start. */
size_t write_chrome_trace(FILE *out, const struct excerpt *excerpt);

/* The columns that people see in a document: those with a value, and no prose. */
struct layout document_columns(const struct excerpt *excerpt);

/* These clean the text, and escape whatever would be read as markup. */
void write_markdown_text(FILE *out, const char *text);
void write_html_text(FILE *out, const char *text);

/* These write a table with its caption, and in HTML with its chart too. A table with prose becomes a list. */
void write_markdown(FILE *out, const struct excerpt *excerpt);
void write_html(FILE *out, const struct excerpt *excerpt);

/* Writes only the columns, without a caption, chart or prose. */
void write_html_rows(FILE *out, const struct excerpt *excerpt);

/* Writes only the caption and the chart. */
void write_html_chart(FILE *out, const struct excerpt *excerpt);

void write_markdown_notes(FILE *out, const struct notes *notes);

/* Writes a table's chart as inline SVG. */
void write_svg(FILE *out, const struct excerpt *excerpt);

/* These start and end a page that needs no other file, and may load none. */
void write_html_start(FILE *out, const char *title);
void write_html_end(FILE *out, const struct notes *notes);
