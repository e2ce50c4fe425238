/* Communication calls and links in analysis.db and cluster_analysis.db. Sizes are MB, starts us, and other times ms. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/shared/communicator.h"
#include "read/shared/decimals.h"
#include "read/shared/signatures.h"
#include "read/syntax/database.h"
#include "records/communication.h"

/* Every scan starts with these columns, which tell one call from another. */
#define CALL_COLUMNS "hccl_op_name ?group_name ?step ?rank_id "
enum { NAME, GROUP, STEP, RANK, CALL_COLUMN_COUNT };

/* Its bytes are a dictionary's key, so the name is interned. */
struct call_key {
	const char *name;
	uint64_t communicator;
	int64_t step, rank;
};

struct call_traffic {
	struct traffic routes[ROUTE_COUNT];
	double misaligned;
};

/* What each call moved. */
struct traffic_table {
	struct dictionary calls;
	VECTOR(struct call_traffic) list;
};

static int64_t rank_at(const struct cursor *row, int column)
{
	return wide_id(small_id(cursor_integer(row, column)));
}

static struct call_key key_of(const struct cursor *row)
{
	struct call_key key = {
		.communicator = communicator_in(cursor_text(row, GROUP)),
		.step = cursor_step(row, STEP),
		.rank = rank_at(row, RANK),
	};

	const char *name = cursor_text(row, NAME);
	if (name)
		key.name = intern_bytes(row->database->reading->pool, name, strcspn(name, "@"));
	return key;
}

/* NAN if it is missing or negative. */
static double amount_at(const struct cursor *row, int column, int decimals)
{
	int64_t amount = cursor_fixed(row, column, decimals);
	return amount < 0 ? NAN : (double)amount;
}

static struct traffic traffic_at(const struct cursor *row, int size_column, int time_column)
{
	return (struct traffic){
		.bytes = amount_at(row, size_column, MB_AS_BYTES),
		.time = amount_at(row, time_column, MS_AS_NS),
	};
}

/* There is a row for each packet size, and each repeats the call's size and time. */
static struct traffic_table read_traffic(struct database *database, const char *table)
{
	enum { TRANSPORT = CALL_COLUMN_COUNT, SIZE, TIME, PACKET_SIZE, PACKET_TIME };
	struct cursor row = database_scan(database, table,
					  CALL_COLUMNS "transport_type|band_type transit_size transit_time "
						       "?package_size ?total_duration");
	struct traffic_table traffic = { 0 };

	while (cursor_next(&row)) {
		struct call_key key = key_of(&row);
		size_t number = NUMBER_FOR(&traffic.calls, &key, sizeof(key), traffic.list, (struct call_traffic){ 0 });
		struct call_traffic *moved = &traffic.list.items[number];

		const char *transport = cursor_text(&row, TRANSPORT);
		if (text_equal(transport, "SDMA"))
			moved->routes[ROUTE_SDMA] = traffic_at(&row, SIZE, TIME);
		else if (text_equal(transport, "RDMA"))
			moved->routes[ROUTE_RDMA] = traffic_at(&row, SIZE, TIME);
		else if (is_misaligned(amount_at(&row, PACKET_SIZE, MB_AS_BYTES)))
			moved->misaligned += amount_at(&row, PACKET_TIME, MS_AS_NS);
	}
	return traffic;
}

/* An empty table leaves the traffic unknown. In any other, a call with no rows moved nothing. */
static void set_traffic(struct collective_call *call, const struct traffic_table *traffic, const struct call_key *key)
{
	if (!traffic->list.count)
		return;

	struct call_traffic moved = { 0 };
	size_t number = dictionary_find(&traffic->calls, key, sizeof(*key));
	if (number != NOT_FOUND)
		moved = traffic->list.items[number];

	memcpy(call->traffic, moved.routes, sizeof(call->traffic));
	call->misaligned = moved.misaligned;
}

static void read_times(struct database *database, const char *table, const struct traffic_table *traffic)
{
	enum { START = CALL_COLUMN_COUNT, DURATION, TRANSIT };
	struct cursor row =
		database_scan(database, table, CALL_COLUMNS "?start_timestamp elapse_time|elapsed_time ?transit_time");
	struct reading *reading = database->reading;

	while (cursor_next(&row)) {
		struct call_key key = key_of(&row);
		if (!key.name || starts_with(key.name, "Total"))
			continue;

		struct collective_call call = bare_collective_call(key.name, collective_op(reading->pool, key.name));
		call.communicator = key.communicator;
		call.rank = key.rank;
		call.step = key.step;
		call.device = reading->device;
		call.start = cursor_fixed(&row, START, US_AS_NS);
		call.duration = cursor_fixed(&row, DURATION, MS_AS_NS);
		set_traffic(&call, traffic, &key);
		add_collective(reading, call, cursor_fixed(&row, TRANSIT, MS_AS_NS));
	}
}

static enum read_result read_calls(struct reading *reading, const char *time_table, const char *bandwidth_table)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	struct traffic_table traffic = read_traffic(&database, bandwidth_table);
	read_times(&database, time_table, &traffic);

	dictionary_free(&traffic.calls);
	free(traffic.list.items);
	return database_close(&database, collective_calls_in(reading->records).count > 0);
}

enum read_result read_db_collectives(struct reading *reading)
{
	return read_calls(reading, "CommAnalyzerTime", "CommAnalyzerBandwidth");
}

enum read_result read_cluster_db_collectives(struct reading *reading)
{
	/* msprof-analyze renamed its tables in October 2025. */
	if (database_file_has(reading, "ClusterCommAnalyzerTime"))
		return read_calls(reading, "ClusterCommAnalyzerTime", "ClusterCommAnalyzerBandwidth");

	return read_calls(reading, "ClusterCommunicationTime", "ClusterCommunicationBandwidth");
}

static bool moves_data_between_ranks(const struct link *link)
{
	if (link->source == NONE || link->target == NONE || link->source == link->target)
		return false;
	return link->transport != TRANSPORT_COUNT && link->traffic.bytes > 0;
}

static enum read_result read_links(struct reading *reading, const char *table, bool global)
{
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;

	enum { SOURCE = CALL_COLUMN_COUNT, TARGET, TRANSPORT, SIZE, TIME };
	struct cursor row = database_scan(&database, table,
					  CALL_COLUMNS "src_rank dst_rank transport_type transit_size transit_time");

	while (cursor_next(&row)) {
		struct call_key key = key_of(&row);
		if (!key.name || is_matrix_repeat(key.name))
			continue;

		struct link link = {
			.op = collective_op(reading->pool, key.name),
			.communicator = key.communicator,
			.step = key.step,
			.device = reading->device,
			.source = rank_at(&row, SOURCE),
			.target = rank_at(&row, TARGET),
			.global = global,
			.transport = transport_named(cursor_text(&row, TRANSPORT)),
			.traffic = traffic_at(&row, SIZE, TIME),
		};
		if (moves_data_between_ranks(&link))
			VECTOR_PUSH(*writable_links(reading->records), link);
	}

	return database_close(&database, links_in(reading->records).count > 0);
}

enum read_result read_db_links(struct reading *reading)
{
	return read_links(reading, "CommAnalyzerMatrix", false);
}

enum read_result read_cluster_db_links(struct reading *reading)
{
	bool is_old = database_file_has(reading, "ClusterCommAnalyzerMatrix");

	return read_links(reading, is_old ? "ClusterCommAnalyzerMatrix" : "ClusterCommunicationMatrix", true);
}
