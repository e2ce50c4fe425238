#include "findings/rule_file.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"
#include "findings/audience.h"
#include "findings/rule_list.h"
#include "read/syntax/json_file.h"

enum { RULE_FILE_VERSION = 1 };

/* These stand at the top level of a rule file. */
static const struct rule_threshold shared_thresholds[] = {
	/* A finding with less of the step at stake is folded away. */
	{ .key = "fold_below_pct", .value = 1 },
	/* A kernel that is shorter is too brief to be judged by how it uses the cores. */
	{ .key = "brief_us", .value = 20 },
	/* A matmul at this MFU has nothing left to gain. */
	{ .key = "good_mfu_pct", .value = 70 },
	/* This is the memory bandwidth of a chip whose figures do not give one. */
	{ .key = "memory_gbps", .value = 1600 },
};

struct rules {
	cJSON *root; /* a rule file that has every key */
};

static void add_rule_defaults(cJSON *list, const struct rule *rule)
{
	cJSON *object = allocated(cJSON_AddObjectToObject(list, rule->id));
	allocated(cJSON_AddTrueToObject(object, "enabled"));

	EACH_IN_RULE(number, rule->thresholds, number->key) {
		allocated(cJSON_AddNumberToObject(object, number->key, number->value));
	}

	assert(rule->advice);
	allocated(cJSON_AddStringToObject(object, "advice", rule->advice));
	if (rule->gpu_advice)
		allocated(cJSON_AddStringToObject(object, "gpu_advice", rule->gpu_advice));

	EACH_IN_RULE(advice, rule->other_advice, advice->key) {
		allocated(cJSON_AddStringToObject(object, advice->key, advice->text));
	}
}

static cJSON *default_rule_file(void)
{
	cJSON *root = allocated(cJSON_CreateObject());
	allocated(cJSON_AddNumberToObject(root, "version", RULE_FILE_VERSION));
	for (size_t i = 0; i < COUNT_OF(shared_thresholds); i++)
		allocated(cJSON_AddNumberToObject(root, shared_thresholds[i].key, shared_thresholds[i].value));

	cJSON *list = allocated(cJSON_AddObjectToObject(root, "rules"));
	for (size_t i = 0; i < all_rule_count; i++)
		add_rule_defaults(list, all_rules[i]);

	return root;
}

static bool is_of_same_kind(const cJSON *given, const cJSON *known)
{
	if (cJSON_IsNumber(known))
		return cJSON_IsNumber(given) && given->valuedouble >= 0 && isfinite(given->valuedouble);
	if (cJSON_IsBool(known))
		return cJSON_IsBool(given);
	if (cJSON_IsString(known))
		return json_text(given) != NULL;

	return cJSON_IsObject(given);
}

static const char *kind_text(const cJSON *known)
{
	if (cJSON_IsNumber(known))
		return _("a number from 0");
	if (cJSON_IsBool(known))
		return _("true or false");
	if (cJSON_IsString(known))
		return _("some text");

	return _("an object");
}

/* The user's advice holds for every job, unless they gave other. */
static void drop_other_forms(cJSON *into, const cJSON *from, const char *key)
{
	for (enum audience audience = 0; audience < AUDIENCE_COUNT; audience++) {
		char *fitted = format_text("%s%s", audience_prefix(audience), key);
		if (!json_at(from, fitted))
			cJSON_DeleteItemFromObjectCaseSensitive(into, fitted);
		free(fitted);
	}
}

/* A misspelt key is refused: passed over, it would leave the old threshold silently in force. */
static void override(struct reading *reading, cJSON *into, const cJSON *from)
{
	const char *place = into->string ? into->string : _("the file");
	const cJSON *given;

	cJSON_ArrayForEach(given, from) {
		const char *key = given->string;
		cJSON *known = cJSON_GetObjectItemCaseSensitive(into, key);

		if (!known)
			reading_note(reading, SEVERITY_ERROR,
				     _("%s has no \"%s\"; man npuscope-analyses lists the rules and their keys"), place,
				     key);
		else if (!is_of_same_kind(given, known))
			reading_note(reading, SEVERITY_ERROR, _("\"%s\" in %s must be %s"), key, place,
				     kind_text(known));
		else if (cJSON_IsObject(known))
			override(reading, known, given);
		else
			cJSON_ReplaceItemInObjectCaseSensitive(into, key, allocated(cJSON_Duplicate(given, false)));
	}

	cJSON_ArrayForEach(given, from)
		if (cJSON_IsString(given))
			drop_other_forms(into, from, given->string);
}

/* False if there was anything to say about the file. */
static bool apply_rule_file(struct rules *rules, const char *path, struct notes *notes)
{
	size_t notes_before = notes->list.count;
	struct reading reading = { .path = path, .notes = notes };
	cJSON *given = json_file_read(&reading, SETTINGS_LIMIT_MIB);

	if (json_integer(json_at(given, "version")) > RULE_FILE_VERSION)
		reading_note(&reading, SEVERITY_ERROR, _("its version is that of a later npuscope"));
	else
		override(&reading, rules->root, given);

	cJSON_Delete(given);
	return notes->list.count == notes_before;
}

struct rules *rules_load(const char *path, struct notes *notes)
{
	struct rules *rules = allocate(1, sizeof(*rules));
	rules->root = default_rule_file();
	if (!path || apply_rule_file(rules, path, notes))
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

/* The settings of one rule, or for a NULL id those that all share. */
static const cJSON *settings_of(const struct rules *rules, const char *id)
{
	if (!id)
		return rules->root;

	return json_at(json_at(rules->root, "rules"), id);
}

static const cJSON *setting(const struct rules *rules, const char *id, const char *key)
{
	const cJSON *value = json_at(settings_of(rules, id), key);
	assert(value && "the rule does not declare this key");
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
	return json_at(settings_of(rules, id), key) != NULL;
}

bool rules_enable(const struct rules *rules, const char *id)
{
	return cJSON_IsTrue(setting(rules, id, "enabled"));
}

void add_rule_thresholds(struct buffer *out, const struct rules *rules, const char *id)
{
	const cJSON *settings = settings_of(rules, id);
	const cJSON *value;

	cJSON_ArrayForEach(value, settings)
		if (cJSON_IsNumber(value)) {
			buffer_separate(out, " ");
			buffer_format(out, "%s=%g", value->string, value->valuedouble);
		}
}
