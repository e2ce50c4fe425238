#include "read/shared/communicator.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/json_file.h"
#include "records/kernels.h"

enum { NAME_DIGITS = 1000 };

uint64_t communicator_hash(const char *id)
{
	uint32_t high = 0, low = 0;
	for (; *id; id++) {
		high = high * 29 + (unsigned char)*id;
		low = low * 131 + (unsigned char)*id;
	}
	return (uint64_t)high << 32 | low;
}

uint64_t communicator_in(const char *text)
{
	const char *at = text ? strrchr(text, '@') : NULL;
	return text ? strtoull(at ? at + 1 : text, NULL, 10) : 0;
}

struct communicators communicators_read(const cJSON *groups, struct text_pool *pool)
{
	VECTOR(struct communicator) list = { 0 };
	for (const cJSON *group = cJSON_IsObject(groups) ? groups->child : NULL; group; group = group->next) {
		VECTOR(int32_t) members = { 0 };
		const cJSON *member, *ranks = json_at(group, "global_ranks");
		cJSON_ArrayForEach(member, ranks)
			VECTOR_PUSH(members, small_id(json_integer(member)));
		for (const char *at = json_text(ranks); at && *at;) {
			int64_t rank;
			const char *end = scan_fixed(at, 0, &rank);
			if (end != at)
				VECTOR_PUSH(members, small_id(rank));
			at = end + (*end != '\0');
		}
		if (members.count)
			VECTOR_PUSH(list,
				    (struct communicator){ communicator_hash(group->string),
							   intern(pool, json_text(json_at(group, "group_name"))),
							   (const void *)intern_bytes(pool, (const char *)members.items,
										      members.count * sizeof(int32_t)),
							   members.count });
		free(members.items);
	}
	const void *kept =
		list.count ? intern_bytes(pool, (const char *)list.items, list.count * sizeof(*list.items)) : NULL;
	free(list.items);
	return (struct communicators){ kept, list.count };
}

int64_t communicator_digits(const char *call)
{
	const char *digits = strstr(call, "__");
	return digits && strspn(digits + 2, "0123456789") == 3 ? strtoll(digits + 2, NULL, 10) : NONE;
}

const struct communicator *communicator_of(struct communicators groups, uint64_t hash, const char *call)
{
	const struct communicator *found = NULL;
	int64_t digits = hash || !call || !groups.count ? NONE : communicator_digits(call);
	size_t fitting = 0;
	for (size_t i = 0; i < groups.count; i++)
		if (groups.items[i].hash == hash || (int64_t)(groups.items[i].hash % NAME_DIGITS) == digits) {
			found = &groups.items[i];
			fitting++;
		}
	return fitting == 1 ? found : NULL;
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
	call.transit = transit < 0 ? NONE : MIN(transit, call.duration);
	call.start = possible_instant(call.start);
	VECTOR_PUSH(*writable_collective_calls(reading->records), call);
}

bool is_matrix_repeat(const char *key)
{
	const char *pick = strchr(key, '-');
	return starts_with(key, "Total") ||
	       (pick && (starts_with(pick, "-top") || starts_with(pick, "-middle") || starts_with(pick, "-bottom")));
}
