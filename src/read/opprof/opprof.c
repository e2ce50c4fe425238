#include "read/opprof/opprof.h"

#include <string.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

bool is_core_name(const char *name)
{
	return starts_with(name, "core") && name[4] >= '0' && name[4] <= '9';
}

static void go_up(char **path)
{
	char *parent = path_parent(*path);
	free(*path);
	*path = parent;
}

const char *opprof_run(const struct reading *reading)
{
	char *launch = path_parent(reading->path);
	if (is_core_name(path_name(launch)))
		go_up(&launch);
	if (text_equal(path_name(launch), "simulator"))
		go_up(&launch);
	char *kernel = path_parent(launch), *device = path_parent(kernel);
	const char *index = path_name(launch), *run = intern(reading->pool, "");
	if (*index && !index[strspn(index, "0123456789")])
		run = intern(reading->pool,
			     launch + (starts_with(path_name(device), "device") ? path_name(device) - device :
										  path_name(kernel) - kernel));
	free(launch);
	free(kernel);
	free(device);
	return run;
}

const char *opprof_core(const struct reading *reading)
{
	char *directory = path_parent(reading->path);
	const char *name = is_core_name(path_name(reading->path)) ? path_name(reading->path) : path_name(directory);
	const char *core = is_core_name(name) ? intern_bytes(reading->pool, name, strcspn(name, "_")) : NULL;
	free(directory);
	return core;
}

int64_t parse_address(const char *text)
{
	char *end;
	int64_t address;
	if (!text || !starts_with(text, "0x"))
		return text && parse_integer(text, &address) && address >= 0 ? address : NONE;
	address = strtoll(text, &end, 16);
	return *end || address == INT64_MAX ? NONE : address;
}

const char *intern_code_stack(struct text_pool *pool, const char *lines)
{
	struct buffer stack = { 0 };
	for (size_t length; lines && *(lines += strspn(lines, "\r\n")); lines += length) {
		length = strcspn(lines, "\r\n");
		buffer_separate(&stack, " ");
		buffer_format(&stack, "%.*s;", (int)length, lines);
	}
	const char *kept = intern(pool, stack.bytes);
	buffer_free(&stack);
	return kept;
}

const char *intern_pipe(struct text_pool *pool, const char *name, size_t length)
{
	return item_is(name, length, "VEC") ? intern(pool, "VECTOR") : intern_bytes(pool, name, length);
}
