/* Reads what only visualize_data.bin has: the chip's name, and the vendor's advice. */
#include <math.h>

#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/opprof/visualize_blocks.h"
#include "read/readers.h"
#include "read/syntax/characters.h"
#include "read/syntax/json_file.h"
#include "records/opprof.h"

static void add_remark(struct reading *reading, const char *name, const char *text, size_t length)
{
	struct metric remark = {
		.run = opprof_run(reading),
		.name = intern(reading->pool, name),
		.text = intern_bytes(reading->pool, text, length),
		.block = NONE,
		.value = NAN,
	};
	VECTOR_PUSH(*writable_metrics(reading->records), remark);
}

/* A text may be a numbered list, with an item to a line. */
static void take_advice_text(struct reading *reading, const char *text)
{
	while (text && *text) {
		text += strspn(text, " \t\n");
		size_t digits = strspn(text, DIGITS);
		if (digits && text[digits] == ')')
			text += digits + strspn(text + digits, ") ");

		size_t length = strcspn(text, "\n");
		if (length)
			add_remark(reading, REMARK_ADVICE, text, length);
		text += length;
	}
}

static void take_advice(struct reading *reading, const cJSON *owner)
{
	const cJSON *advice = json_at(owner, "advice");
	take_advice_text(reading, json_text(advice));

	const cJSON *item;
	cJSON_ArrayForEach(item, advice)
		take_advice_text(reading, json_text(item));
}

/* Advice lies at the top of a block, or in each item of one of its lists. */
static void take_remarks(struct reading *reading, const struct visualize_block *block)
{
	const char *chip = json_text(json_at(block->json, "soc"));
	if (chip && block->type == BLOCK_BASIC)
		add_remark(reading, REMARK_CHIP, chip, strlen(chip));

	take_advice(reading, block->json);

	const cJSON *list, *item;
	cJSON_ArrayForEach(list, block->json)
		cJSON_ArrayForEach(item, list)
			take_advice(reading, item);
}

enum read_result read_visualized_remarks(struct reading *reading)
{
	unsigned types = BLOCK_BIT(BLOCK_BASIC) | BLOCK_BIT(BLOCK_LOAD) | BLOCK_BIT(BLOCK_LOAD_TABLE) |
			 BLOCK_BIT(BLOCK_MEMORY_MAP) | BLOCK_BIT(BLOCK_MEMORY_TABLES) | BLOCK_BIT(BLOCK_CORE_LOAD) |
			 BLOCK_BIT(BLOCK_ROOFLINE);
	return visualize_each(reading, types, take_remarks);
}
