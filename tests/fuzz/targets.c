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

static void run_reader(const struct format_reader *reader, const char *path, struct text_pool *pool)
{
	struct records *records = records_new();
	struct records *derived = records_new();
	struct reading reading = {
		.path = path,
		.device = NONE,
		.iteration = NONE,
		.pool = pool,
		.notes = &records->notes,
		.records = records,
		.threads = 1,
	};

	if (reader->read(&reading) == READ_DONE && kernels_in(records).count) {
		reader->reread(&reading, kernels_in(records).items, ignore_field, NULL);
		reading.records = derived;
		derive_steps(&reading, &(struct derivation){ .from = records });
	}

	records_release(records);
	records_release(derived);
}

/* Gives the data to every reader of files with that extension. */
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
				run_reader(&format->readers[records], path, pool);
	}

	struct data_file recognised = { 0 };
	struct reading reading = { .path = path, .pool = pool };
	data_file_recognise_start(&recognised, &reading);

	free(path);
	close(file);
}

/* A number that is read must be written so that it reads the same again. */
static void fuzz_numbers(const char *text)
{
	enum { DECIMALS = 3 };
	struct buffer written = { 0 };

	int64_t value;
	if (parse_fixed(text, DECIMALS, &value)) {
		add_fixed(&written, value, DECIMALS);
		int64_t again;
		if (!parse_fixed(written.bytes, DECIMALS, &again) || again != value)
			abort();
	}

	plain_number(&written, text, evident_decimal_mark(text));
	number_list_has(text, number_list_valid(text));
	buffer_free(&written);
}

static void fuzz_condition(const char *text, struct text_pool *pool)
{
	for (enum unit unit = 0; unit < UNIT_BAR; unit++) {
		struct condition condition;
		if (!condition_parse(&condition, text, pool))
			return;

		struct test test;
		test_prepare(&test, &condition, unit);
	}
}

/* Any text must come out safe for a terminal. */
static void fuzz_cleaning(const char *text)
{
	struct buffer clean = { 0 };
	add_clean(&clean, text, CLEAN_LINE);
	if (!utf8_valid(clean.bytes) || strchr(clean.bytes, '\033'))
		abort();

	buffer_free(&clean);
}

static void fuzz_text(const char *text, struct text_pool *pool)
{
	struct data_file file;
	data_file_recognise(&file, text, pool);

	fuzz_numbers(text);
	fuzz_condition(text, pool);
	fuzz_cleaning(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *target = getenv("FUZZ_TARGET");
	struct text_pool *pool = text_pool_new();

	if (text_equal(target, "text"))
		fuzz_text(intern_bytes(pool, (const char *)data, size), pool);
	else if (text_equal(target, "trace"))
		fuzz_readers("json", true, data, size, pool);
	else
		fuzz_readers(target, false, data, size, pool);

	text_pool_free(pool);
	return 0;
}
