#include "base/available.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

/* What follows `key` on the first line that has it, or NULL. Frees `path`; the caller frees the result. */
static char *text_after(char *path, const char *key)
{
	FILE *file = fopen(path, "re");
	char *line = NULL, *found = NULL;
	size_t size = 0;
	while (file && !found && getline(&line, &size, file) > 0) {
		const char *at = strstr(line, key);
		found = at ? format_text("%.*s", (int)strcspn(at + strlen(key), "\n"), at + strlen(key)) : NULL;
	}
	if (file)
		fclose(file);
	free(line);
	free(path);
	return found;
}

static int64_t number_after(char *path, const char *key)
{
	char *text = text_after(path, key), *end = NULL;
	int64_t number = text ? strtoll(text, &end, 10) : 0;
	bool found = end != text;
	free(text);
	return found ? number : NONE;
}

/* `used` is the line of memory.stat that leaves out the page cache, which gives way. */
static const struct hierarchy {
	const char *key, *mount, *limit, *used;
} hierarchies[] = {
	{ "0::", "/sys/fs/cgroup", "memory.max", "anon " },
	{ ":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss " },
};

/* A limit may be set at any level above the group, and a container sees its own at the top. */
static int64_t room_in_groups(const char *root, const struct hierarchy *hierarchy)
{
	char *group = text_after(format_text("%s/proc/self/cgroup", root), hierarchy->key);
	int64_t room = INT64_MAX;
	for (char *end = group ? strchr(group, '\0') : NULL; end; end = strrchr(group, '/')) {
		*end = '\0';
		int64_t limit =
			number_after(format_text("%s%s%s/%s", root, hierarchy->mount, group, hierarchy->limit), "");
		if (limit < 0)
			continue;
		int64_t used =
			number_after(format_text("%s%s%s/memory.stat", root, hierarchy->mount, group), hierarchy->used);
		room = MIN(room, limit - CLAMP(used, 0, limit));
	}
	free(group);
	return room;
}

int64_t available_memory(const char *root)
{
	int64_t kib = number_after(format_text("%s/proc/meminfo", root), "MemAvailable:");
	int64_t bytes = kib == NONE ? INT64_MAX : kib * KIB;
	for (size_t i = 0; i < COUNT_OF(hierarchies); i++) {
		int64_t room = room_in_groups(root, &hierarchies[i]);
		bytes = MIN(bytes, room);
	}
	return bytes == INT64_MAX ? NONE : bytes;
}
