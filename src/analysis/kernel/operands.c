#include "analysis/kernel/operands.h"

#include <stdlib.h>

#include "base/text.h"
#include "read/opprof/opprof.h"
#include "read/syntax/csv_file.h"

enum { TRANSFER_BLOCK_BYTES = 32 };

bool next_operand(const char **detail, struct operand *operand, struct text_pool *pool)
{
	if (!*detail)
		return false;

	const char *start = *detail + strspn(*detail, ", ");
	size_t length = strcspn(start, ",");
	*detail = start + length;
	if (!length)
		return false;

	size_t name_length = strcspn(start, ":,");
	const char *value = start + name_length + strspn(start + name_length, ": ");
	operand->name = intern_bytes(pool, start, name_length);
	operand->value = intern_bytes(pool, value, strcspn(value, ","));
	return true;
}

bool parse_flag_operands(struct flag_operands *flag, const char *detail, struct text_pool *pool)
{
	*flag = (struct flag_operands){ 0 };

	for (struct operand operand; next_operand(&detail, &operand, pool);) {
		if (csv_names_match(operand.name, "PIPE"))
			flag->setter = intern_pipe(pool, operand.value, strlen(operand.value));
		else if (csv_names_match(operand.name, "TRIGGERPIPE"))
			flag->waiter = intern_pipe(pool, operand.value, strlen(operand.value));
		else if (csv_names_match(operand.name, "FLAGID"))
			flag->id = operand.value;
	}

	return flag->setter && flag->waiter;
}

struct bursts bursts_of_load(const char *instruction, const char *detail)
{
	if (!detail || !list_has("MOV_OUT_TO_UB MOV_OUT_TO_L1", instruction))
		return (struct bursts){ 0 };

	const char *operand = strstr(detail, "XM:");
	const char *equals = operand ? strchr(operand, '=') : NULL;
	if (!equals)
		return (struct bursts){ 0 };

	/* The XM register has the number of bursts in bits 4 to 15, and their length in blocks in bits 16 to 31. */
	uint64_t xm = strtoull(equals + 1, NULL, 0);
	return (struct bursts){
		.count = (int64_t)((xm >> 4) & 0xfff),
		.bytes_each = (int64_t)((xm >> 16) & 0xffff) * TRANSFER_BLOCK_BYTES,
	};
}
