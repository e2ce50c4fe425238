#include "base/available.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

#define NO_LIMIT INT64_MAX

/* Where one version of control groups keeps its figures. */
struct hierarchy {
	const char *group_key; /* comes before this process's group in /proc/self/cgroup */
	const char *mount;
	const char *limit_file;
	const char *used_key; /* of the line in memory.stat that leaves out the page cache, which gives way */
};

static const struct hierarchy hierarchies[] = {
	{
		.group_key = "0::",
		.mount = "/sys/fs/cgroup",
		.limit_file = "memory.max",
		.used_key = "anon ",
	},
	{
		.group_key = ":memory:",
		.mount = "/sys/fs/cgroup/memory",
		.limit_file = "memory.limit_in_bytes",
		.used_key = "total_rss ",
	},
};

/* Returns what follows `key` on the first line of the file that has it, or NULL. The caller frees it. */
static char *text_after(const char *directory, const char *name, const char *key)
{
	char *path = format_text("%s/%s", directory, name);
	FILE *file = fopen(path, "re");
	free(path);
	if (!file)
		return NULL;

	char *found = NULL;
	char *line = NULL;
	size_t size = 0;
	while (!found && getline(&line, &size, file) > 0) {
		const char *at = strstr(line, key);
		if (!at)
			continue;

		const char *rest = at + strlen(key);
		found = format_text("%.*s", (int)strcspn(rest, "\n"), rest);
	}

	free(line);
	fclose(file);
	return found;
}

/* Returns NONE if the file, the key or the number is missing. */
static int64_t number_after(const char *directory, const char *name, const char *key)
{
	char *text = text_after(directory, name, key);
	if (!text)
		return NONE;

	char *end;
	int64_t number = strtoll(text, &end, 10);
	bool found = end != text;

	free(text);
	return found ? number : NONE;
}

static int64_t room_in_group(const char *directory, const struct hierarchy *hierarchy)
{
	int64_t limit = number_after(directory, hierarchy->limit_file, "");
	if (limit < 0)
		return NO_LIMIT;

	int64_t used = number_after(directory, "memory.stat", hierarchy->used_key);
	return limit - CLAMP(used, 0, limit);
}

/* A limit may be set at any level above the group, and a container sees its limit at the top. */
static int64_t room_in_hierarchy(const char *root, const struct hierarchy *hierarchy)
{
	char *group = text_after(root, "proc/self/cgroup", hierarchy->group_key);
	if (!group)
		return NO_LIMIT;

	/* Each round cuts one more part off the group's path. */
	int64_t least = NO_LIMIT;
	for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
		*end = '\0';

		char *directory = format_text("%s%s%s", root, hierarchy->mount, group);
		int64_t room = room_in_group(directory, hierarchy);
		least = MIN(least, room);
		free(directory);
	}

	free(group);
	return least;
}

int64_t available_memory(const char *root)
{
	int64_t kib = number_after(root, "proc/meminfo", "MemAvailable:");
	int64_t least = kib == NONE ? NO_LIMIT : kib * KIB;

	for (size_t i = 0; i < COUNT_OF(hierarchies); i++) {
		int64_t room = room_in_hierarchy(root, &hierarchies[i]);
		least = MIN(least, room);
	}

	return least == NO_LIMIT ? NONE : least;
}
