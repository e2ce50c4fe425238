/* CANN's host logs: "[ERROR] HCCL(80812,python):2026-06-17-02:21:43.853.226 [file.cc:126] message". */
#include <string.h>

#include "base/ascii.h"
#include "base/text.h"
#include "read/readers.h"
#include "read/syntax/lines.h"
#include "records/communication.h"

enum { MESSAGE_LIMIT_BYTES = 1000 };

/* The first match decides. Case is ignored. */
static const struct {
	const char *marker, *kind;
} kinds[] = {
	{ .marker = "EI0006", .kind = N_("connect-timeout") },
	{ .marker = "connect timeout", .kind = N_("connect-timeout") },
	{ .marker = "socket timeout", .kind = N_("connect-timeout") },
	{ .marker = "[InitChannelStage][Timeout]", .kind = N_("connect-timeout") },
	{ .marker = "[TaskExecStage][Timeout]", .kind = N_("wait-timeout") },
	{ .marker = "EI0002", .kind = N_("wait-timeout") },
	{ .marker = "notify wait", .kind = N_("wait-timeout") },
	{ .marker = "task timeout", .kind = N_("wait-timeout") },
	{ .marker = "error cqe", .kind = N_("link-error") },
	{ .marker = "cqe error", .kind = N_("link-error") },
	{ .marker = "[HeartbeatAbnormal]", .kind = N_("heartbeat") },
	{ .marker = "timeout", .kind = N_("timeout") },
	{ .marker = "timed out", .kind = N_("timeout") },
};

/* NULL if the message has none of the markers. */
static const char *kind_of(const char *message)
{
	for (size_t i = 0; i < COUNT_OF(kinds); i++)
		if (ascii_casestr(message, kinds[i].marker))
			return kinds[i].kind;

	return NULL;
}

/* NONE if the message names no remote rank. */
static int64_t peer_in(const char *message)
{
	static const char *const labels[] = { "remote rank", "remoteRank", "dst rank", "remote_rank" };

	for (size_t i = 0; i < COUNT_OF(labels); i++) {
		const char *label = ascii_casestr(message, labels[i]);
		if (!label)
			continue;

		const char *value = label + strlen(labels[i]);
		value += strspn(value, ":=[ ");
		if (*value >= '0' && *value <= '9')
			return wide_id(small_id(strtoll(value, NULL, 10)));
	}
	return NONE;
}

/* Keeps every error of HCCL's, and its warnings of a known kind. */
static bool take_log_line(void *context, char *line, int64_t number)
{
	struct reading *reading = context;
	bool is_error = starts_with(line, "[ERROR]");
	if (!is_error && !starts_with(line, "[WARNING]"))
		return true;

	const char *process_end = strstr(line, "):");
	bool about_hccl = ascii_casestr(line, "hccl") || strstr(line, "EI00");
	if (!process_end || !about_hccl)
		return true;

	const char *time = process_end + strlen("):");
	size_t time_length = strcspn(time, " [");
	const char *message = time + time_length + strspn(time + time_length, " ");
	const char *kind = kind_of(message);
	if (!kind && !is_error)
		return true;

	struct log_line log_line = {
		.path = reading->path,
		.time = intern_bytes(reading->pool, time, time_length),
		.kind = kind ? kind : "error",
		.message = intern_bytes(reading->pool, message, strnlen(message, MESSAGE_LIMIT_BYTES)),
		.line = number,
		.peer = peer_in(message),
	};
	VECTOR_PUSH(*writable_log_lines(reading->records), log_line);
	return true;
}

enum read_result read_plog(struct reading *reading)
{
	return read_lines(reading, take_log_line, reading);
}
