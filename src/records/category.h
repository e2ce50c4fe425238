/* What kind of work an operator does, told from its type. */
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
	CATEGORY_AI_CPU,
	CATEGORY_FUSED_COMMUNICATION, /* communicates, though the profiler counts it as computing */
	CATEGORY_OTHER,
};

/* `type` may be a kernel's name, and `core` NULL. */
enum category category_of(const char *type, const char *core);

const char *category_name(enum category category);
