#include "base/memory.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 4, LARGE_BLOCK_BYTES = 4 * MIB };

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

/*
 * Filling a large block page by page costs more in faults than in work. The advice covers the block's first and last
 * pages too, since realloc cannot move a mapping that is split.
 */
static void *with_huge_pages(void *block, size_t bytes)
{
	if (bytes < LARGE_BLOCK_BYTES)
		return block;

	size_t offset = (uintptr_t)block % (size_t)getpagesize();
	madvise((char *)block - offset, offset + malloc_usable_size(block), MADV_HUGEPAGE);
	return block;
}

/* At least one byte is asked for, so that NULL always means failure. */
void *allocate(size_t count, size_t size)
{
	void *block = allocated(calloc(MAX(count, 1), MAX(size, 1)));
	return with_huge_pages(block, count * size);
}

void *reallocate(void *block, size_t count, size_t size)
{
	block = allocated(reallocarray(block, MAX(count, 1), MAX(size, 1)));
	return with_huge_pages(block, count * size);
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
