/* The tables that say what a digest and its captures are. */
#include "digest/format.h"

static const char *capture_kind_word(uint32_t value)
{
	return capture_kind_name(value);
}

static const struct word_set capture_kind_words = { .word = capture_kind_word, .count = CAPTURE_KIND_COUNT };

static const char *status_word(uint32_t value)
{
	return status_name(value);
}

static const uint32_t status_values[] = { STATUS_INVALID, STATUS_UNPARSED, STATUS_VALID, STATUS_UNCHECKED };

static const struct word_set status_words = {
	.word = status_word,
	.values = status_values,
	.count = COUNT_OF(status_values),
};

static const char *file_kind_word(uint32_t value)
{
	return file_kind_name(value);
}

static const struct word_set file_kind_words = { .word = file_kind_word, .count = FILE_KIND_COUNT };

static const char *severity_word(uint32_t value)
{
	return severity_name(value);
}

static const uint32_t severity_values[] = { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR };

static const struct word_set severity_words = {
	.word = severity_word,
	.values = severity_values,
	.count = COUNT_OF(severity_values),
};

static const struct packed_field about_fields[] = {
	{ .name = "program", .packing = PACK_TEXT, MEMBER(about_row, program) },
	{ .name = "host", .packing = PACK_TEXT, MEMBER(about_row, host) },
	{ .name = "made_at_ns", .packing = PACK_INSTANT, MEMBER(about_row, made_at) },
	{ .name = "captures", .packing = PACK_AMOUNT, MEMBER(about_row, captures) },
};

const struct packed_table about_table = {
	.name = "about",
	ROWS(about_row, about_fields),
};

_Static_assert(SETTING_FLAG_COUNT == 4, "the table of captures has a column for each flag");

static const struct packed_field capture_fields[] = {
	{ .name = "name", .packing = PACK_TEXT, MEMBER(capture, name) },
	{ .name = "path", .packing = PACK_PATH, MEMBER(capture, origin) },
	{ .name = "label", .packing = PACK_TEXT, MEMBER(capture, label) },
	{ .name = "kind", .packing = PACK_WORD, MEMBER(capture, kind), .words = &capture_kind_words },
	{ .name = "status", .packing = PACK_WORD, MEMBER(capture, status), .words = &status_words },
	{ .name = "stopped", .packing = PACK_FLAG, MEMBER(capture, stopped) },
	{ .name = "parsed", .packing = PACK_FLAG, MEMBER(capture, parsed) },
	{ .name = "invalid_parent", .packing = PACK_PATH, MEMBER(capture, invalid_parent), .nullable = true },
	{ .name = "level", .packing = PACK_TEXT, MEMBER(capture, settings.level), .nullable = true },
	{ .name = "host", .packing = PACK_TEXT, MEMBER(capture, settings.host), .nullable = true },
	{ .name = "environment", .packing = PACK_TEXT, MEMBER(capture, settings.environment), .nullable = true },
	{ .name = "rank", .packing = PACK_ID, MEMBER(capture, settings.rank), .nullable = true },
	{ .name = "device", .packing = PACK_ID, MEMBER(capture, settings.device), .nullable = true },
	{ .name = "world_size", .packing = PACK_ID, MEMBER(capture, settings.world_size), .nullable = true },
	{ .name = "with_stack",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.flags[FLAG_WITH_STACK]),
	  .nullable = true },
	{ .name = "with_modules",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.flags[FLAG_WITH_MODULES]),
	  .nullable = true },
	{ .name = "record_shapes",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.flags[FLAG_RECORD_SHAPES]),
	  .nullable = true },
	{ .name = "profile_memory",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.flags[FLAG_PROFILE_MEMORY]),
	  .nullable = true },
	{ .name = "first_step", .packing = PACK_OFFSET, MEMBER(capture, settings.first_step), .nullable = true },
	{ .name = "active_steps", .packing = PACK_OFFSET, MEMBER(capture, settings.active_steps), .nullable = true },
	{ .name = "exports_text", .packing = PACK_FLAG, MEMBER(capture, settings.exports_text) },
	{ .name = "exports_db", .packing = PACK_FLAG, MEMBER(capture, settings.exports_db) },
	{ .name = "cube_cores", .packing = PACK_OFFSET, MEMBER(capture, settings.cube_cores), .nullable = true },
	{ .name = "vector_cores", .packing = PACK_OFFSET, MEMBER(capture, settings.vector_cores), .nullable = true },
	{ .name = "clock_mhz", .packing = PACK_OFFSET, MEMBER(capture, settings.clock_mhz), .nullable = true },
	{ .name = "stopped_at_ns", .packing = PACK_ID, MEMBER(capture, settings.stopped_at), .nullable = true },
	{ .name = "pp", .packing = PACK_ID, MEMBER(capture, settings.place[PARALLEL_PP]), .nullable = true },
	{ .name = "dp", .packing = PACK_ID, MEMBER(capture, settings.place[PARALLEL_DP]), .nullable = true },
	{ .name = "tp", .packing = PACK_ID, MEMBER(capture, settings.place[PARALLEL_TP]), .nullable = true },
	{ .name = "pp_size",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.sizes.pp),
	  .nullable = true,
	  .since = DIGEST_WITH_PARTS },
	{ .name = "dp_size",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.sizes.dp),
	  .nullable = true,
	  .since = DIGEST_WITH_PARTS },
	{ .name = "tp_size",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.sizes.tp),
	  .nullable = true,
	  .since = DIGEST_WITH_PARTS },
	{ .name = "ep_size",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.sizes.ep),
	  .nullable = true,
	  .since = DIGEST_WITH_PARTS },
	{ .name = "cp_size",
	  .packing = PACK_ID,
	  MEMBER(capture, settings.sizes.cp),
	  .nullable = true,
	  .since = DIGEST_WITH_PARTS },
};

const struct packed_table capture_table = {
	.name = "captures",
	ROWS(capture, capture_fields),
};

static const struct packed_field device_fields[] = {
	{ .name = "device", .packing = PACK_ID, MEMBER(device, id) },
	{ .name = "rank", .packing = PACK_ID, MEMBER(device, rank), .nullable = true },
	{ .name = "stopped", .packing = PACK_FLAG, MEMBER(device, stopped) },
};

const struct packed_table device_table = {
	.name = "devices",
	ROWS(device, device_fields),
};

static const struct packed_field file_fields[] = {
	{ .name = "path", .packing = PACK_PATH, MEMBER(data_file, path) },
	{ .name = "kind", .packing = PACK_WORD, MEMBER(data_file, kind), .words = &file_kind_words },
	{ .name = "bytes", .packing = PACK_AMOUNT, MEMBER(data_file, bytes) },
	{ .name = "changed_at_ns", .packing = PACK_ID, MEMBER(data_file, changed_at), .nullable = true },
	{ .name = "superseded", .packing = PACK_FLAG, MEMBER(data_file, superseded) },
};

const struct packed_table file_table = {
	.name = "files",
	ROWS(data_file, file_fields),
};

static const struct packed_field communicator_fields[] = {
	{ .name = "hash", .packing = PACK_HASH, MEMBER(communicator_row, hash) },
	{ .name = "name", .packing = PACK_TEXT, MEMBER(communicator_row, name), .nullable = true },
	{ .name = "members", .packing = PACK_TEXT, MEMBER(communicator_row, members) },
};

const struct packed_table communicator_table = {
	.name = "communicators",
	ROWS(communicator_row, communicator_fields),
};

static const struct packed_field part_fields[] = {
	{ .name = "part", .packing = PACK_TEXT, MEMBER(part_row, name) },
	{ .name = "path", .packing = PACK_PATH, MEMBER(part_row, path), .nullable = true },
	{ .name = "failed", .packing = PACK_FLAG, MEMBER(part_row, failed) },
	{ .name = "derived", .packing = PACK_FLAG, MEMBER(part_row, derived) },
	{ .name = "inferred", .packing = PACK_FLAG, MEMBER(part_row, inferred) },
	{ .name = "names_only", .packing = PACK_FLAG, MEMBER(part_row, names_only) },
	{ .name = "steps_folded", .packing = PACK_FLAG, MEMBER(part_row, steps_folded) },
	{ .name = "clock_mhz", .packing = PACK_AMOUNT, MEMBER(part_row, clock_mhz) },
	{ .name = "incomplete", .packing = PACK_FLAG, MEMBER(part_row, incomplete), .since = DIGEST_WITH_CHECKSUMS },
};

const struct packed_table part_table = {
	.name = "parts",
	ROWS(part_row, part_fields),
};

static const struct packed_field note_fields[] = {
	{ .name = "part", .packing = PACK_TEXT, MEMBER(note_row, part), .nullable = true },
	{ .name = "severity", .packing = PACK_WORD, MEMBER(note_row, severity), .words = &severity_words },
	{ .name = "path", .packing = PACK_PATH, MEMBER(note_row, path), .nullable = true },
	{ .name = "message", .packing = PACK_TEXT, MEMBER(note_row, message) },
	{ .name = "line", .packing = PACK_ID, MEMBER(note_row, line), .nullable = true },
};

const struct packed_table note_table = {
	.name = "notes",
	ROWS(note_row, note_fields),
};
