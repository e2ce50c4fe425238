/*
 * The communication files. In a rank's, the keys nest as step, "p2p" or "collective", and "NAME@GROUP"; msprof's have
 * the names at the top. In a cluster's they nest as group, step and name, and a call has a key for each rank.
 */
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/shared/communicator.h"
#include "read/shared/decimals.h"
#include "read/shared/signatures.h"
#include "read/syntax/json_members.h"
#include "records/communication.h"

enum { COMMUNICATION_LIMIT_MIB = 1024, NAME_DEPTH = 2 };

static const char times_key[] = "Communication Time Info";
static const char transit_size_key[] = "Transit Size(MB)";
static const char transit_time_key[] = "Transit Time(ms)";
static const char transport_key[] = "Transport Type";

/* Takes an entry whose key is a call's name. */
typedef void entry_reader(struct reading *reading, const cJSON *entry, int64_t step);

/* NULL unless it is an object, whose members alone have keys. */
static const cJSON *first_member(const cJSON *object)
{
	return cJSON_IsObject(object) ? object->child : NULL;
}

/* Converts MB to bytes, or ms to ns. NAN if missing or negative. */
static double millions(const cJSON *value)
{
	int64_t scaled = json_scaled(value, 1e6);
	return scaled < 0 ? NAN : (double)scaled;
}

static struct traffic traffic_in(const cJSON *object)
{
	return (struct traffic){
		.bytes = millions(json_at(object, transit_size_key)),
		.time = millions(json_at(object, transit_time_key)),
	};
}

/* NAN unless an SDMA transport has a size distribution, which maps MB to a count and ms. */
static double misaligned_time(const cJSON *bandwidths)
{
	enum { TIME_ITEM = 1 };
	double time = NAN;

	for (enum transport transport = 0; transport < TRANSPORT_COUNT; transport++) {
		if (route_of(transport) != ROUTE_SDMA)
			continue;

		const cJSON *sizes = json_at(json_at(bandwidths, transport_name(transport)), "Size Distribution");
		if (cJSON_IsObject(sizes) && isnan(time))
			time = 0;

		for (const cJSON *size = first_member(sizes); size; size = size->next) {
			int64_t bytes;
			if (parse_fixed(size->string, MB_AS_BYTES, &bytes) && is_misaligned((double)bytes))
				time += millions(cJSON_GetArrayItem(size, TIME_ITEM));
		}
	}
	return time;
}

/* A route that is not listed moved nothing. */
static struct traffic route_traffic(const cJSON *bandwidths, const char *route)
{
	const cJSON *listed = json_at(bandwidths, route);
	return listed ? traffic_in(listed) : (struct traffic){ 0 };
}

static void add_call(struct reading *reading, const char *key, const cJSON *figures, int64_t step, int64_t rank)
{
	const char *name = intern_bytes(reading->pool, key, strcspn(key, "@"));
	struct collective_call call = bare_collective_call(name, collective_op(reading->pool, key));
	call.communicator = communicator_in(strchr(key, '@'));
	call.rank = rank;
	call.step = step;
	call.device = reading->device;

	const cJSON *bandwidths = json_at(figures, "Communication Bandwidth Info");
	if (bandwidths && bandwidths->child) {
		call.traffic[ROUTE_SDMA] = route_traffic(bandwidths, "SDMA");
		call.traffic[ROUTE_RDMA] = route_traffic(bandwidths, "RDMA");
	}
	call.misaligned = misaligned_time(bandwidths);

	const cJSON *times = json_at(figures, times_key);
	call.start = json_scaled(json_at(times, "Start Timestamp(us)"), 1e3);
	call.duration = json_scaled(json_at(times, "Elapse Time(ms)"), 1e6);
	add_collective(reading, call, json_scaled(json_at(times, transit_time_key), 1e6));
}

static void take_rank_call(struct reading *reading, const cJSON *entry, int64_t step)
{
	add_call(reading, entry->string, entry, step, NONE);
}

static void take_cluster_call(struct reading *reading, const cJSON *entry, int64_t step)
{
	for (const cJSON *figures = first_member(entry); figures; figures = figures->next) {
		int64_t rank;
		if (parse_integer(figures->string, &rank) && small_id(rank) != NO_ID)
			add_call(reading, entry->string, figures, step, rank);
	}
}

/* Sets the source and target from a key such as "0-3". */
static bool parse_ranks(const char *key, struct link *link)
{
	char *end;
	link->source = wide_id(small_id(strtoll(key, &end, 10)));
	if (end == key || *end != '-' || link->source == NONE)
		return false;

	return parse_integer(end + 1, &link->target);
}

static void add_links(struct reading *reading, const cJSON *entry, int64_t step, bool global)
{
	const char *key = entry->string;
	if (is_matrix_repeat(key))
		return;

	for (const cJSON *pair = first_member(entry); pair; pair = pair->next) {
		struct link link = {
			.op = collective_op(reading->pool, key),
			.communicator = communicator_in(strchr(key, '@')),
			.step = step,
			.device = reading->device,
			.global = global,
			.transport = transport_named(json_text(json_at(pair, transport_key))),
			.traffic = traffic_in(pair),
		};

		if (!parse_ranks(pair->string, &link) || isnan(link.traffic.bytes)) {
			reading_note_line(reading, NONE,
					  _("%.80s: %.40s is not a pair of ranks with a size; link skipped"), key,
					  pair->string);
			continue;
		}

		bool between_ranks = link.source != link.target && small_id(link.target) != NO_ID;
		if (between_ranks && link.transport != TRANSPORT_COUNT)
			VECTOR_PUSH(*writable_links(reading->records), link);
	}
}

static void take_rank_links(struct reading *reading, const cJSON *entry, int64_t step)
{
	add_links(reading, entry, step, false);
}

static void take_cluster_links(struct reading *reading, const cJSON *entry, int64_t step)
{
	add_links(reading, entry, step, true);
}

static int64_t step_in_key(const char *key, int64_t outer_step)
{
	int64_t step = outer_step;
	if (starts_with(key, "step"))
		parse_integer(key + strlen("step"), &step);

	return step;
}

struct entry_search {
	struct reading *reading;
	entry_reader *take;
};

/* Goes down to the entries of calls, and takes the step from a key on the way. */
static void find_entries(const struct entry_search *search, const cJSON *member, int depth, int64_t step)
{
	if (starts_with(member->string, "Total"))
		return;

	if (depth == NAME_DEPTH || json_at(member, times_key) || json_at(member->child, transport_key)) {
		search->take(search->reading, member, step);
		return;
	}

	for (const cJSON *inner = first_member(member); inner; inner = inner->next)
		find_entries(search, inner, depth + 1, step_in_key(member->string, step));
}

static bool holds_calls(const char *key, int depth)
{
	return depth < NAME_DEPTH && (starts_with(key, "step") || *key == '(' || list_has("p2p collective", key));
}

static void take_member(void *context, const cJSON *member, const char *const *outer_keys, int depth)
{
	int64_t step = NONE;
	for (int i = 0; i < depth; i++)
		step = step_in_key(outer_keys[i], step);

	find_entries(context, member, depth, step);
}

/* A tree takes five times the size of its text, so a whole one is built only of a file that cannot be walked. */
static bool read_text(struct entry_search *search, const struct buffer *text)
{
	struct records *records = search->reading->records;
	size_t calls_before = collective_calls_in(records).count;
	size_t links_before = links_in(records).count;

	struct member_walk walk = { .opens = holds_calls, .take = take_member, .context = search };
	if (json_walk_members(text, &walk))
		return true;

	writable_collective_calls(records)->count = calls_before;
	writable_links(records)->count = links_before;

	cJSON *root = json_parse_object(search->reading, text);
	for (const cJSON *member = first_member(root); member; member = member->next)
		find_entries(search, member, 0, NONE);

	bool parsed = root != NULL;
	cJSON_Delete(root);
	return parsed;
}

static enum read_result read_entries(struct reading *reading, entry_reader *take)
{
	struct entry_search search = { .reading = reading, .take = take };
	struct buffer text = { 0 };
	bool read = json_file_text(reading, COMMUNICATION_LIMIT_MIB, &text) && read_text(&search, &text);
	buffer_free(&text);
	if (!read)
		return READ_FAILED;

	if (collective_calls_in(reading->records).count || links_in(reading->records).count)
		return READ_DONE;
	return reading->line_notes ? READ_FAILED : READ_ABSENT;
}

enum read_result read_communication_json(struct reading *reading)
{
	return read_entries(reading, take_rank_call);
}

enum read_result read_cluster_communication_json(struct reading *reading)
{
	return read_entries(reading, take_cluster_call);
}

enum read_result read_matrix_json(struct reading *reading)
{
	return read_entries(reading, take_rank_links);
}

enum read_result read_cluster_matrix_json(struct reading *reading)
{
	return read_entries(reading, take_cluster_links);
}
