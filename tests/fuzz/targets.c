/* libFuzzer targets for the parsers that are our own. FUZZ_TARGET picks one. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"
#include "model/derive.h"
#include "model/sources.h"
#include "read/readers.h"
#include "read/syntax/saved_number.h"
#include "table/condition.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void ignore_field(void *context, const char *name, const char *value)
{
	(void)context, (void)name, (void)value;
}

static void run_source(const struct format_reader *source, const char *path, struct text_pool *pool)
{
	struct records *records = records_new(), *derived = records_new();
	struct reading reading = { path,	 .device = NONE,	   .iteration = NONE,
				   .pool = pool, .notes = &records->notes, .records = records,
				   .threads = 1 };
	if (source->read(&reading) == READ_DONE && kernels_in(records).count) {
		source->reread(&reading, kernels_in(records).items, ignore_field, NULL);
		reading.records = derived;
		derive_steps(&reading, records);
	}
	records_release(records);
	records_release(derived);
}

/* Every reader of files with that extension. */
static void fuzz_readers(const char *extension, bool traces, const uint8_t *data, size_t size, struct text_pool *pool)
{
	int file = memfd_create("input", 0);
	if (write(file, data, size) != (ssize_t)size)
		abort();
	char *path = format_text("/proc/self/fd/%d", file);
	for (enum file_kind kind = 0; kind < FILE_KIND_COUNT; kind++) {
		const struct file_format *format = file_formats[kind];
		if (!text_equal(format->extension + 1, extension) || format->trace != traces)
			continue;

		for (enum record_kind records = 0; records < RECORD_KIND_COUNT; records++)
			if (format->readers[records].read)
				run_source(&format->readers[records], path, pool);
	}
	data_file_recognise_start(&(struct data_file){ 0 }, &(struct reading){ path, .pool = pool });
	free(path);
	close(file);
}

static void fuzz_text(const char *text, struct text_pool *pool)
{
	struct buffer clean = { 0 }, other = { 0 };
	struct condition condition;
	struct data_file file;
	struct test test;
	int64_t value;
	if (parse_fixed(text, 3, &value)) {
		int64_t back;
		add_fixed(&other, value, 3);
		if (!parse_fixed(other.bytes, 3, &back) || back != value)
			abort();
	}
	plain_number(&other, text, evident_decimal_mark(text));
	number_list_has(text, number_list_valid(text));
	data_file_recognise(&file, text, pool);
	for (enum unit unit = 0; unit < UNIT_BAR && condition_parse(&condition, text, pool); unit++)
		test_prepare(&test, &condition, unit);
	add_clean(&clean, text, CLEAN_LINE);
	if (!utf8_valid(clean.bytes) || strchr(clean.bytes, '\033'))
		abort();
	buffer_free(&clean);
	buffer_free(&other);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *target = getenv("FUZZ_TARGET");
	struct text_pool *pool = text_pool_new();
	if (text_equal(target, "text"))
		fuzz_text(intern_bytes(pool, (const char *)data, size), pool);
	else
		fuzz_readers(text_equal(target, "trace") ? "json" : target, text_equal(target, "trace"), data, size,
			     pool);
	text_pool_free(pool);
	return 0;
}
