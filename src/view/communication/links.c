/* The links between ranks. */
#include "base/number.h"
#include "records/communication.h"
#include "view/query.h"
#include "wording/communication.h"

enum { SOURCE, TARGET, TRANSPORT, SIZE, TIME, SPEED, RELATIVE, REMARK };

static const struct column columns[] = {
	[SOURCE] = { .id = "src",
		     .title = N_("From"),
		     .help = N_("Global rank that made the transfers"),
		     .unit = UNIT_ID,
		     .key = true },
	[TARGET] = { .id = "dst",
		     .title = N_("To"),
		     .help = N_("Global rank of its peer"),
		     .unit = UNIT_ID,
		     .key = true },
	[TRANSPORT] = { .id = "transport",
			.title = N_("Transport"),
			.help = N_("HCCS, PCIE, SIO, RDMA or UB"),
			.unit = UNIT_TEXT,
			.key = true },
	[SIZE] = { .id = "size_mb",
		   .title = N_("MB"),
		   .help = N_("Data moved, in millions of bytes"),
		   .unit = UNIT_REAL,
		   .largest_first = true },
	[TIME] = { .id = "transit_us",
		   .title = N_("Transit"),
		   .help = N_("Time spent moving it"),
		   .unit = UNIT_TIME,
		   .largest_first = true },
	[SPEED] = { .id = "gbps", .title = N_("GB/s"), .help = N_("The size over that time"), .unit = UNIT_REAL },
	[RELATIVE] = { .id = "speed_pct",
		       .title = N_("Of like%"),
		       .help = N_("Its bandwidth against the median of transfers of the same transport, operation and "
				  "size"),
		       .unit = UNIT_PERCENT },
	[REMARK] = { .id = "remark",
		     .title = N_("Stands out"),
		     .help = N_("slow, below the slow-link rule's threshold"),
		     .unit = UNIT_TEXT,
		     .term = true,
		     .alerts = true },
};

static void add_link_row(struct table *table, const struct link_total *link, double least_speed_pct)
{
	union cell *row = table_add_row(table);
	row[SOURCE].integer = link->source;
	row[TARGET].integer = link->target;
	row[TRANSPORT].text = transport_name(link->transport);

	row[SIZE].real = link->traffic.bytes / 1e6;
	row[TIME].integer = rounded(link->traffic.time);
	row[SPEED].real = traffic_gbps(link->traffic);
	row[RELATIVE].real = link_speed_pct(link);
	row[REMARK].text = link_speed_pct(link) < least_speed_pct ? "slow" : NULL;
}

static void build(const struct request *request)
{
	struct table *table = request->table;
	table->plot = (struct plot){ .x = "dst",
				     .y = "src",
				     .series = "transport",
				     .second = "RDMA",
				     .colour = COLOUR_COMMUNICATION,
				     .heat = "gbps" };
	table->when_empty = _("No data moved between ranks.");

	const struct links *links = links_with_notes(request->selection);
	if (links) {
		double least_speed_pct = rules_number(request->context->rules, "slow-link", "speed_pct");
		EACH(link, links->list)
			add_link_row(table, link, least_speed_pct);
	}

	analysis_release(links);
	table_sort(table, "-transit_us");
}

const struct view links_view = {
	.name = "links",
	.title = N_("Links"),
	.help = N_("Data and bandwidth between each pair of global ranks, as a table and a heat map"),
	.needs = RECORDS_LINKS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.build = build,
};
