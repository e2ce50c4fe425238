#include "read/shared/signatures.h"

#include <string.h>

#include "base/path.h"
#include "base/text.h"

enum call_class class_of_call(const char *const texts[SIGNATURE_TEXT_COUNT])
{
	const char *core = texts[SIGNATURE_CORE],
		   *name = texts[texts[SIGNATURE_NAME] ? SIGNATURE_NAME : SIGNATURE_TYPE];
	name = name ? name : "";
	if (ends_with(name, "AicpuKernel") || ends_with(name, "AivKernel"))
		return CLASS_CARRIER;
	if (text_equal(core, "PLACE_HOLDER_SQE"))
		return CLASS_PLACEHOLDER;
	if (text_equal(core, "HCCL") || text_equal(core, "COMMUNICATION") || (!core && starts_with(name, "hcom_")))
		return CLASS_COMMUNICATION;
	return CLASS_COMPUTE;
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

/* Remembered, since a type may come with thousands of shapes. Both texts are interned. */
static enum category category_for(struct signatures *signatures, const char *type, const char *core)
{
	const char *key[] = { type, core };
	size_t number =
		NUMBER_FOR(&signatures->types, key, sizeof(key), signatures->categories, category_of(type, core));
	return signatures->categories.items[number];
}

static uint32_t add_new(struct signatures *signatures, const char *const texts[SIGNATURE_TEXT_COUNT])
{
	struct reading *reading = signatures->reading;
	struct signature signature;
	for (size_t i = 0; i < SIGNATURE_TEXT_COUNT; i++) {
		bool shapes = i == SIGNATURE_SHAPES || i == SIGNATURE_OUTPUT_SHAPES;
		signature.texts[i] = shapes ? intern_shapes(reading->pool, texts[i]) : intern(reading->pool, texts[i]);
		if (texts[i] && !signatures->encoding_noted && !utf8_valid(texts[i])) {
			signatures->encoding_noted = true;
			reading_note(reading, SEVERITY_WARNING,
				     _("names are not UTF-8, and their bytes are shown as \\xNN; pass --encoding, such "
				       "as GB18030"));
		}
	}
	const char **name = &signature.texts[SIGNATURE_NAME], **type = &signature.texts[SIGNATURE_TYPE];
	if (!*type)
		*type = *name ? *name : intern(reading->pool, "N/A");
	signature.class = class_of_call(texts);
	if (signature.class == CLASS_PLACEHOLDER)
		return NO_SIGNATURE;
	signature.category = category_for(signatures, *type, signature.texts[SIGNATURE_CORE]);
	VECTOR_PUSH(*writable_signatures(reading->records), signature);
	return (uint32_t)signatures_in(reading->records).count - 1;
}

uint32_t signatures_add(struct signatures *signatures, const char *const texts[SIGNATURE_TEXT_COUNT])
{
	buffer_clear(&signatures->key);
	for (size_t i = 0; i < SIGNATURE_TEXT_COUNT; i++)
		buffer_add_bytes(&signatures->key, texts[i] ? texts[i] : "", texts[i] ? strlen(texts[i]) + 1 : 1);
	size_t known = NUMBER_FOR(&signatures->known, signatures->key.bytes, signatures->key.length,
				  signatures->numbers, add_new(signatures, texts));
	return signatures->numbers.items[known];
}

void signatures_free(struct signatures *signatures)
{
	dictionary_free(&signatures->known);
	dictionary_free(&signatures->types);
	free(signatures->categories.items);
	buffer_free(&signatures->key);
	free(signatures->numbers.items);
}

const char *collective_op(struct text_pool *pool, const char *name)
{
	name = path_name(name);
	name += starts_with(name, "hcom_") || (starts_with(name, "nccl") && strchr(name, '_')) ?
			strcspn(name, "_") + 1 :
			0;
	return intern_bytes(pool, name, strcspn(name, "_@-"));
}
