#include "records/communication.h"

#include <math.h>
#include <string.h>

#include "base/ascii.h"

static const char *const transport_names[TRANSPORT_COUNT] = { "HCCS", "PCIE", "SIO", "RDMA" };

enum transport transport_named(const char *name)
{
	static const char *const aliases[TRANSPORT_COUNT] = { "HCCS_SW", "PCIE", "SIO", "ROCE" };
	enum transport transport = name ? 0 : TRANSPORT_COUNT;
	while (transport < TRANSPORT_COUNT && ascii_casecmp(name, transport_names[transport]) != 0 &&
	       ascii_casecmp(name, aliases[transport]) != 0)
		transport++;
	return transport;
}

const char *transport_name(enum transport transport)
{
	return transport_names[transport];
}

enum route route_of(enum transport transport)
{
	return transport == TRANSPORT_RDMA ? ROUTE_RDMA : ROUTE_SDMA;
}

struct collective_call bare_collective_call(const char *name, const char *op)
{
	return (struct collective_call){ name, op,   0,	   NONE, NONE,
					 NONE, NONE, NONE, NONE, { { NAN, NAN }, { NAN, NAN } },
					 NAN };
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
