/* What kind of work an operator does, told from its type by data/categories.json. */
#pragma once

enum category {
	CATEGORY_MATMUL,
	CATEGORY_ATTENTION,
	CATEGORY_CONVOLUTION,
	CATEGORY_NORM,
	CATEGORY_ELEMENTWISE,
	CATEGORY_CONVERSION, /* of format, type or axis order */
	CATEGORY_COPY,
	CATEGORY_OPTIMIZER,
	CATEGORY_ROUTING, /* of tokens to and from experts */
	CATEGORY_SAMPLING,
	CATEGORY_ROTARY,
	CATEGORY_QUANTISATION,
	CATEGORY_AI_CPU,
	CATEGORY_FUSED_COMMUNICATION, /* communicates, though the profiler counts it as computing */
	CATEGORY_OTHER,
};

/* The type within a name such as "aclnnMm_MatMulCommon_MemSet" or "Default/net/Cast-op12". The caller frees it. */
char *type_stem(const char *type);

/* `type` may be a kernel's name, and `core` NULL. */
enum category category_of(const char *type, const char *core);

const char *category_name(enum category category);
