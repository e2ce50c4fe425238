/* The links between ranks. */
#include "analysis/communication/links.h"

#include "base/number.h"
#include "records/communication.h"
#include "view/query.h"

enum { SOURCE, TARGET, TRANSPORT, SIZE, TIME, SPEED, RELATIVE, REMARK };

static const struct column columns[] = {
	[SOURCE] = { "src", N_("From"), N_("Global rank that made the transfers"), UNIT_ID, .key = true },
	[TARGET] = { "dst", N_("To"), N_("Global rank of its peer"), UNIT_ID, .key = true },
	[TRANSPORT] = { "transport", N_("Transport"), N_("HCCS, PCIE, SIO or RDMA"), UNIT_TEXT, .key = true },
	[SIZE] = { "size_mb", N_("MB"), N_("Data moved, in millions of bytes"), UNIT_REAL, .largest_first = true },
	[TIME] = { "transit_us", N_("Transit"), N_("Time spent moving it"), UNIT_TIME, .largest_first = true },
	[SPEED] = { "gbps", N_("GB/s"), N_("The size over that time"), UNIT_REAL },
	[RELATIVE] = { "speed_pct", N_("Of like%"),
		       N_("Its bandwidth against the median of transfers of the same transport, operation and size"),
		       UNIT_PERCENT },
	[REMARK] = { "remark", N_("Stands out"), N_("slow, below the slow-link rule's threshold"), UNIT_TEXT,
		     .term = true, .alerts = true },
};

static void build(const struct request *request)
{
	struct table *table = request->table;
	struct links links = { 0 };
	double limit = rules_number(request->context->rules, "slow-link", "speed_pct");
	links_collect(&links, request->selection);
	EACH(link, links.list) {
		union cell *row = table_add_row(table);
		row[SOURCE].integer = link->source;
		row[TARGET].integer = link->target;
		row[TRANSPORT].text = transport_name(link->transport);
		row[SIZE].real = link->traffic.bytes / 1e6;
		row[TIME].integer = rounded(link->traffic.time);
		row[SPEED].real = traffic_gbps(link->traffic);
		row[RELATIVE].real = link_speed_pct(link);
		row[REMARK].text = row[RELATIVE].real < limit ? "slow" : NULL;
	}
	table->plot = (struct plot){ "dst", "src", "transport", "RDMA", .heat = "gbps" };
	table->when_empty = _("No data moved between ranks.");
	table_sort(table, "-transit_us");
	free(links.list.items);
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
