/* The operands that the simulator prints for an instruction, as in "Src:OUT,Dst:UB,XM:X0=0x800200200". */
#pragma once

#include "base/intern.h"

/* Its texts are interned. */
struct operand {
	const char *name, *value;
};

/* Takes the next operand off the text, which may be NULL. False at the end. */
bool next_operand(const char **detail, struct operand *operand, struct text_pool *pool);

/* What a SET_FLAG or WAIT_FLAG is about. Its texts are interned, and pipes are spelt as in the tables. */
struct flag_operands {
	const char *setter, *waiter, *id;
};

/* False unless the operands name both pipes. */
bool parse_flag_operands(struct flag_operands *flag, const char *detail, struct text_pool *pool);

/* The size of a load from global memory. */
struct bursts {
	int64_t count, bytes_each;
};

/* Both are 0 unless the instruction is such a load, and its operands give the size. */
struct bursts bursts_of_load(const char *instruction, const char *detail);
