/* Helpers for the communication records. */
#pragma once

#include "table/records.h"

/* Ignores case. TRANSPORT_COUNT for anything else, such as a copy on the chip. */
enum transport transport_named(const char *name);
const char *transport_name(enum transport transport);
enum route route_of(enum transport transport);

/* With nothing known but its name. */
struct collective bare_collective(const char *name, const char *op);
/* Of both routes; NAN if unknown. */
struct traffic collective_traffic(const struct collective *call);
void traffic_add(struct traffic *sum, struct traffic more);
/* NAN if nothing moved, or the time is unknown. */
double traffic_gbps(struct traffic traffic);
/* Whether SDMA moves a packet of this size slowly. */
bool is_misaligned(double bytes);
/* Send, receive, or a batch of them. */
bool is_point_to_point(const char *op);
