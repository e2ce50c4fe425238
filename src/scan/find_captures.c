#include "scan/find_captures.h"

#include "base/path.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/stream.h"
#include "scan/capture_files.h"
#include "scan/digest_file.h"
#include "scan/loose_files.h"
#include "scan/recognise.h"
#include "scan/unsupported.h"

enum { DEPTH_LIMIT = 64, LOOK_LIMIT = 4096, MOST_UNSUPPORTED_NOTES = 5 };

/* A directory that is to be searched. */
struct directory {
	const char *path;
	const char *name; /* its real name, which "." hides */
	const char *top; /* the input that it lies in */
	int depth;
};

struct capture_search {
	struct survey *survey;
	const char *encoding;
	const struct job *job;
	struct scanner scanner;
	struct loose_files loose;
	digest_paths digests;

	/* This counts the files whose names left them unknown, and whose first bytes were due a look. */
	size_t looks;
	size_t unsupported_count;

	/* Links are followed last, so that what is reached both ways goes by its real path. */
	VECTOR(struct directory) links;
};

/* Whether the limit leaves room to look into one more file. The first that is past it gets a note. */
static bool take_look(struct capture_search *search, const char *path)
{
	if (search->looks == LOOK_LIMIT)
		notes_add(&search->survey->notes, SEVERITY_INFO, path,
			  _("past the limit of %d files that are looked into for other tools' output; name such a file "
			    "directly"),
			  LOOK_LIMIT);

	search->looks++;
	return search->looks <= LOOK_LIMIT;
}

static bool note_if_unsupported(struct capture_search *search, const char *path)
{
	struct reading reading = { .path = path, .encoding = search->encoding, .pool = search->scanner.pool };
	if (search->unsupported_count < MOST_UNSUPPORTED_NOTES)
		reading.notes = &search->survey->notes;

	bool unsupported = note_unsupported(&reading, SEVERITY_INFO);
	search->unsupported_count += unsupported;
	return unsupported;
}

static bool recognise_found_file(struct capture_search *search, struct data_file *file, const char *path)
{
	bool named = data_file_recognise(file, path, search->scanner.pool);
	if (named && data_file_has_standard_name(file))
		return true;

	if (has_unsupported_name(path) && note_if_unsupported(search, path))
		return false;
	if (!data_file_may_be_foreign(path_name(path)) || !take_look(search, path))
		return named;

	struct reading reading = { .path = path, .encoding = search->encoding, .pool = search->scanner.pool };
	if (data_file_recognise_start(file, &reading))
		return true;
	if (named && file->kind != FILE_OTHER_CSV)
		return true;
	if (named && data_file_recognise_table(file, &reading))
		return true;

	return !note_if_unsupported(search, path) && named;
}

static void take_found_file(struct capture_search *search, const char *path, const char *top)
{
	struct text_pool *pool = search->scanner.pool;
	if (*path_name(path) != '.' && ends_with(path, DIGEST_EXTENSION)) {
		VECTOR_PUSH(search->digests, intern(pool, path));
		return;
	}

	struct data_file file;
	if (recognise_found_file(search, &file, path) && measure_file(&file, &search->survey->notes))
		loose_files_add(&search->loose, pool, &file, top);
}

static void postpone_link(struct capture_search *search, struct directory link)
{
	link.path = intern(search->scanner.pool, link.path);
	link.name = intern(search->scanner.pool, link.name);
	VECTOR_PUSH(search->links, link);
}

static void search_directory(struct capture_search *search, struct directory directory);

static void search_entries(struct capture_search *search, struct directory parent, const struct listing *listing)
{
	EACH(entry, listing->entries) {
		char *path = path_join(parent.path, entry->name);
		struct directory child = {
			.path = path, .name = entry->name, .top = parent.top, .depth = parent.depth + 1
		};

		if (!entry->directory)
			take_found_file(search, path, parent.top);
		else if (entry->link)
			postpone_link(search, child);
		else if (!list_has(".git __MACOSX", entry->name))
			search_directory(search, child);

		free(path);
	}
}

static void search_directory(struct capture_search *search, struct directory directory)
{
	struct survey *survey = search->survey;
	if (job_cancelled(search->job))
		return;

	if (directory.depth > DEPTH_LIMIT) {
		notes_add(&survey->notes, SEVERITY_WARNING, directory.path,
			  _("not searched, for it is past the limit of %d directories deep; name it directly"),
			  DEPTH_LIMIT);
		return;
	}

	struct listing listing;
	if (!listing_read(&listing, directory.path, &survey->notes))
		return;

	if (scanner_visit(&search->scanner, &listing)) {
		enum capture_kind kind = recognise_directory(directory.path, directory.name, &listing);
		if (kind == CAPTURE_FILES)
			search_entries(search, directory, &listing);
		else
			VECTOR_PUSH(survey->captures, gather_capture(&search->scanner, kind, directory.path, &listing));
	}

	listing_free(&listing);
}

static void note_unknown_file(const struct reading *reading)
{
	char *head = stream_head(reading, KIB);
	bool sqlite = starts_like_sqlite(head);
	free(head);

	if (sqlite)
		notes_add(reading->notes, SEVERITY_ERROR, reading->path,
			  _("an SQLite file that is cut short, gzipped or no profiler's; a "
			    "digest's name ends in .npuscope"));
	else
		notes_add(reading->notes, SEVERITY_ERROR, reading->path,
			  _("neither its name nor its content is that of a profiler file"));
}

static void take_named_file(struct capture_search *search, const char *path)
{
	struct notes *notes = &search->survey->notes;
	struct text_pool *pool = search->scanner.pool;
	struct data_file measured = { .path = path };
	if (!measure_file(&measured, notes))
		return;

	if (ends_with(path, DIGEST_EXTENSION)) {
		VECTOR_PUSH(search->digests, path);
		return;
	}

	struct reading reading = { .path = path, .encoding = search->encoding, .pool = pool, .notes = notes };
	if (note_unsupported(&reading, SEVERITY_ERROR))
		return;

	struct data_file file;
	if (!data_file_recognise_content(&file, &reading)) {
		note_unknown_file(&reading);
		return;
	}

	if (file.kind == FILE_OTHER_CSV)
		notes_add(notes, SEVERITY_WARNING, path,
			  _("line 1: not the header of a table that npuscope analyses; for a file that is not UTF-8, "
			    "pass --encoding"));

	file.bytes = measured.bytes;
	file.changed_at = measured.changed_at;
	loose_files_add(&search->loose, pool, &file, path);
}

static void search_input(struct capture_search *search, const struct survey_input *input)
{
	if (!input->directory) {
		take_named_file(search, input->path);
		return;
	}

	struct directory top = { .path = input->path, .name = path_name(input->real), .top = input->path };
	search_directory(search, top);
}

/* Whether it may have nothing to do with profiling, as a CSV of unknown kind or analysis_results.db may. */
static bool is_doubtful(const struct data_file *file)
{
	if (file->kind == FILE_OTHER_CSV)
		return true;

	const struct file_format *format = data_file_format(file);
	return *file->label && !data_file_is_csv(file) && !format->distinctive_stem && !format->foreign;
}

/* The paths are interned, so their addresses tell. */
static bool was_named(const struct data_file *file, struct survey_inputs inputs)
{
	EACH(input, inputs)
		if (input->path == file->path)
			return true;

	return false;
}

/* A doubtful file is worth listing beside profiler data or when named, and is noise anywhere else. */
static bool holds_data(const struct capture *capture, struct survey_inputs inputs)
{
	EACH(file, capture->files)
		if (!is_doubtful(file) || was_named(file, inputs))
			return true;

	return false;
}

static void add_loose_captures(struct capture_search *search, struct survey_inputs inputs)
{
	loose_files_settle(&search->loose);
	EACH(input, inputs)
		if (!input->skipped)
			loose_files_inherit(&search->loose, search->scanner.pool, input->path, input->real);

	EACH(capture, search->loose.captures) {
		if (holds_data(*capture, inputs))
			VECTOR_PUSH(search->survey->captures, *capture);
		else
			capture_free(*capture);
	}
}

digest_paths find_captures(struct survey *survey, struct survey_inputs inputs, const char *encoding,
			   struct text_pool *pool, const struct job *job)
{
	struct capture_search search = { .survey = survey, .encoding = encoding, .job = job, .scanner.pool = pool };

	EACH(input, inputs)
		if (!input->skipped)
			search_input(&search, input);

	/* Following a link may add more links. */
	for (size_t i = 0; i < search.links.count; i++)
		search_directory(&search, search.links.items[i]);

	add_loose_captures(&search, inputs);

	free(search.links.items);
	loose_files_free(&search.loose);
	dictionary_free(&search.scanner.visited);
	return search.digests;
}
