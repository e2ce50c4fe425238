#include "read/shared/signatures.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

enum call_class class_of_call(const char *const texts[SIGNATURE_TEXT_COUNT])
{
	const char *core = texts[SIGNATURE_CORE];
	const char *name = texts[SIGNATURE_NAME] ? texts[SIGNATURE_NAME] : texts[SIGNATURE_TYPE];
	if (!name)
		name = "";

	if (ends_with(name, "AicpuKernel") || ends_with(name, "AivKernel"))
		return CLASS_CARRIER;
	if (text_equal(core, "PLACE_HOLDER_SQE"))
		return CLASS_PLACEHOLDER;
	if (text_equal(core, "HCCL") || text_equal(core, "COMMUNICATION"))
		return CLASS_COMMUNICATION;
	if (!core && starts_with(name, "hcom_"))
		return CLASS_COMMUNICATION;
	return CLASS_COMPUTE;
}

const char *core_of_task_type(const char *task_type)
{
	static const struct {
		const char *name, *alias;
	} cores[] = {
		{ .name = "AI_CORE", .alias = "KERNEL_AICORE" },  { .name = "AI_VECTOR_CORE", .alias = "KERNEL_AIVEC" },
		{ .name = "AI_CPU", .alias = "KERNEL_AICPU" },	  { .name = "MIX_AIC", .alias = "KERNEL_MIX_AIC" },
		{ .name = "MIX_AIV", .alias = "KERNEL_MIX_AIV" }, { .name = "DSA_SQE", .alias = "DSA" },
	};

	for (size_t i = 0; i < COUNT_OF(cores); i++)
		if (text_equal(task_type, cores[i].name) || text_equal(task_type, cores[i].alias))
			return cores[i].name;
	return starts_with(task_type, "KERNEL_") ? task_type : NULL;
}

/* Shapes come in quotes of their own. */
static const char *intern_shapes(struct text_pool *pool, const char *text)
{
	if (!text)
		return NULL;

	text += strspn(text, "\"");
	size_t length = strlen(text);
	while (length && text[length - 1] == '"')
		length--;

	return item_is(text, length, "N/A") ? NULL : intern_bytes(pool, text, length);
}

/* Categories are remembered, since a type may come with thousands of shapes. Both texts are interned. */
static enum category category_for(struct signatures *signatures, const char *type, const char *core)
{
	const char *key[] = { type, core };
	size_t number =
		NUMBER_FOR(&signatures->types, key, sizeof(key), signatures->categories, category_of(type, core));
	return signatures->categories.items[number];
}

static void check_encoding(struct signatures *signatures, const char *text)
{
	if (!text || signatures->encoding_noted || utf8_valid(text))
		return;

	signatures->encoding_noted = true;
	reading_note(signatures->reading, SEVERITY_WARNING,
		     _("names are not UTF-8, and their bytes are shown as \\xNN; pass --encoding, such as GB18030"));
}

static uint32_t add_new(struct signatures *signatures, const char *const texts[SIGNATURE_TEXT_COUNT])
{
	struct text_pool *pool = signatures->reading->pool;
	struct signature signature = { .class = class_of_call(texts) };

	for (size_t i = 0; i < SIGNATURE_TEXT_COUNT; i++) {
		bool is_shapes = i == SIGNATURE_SHAPES || i == SIGNATURE_OUTPUT_SHAPES;
		signature.texts[i] = is_shapes ? intern_shapes(pool, texts[i]) : intern(pool, texts[i]);
		check_encoding(signatures, texts[i]);
	}
	if (signature.class == CLASS_PLACEHOLDER)
		return NO_SIGNATURE;

	const char *name = signature.texts[SIGNATURE_NAME];
	if (!signature.texts[SIGNATURE_TYPE])
		signature.texts[SIGNATURE_TYPE] = name ? name : intern(pool, "N/A");
	signature.category = category_for(signatures, signature.texts[SIGNATURE_TYPE], signature.texts[SIGNATURE_CORE]);

	signatures_vector *stored = writable_signatures(signatures->reading->records);
	VECTOR_PUSH(*stored, signature);
	return (uint32_t)stored->count - 1;
}

static void spell_key(struct buffer *key, const char *const texts[SIGNATURE_TEXT_COUNT])
{
	buffer_clear(key);
	for (size_t i = 0; i < SIGNATURE_TEXT_COUNT; i++) {
		const char *text = texts[i] ? texts[i] : "";
		buffer_add_bytes(key, text, strlen(text) + 1);
	}
}

/* Counts a new signature of an operator, whose texts have no shapes. False once it has had its share. */
static bool admits_shapes(struct signatures *signatures, const char *const shapeless[SIGNATURE_TEXT_COUNT])
{
	enum { MOST_SHAPES = 32 };

	struct buffer *key = &signatures->key;
	spell_key(key, shapeless);
	size_t number = NUMBER_FOR(&signatures->operators, key->bytes, key->length, signatures->shape_counts, 0);
	return signatures->shape_counts.items[number]++ < MOST_SHAPES;
}

static uint32_t number_of(struct signatures *signatures, const char *const texts[SIGNATURE_TEXT_COUNT])
{
	struct buffer *key = &signatures->key;
	spell_key(key, texts);

	size_t known = NUMBER_FOR(&signatures->known, key->bytes, key->length, signatures->numbers,
				  add_new(signatures, texts));
	return signatures->numbers.items[known];
}

uint32_t signatures_add(struct signatures *signatures, const char *const texts[SIGNATURE_TEXT_COUNT])
{
	if (!signatures->reading->few_shapes)
		return number_of(signatures, texts);

	spell_key(&signatures->key, texts);
	size_t known = dictionary_find(&signatures->known, signatures->key.bytes, signatures->key.length);
	if (known < signatures->numbers.count)
		return signatures->numbers.items[known];

	const char *shapeless[SIGNATURE_TEXT_COUNT];
	memcpy((void *)shapeless, (const void *)texts, sizeof(shapeless));
	shapeless[SIGNATURE_SHAPES] = NULL;
	shapeless[SIGNATURE_OUTPUT_SHAPES] = NULL;
	return number_of(signatures, admits_shapes(signatures, shapeless) ? texts : shapeless);
}

void signatures_free(struct signatures *signatures)
{
	dictionary_free(&signatures->known);
	free(signatures->numbers.items);
	dictionary_free(&signatures->types);
	free(signatures->categories.items);
	dictionary_free(&signatures->operators);
	free(signatures->shape_counts.items);
	dictionary_free(&signatures->gpu_names);
	free(signatures->gpu_numbers.items);
	buffer_free(&signatures->key);
}

const char *collective_op(struct text_pool *pool, const char *name)
{
	const char *op = path_name(name);

	const char *underscore = strchr(op, '_');
	if (underscore && (starts_with(op, "hcom_") || starts_with(op, "nccl")))
		op = underscore + 1;

	return intern_bytes(pool, op, strcspn(op, "_@-"));
}
