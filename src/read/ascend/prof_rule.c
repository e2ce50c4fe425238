/* prof_rule*.json: sections of rules, each with a list of results. */
#include "base/buffer.h"
#include "read/readers.h"
#include "read/syntax/json_file.h"
#include "records/device.h"

enum { RULE_LIMIT_MIB = 64 };

/* Gives "TYPE: SUBTYPE", or whichever of them there is, interned. */
static const char *rule_name(struct text_pool *pool, const cJSON *rule, const cJSON *result)
{
	const char *parts[] = {
		json_text(json_at(rule, "Rule Type")),
		json_text(json_at(result, "Rule Subtype")),
	};

	struct buffer name = { 0 };
	for (size_t i = 0; i < COUNT_OF(parts); i++) {
		if (parts[i]) {
			buffer_separate(&name, ": ");
			buffer_add(&name, parts[i]);
		}
	}

	const char *interned = intern(pool, name.bytes);
	buffer_free(&name);
	return interned;
}

/* Joins the items with commas, interned. One that is no text is written as JSON. */
static const char *operator_list(struct text_pool *pool, const cJSON *items)
{
	struct buffer list = { 0 };
	const cJSON *item;

	cJSON_ArrayForEach(item, items) {
		buffer_separate(&list, ", ");
		if (json_text(item)) {
			buffer_add(&list, json_text(item));
		} else {
			char *printed = allocated(cJSON_PrintUnformatted(item));
			buffer_add(&list, printed);
			cJSON_free(printed);
		}
	}

	const char *interned = intern(pool, list.bytes);
	buffer_free(&list);
	return interned;
}

static void take_rule(struct reading *reading, const cJSON *rule)
{
	const cJSON *results = json_at(rule, "result");
	const cJSON *result;

	cJSON_ArrayForEach(result, results) {
		struct vendor_advice advice = {
			.rule = rule_name(reading->pool, rule, result),
			.suggestion = intern(reading->pool, json_text(json_at(result, "Rule Suggestion"))),
			.operators = operator_list(reading->pool, json_at(result, "Tuning Data")),
			.device = reading->device,
		};
		VECTOR_PUSH(*writable_vendor_advice(reading->records), advice);
	}
}

enum read_result read_prof_rule(struct reading *reading)
{
	cJSON *root = json_file_read(reading, RULE_LIMIT_MIB);
	if (!root)
		return READ_FAILED;

	const cJSON *sections = json_at(root, "data");
	bool well_formed = cJSON_IsObject(sections);
	if (!well_formed)
		reading_note(reading, SEVERITY_ERROR, _("line 1: there is no \"data\" object; file skipped"));

	const cJSON *section;
	const cJSON *rule;
	cJSON_ArrayForEach(section, sections)
		cJSON_ArrayForEach(rule, section)
			take_rule(reading, rule);

	cJSON_Delete(root);
	return well_formed ? READ_DONE : READ_FAILED;
}
