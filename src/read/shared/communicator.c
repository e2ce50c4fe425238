#include "read/shared/communicator.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/json_file.h"
#include "records/communication.h"
#include "records/kernels.h"

/* A call's name has this many of the last digits of its communicator's hash. */
enum { NAME_DIGITS = 3, NAME_MODULUS = 1000 };

/* The factors are those that the profiler uses. */
uint64_t communicator_hash(const char *id)
{
	uint32_t high = 0;
	uint32_t low = 0;

	for (; *id; id++) {
		high = high * 29 + (unsigned char)*id;
		low = low * 131 + (unsigned char)*id;
	}
	return (uint64_t)high << 32 | low;
}

uint64_t communicator_in(const char *text)
{
	if (!text)
		return 0;

	const char *at_sign = strrchr(text, '@');
	return strtoull(at_sign ? at_sign + 1 : text, NULL, 10);
}

/* Sets the members from a list of ranks, or from such a list as one string. */
static void read_members(struct communicator *communicator, const cJSON *ranks, struct text_pool *pool)
{
	VECTOR(int32_t) members = { 0 };

	const cJSON *member;
	cJSON_ArrayForEach(member, ranks)
		VECTOR_PUSH(members, small_id(json_integer(member)));

	for (const char *at = json_text(ranks); at && *at;) {
		int64_t rank;
		const char *end = scan_fixed(at, 0, &rank);
		if (end != at)
			VECTOR_PUSH(members, small_id(rank));
		at = *end ? end + 1 : end;
	}

	size_t bytes = members.count * sizeof(*members.items);
	if (bytes)
		communicator->members = (const void *)intern_bytes(pool, (const char *)members.items, bytes);
	communicator->size = members.count;
	free(members.items);
}

struct communicators communicators_read(const cJSON *groups, struct text_pool *pool)
{
	if (!cJSON_IsObject(groups))
		return (struct communicators){ 0 };

	VECTOR(struct communicator) list = { 0 };
	const cJSON *group;
	cJSON_ArrayForEach(group, groups) {
		struct communicator communicator = { .hash = communicator_hash(group->string) };
		read_members(&communicator, json_at(group, "global_ranks"), pool);
		if (!communicator.size)
			continue;

		communicator.name = intern(pool, json_text(json_at(group, "group_name")));
		VECTOR_PUSH(list, communicator);
	}

	struct communicators communicators = { .count = list.count };
	size_t bytes = list.count * sizeof(*list.items);
	if (bytes)
		communicators.items = (const void *)intern_bytes(pool, (const char *)list.items, bytes);
	free(list.items);
	return communicators;
}

int64_t communicator_digits(const char *call)
{
	const char *separator = strstr(call, "__");
	if (!separator)
		return NONE;

	const char *digits = separator + strlen("__");
	if (strspn(digits, "0123456789") != NAME_DIGITS)
		return NONE;
	return strtoll(digits, NULL, 10);
}

const struct communicator *communicator_of(struct communicators groups, uint64_t hash, const char *call)
{
	if (!groups.count)
		return NULL;

	int64_t digits = !hash && call ? communicator_digits(call) : NONE;
	const struct communicator *found = NULL;

	EACH(group, groups) {
		bool fits = group->hash == hash || (int64_t)(group->hash % NAME_MODULUS) == digits;
		if (fits && found)
			return NULL;
		if (fits)
			found = group;
	}
	return found;
}

void add_collective(struct reading *reading, struct collective_call call, int64_t transit)
{
	if (!records_admit_time(reading->records, call.duration)) {
		reading_note_line(reading, NONE, _("%.80s has no usable elapsed time; call skipped"), call.name);
		return;
	}

	/* The profiler times the main plane only, and calls transfers on the others idle. */
	double on_links = fmax(call.traffic[ROUTE_SDMA].time, call.traffic[ROUTE_RDMA].time);
	if (transit <= 0 && on_links > 0)
		transit = llround(fmin(on_links, (double)call.duration));

	if (transit < 0)
		call.transit = NONE;
	else
		call.transit = MIN(transit, call.duration);
	call.start = possible_instant(call.start);
	VECTOR_PUSH(*writable_collective_calls(reading->records), call);
}

bool is_matrix_repeat(const char *key)
{
	if (starts_with(key, "Total"))
		return true;

	const char *suffix = strchr(key, '-');
	if (!suffix)
		return false;
	return starts_with(suffix, "-top") || starts_with(suffix, "-middle") || starts_with(suffix, "-bottom");
}
