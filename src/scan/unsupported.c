#include "scan/unsupported.h"

#include "base/path.h"
#include "base/text.h"
#include "read/syntax/stream.h"

/* The command is followed by the file's path. */
static const struct packed_kind {
	const char *endings, *command, *message;
} packed_kinds[] = {
	{ .endings = ".tar .tar.gz .tgz .tar.bz2 .tar.xz .tar.zst",
	  .command = "tar -xf",
	  .message = N_("an archive. Unpack it with: %s") },
	{ .endings = ".zip", .command = "unzip", .message = N_("an archive. Unpack it with: %s") },
	{ .endings = ".7z .rar", .command = "7z x", .message = N_("an archive. Unpack it with: %s") },
	{ .endings = ".xlsx .xls .ods",
	  .command = "soffice --headless --convert-to csv",
	  .message = N_("a workbook. Convert it with: %s") },
};

static const struct {
	const char *start, *part; /* one of these is set */
	const char *message;
} unread_kinds[] = {
	{ .start = "cann-rep",
	  .message = N_("a report container, which is not supported. Profile the kernel with msprof op instead") },
	{ .start = "npu-rep",
	  .message = N_("a report container, which is not supported. Profile the kernel with msprof op instead") },
	{ .start = "full_op_name,",
	  .message = N_("a table of MindSpore's old profiler, which is not supported. Capture with a release that "
			"writes *_ascend_ms") },
	{ .part = "\"mtia_", .message = N_("a trace of an MTIA accelerator, which is not supported") },
};

static const struct packed_kind *packed_kind_of(const char *path)
{
	char *name = in_lower_case(path_name(path));
	size_t name_length = strlen(name);
	const struct packed_kind *found = NULL;

	for (size_t i = 0; i < COUNT_OF(packed_kinds) && *name != '.'; i++) {
		const char *list = packed_kinds[i].endings;
		const char *ending;
		for (size_t length = next_item(&list, &ending); length; length = next_item(&list, &ending))
			if (length < name_length && item_is(ending, length, name + name_length - length))
				found = &packed_kinds[i];
	}

	free(name);
	return found;
}

bool has_unsupported_name(const char *path)
{
	return packed_kind_of(path) || ends_with(path, ".rep");
}

static void note_packed(const struct reading *reading, enum severity severity, const struct packed_kind *kind)
{
	struct buffer command = { 0 };
	buffer_format(&command, "%s %s", kind->command, *reading->path == '-' ? "./" : "");
	add_shell_word(&command, reading->path);

	notes_add(reading->notes, severity, reading->path, _(kind->message), command.bytes);
	buffer_free(&command);
}

/* NULL if the head is of no such kind. */
static const char *unread_message(const char *head)
{
	for (size_t i = 0; i < COUNT_OF(unread_kinds); i++) {
		const char *start = unread_kinds[i].start;
		if (start ? starts_with(head, start) : strstr(head, unread_kinds[i].part) != NULL)
			return unread_kinds[i].message;
	}

	return NULL;
}

bool note_unsupported(const struct reading *reading, enum severity severity)
{
	const struct packed_kind *packed = packed_kind_of(reading->path);
	if (packed) {
		note_packed(reading, severity, packed);
		return true;
	}

	char *head = stream_head(reading, 8 * KIB);
	const char *message = unread_message(head);
	free(head);

	if (message)
		notes_add(reading->notes, severity, reading->path, "%s", _(message));
	return message != NULL;
}
