#include "read/syntax/json_members.h"

#include <string.h>

struct walker {
	const struct member_walk *walk;
	const char *at, *end;
	const char *keys[MEMBER_DEPTH_LIMIT];
};

static char peek(struct walker *walker)
{
	walker->at += strspn(walker->at, " \t\r\n");
	return *walker->at;
}

static bool step_over(struct walker *walker, char mark)
{
	if (peek(walker) != mark)
		return false;

	walker->at++;
	return true;
}

/* NULL if there is none. The caller deletes it. */
static cJSON *parse_value(struct walker *walker)
{
	return cJSON_ParseWithLengthOpts(walker->at, (size_t)(walker->end - walker->at), &walker->at, false);
}

static bool walk_object(struct walker *walker, int depth);

static bool walk_value(struct walker *walker, char *key, int depth)
{
	const struct member_walk *walk = walker->walk;
	if (depth < MEMBER_DEPTH_LIMIT && peek(walker) == '{' && walk->opens(key, depth)) {
		walker->keys[depth] = key;
		return walk_object(walker, depth + 1);
	}

	cJSON *member = parse_value(walker);
	if (!member)
		return false;

	member->string = key;
	walk->take(walk->context, member, walker->keys, depth);
	member->string = NULL;
	cJSON_Delete(member);
	return true;
}

static bool walk_object(struct walker *walker, int depth)
{
	if (!step_over(walker, '{'))
		return false;
	if (step_over(walker, '}'))
		return true;

	do {
		cJSON *key = peek(walker) == '"' ? parse_value(walker) : NULL;
		bool walked = key && step_over(walker, ':') && walk_value(walker, key->valuestring, depth);
		cJSON_Delete(key);
		if (!walked)
			return false;
	} while (step_over(walker, ','));

	return step_over(walker, '}');
}

bool json_walk_members(const struct buffer *text, const struct member_walk *walk)
{
	const char *start = buffer_text(text);
	struct walker walker = { .walk = walk, .at = start, .end = start + text->length };
	if (strlen(start) != text->length)
		return false;

	return walk_object(&walker, 0) && !peek(&walker);
}
