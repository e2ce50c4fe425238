#include "base/path.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

char *path_join(const char *directory, const char *name)
{
	const char *slash = ends_with(directory, "/") ? "" : "/";
	return format_text("%s%s%s", directory, slash, name);
}

char *path_parent(const char *path)
{
	const char *slash = strrchr(path, '/');
	if (!slash)
		return copy_text(".");
	if (slash == path)
		return copy_text("/");

	return format_text("%.*s", (int)(slash - path), path);
}

const char *path_name(const char *path)
{
	const char *slash = strrchr(path, '/');
	return slash && slash[1] ? slash + 1 : path;
}

bool path_within(const char *path, const char *directory)
{
	if (!starts_with(path, directory))
		return false;

	char next = path[strlen(directory)];
	return next == '\0' || next == '/' || ends_with(directory, "/");
}

const char *path_below(const char *path, const char *directory)
{
	if (!directory || !path_within(path, directory))
		return path;

	const char *rest = path + strlen(directory);
	if (!*rest)
		return path_name(path);

	return *rest == '/' ? rest + 1 : rest;
}

static bool needs_quotes(const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./,:@";

	return !*word || strspn(word, plain) < strlen(word);
}

void add_shell_word(struct buffer *out, const char *word)
{
	if (!needs_quotes(word)) {
		buffer_add(out, word);
		return;
	}

	buffer_add(out, "'");
	for (const char *at = word; *at; at++) {
		if (*at == '\'')
			buffer_add(out, "'\\''");
		else
			buffer_add_bytes(out, at, 1);
	}
	buffer_add(out, "'");
}
