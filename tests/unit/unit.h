/* cmocka, with tests that enlist themselves, and made-up input to run them on. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "view/query.h"

void enlist(const char *name, void (*test)(void **state));

#define TEST(name) \
	static void name(void **state); \
	__attribute__((constructor)) static void enlist_##name(void) \
	{ \
		enlist(#name, name); \
	} \
	static void name(__attribute__((unused)) void **state)

#define assert_near(got, want, within) \
	do { \
		double got_value = (double)(got), wanted_value = (double)(want); \
		if (!(got_value >= wanted_value - (within) && got_value <= wanted_value + (within))) \
			fail_msg("%s is %f, not %f", #got, got_value, wanted_value); \
	} while (0)

/* A generated job, opened. */
struct made {
	char *scratch, *path;
	struct text_pool *pool;
	struct rules *rules;
	struct context context;
};

struct made *made_open(unsigned threads, const char *recipe_format, ...) PRINTF_LIKE(2, 3);
void made_close(struct made *made);

/* Fails the test if the query does. */
struct result made_run(const struct made *made, struct query query);
