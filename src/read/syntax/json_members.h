/* Goes through nested JSON objects member by member, so that only one member at a time is a tree in memory. */
#pragma once

#include "read/syntax/json_file.h"

enum { MEMBER_DEPTH_LIMIT = 4 };

struct member_walk {
	/* Whether the object under that key is gone through in turn, and not parsed. The outermost keys have depth 0.
	 */
	bool (*opens)(const char *key, int depth);

	/* `member` has its key. `outer_keys` are those of the `depth` objects around it. */
	void (*take)(void *context, const cJSON *member, const char *const *outer_keys, int depth);
	void *context;
};

/* False at the first thing that is not plain JSON, of which json_parse_object can say more. */
bool json_walk_members(const struct buffer *text, const struct member_walk *walk);
