#include "findings/rule_file.h"

#include <assert.h>
#include <math.h>

#include "base/embedded.h"
#include "read/syntax/json_file.h"

struct rules {
	cJSON *root;
};

static bool suits(const cJSON *given, const cJSON *known)
{
	if (cJSON_IsNumber(known))
		return cJSON_IsNumber(given) && given->valuedouble >= 0 && isfinite(given->valuedouble);
	return cJSON_IsBool(known)   ? cJSON_IsBool(given) :
	       cJSON_IsString(known) ? json_text(given) != NULL :
				       cJSON_IsObject(given);
}

static const char *kind_of(const cJSON *known)
{
	return cJSON_IsNumber(known) ? _("a number from 0") :
	       cJSON_IsBool(known)   ? _("true or false") :
	       cJSON_IsString(known) ? _("some text") :
				       _("an object");
}

/* A misspelt key is refused: passed over, it would leave the old threshold silently in force. */
static void override(struct reading *reading, cJSON *into, const cJSON *from)
{
	const cJSON *given;
	cJSON_ArrayForEach(given, from) {
		cJSON *known = cJSON_GetObjectItemCaseSensitive(into, given->string);
		const char *place = into->string ? into->string : _("the file");
		if (!known)
			reading_note(reading, SEVERITY_ERROR,
				     _("%s has no \"%s\"; man npuscope-analyses lists the rules and their keys"), place,
				     given->string);
		else if (!suits(given, known))
			reading_note(reading, SEVERITY_ERROR, _("\"%s\" in %s must be %s"), given->string, place,
				     kind_of(known));
		else if (cJSON_IsObject(known))
			override(reading, known, given);
		else
			cJSON_ReplaceItemInObjectCaseSensitive(into, given->string,
							       allocated(cJSON_Duplicate(given, false)));
	}
	/* The user's advice holds on GPUs too, unless they gave other. */
	if (json_at(from, "advice") && !json_at(from, "gpu_advice"))
		cJSON_DeleteItemFromObjectCaseSensitive(into, "gpu_advice");
}

struct rules *rules_load(const char *path, struct notes *notes)
{
	struct rules *rules = allocate(1, sizeof(*rules));
	rules->root = allocated(cJSON_Parse(embedded_rules_json));
	cJSON *rule;
	cJSON_ArrayForEach(rule, json_at(rules->root, "rules"))
		allocated(cJSON_AddTrueToObject(rule, "enabled"));
	if (!path)
		return rules;
	size_t notes_before = notes->list.count;
	struct reading reading = { path, .notes = notes };
	cJSON *given = json_file_read(&reading, SETTINGS_LIMIT_MIB);
	if (json_integer(json_at(given, "version")) > json_integer(json_at(rules->root, "version")))
		reading_note(&reading, SEVERITY_ERROR, _("its version is that of a later npuscope"));
	else
		override(&reading, rules->root, given);
	cJSON_Delete(given);
	if (notes->list.count == notes_before)
		return rules;
	rules_free(rules);
	return NULL;
}

void rules_free(struct rules *rules)
{
	if (rules)
		cJSON_Delete(rules->root);
	free(rules);
}

static const cJSON *setting(const struct rules *rules, const char *id, const char *key)
{
	const cJSON *value = json_at(id ? json_at(json_at(rules->root, "rules"), id) : rules->root, key);
	assert(value);
	return value;
}

double rules_number(const struct rules *rules, const char *id, const char *key)
{
	return cJSON_GetNumberValue(setting(rules, id, key));
}

const char *rules_text(const struct rules *rules, const char *id, const char *key)
{
	return _(json_text(setting(rules, id, key)));
}

bool rules_have(const struct rules *rules, const char *id, const char *key)
{
	return json_at(json_at(json_at(rules->root, "rules"), id), key) != NULL;
}

bool rules_enable(const struct rules *rules, const char *id)
{
	return cJSON_IsTrue(setting(rules, id, "enabled"));
}

void add_rule_thresholds(struct buffer *out, const struct rules *rules, const char *id)
{
	const cJSON *value;
	cJSON_ArrayForEach(value, setting(rules, id, ""))
		if (cJSON_IsNumber(value)) {
			buffer_separate(out, " ");
			buffer_format(out, "%s=%g", value->string, value->valuedouble);
		}
}
