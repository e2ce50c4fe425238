#include "scan/loose_files.h"

#include <string.h>

#include "base/path.h"
#include "read/opprof/opprof.h"
#include "scan/choose_files.h"

void loose_files_add(struct loose_files *loose, struct text_pool *pool, const struct data_file *file, const char *top)
{
	char *directory = path_parent(file->path);
	if ((is_output_directory(path_name(directory)) || is_core_name(path_name(directory))) &&
	    strlen(directory) > strlen(top)) {
		char *parent = path_parent(directory);
		free(directory);
		directory = parent;
	}
	/* Databases of several ranks are often gathered in one directory. */
	struct {
		const char *directory, *label;
		int64_t rank;
	} key = { intern(pool, directory), file->kind == FILE_OTHER_CSV ? intern(pool, "") : file->label, file->rank };
	size_t number = dictionary_add(&loose->keys, &key, sizeof(key));
	if (number == loose->captures.count) {
		VECTOR_PUSH(loose->captures, capture_new(CAPTURE_FILES, key.directory));
		if (*key.label || key.rank != NONE)
			loose->captures.items[number]->label =
				file_kind_is_foreign(file->kind) ? key.label : intern(pool, path_name(file->path));
	}
	VECTOR_PUSH(loose->captures.items[number]->files, *file);
	free(directory);
}

static bool is_ranked(const struct capture *capture)
{
	return capture->files.count && capture->files.items[0].rank != NONE && !*capture->files.items[0].label;
}

void loose_files_settle(struct loose_files *loose)
{
	struct neighbours {
		struct capture *plain, *ranked;
		size_t ranked_count;
	} *directories = allocate(loose->captures.count, sizeof(*directories));
	struct dictionary known = { 0 };
	EACH(each, loose->captures) {
		struct neighbours *here = &directories[dictionary_add(&known, &(*each)->path, sizeof((*each)->path))];
		here->ranked_count += is_ranked(*each);
		here->ranked = is_ranked(*each) ? *each : here->ranked;
		here->plain = *(*each)->label ? here->plain : *each;
	}
	for (struct neighbours *here = directories; here < directories + known.keys.count; here++) {
		if (!here->plain || here->ranked_count != 1)
			continue;
		EACH(file, here->ranked->files)
			VECTOR_PUSH(here->plain->files, *file);
		here->ranked->files.count = 0;
	}
	dictionary_free(&known);
	free(directories);
}

static struct capture *capture_at(struct loose_files *loose, struct text_pool *pool, const char *path)
{
	size_t number = dictionary_add(&loose->directories, path, strlen(path));
	if (number < loose->enclosing.count)
		return loose->enclosing.items[number];
	struct scanner aside = { .pool = pool };
	struct listing listing;
	listing_read(&listing, path, NULL);
	enum capture_kind kind = recognise_directory(path, path_name(path), &listing);
	struct capture *found = kind == CAPTURE_FILES ? NULL : gather_capture(&aside, kind, path, &listing);
	if (found)
		capture_examine(found, pool);
	VECTOR_PUSH(loose->enclosing, found);
	listing_free(&listing);
	dictionary_free(&aside.visited);
	return found;
}

/* The outermost capture among the few directories above `real_path`, or NULL. */
static const struct capture *enclosing_capture(struct loose_files *loose, struct text_pool *pool, const char *real_path)
{
	enum { LEVELS_SEARCHED = 4 };
	const struct capture *found = NULL;
	char *path = copy_text(real_path);
	for (int level = 0; level < LEVELS_SEARCHED && strcmp(path, "/") != 0; level++) {
		char *parent = path_parent(path);
		free(path);
		path = parent;
		const struct capture *here = capture_at(loose, pool, path);
		found = here ? here : found;
	}
	free(path);
	return found;
}

static bool holds_file_within(const struct capture *capture, const char *top)
{
	EACH(file, capture->files)
		if (path_within(file->path, top))
			return true;
	return false;
}

void loose_files_inherit(struct loose_files *loose, struct scanner *scanner, const char *top, const char *real_top)
{
	const struct capture *parent = loose->captures.count ? enclosing_capture(loose, scanner->pool, real_top) : NULL;
	for (size_t i = 0; parent && i < loose->captures.count; i++) {
		struct capture *capture = loose->captures.items[i];
		if (!holds_file_within(capture, top))
			continue;
		capture->settings = parent->settings;
		if (parent->devices.count > 1)
			capture->settings.rank = NONE;
		if (parent->status == STATUS_INVALID)
			capture->invalid_parent = parent->path;
	}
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
