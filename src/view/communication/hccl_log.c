/* The errors and timeouts in CANN's logs. */
#include "base/text.h"
#include "records/communication.h"
#include "view/request.h"

enum { TIME, KIND, PEER, PATH, LINE, MESSAGE, FAILED };

static const struct column columns[] = {
	[TIME] = { .id = "time", .title = N_("Time"), .help = N_("As the log has it"), .unit = UNIT_TEXT },
	[KIND] = { .id = "kind",
		   .title = N_("Kind"),
		   .help = N_("connect-timeout, wait-timeout, timeout, link-error, heartbeat or error"),
		   .unit = UNIT_TEXT,
		   .term = true },
	[PEER] = { .id = "peer", .title = N_("Peer"), .help = N_("The remote rank that it names"), .unit = UNIT_ID },
	[PATH] = { .id = "path", .title = N_("File"), .help = N_("The log"), .unit = UNIT_PATH, .key = true },
	[LINE] = { .id = "line", .title = N_("Line"), .help = N_("Its line there"), .unit = UNIT_ID, .key = true },
	[MESSAGE] = { .id = "message",
		      .title = N_("Message"),
		      .help = N_("The rest of the line, up to 1,000 bytes"),
		      .unit = UNIT_TEXT,
		      .hidden = true,
		      .prose = true },
	[FAILED] = { .id = "failed",
		     .title = N_("Failed"),
		     .help = N_("The address and device that the heartbeat blames"),
		     .unit = UNIT_TEXT },
};

/* NULL if the message names none. */
static const char *failed_device(struct table *table, const char *message)
{
	static const char label[] = "Exception Location[IP/ID]:[";

	const char *found = strstr(message, label);
	if (!found)
		return NULL;

	const char *place = found + strlen(label);
	return table_format(table, "%.*s", (int)strcspn(place, "]"), place);
}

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
		row[FAILED].text = failed_device(request->table, line->message);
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
	.useful_records = { RECORDS_LOG_LINES },
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "time kind failed peer path line message",
	.build = build,
};
