#include "base/memory.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 4 };

static void (*restore_terminal)(void);

void on_memory_exhausted(void (*restore)(void))
{
	restore_terminal = restore;
}

void *allocated(void *block)
{
	if (block)
		return block;

	if (restore_terminal)
		restore_terminal();
	fputs(_("npuscope: out of memory; narrow the input with --rank or --capture\n"), stderr);
	_exit(EXIT_FAILURE);
}

/* At least one byte is asked for, so that NULL always means failure. */
void *allocate(size_t count, size_t size)
{
	return allocated(calloc(MAX(count, 1), MAX(size, 1)));
}

void *reallocate(void *block, size_t count, size_t size)
{
	return allocated(reallocarray(block, MAX(count, 1), MAX(size, 1)));
}

char *copy_text(const char *text)
{
	return allocated(strdup(text));
}

void *vector_grow(void *items, size_t *capacity, size_t size)
{
	*capacity = *capacity ? 2 * *capacity : FIRST_CAPACITY;
	return reallocate(items, *capacity, size);
}
