/* The trace scanner, on whole, cut and badly joined JSON. */
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/random.h"
#include "read/syntax/trace_scanner.h"
#include "tests/unit/unit.h"

struct seen {
	struct buffer text; /* each event as name@start+duration; */
	size_t events, notes;
};

static bool see(void *context, const struct trace_event *event)
{
	struct seen *seen = context;
	buffer_format(&seen->text, "%s@%" PRId64 "+%" PRId64 "%s;", event->name, event->start, event->duration,
		      event->id);
	seen->events++;
	return true;
}

static struct seen scan(const char *text, size_t length)
{
	int file = memfd_create("trace", 0);
	assert_int_equal(write(file, text, length), length);
	char *path = format_text("/proc/self/fd/%d", file);

	struct notes notes = { 0 };
	struct seen seen = { 0 };
	trace_scan(&(struct reading){ .path = path, .notes = &notes }, 0, see, &seen);
	seen.notes = notes.list.count;

	notes_free(&notes);
	free(path);
	close(file);
	return seen;
}

static void assert_scanned(const char *text, const char *want, bool noted)
{
	struct seen seen = scan(text, strlen(text));
	assert_string_equal(buffer_text(&seen.text), want);
	assert_int_equal(seen.notes > 0, noted);
	buffer_free(&seen.text);
}

#define A "{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":2}"
#define B "{\"name\":\"b\",\"args\":{\"k\":[1,{\"j\":\"]}\"}],\"n\":null},\"ph\":\"X\",\"ts\":\"3\",\"dur\":4e0}"
#define BOTH "a@1000+2000;b@3000+4000;"

TEST(times_and_ids_are_exact_as_strings_or_numbers)
{
	assert_scanned(
		"[{\"ph\":\"X\",\"name\":\"k\",\"ts\":1736412474759547.851,\"dur\":0.002,\"id\":40035874791711834111}]",
		"k@1736412474759547851+240035874791711834111;", false);
}

TEST(the_list_may_be_bare_or_wrapped)
{
	assert_scanned("\xef\xbb\xbf [ " A " ,\r\n " B " ]\n", BOTH, false);
	assert_scanned("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[" A "," B "],\"more\":[" A "]}", BOTH, false);
}

TEST(escapes_become_utf8)
{
	assert_scanned("[{\"ph\":\"X\",\"name\":\"\\\"\\\\\\n\\u00e9\\u77e9\\ud83d\\ude42\\u0000\\ud800\",\"ts\":0,"
		       "\"dur\":0}]",
		       "\"\\\né矩🙂\ufffd\ufffd@0+0;", false);
}

TEST(bad_joins_keep_every_complete_event)
{
	static const char *const texts[] = {
		"[" A "][" B "]",
		"[" A "]," B "]",
		"[" A B "]",
		"[" A ",," B "]",
		"[" A "," B ",]",
		"[" A "," B,
		A "," B "]",
		"[" A ",{\"name\":\"cut[" B "]",
		"[" A ",{\"ts\":[" B "]",
		"[" A ",{\"args\":{\"x\":[" B "]",
		"[" A ", rubbish " B "]",
	};

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		assert_scanned(texts[i], BOTH, true);
}

TEST(a_cut_anywhere_keeps_the_events_before_it_and_is_noted)
{
	static const char text[] = "[" A "," B "]";
	for (size_t length = 1; length < sizeof(text) - 1; length++) {
		struct seen seen = scan(text, length);
		assert_int_equal(seen.events, (length > strlen(A)) + (length > strlen(A "," B)));
		assert_true(seen.notes > 0);
		buffer_free(&seen.text);
	}
}

TEST(events_of_any_size_cross_the_window_whole)
{
	struct random random = { .state = 5 };
	struct buffer text = { 0 }, want = { 0 };
	for (int i = 0; i < 6000; i++) {
		int padding = (int)random_between(&random, 0, i % 1500 ? 300 : 700000);
		buffer_format(&text,
			      "%c%*s{\"ph\":\"X\",\"args\":{\"p\":\"%*s\\\"\"},\"name\":\"e%d\",\"ts\":%d,\"dur\":1}",
			      i ? ',' : '[', padding % 90, "", padding, "", i, i);
		buffer_format(&want, "e%d@%d+1000;", i, i * 1000);
	}

	buffer_add(&text, "]");
	assert_scanned(text.bytes, want.bytes, false);
	buffer_free(&text);
	buffer_free(&want);
}
