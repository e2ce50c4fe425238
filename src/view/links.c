/* The links between ranks, and what HCCL logged about them. */
#include "analysis/links.h"

#include "base/number.h"
#include "table/traffic.h"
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

enum { LOG_TIME, LOG_KIND, LOG_PEER, LOG_PATH, LOG_LINE, LOG_MESSAGE };

static const struct column log_columns[] = {
	[LOG_TIME] = { "time", N_("Time"), N_("As the log has it"), UNIT_TEXT },
	[LOG_KIND] = { "kind", N_("Kind"), N_("connect-timeout, wait-timeout, timeout, link-error or error"), UNIT_TEXT,
		       .term = true },
	[LOG_PEER] = { "peer", N_("Peer"), N_("The remote rank that it names"), UNIT_ID },
	[LOG_PATH] = { "path", N_("File"), N_("The log"), UNIT_PATH, .key = true },
	[LOG_LINE] = { "line", N_("Line"), N_("Its line there"), UNIT_ID, .key = true },
	[LOG_MESSAGE] = { "message", N_("Message"), N_("The rest of the line, up to 1,000 bytes"), UNIT_TEXT,
			  .tucked = true, .prose = true },
};

static void add_log_rows(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	(void)capture;
	EACH(line, records->log_lines) {
		union cell *row = table_add_row(request->table);
		row[LOG_TIME].text = line->time;
		row[LOG_KIND].text = line->kind;
		row[LOG_PEER].integer = line->peer;
		row[LOG_PATH].text = line->path;
		row[LOG_LINE].integer = line->line;
		row[LOG_MESSAGE].text = line->message;
	}
}

static void build_log(const struct request *request)
{

	request->table->when_empty = _("The logs have no HCCL error or timeout.");
	if (request_visit_holders(request, RECORDS_LOG_LINES, add_log_rows))
		table_sort(request->table, "time");
}

const struct view hccl_log_view = {
	.name = "hccl-log",
	.title = N_("HCCL log"),
	.help = N_("HCCL errors and timeouts in plog files, earliest first"),
	.columns = log_columns,
	.column_count = COUNT_OF(log_columns),
	.lead = "time kind peer path line message",
	.build = build_log,
};
