#include "base/path.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

char *path_join(const char *directory, const char *name)
{
	return format_text("%s%s%s", directory, ends_with(directory, "/") ? "" : "/", name);
}

char *path_parent(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash ? format_text("%.*s", (int)MAX(slash - path, 1), path) : copy_text(".");
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash && slash[1] ? slash + 1 : path;
}

bool path_within(const char *path, const char *directory)
{
	size_t length = strlen(directory);
	return starts_with(path, directory) && (!path[length] || path[length] == '/' || ends_with(directory, "/"));
}

const char *path_below(const char *path, const char *directory)
{
	if (!directory || !path_within(path, directory))
		return path;
	const char *rest = path + strlen(directory);
	return *rest ? rest + (*rest == '/') : path_name(path);
}

void add_shell_word(struct buffer *out, const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./,:@";
	if (*word && !word[strspn(word, plain)]) {
		buffer_add(out, word);
		return;
	}
	buffer_add(out, "'");
	for (; *word; word++)
		if (*word == '\'')
			buffer_add(out, "'\\''");
		else
			buffer_add_bytes(out, word, 1);
	buffer_add(out, "'");
}
