#include "scan/data_file.h"

#include <ctype.h>
#include <string.h>

#include "base/ascii.h"
#include "base/path.h"
#include "base/text.h"
#include "read/syntax/json_table.h"
#include "read/syntax/stream.h"

enum {
	TIMESTAMP_DIGITS = 14, /* YYYYMMDDhhmmss */
	DIGIT_LIMIT = 18, /* any number of so many digits fits an int64_t */
	DEVICE_LIMIT = 64,
};

static struct data_file new_data_file(const char *path, enum file_kind kind, struct text_pool *pool)
{
	return (struct data_file){
		.path = intern(pool, path),
		.kind = kind,
		.rank = NONE,
		.device = NONE,
		.model = NONE,
		.iteration = NONE,
		.slice = NONE,
		.exported_at = NONE,
		.label = intern(pool, ""),
	};
}

bool data_file_is_csv(const struct data_file *file)
{
	return text_equal(data_file_format(file)->extension, ".csv");
}

bool data_file_has_standard_name(const struct data_file *file)
{
	return file->kind != FILE_OTHER_CSV && !*file->label;
}

/* Takes a prefix and a number, such as "_12", off `*rest` if they are a whole part of the name. Counts the digits. */
static size_t take_number(const char **rest, const char *prefix, int64_t *number)
{
	if (!starts_with(*rest, prefix))
		return 0;

	const char *digits = *rest + strlen(prefix);
	size_t count = strspn(digits, "0123456789");
	bool ends_part = !digits[count] || digits[count] == '_';
	if (!count || count > DIGIT_LIMIT || !ends_part)
		return 0;

	*number = strtoll(digits, NULL, 10);
	*rest = digits + count;
	return count;
}

/* Reads [_<device>[_<model>][_<iteration>]][_slice_<k>][_<timestamp>], and returns what is left. */
static const char *take_msprof_numbers(struct data_file *file, const char *rest)
{
	int64_t ids[] = { NONE, NONE, NONE };
	size_t id_count = 0;

	for (const char *next = rest;; rest = next) {
		if (take_number(&next, "_slice_", &file->slice))
			continue;

		int64_t number = NONE;
		size_t digits = take_number(&next, "_", &number);
		bool may_be_id = id_count ? id_count < COUNT_OF(ids) : number < DEVICE_LIMIT;
		if (digits >= TIMESTAMP_DIGITS)
			file->exported_at = number;
		else if (digits && may_be_id)
			ids[id_count++] = number;
		else
			break;
	}

	file->device = ids[0];
	file->model = id_count == COUNT_OF(ids) ? ids[1] : NONE;
	file->iteration = id_count > 1 ? ids[id_count - 1] : NONE;
	return rest;
}

/* Whether it is one of msprof's tables, which --summary-format=json writes with another extension. */
static bool is_summary_table(const struct file_format *format)
{
	return format->numbering == NUMBERS_MSPROF && text_equal(format->extension, ".csv");
}

/* The length of the name before the format's extension, or -1 if it ends otherwise. */
static ptrdiff_t base_length(const struct file_format *format, const char *name)
{
	ptrdiff_t length = length_before_extension(name, format->extension);
	if (length < 0 && is_summary_table(format))
		return length_before_extension(name, ".json");

	return length;
}

bool data_file_is_json_table(const struct data_file *file)
{
	return is_summary_table(data_file_format(file)) && length_before_extension(file->path, ".json") >= 0;
}

/* Takes the numbers and the label from between the stem and the extension. */
static void read_name(struct data_file *file, const char *name, struct text_pool *pool)
{
	const struct file_format *format = data_file_format(file);
	char *base = format_text("%.*s", (int)base_length(format, name), name);

	const char *rest = base + strlen(format->stem);
	if (format->numbering == NUMBERS_MSPROF)
		rest = take_msprof_numbers(file, rest);
	else if (format->numbering == NUMBERS_RANK)
		take_number(&rest, "_", &file->rank);

	if (!format->unlabelled)
		file->label = intern(pool, rest);
	free(base);
}

static bool matches_stem(const struct file_format *format, const char *name)
{
	/* Every file of every rank meets every format, and the first letter rules out most of them. */
	const char *stem = format->stem;
	if (!stem || (*stem && *stem != ascii_lower((unsigned char)*name)))
		return false;

	size_t length = strlen(stem);
	if (ascii_ncasecmp(name, stem, length) != 0)
		return false;

	bool word_goes_on = length && isalpha((unsigned char)name[length]);
	return !word_goes_on && base_length(format, name) >= (ptrdiff_t)length;
}

/* The longest stem wins, since step_trace_time is not step_trace. Where a table and a trace tie, the content does. */
static bool fits_better(const struct file_format *format, const struct file_format *best, const char *path)
{
	if (strlen(format->stem) != strlen(best->stem))
		return strlen(format->stem) > strlen(best->stem);

	return path_is_json_table(path) ? is_summary_table(format) : format->trace;
}

/* Returns FILE_KIND_COUNT if no stem matches. */
static enum file_kind kind_by_stem(const char *path)
{
	const char *name = path_name(path);
	enum file_kind best = FILE_KIND_COUNT;
	for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
		if (!matches_stem(file_formats[kind], name))
			continue;

		if (best == FILE_KIND_COUNT || fits_better(file_formats[kind], file_formats[best], path))
			best = kind;
	}

	return best;
}

/* Returns FILE_KIND_COUNT if no format claims the path. */
static enum file_kind kind_by_path(const char *path)
{
	for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
		if (file_formats[kind]->matches_path && file_formats[kind]->matches_path(path))
			return kind;

	return FILE_KIND_COUNT;
}

bool data_file_recognise(struct data_file *file, const char *path, struct text_pool *pool)
{
	/* Dot files, such as "._x.csv", are litter that copying leaves. */
	const char *name = path_name(path);
	if (*name == '.')
		return false;

	enum file_kind by_stem = kind_by_stem(path);
	if (by_stem == FILE_KIND_COUNT || by_stem == FILE_OTHER_CSV) {
		enum file_kind by_path = kind_by_path(path);
		if (by_path != FILE_KIND_COUNT) {
			*file = new_data_file(path, by_path, pool);
			return true;
		}
	}

	if (by_stem == FILE_KIND_COUNT)
		return false;

	*file = new_data_file(path, by_stem, pool);
	read_name(file, name, pool);
	return true;
}

static bool has_extension(const struct file_format *format, const char *extension)
{
	if (text_equal(format->extension, extension))
		return true;

	return format->other_extensions && list_has(format->other_extensions, extension);
}

bool data_file_may_be_foreign(const char *name)
{
	/* People save the output of any tool under these. */
	static const char common_extensions[] = ".txt .csv .tsv .log .out .json .gz";

	if (*name == '.')
		return false;

	const char *extension = strrchr(name, '.');
	if (!extension || list_has(common_extensions, extension))
		return true;

	for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++)
		if (file_formats[kind]->foreign && has_extension(file_formats[kind], extension))
			return true;

	return false;
}

/* Runs a format's test of content, which leaves no notes. */
static bool looks_like(const struct file_format *format, const struct reading *reading)
{
	struct reading trial = *reading;
	trial.notes = NULL;
	return format->looks_like(&trial);
}

static bool matches_foreign(const struct file_format *format, const struct reading *reading, const char *head)
{
	if (!format->foreign)
		return false;

	if (format->starts_like)
		return format->starts_like(head) && (!format->looks_like || looks_like(format, reading));
	if (format->magic)
		return starts_with(head, format->magic);

	return ends_with(reading->path, format->extension);
}

static const char *foreign_label(const struct file_format *format, const char *name, struct text_pool *pool)
{
	if (format->unlabelled)
		return intern(pool, "");

	for (const char *const *text = format->label_ends; text && *text; text++) {
		/* The search skips a byte, so that the label is never empty. */
		const char *end = strstr(name + 1, *text);
		if (end)
			return intern_bytes(pool, name, (size_t)(end - name));
	}

	return intern(pool, name);
}

static bool recognise_foreign(struct data_file *file, const struct reading *reading, size_t head_bytes)
{
	char *head = stream_head(reading, head_bytes);
	enum file_kind kind = 0;
	while (kind < FILE_KIND_COUNT && !matches_foreign(file_formats[kind], reading, head))
		kind++;
	free(head);

	if (kind == FILE_KIND_COUNT)
		return false;

	*file = new_data_file(reading->path, kind, reading->pool);
	file->label = foreign_label(file_formats[kind], path_name(reading->path), reading->pool);
	return true;
}

bool data_file_recognise_start(struct data_file *file, const struct reading *reading)
{
	return recognise_foreign(file, reading, 8 * KIB);
}

/* The kind of a profiler's file that has been renamed, or FILE_KIND_COUNT. */
static enum file_kind kind_by_content(const struct reading *reading, enum content_turn first, enum content_turn last)
{
	for (enum content_turn turn = first; turn <= last; turn++) {
		for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
			const struct file_format *format = file_formats[kind];
			bool due = format->looks_like && !format->foreign && format->turn == turn;
			if (due && looks_like(format, reading))
				return kind;
		}
	}

	return FILE_KIND_COUNT;
}

bool data_file_recognise_table(struct data_file *file, const struct reading *reading)
{
	enum file_kind kind = kind_by_content(reading, TURN_EXTENDED_TABLE, TURN_TABLE);
	if (kind == FILE_KIND_COUNT || !text_equal(file_formats[kind]->extension, ".csv"))
		return false;

	*file = new_data_file(reading->path, kind, reading->pool);
	file->label = intern(reading->pool, path_name(reading->path));
	return true;
}

bool data_file_recognise_content(struct data_file *file, struct reading *reading)
{
	bool named = data_file_recognise(file, reading->path, reading->pool);
	if (named && data_file_has_standard_name(file))
		return true;

	if (data_file_recognise_start(file, reading))
		return true;

	enum file_kind kind = kind_by_content(reading, FIRST_CONTENT_TURN, LAST_CONTENT_TURN);
	if (kind != FILE_KIND_COUNT) {
		/* Where formats share a test, only the name tells them apart. */
		bool name_agrees = named && data_file_format(file)->looks_like == file_formats[kind]->looks_like;
		if (!name_agrees) {
			*file = new_data_file(reading->path, kind, reading->pool);
			file->label = intern(reading->pool, path_name(reading->path));
		}
		return true;
	}

	if (named && file->kind != FILE_OTHER_CSV)
		return true;

	/* A tool's summary may follow pages of the profiled program's output. */
	return recognise_foreign(file, reading, MIB) || named;
}
