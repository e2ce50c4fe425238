/* The errors and timeouts in CANN's logs. */
#include "view/request.h"

enum { TIME, KIND, PEER, PATH, LINE, MESSAGE };

static const struct column columns[] = {
	[TIME] = { "time", N_("Time"), N_("As the log has it"), UNIT_TEXT },
	[KIND] = { "kind", N_("Kind"), N_("connect-timeout, wait-timeout, timeout, link-error or error"), UNIT_TEXT,
		   .term = true },
	[PEER] = { "peer", N_("Peer"), N_("The remote rank that it names"), UNIT_ID },
	[PATH] = { "path", N_("File"), N_("The log"), UNIT_PATH, .key = true },
	[LINE] = { "line", N_("Line"), N_("Its line there"), UNIT_ID, .key = true },
	[MESSAGE] = { "message", N_("Message"), N_("The rest of the line, up to 1,000 bytes"), UNIT_TEXT,
		      .hidden = true, .prose = true },
};

static void add_log_rows(void *context, const struct capture *capture, const struct records *records)
{
	const struct request *request = context;
	(void)capture;
	EACH(line, log_lines_in(records)) {
		union cell *row = table_add_row(request->table);
		row[TIME].text = line->time;
		row[KIND].text = line->kind;
		row[PEER].integer = line->peer;
		row[PATH].text = line->path;
		row[LINE].integer = line->line;
		row[MESSAGE].text = line->message;
	}
}

static void build(const struct request *request)
{

	request->table->when_empty = _("The logs have no HCCL error or timeout.");
	if (request_visit_holders(request, RECORDS_LOG_LINES, add_log_rows))
		table_sort(request->table, "time");
}

const struct view hccl_log_view = {
	.name = "hccl-log",
	.title = N_("HCCL log"),
	.help = N_("HCCL errors and timeouts in plog files, earliest first"),
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "time kind peer path line message",
	.build = build,
};
