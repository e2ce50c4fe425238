#include "records/category.h"

#include <cJSON.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/ascii.h"
#include "base/embedded.h"
#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"

/* The entries of data/categories.json. They are parsed once, and kept until the program ends. */
static cJSON *entries;

static void parse_entries(void)
{
	cJSON *root = allocated(cJSON_Parse(embedded_categories_json));

	entries = cJSON_DetachItemFromObject(root, "categories");
	cJSON_Delete(root);
}

/* An empty list if the entry has none under that key. */
static const char *words_of(const cJSON *entry, const char *key)
{
	const char *words = cJSON_GetStringValue(cJSON_GetObjectItem(entry, key));

	return words ? words : "";
}

char *type_stem(const char *type)
{
	const char *name = path_name(type);
	const char *last_word = strrchr(name, '_');
	if (last_word && (starts_with(name, "aclnn") || text_equal(last_word, "_MemSet")))
		name = last_word + 1;

	return format_text("%.*s", (int)strcspn(name, "-"), name);
}

/* Whether the stem is that type, perhaps followed by "Grad" and by a version such as "V2" or "D". */
static bool is_variant(const char *stem, const char *type, size_t length)
{
	if (ascii_ncasecmp(stem, type, length) != 0)
		return false;

	const char *rest = stem + length;
	if (starts_with(rest, "Grad"))
		rest += strlen("Grad");
	return strspn(rest, "VD_0123456789") == strlen(rest);
}

static bool is_any_variant(const char *stem, const char *types)
{
	for (;;) {
		const char *type;
		size_t length = next_item(&types, &type);

		if (!length)
			return false;
		if (is_variant(stem, type, length))
			return true;
	}
}

static bool matches(const cJSON *entry, const char *stem)
{
	if (contains_any(stem, words_of(entry, "unless")))
		return false;

	return contains_any(stem, words_of(entry, "containing")) || is_any_variant(stem, words_of(entry, "types"));
}

static enum category category_named(const char *name)
{
	enum category category = 0;
	while (category < CATEGORY_OTHER && !text_equal(name, category_name(category)))
		category++;

	return category;
}

static enum category category_of_stem(const char *stem)
{
	static pthread_once_t parsed = PTHREAD_ONCE_INIT;
	pthread_once(&parsed, parse_entries);

	const cJSON *entry;
	cJSON_ArrayForEach(entry, entries) {
		if (matches(entry, stem))
			return category_named(words_of(entry, "category"));
	}

	return CATEGORY_OTHER;
}

enum category category_of(const char *type, const char *core)
{
	char *stem = type_stem(type);
	enum category category = category_of_stem(stem);
	free(stem);

	if (category != CATEGORY_FUSED_COMMUNICATION && text_equal(core, "AI_CPU"))
		return CATEGORY_AI_CPU;
	return category;
}

const char *category_name(enum category category)
{
	static const char *const names[] = {
		[CATEGORY_MATMUL] = N_("matmul"),
		[CATEGORY_ATTENTION] = N_("attention"),
		[CATEGORY_CONVOLUTION] = N_("convolution"),
		[CATEGORY_NORM] = N_("norm"),
		[CATEGORY_ELEMENTWISE] = N_("elementwise"),
		[CATEGORY_CONVERSION] = N_("conversion"),
		[CATEGORY_COPY] = N_("copy"),
		[CATEGORY_OPTIMIZER] = N_("optimizer"),
		[CATEGORY_ROUTING] = N_("routing"),
		[CATEGORY_SAMPLING] = N_("sampling"),
		[CATEGORY_ROTARY] = N_("rotary"),
		[CATEGORY_QUANTISATION] = N_("quantisation"),
		[CATEGORY_AI_CPU] = N_("ai-cpu"),
		[CATEGORY_FUSED_COMMUNICATION] = N_("fused-communication"),
		[CATEGORY_OTHER] = N_("other"),
	};

	return names[category];
}
