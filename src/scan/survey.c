#include "scan/survey.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/stream.h"
#include "scan/closed_files.h"
#include "scan/digest_file.h"
#include "scan/digest_set.h"
#include "scan/loose_files.h"

enum { DEPTH_LIMIT = 64, LOOK_LIMIT = 4096 };

struct pending {
	const char *path, *name, *top;
	int depth;
};

struct walk {
	struct survey *survey;
	struct scanner scanner;
	struct loose_files loose;
	VECTOR(const char *) digests;
	size_t looks; /* at the first bytes of files that their names leave unknown */
	VECTOR(struct pending) links; /* walked last, so that what is reached both ways goes by its real path */
};

struct input {
	const char *path, *real;
	bool directory, repeated;
};

static void walk_directory(struct walk *walk, struct pending at);

static bool recognise_entry(struct walk *walk, struct data_file *file, const char *path)
{
	bool named = data_file_recognise(file, path, walk->scanner.pool);
	if ((named && file->kind != FILE_OTHER_CSV && !*file->label) || !data_file_may_be_foreign(path_name(path)))
		return named;
	if (walk->looks++ == LOOK_LIMIT)
		notes_add(&walk->survey->notes, SEVERITY_INFO, path,
			  _("past the limit of %d files that are looked into for other tools' output; name such a file "
			    "directly"),
			  LOOK_LIMIT);
	return (walk->looks <= LOOK_LIMIT &&
		data_file_recognise_start(
			file, &(struct reading){ path, walk->scanner.encoding, .pool = walk->scanner.pool })) ||
	       named;
}

static void walk_entries(struct walk *walk, struct pending at, const struct listing *listing)
{
	struct text_pool *pool = walk->scanner.pool;
	EACH(entry, listing->entries) {
		char *path = path_join(at.path, entry->name);
		struct data_file file;
		if (entry->directory && entry->link)
			VECTOR_PUSH(walk->links, (struct pending){ intern(pool, path), intern(pool, entry->name),
								   at.top, at.depth + 1 });
		else if (entry->directory && strcmp(entry->name, ".git") != 0)
			walk_directory(walk, (struct pending){ path, entry->name, at.top, at.depth + 1 });
		else if (*entry->name != '.' && ends_with(path, DIGEST_EXTENSION))
			VECTOR_PUSH(walk->digests, intern(pool, path));
		else if (recognise_entry(walk, &file, path) && measure_file(&file, &walk->survey->notes))
			loose_files_add(&walk->loose, pool, &file, at.top);
		free(path);
	}
}

static void walk_directory(struct walk *walk, struct pending at)
{
	if (job_cancelled(walk->scanner.job))
		return;
	if (at.depth > DEPTH_LIMIT) {
		notes_add(&walk->survey->notes, SEVERITY_WARNING, at.path,
			  _("not searched, for it is past the limit of %d directories deep; name it directly"),
			  DEPTH_LIMIT);
		return;
	}
	struct listing listing;
	if (listing_read(&listing, at.path, &walk->survey->notes) &&
	    dictionary_add_new(&walk->scanner.visited, &listing.identity, sizeof(listing.identity))) {
		enum capture_kind kind = recognise_directory(at.path, at.name, &listing);
		if (kind == CAPTURE_FILES)
			walk_entries(walk, at, &listing);
		else
			VECTOR_PUSH(walk->survey->captures, gather_capture(&walk->scanner, kind, at.path, &listing));
	}
	listing_free(&listing);
}

static void take_named_file(struct walk *walk, const char *path)
{
	struct notes *notes = &walk->survey->notes;
	struct reading reading = { path, walk->scanner.encoding, .pool = walk->scanner.pool, .notes = notes };
	struct data_file file = { .path = path };
	if (!measure_file(&file, notes))
		return;
	if (ends_with(path, DIGEST_EXTENSION)) {
		VECTOR_PUSH(walk->digests, path);
		return;
	}
	struct data_file measured = file;
	if (!data_file_recognise_content(&file, &reading)) {
		char *head = stream_head(&reading, KIB);
		notes_add(notes, SEVERITY_ERROR, path,
			  starts_like_sqlite(head) ? _("an SQLite file that is cut short, gzipped or no profiler's; a "
						       "digest's name ends in .npuscope") :
						     _("neither its name nor its content is that of a profiler file"));
		free(head);
		return;
	}
	file.bytes = measured.bytes;
	file.changed_at = measured.changed_at;
	if (file.kind == FILE_OTHER_CSV)
		notes_add(notes, SEVERITY_WARNING, path,
			  _("line 1: not the header of a table that npuscope analyses; for a file that is not UTF-8, "
			    "pass --encoding"));
	loose_files_add(&walk->loose, walk->scanner.pool, &file, path);
}

static struct input resolve(struct walk *walk, const char *given)
{
	size_t length = strlen(given);
	while (length > 1 && given[length - 1] == '/')
		length--;
	struct input input = { .path = intern_bytes(walk->scanner.pool, given, length) };
	char *real = realpath(given, NULL);
	struct stat status;
	if (real && stat(real, &status) == 0) {
		input.real = intern(walk->scanner.pool, real);
		input.directory = S_ISDIR(status.st_mode);
	} else {
		notes_add(&walk->survey->notes, SEVERITY_ERROR, given, _("cannot be read: %s"), error_text(errno));
	}
	free(real);
	if (input.real && !input.directory && !strchr(input.path, '/'))
		input.path = intern_format(walk->scanner.pool, "./%s", input.path);
	return input;
}

/* A directory is walked once anyway, but a file, or a path inside a capture, would be counted again. */
static void mark_repeats(struct input *inputs, size_t count)
{
	struct dictionary given = { 0 };
	for (size_t i = 0; i < count; i++)
		inputs[i].repeated =
			!inputs[i].real || !dictionary_add_new(&given, inputs[i].real, strlen(inputs[i].real));
	for (size_t i = 0; i < count; i++) {
		struct data_file file;
		struct text_pool *scratch = text_pool_new();
		bool found_by_walk =
			!inputs[i].repeated &&
			(inputs[i].directory ||
			 (data_file_recognise(&file, inputs[i].real, scratch) && file.kind != FILE_OTHER_CSV) ||
			 (count > 1 &&
			  data_file_recognise_start(&file, &(struct reading){ inputs[i].real, .pool = scratch })));
		for (const char *slash = inputs[i].real; found_by_walk && (slash = strchr(slash + 1, '/'));)
			inputs[i].repeated |=
				dictionary_find(&given, inputs[i].real, (size_t)(slash - inputs[i].real)) != NOT_FOUND;
		text_pool_free(scratch);
	}
	dictionary_free(&given);
}

static void name_input(struct survey *survey, const struct input *inputs, size_t count, struct text_pool *pool)
{
	char *root = NULL;
	size_t used = 0;
	for (size_t i = 0; i < count; i++) {
		if (inputs[i].repeated)
			continue;
		if (!used++) {
			root = inputs[i].directory ? copy_text(inputs[i].path) : path_parent(inputs[i].path);
			survey->title = path_name(inputs[i].real);
		}
		while (root && !path_within(inputs[i].path, root)) {
			char *parent = strchr(root + 1, '/') ? path_parent(root) : NULL;
			free(root);
			root = parent;
		}
	}
	survey->root = intern(pool, root);
	if (used > 1)
		survey->title = intern_format(pool, _("%s and %zu more"), survey->title, used - 1);
	free(root);
}

/* A CSV of unknown kind is worth listing beside profiler data or when named, and is noise anywhere else. */
static bool holds_data(const struct capture *capture, const struct input *inputs, size_t count)
{
	EACH(file, capture->files) {
		bool doubtful = file->kind == FILE_OTHER_CSV ||
				(*file->label && !data_file_is_csv(file) && !data_file_format(file)->distinctive_stem &&
				 !file_kind_is_foreign(file->kind));
		for (size_t i = 0; doubtful && i < count; i++)
			doubtful = inputs[i].path != file->path;
		if (!doubtful)
			return true;
	}
	return false;
}

static void walk_inputs(struct walk *walk, const struct input *inputs, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		const struct input *input = &inputs[i];
		if (!input->repeated && input->directory)
			walk_directory(walk, (struct pending){ input->path, path_name(input->real), input->path, 0 });
		else if (!input->repeated)
			take_named_file(walk, input->path);
	}
	for (size_t i = 0; i < walk->links.count; i++)
		walk_directory(walk, walk->links.items[i]);
	loose_files_settle(&walk->loose);
	for (size_t i = 0; i < count; i++)
		if (!inputs[i].repeated)
			loose_files_inherit(&walk->loose, &walk->scanner, inputs[i].path, inputs[i].real);
	EACH(capture, walk->loose.captures)
		if (holds_data(*capture, inputs, count))
			VECTOR_PUSH(walk->survey->captures, *capture);
		else
			capture_free(*capture);
}

static void examine(void *context, size_t index)
{
	struct walk *walk = context;
	const struct survey *survey = walk->survey;
	struct capture *capture = survey->captures.items[index];
	capture_examine(capture, walk->scanner.pool);
	bool at_root = text_equal(capture->path, survey->root);
	const char *name = path_below(capture->path, survey->root);
	if (*capture->label)
		name = at_root ? capture->label : intern_format(walk->scanner.pool, "%s/%s", name, capture->label);
	else if (at_root && (survey->captures.count == 1 || *name == '.'))
		name = survey->title;
	capture->name = name;
}

static int by_rank_and_name(const void *left, const void *right)
{
	const struct capture *a = *(const struct capture *const *)left, *b = *(const struct capture *const *)right;
	int order = compare_integers(a->settings.rank == NONE, b->settings.rank == NONE);
	order = order ? order : compare_integers(a->settings.rank, b->settings.rank);
	order = order ? order : strverscmp(a->name, b->name);
	return order ? order : strcmp(a->path, b->path);
}

static void number_captures(struct survey *survey, struct text_pool *pool)
{
	VECTOR_SORT(survey->captures, by_rank_and_name);
	struct dictionary names = { 0 };
	for (size_t i = 0; i < survey->captures.count; i++) {
		struct capture *capture = survey->captures.items[i];
		capture->index = i;
		survey->family = i ? prevailing_family(survey->family, capture->family) : capture->family;
		while (!dictionary_add_new(&names, capture->name, strlen(capture->name)))
			capture->name = intern_format(pool, "%s+", capture->name);
	}
	dictionary_free(&names);
}

void survey_run(struct survey *survey, const struct survey_request *request, struct text_pool *pool,
		const struct job *job)
{
	*survey = (struct survey){ .title = "" };
	struct walk walk = { survey, .scanner = { pool, job, .encoding = request->encoding } };
	struct input *inputs = allocate(request->path_count, sizeof(*inputs));
	for (size_t i = 0; i < request->path_count; i++)
		inputs[i] = resolve(&walk, request->paths[i]);
	mark_repeats(inputs, request->path_count);
	name_input(survey, inputs, request->path_count, pool);
	walk_inputs(&walk, inputs, request->path_count);
	parallel_for(request->threads, survey->captures.count, examine, &walk);
	survey_add_digests(survey, walk.digests.items, walk.digests.count, pool, request->threads);
	number_captures(survey, pool);
	note_closed_files(survey);
	free(inputs);
	free(walk.links.items);
	free(walk.digests.items);
	loose_files_free(&walk.loose);
	dictionary_free(&walk.scanner.visited);
}

void survey_free(struct survey *survey)
{
	EACH(capture, survey->captures)
		capture_free(*capture);
	free(survey->captures.items);
	notes_free(&survey->notes);
}
