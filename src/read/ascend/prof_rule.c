/* prof_rule*.json: sections of rules, each with a list of results. */
#include "base/buffer.h"
#include "read/readers.h"
#include "read/syntax/json_file.h"
#include "records/device.h"

static void take_result(struct reading *reading, const cJSON *rule, const cJSON *result)
{
	struct buffer name = { 0 }, operators = { 0 };
	const char *parts[] = { json_text(json_at(rule, "Rule Type")), json_text(json_at(result, "Rule Subtype")) };
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		if (parts[i]) {
			buffer_separate(&name, ": ");
			buffer_add(&name, parts[i]);
		}
	const cJSON *item;
	cJSON_ArrayForEach(item, json_at(result, "Tuning Data")) {
		char *printed = json_text(item) ? NULL : allocated(cJSON_PrintUnformatted(item));
		buffer_separate(&operators, ", ");
		buffer_add(&operators, printed ? printed : json_text(item));
		cJSON_free(printed);
	}
	struct text_pool *pool = reading->pool;
	VECTOR_PUSH(*writable_vendor_advice(reading->records),
		    (struct vendor_advice){ intern(pool, name.bytes),
					    intern(pool, json_text(json_at(result, "Rule Suggestion"))),
					    intern(pool, operators.bytes), reading->device });
	buffer_free(&name);
	buffer_free(&operators);
}

enum read_result read_prof_rule(struct reading *reading)
{
	enum { LIMIT_MIB = 64 };
	cJSON *root = json_file_read(reading, LIMIT_MIB);
	const cJSON *data = json_at(root, "data"), *section, *rule, *result;
	if (root && !cJSON_IsObject(data))
		reading_note(reading, SEVERITY_ERROR, _("line 1: there is no \"data\" object; file skipped"));
	cJSON_ArrayForEach(section, data)
		cJSON_ArrayForEach(rule, section)
			cJSON_ArrayForEach(result, json_at(rule, "result"))
				take_result(reading, rule, result);
	bool read = cJSON_IsObject(data);
	cJSON_Delete(root);
	return read ? READ_DONE : READ_FAILED;
}
