/*
 * The communication files. A rank's nest step, then "p2p" or "collective", then "NAME@GROUP"; msprof's own have the
 * names at the top. A cluster's nest group, step and name, and for calls a rank below that.
 */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/shared/communicator.h"
#include "read/shared/signatures.h"
#include "read/syntax/json_file.h"
#include "records/communication.h"

enum { COMMUNICATION_LIMIT_MIB = 1024, NAME_DEPTH = 2 };

static const char times_key[] = "Communication Time Info", size_key[] = "Transit Size(MB)",
		  time_key[] = "Transit Time(ms)";

struct walk {
	struct reading *reading;
	bool cluster;
	void (*take)(const struct walk *walk, const cJSON *entry, int64_t step);
};

/* Millions of bytes to bytes, and ms to ns. */
static double millions(const cJSON *value)
{
	int64_t scaled = json_scaled(value, 1e6);
	return scaled < 0 ? NAN : (double)scaled;
}

static struct traffic traffic_in(const cJSON *object)
{
	return (struct traffic){ millions(json_at(object, size_key)), millions(json_at(object, time_key)) };
}

/* A size distribution maps MB to a count and ms. */
static double misaligned_time(const cJSON *routes)
{
	double time = NAN;
	for (enum transport transport = 0; transport < TRANSPORT_RDMA; transport++) {
		const cJSON *sizes = json_at(json_at(routes, transport_name(transport)), "Size Distribution");
		time = cJSON_IsObject(sizes) && isnan(time) ? 0 : time;
		int64_t bytes;
		for (const cJSON *size = cJSON_IsObject(sizes) ? sizes->child : NULL; size; size = size->next)
			if (parse_fixed(size->string, 6, &bytes) && is_misaligned((double)bytes))
				time += millions(cJSON_GetArrayItem(size, 1));
	}
	return time;
}

static void add_call(struct reading *reading, const char *key, const cJSON *json, int64_t step, int64_t rank)
{
	const cJSON *times = json_at(json, times_key), *routes = json_at(json, "Communication Bandwidth Info");
	struct collective_call call = bare_collective_call(intern_bytes(reading->pool, key, strcspn(key, "@")),
							   collective_op(reading->pool, key));
	call.communicator = communicator_in(strchr(key, '@'));
	call.rank = rank;
	call.step = step;
	call.device = reading->device;
	call.start = json_scaled(json_at(times, "Start Timestamp(us)"), 1e3);
	call.duration = json_scaled(json_at(times, "Elapse Time(ms)"), 1e6);
	for (enum route route = 0; routes && routes->child && route < ROUTE_COUNT; route++) {
		const cJSON *own = json_at(routes, route == ROUTE_SDMA ? "SDMA" : "RDMA");
		call.traffic[route] = own ? traffic_in(own) : (struct traffic){ 0 };
	}
	call.misaligned = misaligned_time(routes);
	add_collective(reading, call, json_scaled(json_at(times, time_key), 1e6));
}

static void take_call(const struct walk *walk, const cJSON *entry, int64_t step)
{
	int64_t rank;
	if (!walk->cluster)
		add_call(walk->reading, entry->string, entry, step, NONE);
	for (const cJSON *own = walk->cluster && cJSON_IsObject(entry) ? entry->child : NULL; own; own = own->next)
		if (parse_integer(own->string, &rank) && small_id(rank) != NO_ID)
			add_call(walk->reading, entry->string, own, step, rank);
}

static bool parse_pair(const char *text, struct link *link)
{
	char *end;
	link->source = wide_id(small_id(strtoll(text, &end, 10)));
	return end > text && *end == '-' && link->source != NONE && parse_integer(end + 1, &link->target);
}

static void take_links(const struct walk *walk, const cJSON *entry, int64_t step)
{
	struct reading *reading = walk->reading;
	for (const cJSON *pair = cJSON_IsObject(entry) && !is_matrix_repeat(entry->string) ? entry->child : NULL; pair;
	     pair = pair->next) {
		struct link link = { collective_op(reading->pool, entry->string),
				     communicator_in(strchr(entry->string, '@')),
				     step,
				     reading->device,
				     .global = walk->cluster,
				     .transport = transport_named(json_text(json_at(pair, "Transport Type"))),
				     .traffic = traffic_in(pair) };
		if (!parse_pair(pair->string, &link) || isnan(link.traffic.bytes))
			reading_note_line(reading, NONE,
					  _("%.80s: %.40s is not a pair of ranks with a size; link skipped"),
					  entry->string, pair->string);
		else if (link.transport != TRANSPORT_COUNT && link.source != link.target &&
			 small_id(link.target) != NO_ID)
			VECTOR_PUSH(*writable_links(reading->records), link);
	}
}

static void walk_level(const struct walk *walk, const cJSON *object, int depth, int64_t step)
{
	for (const cJSON *child = cJSON_IsObject(object) ? object->child : NULL; child; child = child->next) {
		if (starts_with(child->string, "Total"))
			continue;
		int64_t own_step = step;
		if (starts_with(child->string, "step"))
			parse_integer(child->string + strlen("step"), &own_step);
		if (depth == NAME_DEPTH || json_at(child, times_key) || json_at(child->child, "Transport Type"))
			walk->take(walk, child, step);
		else
			walk_level(walk, child, depth + 1, own_step);
	}
}

static enum read_result read_file(struct walk walk)
{
	const struct records *records = walk.reading->records;
	cJSON *root = json_file_read(walk.reading, COMMUNICATION_LIMIT_MIB);
	if (!root)
		return READ_FAILED;
	walk_level(&walk, root, 0, NONE);
	cJSON_Delete(root);
	return collective_calls_in(records).count || links_in(records).count ? READ_DONE :
	       walk.reading->line_notes					     ? READ_FAILED :
									       READ_ABSENT;
}

enum read_result read_communication_json(struct reading *reading)
{
	return read_file((struct walk){ reading, false, take_call });
}

enum read_result read_cluster_communication_json(struct reading *reading)
{
	return read_file((struct walk){ reading, true, take_call });
}

enum read_result read_matrix_json(struct reading *reading)
{
	return read_file((struct walk){ reading, false, take_links });
}

enum read_result read_cluster_matrix_json(struct reading *reading)
{
	return read_file((struct walk){ reading, true, take_links });
}
