/* The files found, as a list and as a tree. */
#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/advice.h"
#include "view/query.h"

enum { PATH, KIND, BYTES, CAPTURE, SUPERSEDED };

static const struct column columns[] = {
	[PATH] = { "path", N_("Path"), N_("The file"), UNIT_PATH, .key = true },
	[KIND] = { "kind", N_("Kind"), N_("What it holds"), UNIT_TEXT },
	[BYTES] = { "bytes", N_("Size"), N_("Its size on disk"), UNIT_BYTES, .largest_first = true },
	[CAPTURE] = { "capture", N_("Capture"), N_("The capture that it belongs to"), UNIT_PATH, .hidden = true },
	[SUPERSEDED] = { "superseded", N_("Superseded"),
			 N_("Whether a newer or better placed file with the same data is read instead"), UNIT_FLAG },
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

enum { TREE_CAPTURE = TREE_BYTES + 1 };

static const struct column tree_columns[] = {
	[TREE_NAME] = { "name", N_("Name"), N_("The directory, capture or file"), UNIT_TEXT },
	[TREE_PATH] = { "path", N_("Path"), N_("Its path"), UNIT_PATH, .key = true, .hidden = true },
	[TREE_DEPTH] = { "depth", N_("Depth"), N_("Its level in the tree, from 0"), UNIT_ID, .key = true,
			 .hidden = true },
	[TREE_FOLDED] = { NULL, "", "", UNIT_FLAG, .hidden = true },
	[TREE_STATUS] = { "status", N_("Status"),
			  N_("Of a capture: valid, incomplete (valid, but lacking files), unparsed, invalid or "
			     "unchecked"),
			  UNIT_TEXT, .term = true },
	[TREE_BYTES] = { "bytes", N_("Size"), N_("The size of the recognised files"), UNIT_BYTES,
			 .largest_first = true },
	[TREE_CAPTURE] = { "capture", N_("Capture"), N_("The capture that the row is, or belongs to"), UNIT_PATH,
			   .key = true, .hidden = true },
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

static void add_capture(struct table *table, const struct capture *capture, const char *name, int64_t depth,
			bool folded)
{
	bool lone = depth && capture->files.count == 1 && text_equal(name, path_name(capture->files.items[0].path));
	union cell *row = add_node(table, name, lone ? capture->files.items[0].path : capture->path, depth);
	row[TREE_FOLDED].integer = folded;
	row[TREE_STATUS].text = capture->status == STATUS_VALID && lacks_files(capture) ? N_("incomplete") :
											  status_name(capture->status);
	row[TREE_CAPTURE].text = capture->name;
	row[TREE_BYTES].integer = 0;
	EACH(file, capture->files)
		row[TREE_BYTES].integer += file->bytes;
	if (lone)
		return;
	EACH(file, capture->files) {
		row = add_node(table,
			       file->superseded || file->kind == FILE_CORE_TRACE ?
				       path_below(file->path, capture->path) :
				       path_name(file->path),
			       file->path, depth + 1);
		row[TREE_BYTES].integer = file->bytes;
		row[TREE_CAPTURE].text = capture->name;
	}
}

static size_t parent_length(const char *name)
{
	return (size_t)(path_name(name) - name);
}

static int by_directory(const void *left, const void *right)
{
	const struct capture *a = *(const struct capture *const *)left, *b = *(const struct capture *const *)right;
	char *first = format_text("%.*s", (int)parent_length(a->name), a->name);
	char *second = format_text("%.*s", (int)parent_length(b->name), b->name);
	int order = strverscmp(first, second);
	free(first);
	free(second);
	return order ? order : (a->index > b->index) - (a->index < b->index);
}

static void build_tree(const struct request *request)
{
	struct table *table = request->table;
	const struct survey *survey = &request->context->dataset->survey;
	struct selection *selection = request->selection;
	if (selection->captures.count == 1) {
		add_capture(table, selection->captures.items[0], selection->captures.items[0]->name, 0, false);
		return;
	}
	VECTOR_SORT(selection->captures, by_directory);
	add_node(table, survey->title, survey->root, 0);
	const char *last = "";
	EACH(each, selection->captures) {
		const struct capture *capture = *each;
		size_t length = parent_length(capture->name);
		const char *directory = table_format(table, "%.*s", (int)MAX(length, 1) - 1, capture->name);
		if (length && !text_equal(directory, last)) {
			char *path = survey->root ? path_join(survey->root, directory) : copy_text(directory);
			add_node(table, directory, path, 1);
			free(path);
		}
		last = directory;
		add_capture(table, capture, path_name(capture->name), length ? 2 : 1, true);
	}
}

static bool narrow_to_node(struct drill *drill)
{
	const char *capture = table_cell(drill->table, drill->row, TREE_CAPTURE).text;
	const char *path = intern(drill->pool, table_cell(drill->table, drill->row, TREE_PATH).text);
	if (table_cell(drill->table, 0, TREE_CAPTURE).text || !drill->row)
		return false;
	if (capture)
		drill->next.scope.name = capture;
	else
		drill->next.scope.path = path;
	drill->label = path_name(capture ? capture : path);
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
