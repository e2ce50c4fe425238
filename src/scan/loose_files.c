#include "scan/loose_files.h"

#include <string.h>

#include "base/path.h"
#include "read/opprof/opprof.h"
#include "scan/capture_files.h"
#include "scan/choose_files.h"
#include "scan/recognise.h"

/* What the files of one loose capture share. The texts are interned, so equal keys have equal bytes. */
struct loose_key {
	const char *directory, *label;
	int64_t rank; /* databases of several ranks are often gathered in one directory */
};

/* The loose captures of one directory. */
struct directory_captures {
	struct capture *unlabelled;
	struct capture *ranked; /* the last of those whose files name a rank */
	size_t ranked_count;
};

/* A file in an output directory, or in a core's, belongs to the directory above, unless that is above `top`. */
static const char *directory_for(const struct data_file *file, const char *top, struct text_pool *pool)
{
	char *directory = path_parent(file->path);
	const char *name = path_name(directory);

	if ((is_output_directory(name) || is_core_name(name)) && strlen(directory) > strlen(top)) {
		char *parent = path_parent(directory);
		free(directory);
		directory = parent;
	}

	const char *interned = intern(pool, directory);
	free(directory);
	return interned;
}

static struct capture *new_loose_capture(const struct loose_key *key, const struct data_file *first,
					 struct text_pool *pool)
{
	struct capture *capture = capture_new(CAPTURE_FILES, key->directory);
	if (!*key->label && key->rank == NONE)
		return capture;

	capture->label = data_file_format(first)->foreign ? key->label : intern(pool, path_name(first->path));
	return capture;
}

void loose_files_add(struct loose_files *loose, struct text_pool *pool, const struct data_file *file, const char *top)
{
	struct loose_key key = {
		.directory = directory_for(file, top, pool),
		.label = file->kind == FILE_OTHER_CSV ? intern(pool, "") : file->label,
		.rank = file->rank,
	};

	size_t number = dictionary_add(&loose->keys, &key, sizeof(key));
	if (number == loose->captures.count)
		VECTOR_PUSH(loose->captures, new_loose_capture(&key, file, pool));

	VECTOR_PUSH(loose->captures.items[number]->files, *file);
}

static bool is_ranked(const struct capture *capture)
{
	if (!capture->files.count)
		return false;

	const struct data_file *first = &capture->files.items[0];
	return first->rank != NONE && !*first->label;
}

static void move_files(struct capture *into, struct capture *from)
{
	EACH(file, from->files)
		VECTOR_PUSH(into->files, *file);
	from->files.count = 0;
}

void loose_files_settle(struct loose_files *loose)
{
	struct directory_captures *directories = allocate(loose->captures.count, sizeof(*directories));
	struct dictionary paths = { 0 };

	EACH(each, loose->captures) {
		struct capture *capture = *each;
		size_t number = dictionary_add(&paths, &capture->path, sizeof(capture->path));
		if (!*capture->label)
			directories[number].unlabelled = capture;
		if (is_ranked(capture)) {
			directories[number].ranked = capture;
			directories[number].ranked_count++;
		}
	}

	for (size_t i = 0; i < paths.keys.count; i++)
		if (directories[i].unlabelled && directories[i].ranked_count == 1)
			move_files(directories[i].unlabelled, directories[i].ranked);

	dictionary_free(&paths);
	free(directories);
}

/* The examined capture that the directory is, or NULL. The caller frees it. */
static struct capture *read_capture(const char *path, struct text_pool *pool)
{
	struct listing listing;
	listing_read(&listing, path, NULL);

	struct capture *capture = NULL;
	enum capture_kind kind = recognise_directory(path, path_name(path), &listing);
	if (kind != CAPTURE_FILES) {
		/* The survey's scanner would pass over the directories that it has been in. */
		struct scanner scanner = { .pool = pool };
		capture = gather_capture(&scanner, kind, path, &listing);
		capture_examine(capture, pool);
		dictionary_free(&scanner.visited);
	}

	listing_free(&listing);
	return capture;
}

/* Reads each directory only once, since many inputs may lie below it. */
static const struct capture *capture_at(struct loose_files *loose, struct text_pool *pool, const char *path)
{
	size_t number = dictionary_add(&loose->directories, path, strlen(path));
	if (number == loose->enclosing.count)
		VECTOR_PUSH(loose->enclosing, read_capture(path, pool));

	return loose->enclosing.items[number];
}

/* The outermost capture among the few directories above `real_path`, or NULL. */
static const struct capture *enclosing_capture(struct loose_files *loose, struct text_pool *pool, const char *real_path)
{
	enum { LEVELS_SEARCHED = 4 };

	const struct capture *outermost = NULL;
	char *path = copy_text(real_path);
	for (int level = 0; level < LEVELS_SEARCHED && strcmp(path, "/") != 0; level++) {
		char *parent = path_parent(path);
		free(path);
		path = parent;

		const struct capture *capture = capture_at(loose, pool, path);
		if (capture)
			outermost = capture;
	}

	free(path);
	return outermost;
}

static bool holds_file_within(const struct capture *capture, const char *top)
{
	EACH(file, capture->files)
		if (path_within(file->path, top))
			return true;

	return false;
}

static void inherit(struct capture *capture, const struct capture *parent)
{
	capture->settings = parent->settings;
	if (parent->devices.count > 1)
		capture->settings.rank = NONE;

	if (parent->status == STATUS_INVALID)
		capture->invalid_parent = parent->path;
}

void loose_files_inherit(struct loose_files *loose, struct text_pool *pool, const char *top, const char *real_top)
{
	if (!loose->captures.count)
		return;

	const struct capture *parent = enclosing_capture(loose, pool, real_top);
	if (!parent)
		return;

	EACH(capture, loose->captures)
		if (holds_file_within(*capture, top))
			inherit(*capture, parent);
}

void loose_files_free(struct loose_files *loose)
{
	EACH(capture, loose->enclosing)
		if (*capture)
			capture_free(*capture);

	free(loose->enclosing.items);
	free(loose->captures.items);
	dictionary_free(&loose->directories);
	dictionary_free(&loose->keys);
}
