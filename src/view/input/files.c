/* The files found, as a list and as a tree. */
#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "scan/advice.h"
#include "view/view.h"

enum { PATH, KIND, BYTES, CAPTURE, SUPERSEDED };

static const struct column columns[] = {
	[PATH] = { .id = "path", .title = N_("Path"), .help = N_("The file"), .unit = UNIT_PATH, .key = true },
	[KIND] = { .id = "kind", .title = N_("Kind"), .help = N_("What it holds"), .unit = UNIT_TEXT },
	[BYTES] = { .id = "bytes",
		    .title = N_("Size"),
		    .help = N_("Its size on disk"),
		    .unit = UNIT_BYTES,
		    .largest_first = true },
	[CAPTURE] = { .id = "capture",
		      .title = N_("Capture"),
		      .help = N_("The capture that it belongs to"),
		      .unit = UNIT_PATH,
		      .hidden = true },
	[SUPERSEDED] = { .id = "superseded",
			 .title = N_("Superseded"),
			 .help = N_("Whether a newer or better placed file with the same data is read instead"),
			 .unit = UNIT_FLAG },
};

static void build_list(const struct request *request)
{
	EACH(capture, request->selection->captures)
		EACH(file, (*capture)->files) {
			union cell *row = table_add_row(request->table);
			row[PATH].text = file->path;
			row[KIND].text = file_kind_name(file->kind);
			row[BYTES].integer = file->bytes;
			row[CAPTURE].text = (*capture)->name;
			row[SUPERSEDED].integer = file->superseded;
		}
}

static bool open_file(struct drill *drill)
{
	const char *path = table_text_at(drill->table, drill->row, "path");
	if (!path || !path_is_csv(path))
		return false;

	drill->next.view = &csv_view;
	drill->next.path = intern(drill->pool, path);
	drill->label = path_name(drill->next.path);
	return true;
}

const struct view files_view = {
	.name = "files",
	.title = N_("File list"),
	.help = N_("Every file recognised"),
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.build = build_list,
	.open_row = open_file,
};

enum { TREE_CAPTURE = TREE_COLUMN_COUNT };

static const struct column tree_columns[] = {
	[TREE_NAME] = { .id = "name",
			.title = N_("Name"),
			.help = N_("The directory, capture or file"),
			.unit = UNIT_TEXT },
	[TREE_PATH] = { .id = "path",
			.title = N_("Path"),
			.help = N_("Its path"),
			.unit = UNIT_PATH,
			.key = true,
			.hidden = true },
	[TREE_DEPTH] = { .id = "depth",
			 .title = N_("Depth"),
			 .help = N_("Its level in the tree, from 0"),
			 .unit = UNIT_ID,
			 .key = true,
			 .hidden = true },
	[TREE_FOLDED] = { .id = NULL, .title = "", .help = "", .unit = UNIT_FLAG, .hidden = true },
	[TREE_STATUS] = { .id = "status",
			  .title = N_("Status"),
			  .help = N_("Of a capture: valid, incomplete (valid, but lacking files), unparsed, invalid or "
				     "unchecked"),
			  .unit = UNIT_TEXT,
			  .term = true },
	[TREE_BYTES] = { .id = "bytes",
			 .title = N_("Size"),
			 .help = N_("The size of the recognised files"),
			 .unit = UNIT_BYTES,
			 .largest_first = true },
	[TREE_CAPTURE] = { .id = "capture",
			   .title = N_("Capture"),
			   .help = N_("The capture that the row is, or belongs to"),
			   .unit = UNIT_PATH,
			   .key = true,
			   .hidden = true },
};

static union cell *add_node(struct table *table, const char *name, const char *path, int64_t depth)
{
	union cell *row = table_add_row(table);
	row[TREE_NAME].text = table_text(table, name);
	row[TREE_PATH].text = table_text(table, path);
	row[TREE_DEPTH].integer = depth;
	row[TREE_FOLDED].integer = false;
	return row;
}

static void add_file(struct table *table, const struct capture *capture, const struct data_file *file, int64_t depth)
{
	/* Such files share their names with others of the capture, so their directories are shown too. */
	bool shares_name = file->superseded || file->kind == FILE_CORE_TRACE;
	const char *name = shares_name ? path_below(file->path, capture->path) : path_name(file->path);

	union cell *row = add_node(table, name, file->path, depth);
	row[TREE_BYTES].integer = file->bytes;
	row[TREE_CAPTURE].text = capture->name;
}

static const char *tree_status(const struct capture *capture)
{
	if (capture->status == STATUS_VALID && lacks_files(capture))
		return N_("incomplete");

	return status_name(capture->status);
}

static int64_t size_of_files(const struct capture *capture)
{
	int64_t bytes = 0;
	EACH(file, capture->files)
		bytes += file->bytes;

	return bytes;
}

/* A capture below the root starts folded, and is a single row if it is only a file of the same name. */
static void add_capture(struct table *table, const struct capture *capture, const char *name, int64_t depth)
{
	bool is_root = depth == 0;
	const char *only_file = capture->files.count == 1 ? capture->files.items[0].path : NULL;
	bool is_file = !is_root && only_file && text_equal(name, path_name(only_file));

	union cell *row = add_node(table, name, is_file ? only_file : capture->path, depth);
	row[TREE_FOLDED].integer = !is_root;
	row[TREE_STATUS].text = tree_status(capture);
	row[TREE_BYTES].integer = size_of_files(capture);
	row[TREE_CAPTURE].text = capture->name;
	if (is_file)
		return;

	EACH(file, capture->files)
		add_file(table, capture, file, depth + 1);
}

/* The length of the directories in the capture's name, with their last slash. */
static int parent_length(const struct capture *capture)
{
	return (int)(path_name(capture->name) - capture->name);
}

static int by_directory(const void *left, const void *right)
{
	const struct capture *a = *(const struct capture *const *)left;
	const struct capture *b = *(const struct capture *const *)right;

	char *a_parent = format_text("%.*s", parent_length(a), a->name);
	char *b_parent = format_text("%.*s", parent_length(b), b->name);
	int order = strverscmp(a_parent, b_parent);
	free(a_parent);
	free(b_parent);

	return order ? order : compare_integers((int64_t)a->index, (int64_t)b->index);
}

static void add_directory(struct table *table, const struct survey *survey, const char *directory)
{
	char *path = survey->root ? path_join(survey->root, directory) : copy_text(directory);
	add_node(table, directory, path, 1);
	free(path);
}

static void build_tree(const struct request *request)
{
	struct table *table = request->table;
	const struct survey *survey = &request->context->dataset->survey;
	struct selection *selection = request->selection;

	if (selection->captures.count == 1) {
		const struct capture *only = selection->captures.items[0];
		add_capture(table, only, only->name, 0);
		return;
	}

	VECTOR_SORT(selection->captures, by_directory);
	add_node(table, survey->title, survey->root, 0);

	const char *last_directory = "";
	EACH(listed, selection->captures) {
		const struct capture *capture = *listed;
		int length = parent_length(capture);
		bool nested = length > 0;

		const char *directory = nested ? table_format(table, "%.*s", length - 1, capture->name) : "";
		if (nested && !text_equal(directory, last_directory))
			add_directory(table, survey, directory);
		last_directory = directory;

		add_capture(table, capture, path_name(capture->name), nested ? 2 : 1);
	}
}

static bool narrow_to_node(struct drill *drill)
{
	bool root_is_capture = table_cell(drill->table, 0, TREE_CAPTURE).text != NULL;
	if (root_is_capture || drill->row == 0)
		return false;

	const char *capture = table_cell(drill->table, drill->row, TREE_CAPTURE).text;
	if (capture) {
		drill->next.scope.name = capture;
		drill->label = path_name(capture);
		return true;
	}

	const char *directory = intern(drill->pool, table_cell(drill->table, drill->row, TREE_PATH).text);
	drill->next.scope.path = directory;
	drill->label = path_name(directory);
	return true;
}

const struct view tree_view = {
	.name = "tree",
	.title = N_("Files"),
	.help = N_("Directories, captures and their files"),
	.shape = SHAPE_TREE,
	.columns = tree_columns,
	.column_count = COUNT_OF(tree_columns),
	.build = build_tree,
	.open_row = open_file,
	.narrow_row = narrow_to_node,
};
