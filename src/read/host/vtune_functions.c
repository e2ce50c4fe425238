/* Reads Intel VTune's hotspots and its top-down call tree, as CSV or as text. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/host/printed.h"
#include "read/host/profiles.h"
#include "read/readers.h"
#include "read/syntax/csv_file.h"
#include "read/syntax/lines.h"

/* The title of the functions' column, in a call tree and in a list of hotspots. */
static const char tree_title[] = "Function Stack";
static const char function_titles[] = "Function Stack|Function";

static const char *const weight_titles[] = { "CPU Time:Self", "CPU Time", "Clockticks:Self", "Clockticks" };

struct table_reader {
	struct profiler profiler;
	struct buffer previous_line, ruler;
	char separator; /* of a CSV file, or 0 for text */
	struct cells header, row;
	const char *weight_title; /* as VTune spells it */
	size_t name_column;
	size_t weight_column; /* SIZE_MAX outside a table */
	VECTOR(uint32_t) callers; /* the latest frame at each depth of a call tree */
};

static bool may_be_header(const char *line)
{
	bool has_weight = csv_text_has_name(line, "CPU Time") || csv_text_has_name(line, "Clockticks");
	return has_weight && csv_text_has_name(line, "Function");
}

static bool is_text_header(const char *line)
{
	return starts_with(line, "Function ") && may_be_header(line);
}

/* What lies between the titles if this is the header of a CSV file, or else 0. */
static char csv_header_separator(const char *line)
{
	if (!may_be_header(line))
		return '\0';

	struct cells header = { 0 };
	char separator = cells_split_header(&header, line, function_titles);
	cells_free(&header);
	return separator;
}

/* Forgets the frames that are too deep to have called one at that depth. Returns its caller, or NO_FRAME. */
static uint32_t return_to_caller(struct table_reader *reader, size_t depth)
{
	/* Depth 0 is the line of totals, which is no frame. */
	size_t caller_count = depth ? depth - 1 : 0;
	reader->callers.count = MIN(caller_count, reader->callers.count);

	return reader->callers.count ? reader->callers.items[reader->callers.count - 1] : NO_FRAME;
}

static void take_function(struct table_reader *reader, const char *line, int64_t number)
{
	if (reader->separator)
		cells_split(&reader->row, line, reader->separator);
	else
		cells_cut(&reader->row, line, reader->ruler.bytes);

	if (cells_are_empty(&reader->row))
		return;

	double self = printed_number(cell_at(&reader->row, reader->weight_column), NULL);
	if (isnan(self) || reader->row.starts.count < reader->header.starts.count) {
		reading_note_line(reader->profiler.reading, number,
				  _("a function lacks its time or some cells; row skipped"));
		return;
	}

	/* A call tree indents each level by one space. */
	bool is_tree = csv_names_match(cell_at(&reader->header, reader->name_column), tree_title);
	size_t depth = is_tree ? cell_indent(&reader->row, reader->name_column) : 0;
	if (!reader->separator && is_tree)
		depth = strspn(line, " ");

	const char *name = cell_at(&reader->row, reader->name_column);
	if (!depth && is_total_label(name))
		return;

	uint32_t caller = return_to_caller(reader, depth);
	struct stack_frame frame = {
		.function = name,
		.module = cell_at(&reader->row, cells_find(&reader->header, "Module")),
		.profile = profile_for(&reader->profiler, reader->weight_title),
		.parent = caller,
		.self = self,
		.total = NAN,
	};
	uint32_t added = add_frame(&reader->profiler, frame);
	VECTOR_PUSH(reader->callers, added);
}

static void find_columns(struct table_reader *reader)
{
	reader->name_column = cells_find(&reader->header, function_titles);
	reader->weight_column = SIZE_MAX;
	if (reader->name_column == SIZE_MAX)
		return;

	for (size_t i = 0; i < COUNT_OF(weight_titles) && reader->weight_column == SIZE_MAX; i++) {
		reader->weight_title = weight_titles[i];
		reader->weight_column = cells_find(&reader->header, weight_titles[i]);
	}
}

static void start_csv_table(struct table_reader *reader, const char *header, char separator)
{
	reader->separator = separator;
	cells_split(&reader->header, header, separator);
	find_columns(reader);
}

static void start_text_table(struct table_reader *reader, const char *header, const char *ruler)
{
	buffer_clear(&reader->ruler);
	buffer_add(&reader->ruler, ruler);
	cells_cut(&reader->header, header, ruler);
	find_columns(reader);
}

static bool take_line_of_table(void *context, char *line, int64_t number)
{
	struct table_reader *reader = context;
	const char *previous = buffer_text(&reader->previous_line);
	char separator = csv_header_separator(line);

	if (separator)
		start_csv_table(reader, line, separator);
	else if (is_ruler(line) && is_text_header(previous))
		start_text_table(reader, previous, line);
	else if (!reader->separator && !strstr(line, "  "))
		reader->weight_column = SIZE_MAX; /* A line with no columns ends a table of text. */
	else if (reader->weight_column != SIZE_MAX && *line && !starts_with(line, "vtune: "))
		take_function(reader, line, number);

	buffer_clear(&reader->previous_line);
	buffer_add(&reader->previous_line, line);
	return true;
}

enum read_result read_vtune_functions(struct reading *reading)
{
	struct table_reader reader = { .profiler = { .reading = reading }, .weight_column = SIZE_MAX };
	enum read_result result = read_lines(reading, take_line_of_table, &reader);

	buffer_free(&reader.previous_line);
	buffer_free(&reader.ruler);
	cells_free(&reader.header);
	cells_free(&reader.row);
	free(reader.callers.items);
	return profiler_finish(&reader.profiler, result);
}

static bool is_table_header(char *line)
{
	return is_text_header(line) || csv_header_separator(line);
}

/* A summary has a table of functions too, but only of its "Top Hotspots"; and so has uProf's report. */
bool starts_like_vtune_functions(const char *head)
{
	return any_line(head, is_table_header) && !strstr(head, "Top Hotspots") && !starts_like_uprof_report(head);
}
