/* CANN's host logs: "[ERROR] HCCL(80812,python):2026-06-17-02:21:43.853.226 [file.cc:126] message". */
#include <string.h>

#include "base/ascii.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/lines.h"
#include "records/communication.h"

/* The first match decides. Case is ignored. */
static const struct {
	const char *marker, *kind;
} kinds[] = {
	{ "EI0006", N_("connect-timeout") },
	{ "connect timeout", N_("connect-timeout") },
	{ "socket timeout", N_("connect-timeout") },
	{ "EI0002", N_("wait-timeout") },
	{ "notify wait", N_("wait-timeout") },
	{ "task timeout", N_("wait-timeout") },
	{ "error cqe", N_("link-error") },
	{ "timeout", N_("timeout") },
	{ "timed out", N_("timeout") },
};

static int64_t peer_in(const char *message)
{
	static const char *const labels[] = { "remote rank", "remoteRank", "dst rank", "remote_rank" };
	for (size_t i = 0; i < COUNT_OF(labels); i++) {
		const char *at = ascii_casestr(message, labels[i]);
		at = at ? at + strlen(labels[i]) : "";
		at += strspn(at, ":=[ ");
		if (*at >= '0' && *at <= '9')
			return wide_id(small_id(strtoll(at, NULL, 10)));
	}
	return NONE;
}

static bool take_line_of_log(void *context, char *line, int64_t number)
{
	enum { MESSAGE_BYTES = 1000 };
	struct reading *reading = context;
	bool error = starts_with(line, "[ERROR]");
	const char *time = strstr(line, "):");
	if (!time || (!error && !starts_with(line, "[WARNING]")) ||
	    !(ascii_casestr(line, "hccl") || strstr(line, "EI00")))
		return true;
	size_t kind = 0, length = strcspn(time += 2, " ");
	const char *message = time + length + strspn(time + length, " ");
	while (kind < COUNT_OF(kinds) && !ascii_casestr(message, kinds[kind].marker))
		kind++;
	if (error || kind < COUNT_OF(kinds))
		VECTOR_PUSH(*writable_log_lines(reading->records),
			    (struct log_line){ reading->path, intern_bytes(reading->pool, time, length),
					       kind < COUNT_OF(kinds) ? kinds[kind].kind : "error",
					       intern_bytes(reading->pool, message, strnlen(message, MESSAGE_BYTES)),
					       number, peer_in(message) });
	return true;
}

enum read_result read_plog(struct reading *reading)
{
	return read_lines(reading, take_line_of_log, reading);
}
