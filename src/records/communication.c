#include "records/communication.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"

static const struct {
	const char *name;
	const char *aliases[2]; /* other spellings that the profiler uses */
} transports[TRANSPORT_COUNT] = {
	[TRANSPORT_HCCS] = { .name = "HCCS", .aliases = { "HCCS_SW" } },
	[TRANSPORT_PCIE] = { .name = "PCIE" },
	[TRANSPORT_SIO] = { .name = "SIO" },
	[TRANSPORT_RDMA] = { .name = "RDMA", .aliases = { "ROCE", "STANDARD_ROCE" } },
	[TRANSPORT_UB] = { .name = "UB", .aliases = { "UBoE" } },
};

enum transport transport_named(const char *name)
{
	if (!name)
		return TRANSPORT_COUNT;

	for (enum transport transport = 0; transport < TRANSPORT_COUNT; transport++) {
		if (ascii_casecmp(name, transports[transport].name) == 0)
			return transport;

		for (size_t i = 0; i < COUNT_OF(transports[transport].aliases); i++) {
			const char *alias = transports[transport].aliases[i];
			if (alias && ascii_casecmp(name, alias) == 0)
				return transport;
		}
	}
	return TRANSPORT_COUNT;
}

const char *transport_name(enum transport transport)
{
	return transports[transport].name;
}

enum route route_of(enum transport transport)
{
	return transport == TRANSPORT_RDMA ? ROUTE_RDMA : ROUTE_SDMA;
}

struct collective_call bare_collective_call(const char *name, const char *op)
{
	struct traffic unknown = { .bytes = NAN, .time = NAN };

	return (struct collective_call){
		.name = name,
		.op = op,
		.rank = NONE,
		.step = NONE,
		.device = NONE,
		.start = NONE,
		.duration = NONE,
		.transit = NONE,
		.traffic = { [ROUTE_SDMA] = unknown, [ROUTE_RDMA] = unknown },
		.misaligned = NAN,
	};
}

void traffic_add(struct traffic *sum, struct traffic more)
{
	sum->bytes += more.bytes;
	sum->time += more.time;
}

struct traffic collective_traffic(const struct collective_call *call)
{
	struct traffic sum = call->traffic[ROUTE_SDMA];
	traffic_add(&sum, call->traffic[ROUTE_RDMA]);
	return sum;
}

double traffic_gbps(struct traffic traffic)
{
	return traffic.bytes > 0 && traffic.time > 0 ? traffic.bytes / traffic.time : NAN;
}

bool is_misaligned(double bytes)
{
	enum { BOUNDARY = 512 };
	return bytes > BOUNDARY && fmod(round(bytes), BOUNDARY) != 0;
}

bool is_point_to_point(const char *op)
{
	return ascii_casestr(op, "send") || ascii_casestr(op, "receive");
}
