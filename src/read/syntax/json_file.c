#include "read/syntax/json_file.h"

#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/stream.h"

static bool read_whole(struct reading *reading, int limit_mib, struct buffer *text)
{
	struct stream *stream = stream_open(reading, NULL);
	if (!stream)
		return false;
	struct stat status;
	bool too_large = stat(reading->path, &status) == 0 && status.st_size > limit_mib * MIB;
	char chunk[32 * 1024];
	for (size_t length; !too_large && (length = stream_read(stream, chunk, sizeof(chunk)));) {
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

static void quote_lists(char *text, const char *key)
{
	while (text && (text = strstr(text, key))) {
		char *open = text + strlen(key) + strspn(text + strlen(key), ": \t\r\n");
		text = *open == '[' ? open + 1 + strspn(open + 1, "0123456789, \t\r\n") : open;
		if (*open == '[' && *text == ']')
			*open = *text = '"';
	}
}

cJSON *json_file_read(struct reading *reading, int limit_mib)
{
	return json_file_read_quoting(reading, limit_mib, NULL);
}

cJSON *json_file_read_quoting(struct reading *reading, int limit_mib, const char *key)
{
	struct buffer text = { 0 };
	cJSON *root = NULL;
	if (read_whole(reading, limit_mib, &text)) {
		if (key)
			quote_lists(text.bytes, key);
		const char *start = buffer_text(&text), *end = start;
		root = cJSON_ParseWithLengthOpts(start, text.length + 1, &end, true);
		int64_t line = 1;
		for (const char *at = start; !root && at < end; at++)
			line += *at == '\n';
		if (!root)
			reading_note(reading, SEVERITY_ERROR,
				     _("line %" PRId64 ": not valid JSON at byte %td: cut short, damaged, not UTF-8 or "
				       "nested over %d deep; file skipped"),
				     line, end - start, CJSON_NESTING_LIMIT);
	}
	buffer_free(&text);
	if (root && !cJSON_IsObject(root)) {
		reading_note(reading, SEVERITY_ERROR, _("line 1: not a JSON object; file skipped"));
		cJSON_Delete(root);
		return NULL;
	}
	return root;
}

const cJSON *json_at(const cJSON *object, const char *keys)
{
	while (object && *keys) {
		size_t length = strcspn(keys, "/");
		object = cJSON_IsObject(object) ? object->child : NULL;
		while (object && !item_is(keys, length, object->string))
			object = object->next;
		keys += length + (keys[length] == '/');
	}
	return object;
}

const char *json_text(const cJSON *value)
{
	return cJSON_IsString(value) && *value->valuestring ? value->valuestring : NULL;
}

int64_t json_scaled(const cJSON *value, double factor)
{
	if (!cJSON_IsNumber(value) || !(fabs(value->valuedouble * factor) < 0x1p62))
		return NONE;
	return llroundl((long double)value->valuedouble * factor);
}

int64_t json_integer(const cJSON *value)
{
	int64_t number;
	return json_text(value) && parse_integer(value->valuestring, &number) ? number : json_scaled(value, 1);
}
