/* The fast paths against the general readers, on seeded files with every kind of flaw. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/random.h"
#include "read/readers.h"
#include "read/syntax/trace_scanner.h"
#include "tests/unit/unit.h"

#define PICK(random, list) (list)[random_between(random, 0, COUNT_OF(list) - 1)]

struct file {
	int descriptor;
	char *path;
};

static struct file keep(struct buffer *text)
{
	struct file file = { .descriptor = memfd_create("input", 0) };
	assert_int_equal(write(file.descriptor, text->bytes, text->length), text->length);
	file.path = format_text("/proc/self/fd/%d", file.descriptor);
	buffer_free(text);
	return file;
}

static void drop(struct file file)
{
	close(file.descriptor);
	free(file.path);
}

static void assert_same_notes(const struct notes *a, const struct notes *b)
{
	assert_int_equal(a->list.count, b->list.count);
	for (size_t i = 0; i < a->list.count; i++)
		assert_string_equal(a->list.items[i].message, b->list.items[i].message);
}

/* Puts a flaw somewhere in what was written from `from` on. */
static void spoil(struct buffer *text, size_t from, struct random *random, const char *flaw)
{
	size_t at = (size_t)random_between(random, (int64_t)from, (int64_t)text->length - 1);
	char *rest = copy_text(text->bytes + at + random_between(random, 0, 1));
	buffer_truncate(text, at);
	buffer_add_bytes(text, flaw, MAX(strlen(flaw), 1));
	buffer_add(text, rest);
	free(rest);
}

static void add_row(struct buffer *text, struct random *random, int row)
{
	static const char *const names[] = { "MatMul", " Add ", "\"a,b\"",    "\"say \"\"hi\"\"\"",
					     "",       "N/A",	"hcom_send_", "算子" };
	static const char *const cores[] = { "AI_CORE", "AI_VECTOR_CORE", "MIX_AIV", "PLACE_HOLDER_SQE", "HCCL" };
	static const char *const ratios[] = { "0.5",	  "0.0", "N/A",	    "",	  "0.123456", "1",	" 0.25",
					      "\"0.75\"", "nan", "0.99995", ".5", "1.",	      "0.1234", "1.25" };
	static const char *const starts[] = { "%d.125\t", "\"%d.5\t\"", "1767225600%06d.001",
					      "%d",	  "-%d",	"9767225600%06d.001" };

	buffer_format(text, "%d,%s,%s,", row / 100, PICK(random, names), PICK(random, cores));
	buffer_format(text, PICK(random, starts), row);
	buffer_format(text, ",%d.%d,\"\"\"%*d,64;;\"\"\",%d,%d,%d,%s,%s", (int)random_between(random, 9, 900), row,
		      (int)random_between(random, 1, 90), row % 7, row % 3, (int)random_between(random, 1, 30),
		      (int)random_between(random, 0, 40000), PICK(random, ratios), PICK(random, ratios));
}

static struct file make_table(struct random *random, int rows, int flaws)
{
	static const char *const kinds[] = { "\"", "\"\"", ",",	  "\n", "\r",	  "\r\n",	 "",
					     " ",  "e",	   "E+3", "-",	"\"\n\"", "99999999999", "x" };

	const char *line_end = random_between(random, 0, 1) ? "\n" : "\r\n";
	struct buffer text = { 0 };
	buffer_format(&text,
		      "Step Id,Name,Accelerator Core,Start Time(us),Duration(us),Input Shapes,Block Dim,"
		      "aicore_time(us),aic_total_cycles,aic_mac_ratio,aiv_vec_ratio%s",
		      line_end);

	for (int row = 0; row < rows; row++) {
		size_t from = text.length;
		add_row(&text, random, row);
		buffer_add(&text, row + 1 < rows || random_between(random, 0, 1) ? line_end : "");
		if (random_between(random, 1, rows) <= flaws)
			spoil(&text, from, random, PICK(random, kinds));
	}
	return keep(&text);
}

static struct records *read_table(struct file file, struct text_pool *pool, unsigned threads)
{
	struct records *records = records_new();
	struct reading reading = {
		.path = file.path,
		.device = NONE,
		.iteration = NONE,
		.pool = pool,
		.notes = &records->notes,
		.records = records,
		.threads = threads,
	};

	records->failed = read_kernel_csv(&reading) != READ_DONE;
	reading_finish(&reading);
	return records;
}

TEST(the_vector_path_reads_kernel_tables_as_libcsv_does)
{
	struct random random = { .state = 11 };
	struct text_pool *pool = text_pool_new();

	for (int round = 0; round < 1500; round++) {
		struct file file = make_table(&random, round % 150 ? 6 : 12000, round % 7 % 4);
		struct records *want = read_table(file, pool, 0);
		struct records *got = read_table(file, pool, 1 + round % 4);

		assert_same_notes(&got->notes, &want->notes);
		assert_true(got->failed == want->failed && got->clock_mhz == want->clock_mhz &&
			    got->time_admitted == want->time_admitted);

		assert_int_equal(signatures_in(got).count, signatures_in(want).count);
		for (size_t i = 0; i < signatures_in(want).count; i++)
			assert_memory_equal(signatures_in(got).items[i].texts, signatures_in(want).items[i].texts,
					    sizeof(signatures_in(want).items[i].texts));

		assert_int_equal(kernels_in(got).count, kernels_in(want).count);
		for (size_t i = 0; i < kernels_in(want).count; i++)
			assert_memory_equal(&kernels_in(got).items[i], &kernels_in(want).items[i],
					    offsetof(struct kernel, ratios[PIPE_COUNT]));

		records_release(want);
		records_release(got);
		drop(file);
	}
	text_pool_free(pool);
}

static struct file make_trace(struct random *random, int events, int flaws)
{
	static const char *const kinds[] = { "\"", "{", "}", ",", "]", "[", "", "\\", "][", " " };
	static const char *const values[] = { "1",    "\"a\\\"b\\r\\n\"", "\"},{\"", "[{},{\"ph\":\"X\"}]",
					      "null", "\"\\u77e9\"" };
	static const char *const separators[] = { ",", ", ", " ,\n\t" };

	struct buffer text = { 0 };
	for (int i = 0; i < events; i++) {
		size_t from = text.length;
		const char *separator = i ? PICK(random, separators) : "[";
		const char *duration = i % 5000 == 4999 ? "null" : "2";
		const char *value = PICK(random, values);
		int padding = (int)random_between(random, 0, i % 4000 ? 99 : 99999);

		buffer_format(&text,
			      "%s{\"ph\":\"X\",\"name\":\"e%d\",\"ts\":\"%d.5\",\"dur\":%s,"
			      "\"args\":{\"k\":%s,\"p\":\"%*s\"}}",
			      separator, i, i, duration, value, padding, "");
		if (i && random_between(random, 1, events) <= flaws)
			spoil(&text, from, random, PICK(random, kinds));
	}
	buffer_add(&text, "]");
	return keep(&text);
}

static bool list_event(void *context, const struct trace_event *event)
{
	buffer_format(context, "%" PRId64 " %s %" PRId64 " %" PRId64, event->offset, event->name, event->start,
		      event->duration);
	for (size_t i = 0; i < event->argument_count; i++)
		buffer_format(context, " %s=%.9s", event->arguments[i].key, event->arguments[i].value);
	return true;
}

TEST(a_trace_read_in_blocks_gives_the_same_events_and_notes)
{
	struct random random = { .state = 12 };
	for (int round = 0; round < 12; round++) {
		struct file file = make_trace(&random, 12000, round % 4);
		struct buffer events[2] = { 0 };
		struct notes notes[2] = { 0 };

		struct reading general = { .path = file.path, .notes = &notes[0] };
		struct reading fast = { .path = file.path, .notes = &notes[1], .threads = 1 + round % 3 };
		trace_scan(&general, 0, list_event, &events[0]);
		trace_scan(&fast, 0, list_event, &events[1]);

		assert_true(events[0].length > 0 && strcmp(events[0].bytes, events[1].bytes) == 0);
		assert_same_notes(&notes[0], &notes[1]);

		for (size_t i = 0; i < 2; i++) {
			buffer_free(&events[i]);
			notes_free(&notes[i]);
		}
		drop(file);
	}
}
