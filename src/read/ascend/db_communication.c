/* Communication calls and links in analysis.db and cluster_analysis.db. Sizes are MB, and times ms but for the start.
 */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "read/readers.h"
#include "read/shared/communicator.h"
#include "read/shared/signatures.h"
#include "read/syntax/database.h"
#include "records/communication.h"

#define CALL_COLUMNS "hccl_op_name ?group_name ?step ?rank_id "
enum { NAME, GROUP, STEP, RANK, CALL_COLUMN_COUNT };

struct moved {
	struct traffic traffic[ROUTE_COUNT];
	double misaligned;
};

struct sizes {
	struct dictionary calls;
	VECTOR(struct moved) list;
};

struct call_identity {
	const char *name;
	uint64_t communicator;
	int64_t step, rank;
};

static struct call_identity identify(const struct cursor *row)
{
	const char *name = cursor_text(row, NAME);
	return (struct call_identity){ name ? intern_bytes(row->database->reading->pool, name, strcspn(name, "@")) :
					      NULL,
				       communicator_in(cursor_text(row, GROUP)), cursor_step(row, STEP),
				       wide_id(small_id(cursor_integer(row, RANK))) };
}

static double millions(const struct cursor *row, int column)
{
	int64_t scaled = cursor_fixed(row, column, 6);
	return scaled < 0 ? NAN : (double)scaled;
}

/* There is a row for each packet size, and each repeats the call's size and time. */
static struct sizes read_sizes(struct database *database, const char *table)
{
	enum { TRANSPORT = CALL_COLUMN_COUNT, SIZE, TIME, PACKET, PACKET_TIME };
	struct sizes sizes = { 0 };
	for (struct cursor row = database_scan(
		     database, table,
		     CALL_COLUMNS "transport_type|band_type transit_size transit_time ?package_size ?total_duration");
	     cursor_next(&row);) {
		struct call_identity call = identify(&row);
		size_t number = NUMBER_FOR(&sizes.calls, &call, sizeof(call), sizes.list, (struct moved){ 0 });
		struct moved *moved = &sizes.list.items[number];
		const char *transport = cursor_text(&row, TRANSPORT);
		if (text_equal(transport, "SDMA") || text_equal(transport, "RDMA"))
			moved->traffic[text_equal(transport, "RDMA") ? ROUTE_RDMA : ROUTE_SDMA] =
				(struct traffic){ millions(&row, SIZE), millions(&row, TIME) };
		else if (is_misaligned(millions(&row, PACKET)))
			moved->misaligned += millions(&row, PACKET_TIME);
	}
	return sizes;
}

static enum read_result read_calls(struct reading *reading, const char *time_table, const char *size_table)
{
	enum { START = CALL_COLUMN_COUNT, DURATION, TRANSIT };
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	struct sizes sizes = read_sizes(&database, size_table);
	for (struct cursor row = database_scan(&database, time_table,
					       CALL_COLUMNS "?start_timestamp elapse_time|elapsed_time ?transit_time");
	     cursor_next(&row);) {
		struct call_identity identity = identify(&row);
		if (!identity.name || starts_with(identity.name, "Total"))
			continue;
		struct collective_call call =
			bare_collective_call(identity.name, collective_op(reading->pool, identity.name));
		call.communicator = identity.communicator;
		call.rank = identity.rank;
		call.step = identity.step;
		call.device = reading->device;
		call.start = cursor_fixed(&row, START, 3);
		call.duration = cursor_fixed(&row, DURATION, 6);
		/* A call that moved nothing has no rows there. */
		size_t number = dictionary_find(&sizes.calls, &identity, sizeof(identity));
		struct moved moved = number < sizes.list.count ? sizes.list.items[number] : (struct moved){ 0 };
		if (sizes.list.count) {
			memcpy(call.traffic, moved.traffic, sizeof(call.traffic));
			call.misaligned = moved.misaligned;
		}
		add_collective(reading, call, cursor_fixed(&row, TRANSIT, 6));
	}
	dictionary_free(&sizes.calls);
	free(sizes.list.items);
	return database_close(&database, collective_calls_in(reading->records).count > 0);
}

enum read_result read_db_collectives(struct reading *reading)
{
	return read_calls(reading, "CommAnalyzerTime", "CommAnalyzerBandwidth");
}

enum read_result read_cluster_db_collectives(struct reading *reading)
{
	return read_calls(reading, "ClusterCommunicationTime", "ClusterCommunicationBandwidth");
}

static enum read_result read_links(struct reading *reading, const char *table, bool global)
{
	enum { SOURCE = CALL_COLUMN_COUNT, TARGET, TRANSPORT, SIZE, TIME };
	struct database database;
	if (!database_open(&database, reading))
		return READ_FAILED;
	for (struct cursor row = database_scan(
		     &database, table, CALL_COLUMNS "src_rank dst_rank transport_type transit_size transit_time");
	     cursor_next(&row);) {
		struct call_identity call = identify(&row);
		if (!call.name || is_matrix_repeat(call.name))
			continue;
		struct link link = { collective_op(reading->pool, call.name),
				     call.communicator,
				     call.step,
				     reading->device,
				     wide_id(small_id(cursor_integer(&row, SOURCE))),
				     wide_id(small_id(cursor_integer(&row, TARGET))),
				     global,
				     transport_named(cursor_text(&row, TRANSPORT)),
				     { millions(&row, SIZE), millions(&row, TIME) } };
		if (link.transport != TRANSPORT_COUNT && link.source != link.target && link.source != NONE &&
		    link.target != NONE && link.traffic.bytes > 0)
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
	return read_links(reading, "ClusterCommunicationMatrix", true);
}
