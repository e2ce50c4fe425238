#include "scan/inputs.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/dictionary.h"
#include "base/path.h"

static struct survey_input resolve_input(const char *given, struct text_pool *pool, struct notes *notes)
{
	size_t length = strlen(given);
	while (length > 1 && given[length - 1] == '/')
		length--;
	struct survey_input input = { .path = intern_bytes(pool, given, length) };

	char *real = realpath(given, NULL);
	struct stat status;
	if (!real || stat(real, &status) != 0) {
		notes_add(notes, SEVERITY_ERROR, given, _("cannot be read: %s"), error_text(errno));
		free(real);
		input.skipped = true;
		return input;
	}

	input.real = intern(pool, real);
	input.directory = S_ISDIR(status.st_mode);
	free(real);

	if (!input.directory && !strchr(input.path, '/'))
		input.path = intern_format(pool, "./%s", input.path);
	return input;
}

static bool lies_below_any(const char *path, const struct dictionary *directories)
{
	for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/'))
		if (dictionary_find(directories, path, (size_t)(slash - path)) != NOT_FOUND)
			return true;

	return false;
}

/* Whether a search of a directory above the input would find it without being told. */
static bool is_found_by_search(const struct survey_input *input)
{
	if (input->directory)
		return true;

	struct text_pool *scratch = text_pool_new();
	struct reading reading = { .path = input->real, .pool = scratch };
	struct data_file file;

	bool named = data_file_recognise(&file, input->real, scratch) && file.kind != FILE_OTHER_CSV;
	bool found = named || data_file_recognise_start(&file, &reading);
	text_pool_free(scratch);
	return found;
}

/* A directory is searched only once anyway, but a file, or a path inside a capture, would be counted again. */
static void skip_repeats(struct survey_inputs inputs)
{
	struct dictionary given = { 0 };
	EACH(input, inputs) {
		if (input->skipped)
			continue;

		bool first = dictionary_add_new(&given, input->real, strlen(input->real));
		input->skipped = !first;
	}

	EACH(input, inputs)
		if (!input->skipped && lies_below_any(input->real, &given))
			input->skipped = is_found_by_search(input);

	dictionary_free(&given);
}

struct survey_inputs resolve_inputs(const struct survey_request *request, struct text_pool *pool, struct notes *notes)
{
	struct survey_inputs inputs = {
		.items = allocate(request->path_count, sizeof(*inputs.items)),
		.count = request->path_count,
	};
	for (size_t i = 0; i < inputs.count; i++)
		inputs.items[i] = resolve_input(request->paths[i], pool, notes);

	skip_repeats(inputs);
	return inputs;
}

/* Takes over `root`, and climbs from it to a directory that holds `path`. Returns NULL if their spelling shows none. */
static char *widen_root(char *root, const char *path)
{
	while (root && !path_within(path, root)) {
		char *parent = strchr(root + 1, '/') ? path_parent(root) : NULL;
		free(root);
		root = parent;
	}

	return root;
}

void name_survey(struct survey *survey, struct survey_inputs inputs, struct text_pool *pool)
{
	char *root = NULL;
	size_t used = 0;

	EACH(input, inputs) {
		if (input->skipped)
			continue;

		if (used == 0) {
			root = input->directory ? copy_text(input->path) : path_parent(input->path);
			survey->title = path_name(input->real);
		}
		root = widen_root(root, input->path);
		used++;
	}

	survey->root = intern(pool, root);
	free(root);

	if (used > 1)
		survey->title = intern_format(pool, _("%s and %zu more"), survey->title, used - 1);
}
