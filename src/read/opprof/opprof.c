#include "read/opprof/opprof.h"

#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"
#include "read/syntax/characters.h"

bool is_core_name(const char *name)
{
	return starts_with(name, "core") && is_decimal_digit(name[strlen("core")]);
}

static void go_up(char **path)
{
	char *parent = path_parent(*path);
	free(*path);
	*path = parent;
}

/* The file's directory, or the one above "simulator/coreN". The caller frees it. */
static char *launch_directory(const char *path)
{
	char *directory = path_parent(path);
	if (is_core_name(path_name(directory)))
		go_up(&directory);
	if (text_equal(path_name(directory), "simulator"))
		go_up(&directory);

	return directory;
}

/* Where the "[deviceN/]OpName/0" starts in the path of a numbered launch's directory. */
static size_t launch_name_offset(const char *launch)
{
	char *kernel = path_parent(launch);
	char *device = path_parent(kernel);

	const char *top = starts_with(path_name(device), "device") ? device : kernel;
	size_t offset = (size_t)(path_name(top) - top);

	free(kernel);
	free(device);
	return offset;
}

const char *opprof_run(const struct reading *reading)
{
	char *launch = launch_directory(reading->path);
	const char *index = path_name(launch);
	bool numbered = *index && !index[strspn(index, DIGITS)];

	const char *run = intern(reading->pool, numbered ? launch + launch_name_offset(launch) : "");
	if (reading->iteration != NONE)
		run = intern_format(reading->pool, "%s#%" PRId64, run, reading->iteration);

	free(launch);
	return run;
}

const char *opprof_core(const struct reading *reading)
{
	char *directory = path_parent(reading->path);
	const char *name = path_name(reading->path);
	if (!is_core_name(name))
		name = path_name(directory);

	const char *core = is_core_name(name) ? intern_bytes(reading->pool, name, strcspn(name, "_")) : NULL;
	free(directory);
	return core;
}

int64_t parse_address(const char *text)
{
	if (!text)
		return NONE;

	if (starts_with(text, "0x")) {
		char *end;
		int64_t address = strtoll(text, &end, 16);
		return *end || address == INT64_MAX ? NONE : address;
	}

	int64_t address;
	return parse_integer(text, &address) && address >= 0 ? address : NONE;
}

const char *intern_code_stack(struct text_pool *pool, const char *lines)
{
	static const char line_ends[] = "\r\n";
	if (!lines)
		return NULL;

	struct buffer stack = { 0 };
	lines += strspn(lines, line_ends);
	while (*lines) {
		size_t length = strcspn(lines, line_ends);
		buffer_separate(&stack, " ");
		buffer_format(&stack, "%.*s;", (int)length, lines);
		lines += length + strspn(lines + length, line_ends);
	}

	const char *kept = intern(pool, stack.bytes);
	buffer_free(&stack);
	return kept;
}

const char *intern_pipe(struct text_pool *pool, const char *name, size_t length)
{
	return item_is(name, length, "VEC") ? intern(pool, "VECTOR") : intern_bytes(pool, name, length);
}
