#include "read/syntax/json_file.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/stream.h"

bool json_file_text(struct reading *reading, int limit_mib, struct buffer *text)
{
	struct stream *stream = stream_open(reading, NULL);
	if (!stream)
		return false;

	/* The size on disk saves reading a large file, but a gzipped one shows its size only as it unpacks. */
	struct stat status;
	bool too_large = stat(reading->path, &status) == 0 && status.st_size > limit_mib * MIB;
	while (!too_large) {
		char chunk[32 * 1024];
		size_t length = stream_read(stream, chunk, sizeof(chunk));
		if (!length)
			break;

		buffer_add_bytes(text, chunk, length);
		too_large = (int64_t)text->length > limit_mib * MIB;
	}

	if (too_large)
		reading_note(reading, SEVERITY_ERROR, _("over the limit of %d MiB for such a file; file skipped"),
			     limit_mib);

	bool whole = !too_large && !stream_broken(stream);
	stream_close(stream);
	return whole;
}

/* Turns the brackets of each list of whole numbers under that key into quotes. */
static void quote_lists(char *text, const char *key)
{
	for (char *at = strstr(text, key); at; at = strstr(at, key)) {
		at += strlen(key);
		at += strspn(at, ": \t\r\n");
		if (*at != '[')
			continue;

		char *open = at;
		at += 1 + strspn(open + 1, "0123456789, \t\r\n");
		if (*at == ']') {
			*open = '"';
			*at = '"';
		}
	}
}

static int64_t line_number_at(const char *text, const char *place)
{
	int64_t line = 1;
	for (; text < place; text++)
		if (*text == '\n')
			line++;

	return line;
}

/* cJSON takes them for white space, and would read on without the lost part. */
static const char *find_zeroed(const struct buffer *text)
{
	const char *start = buffer_text(text);
	const char *zeroed = memchr(start, '\0', text->length);
	return zeroed && zeroed > start + 1 ? zeroed : NULL;
}

cJSON *json_parse_object(struct reading *reading, const struct buffer *text)
{
	const char *start = buffer_text(text);
	const char *end = start;

	const char *zeroed = find_zeroed(text);
	if (zeroed) {
		reading_note(reading, SEVERITY_ERROR,
			     _("line %" PRId64 ": NUL bytes, as from a write that never finished; file skipped"),
			     line_number_at(start, zeroed));
		return NULL;
	}

	cJSON *root = cJSON_ParseWithLengthOpts(start, text->length + 1, &end, true);

	if (!root) {
		reading_note(reading, SEVERITY_ERROR,
			     _("line %" PRId64 ": not valid JSON at byte %td: cut short, damaged, not UTF-8 or "
			       "nested over %d deep; file skipped"),
			     line_number_at(start, end), end - start, CJSON_NESTING_LIMIT);
		return NULL;
	}

	if (!cJSON_IsObject(root)) {
		reading_note(reading, SEVERITY_ERROR, _("line 1: not a JSON object; file skipped"));
		cJSON_Delete(root);
		return NULL;
	}

	return root;
}

cJSON *json_file_read(struct reading *reading, int limit_mib)
{
	return json_file_read_quoting(reading, limit_mib, NULL);
}

cJSON *json_file_read_quoting(struct reading *reading, int limit_mib, const char *key)
{
	struct buffer text = { 0 };
	cJSON *root = NULL;

	if (json_file_text(reading, limit_mib, &text)) {
		if (key && text.bytes)
			quote_lists(text.bytes, key);
		root = json_parse_object(reading, &text);
	}

	buffer_free(&text);
	return root;
}

static const cJSON *find_member(const cJSON *object, const char *key, size_t length)
{
	if (!cJSON_IsObject(object))
		return NULL;

	const cJSON *member = object->child;
	while (member && !item_is(key, length, member->string))
		member = member->next;
	return member;
}

const cJSON *json_at(const cJSON *object, const char *keys)
{
	while (object && *keys) {
		size_t length = strcspn(keys, "/");
		object = find_member(object, keys, length);

		keys += length;
		if (*keys == '/')
			keys++;
	}

	return object;
}

const char *json_text(const cJSON *value)
{
	return cJSON_IsString(value) && *value->valuestring ? value->valuestring : NULL;
}

int64_t json_scaled(const cJSON *value, double factor)
{
	if (!cJSON_IsNumber(value))
		return NONE;

	bool fits = fabs(value->valuedouble * factor) < 0x1p62;
	return fits ? llroundl((long double)value->valuedouble * factor) : NONE;
}

int64_t json_integer(const cJSON *value)
{
	const char *text = json_text(value);
	int64_t number;
	if (text && parse_integer(text, &number))
		return number;

	return json_scaled(value, 1);
}
