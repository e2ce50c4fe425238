#include "scan/loose_files.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"
#include "scan/choose_files.h"

void loose_files_add(struct loose_files *loose, struct text_pool *pool, const struct data_file *file, const char *top)
{
	char *directory = path_parent(file->path);
	if (is_output_directory(path_name(directory)) && strlen(directory) > strlen(top)) {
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
			loose->captures.items[number]->label = intern(pool, path_name(file->path));
	}
	VECTOR_PUSH(loose->captures.items[number]->files, *file);
	free(directory);
}

/* The outermost capture among the few directories above `real_path`, or NULL. */
static struct capture *enclosing_capture(struct scanner *scanner, const char *real_path)
{
	enum { LEVELS_SEARCHED = 4 };
	struct capture *found = NULL;
	char *path = copy_text(real_path);
	for (int level = 0; level < LEVELS_SEARCHED && strcmp(path, "/") != 0; level++) {
		char *parent = path_parent(path);
		free(path);
		path = parent;
		struct scanner aside = { .pool = scanner->pool };
		struct notes unwanted = { 0 };
		struct listing listing;
		listing_read(&listing, path, &unwanted);
		enum capture_kind kind = recognise_directory(path, path_name(path), &listing);
		if (kind != CAPTURE_FILES) {
			if (found)
				capture_free(found);
			found = gather_capture(&aside, kind, path, &listing);
			capture_examine(found, scanner->pool);
		}
		listing_free(&listing);
		notes_free(&unwanted);
		dictionary_free(&aside.visited);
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
	struct capture *parent = NULL;
	EACH(each, loose->captures) {
		struct capture *capture = *each;
		if (!holds_file_within(capture, top))
			continue;
		if (!parent && !(parent = enclosing_capture(scanner, real_top)))
			return;
		capture->settings = parent->settings;
		if (parent->devices.count > 1)
			capture->settings.rank = NONE;
		if (parent->status == STATUS_INVALID)
			capture->invalid_parent = parent->path;
	}
	if (parent)
		capture_free(parent);
}
