/* Tests of numbers, texts, paths, sorting, histograms and the other small parts of base/. */
#include <stdio.h>
#include <sys/stat.h>

#include "base/available.h"
#include "base/histogram.h"
#include "base/intervals.h"
#include "base/number.h"
#include "base/path.h"
#include "base/random.h"
#include "base/sort.h"
#include "base/text.h"
#include "demo/generate.h"
#include "read/shared/communicator.h"
#include "tests/unit/unit.h"

static void assert_text(struct buffer *got, const char *want)
{
	assert_string_equal(buffer_text(got), want);
	buffer_free(got);
}

TEST(timestamps_keep_all_nineteen_digits)
{
	int64_t ns;
	assert_true(parse_fixed("1736405443881410.321", 3, &ns));
	assert_int_equal(ns, INT64_C(1736405443881410321));
}

TEST(decimals_round_half_away_from_zero)
{
	static const struct {
		const char *text;
		int64_t want;
	} cases[] = {
		{ .text = "0.0005", .want = 1 },
		{ .text = "0.00049999", .want = 0 },
		{ .text = "-0.0005", .want = -1 },
		{ .text = "1.5E+3", .want = 1500000 }, /* an exponent moves the point */
		{ .text = "25e-4", .want = 3 },
		{ .text = ".5", .want = 500 },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		int64_t got;
		assert_true(parse_fixed(cases[i].text, 3, &got));
		assert_int_equal(got, cases[i].want);
	}
}

TEST(what_is_no_number_is_refused)
{
	static const char *const texts[] = {
		"", "-", ".", "1e", "1.2.3", "12us", "0x10", "inf", "9223372036854775.808", "1e400"
	};
	int64_t unused;

	for (size_t i = 0; i < COUNT_OF(texts); i++)
		assert_false(parse_fixed(texts[i], 3, &unused));
	assert_false(parse_integer("1.5", &unused));
}

/* Draws numbers of many magnitudes, by dropping some of a random number's 64 bits. */
static int64_t random_magnitude(struct random *random, int fewest_dropped, int most_dropped)
{
	uint64_t bits = random_next(random);
	int64_t dropped = random_between(random, fewest_dropped, most_dropped);
	return (int64_t)(bits >> dropped);
}

TEST(numbers_survive_printing_and_parsing)
{
	struct random random = { .state = 1 };

	for (int i = 0; i < 20000; i++) {
		int64_t magnitude = random_magnitude(&random, 1, 63);
		int64_t value = i % 2 ? magnitude : -magnitude;
		int decimals = (int)random_between(&random, 0, 9);

		struct buffer text = { 0 };
		add_fixed(&text, value, decimals);

		int64_t parsed;
		assert_true(parse_fixed(text.bytes, decimals, &parsed));
		assert_int_equal(parsed, value);
		buffer_free(&text);
	}
}

TEST(durations_have_four_digits_and_a_unit)
{
	static const struct {
		int64_t ns;
		const char *want;
	} cases[] = {
		{ .ns = 0, .want = "0 us" },
		{ .ns = 1500, .want = "1.500 us" },
		{ .ns = 999960, .want = "1.000 ms" }, /* rounding carries it into the next unit */
		{ .ns = 147600000, .want = "147.6 ms" },
		{ .ns = 62500000000, .want = "62.50 s" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct buffer text = { 0 };
		add_duration(&text, cases[i].ns);
		assert_text(&text, cases[i].want);
	}
}

TEST(number_lists_have_ranges)
{
	assert_true(number_list_valid("0,2,8-15"));
	assert_false(number_list_valid("3-1"));
	assert_false(number_list_valid("1,"));
	assert_false(number_list_valid("a"));
	assert_false(number_list_valid(""));

	assert_true(number_list_has("0,2,8-15", 15));
	assert_false(number_list_has("0,2,8-15", 1));
	assert_false(number_list_has("0", NONE));

	struct buffer text = { 0 };
	add_number_list(&text, (const int64_t[]){ 0, 1, 2, 5, 7, 8, 11 }, 7, 3);
	assert_text(&text, "0-2, 5, 7-8, ...");
}

TEST(control_and_invalid_bytes_become_text)
{
	struct buffer text = { 0 };
	add_clean(&text, "a\033[2J\tb\xb5\xe2\x80\xac中", CLEAN_LINE);
	assert_text(&text, "a\\x1b[2J b\\xb5\\u202c中");
}

/* A wide character that does not fit may leave one cell empty. */
static void assert_fits(const char *text, int width, bool keep_end)
{
	struct buffer cut = { 0 };
	add_fitted(&cut, text, width, "…", keep_end);

	assert_true(utf8_valid(buffer_text(&cut)));
	assert_in_range(text_width(buffer_text(&cut)), MAX(width - 1, 0), width);
	buffer_free(&cut);
}

TEST(wide_text_is_never_cut_through_a_character)
{
	const char *text = "矩阵乘e\xcc\x81法🙂x";

	for (int width = 0; width <= text_width(text); width++) {
		assert_fits(text, width, false);
		assert_fits(text, width, true);
	}
}

TEST(shell_words_are_quoted)
{
	struct buffer text = { 0 };
	add_shell_word(&text, "it's $(here)");
	assert_text(&text, "'it'\\''s $(here)'");
}

TEST(a_sibling_is_not_within_a_directory)
{
	assert_true(path_within("a/rank1/x", "a/rank1"));
	assert_false(path_within("a/rank10/x", "a/rank1"));
}

TEST(the_keyed_sort_is_stable)
{
	struct random random = { .state = 2 };
	struct keyed items[5000];

	/* Most keys have many equals, and the rest span all 64 bits. */
	for (size_t i = 0; i < COUNT_OF(items); i++) {
		int64_t key = i % 3 ? random_between(&random, -20, 20) : (int64_t)random_next(&random);
		items[i] = (struct keyed){ .key = key, .index = i };
	}
	sort_keyed(items, COUNT_OF(items));

	for (size_t i = 1; i < COUNT_OF(items); i++) {
		assert_true(items[i - 1].key <= items[i].key);
		if (items[i - 1].key == items[i].key)
			assert_true(items[i - 1].index < items[i].index);
	}
}

TEST(merged_percentiles_are_within_one_percent)
{
	enum { VALUES_PER_PERCENT = 40 };
	struct random random = { .state = 3 };
	struct histogram halves[2] = { 0 };
	struct keyed values[100 * VALUES_PER_PERCENT];

	for (size_t i = 0; i < COUNT_OF(values); i++) {
		values[i] = (struct keyed){ .key = random_magnitude(&random, 20, 60), .index = i };
		histogram_add(&halves[i % 2], values[i].key);
	}
	histogram_merge(&halves[0], &halves[1]);
	sort_keyed(values, COUNT_OF(values));

	for (int percent = 1; percent <= 100; percent++) {
		int64_t exact = values[percent * VALUES_PER_PERCENT - 1].key;
		assert_near(histogram_percentile(&halves[0], percent), exact, (double)exact / 100);
	}

	histogram_free(&halves[0]);
	histogram_free(&halves[1]);
}

TEST(intervals_that_touch_or_nest_count_once)
{
	struct intervals intervals = { 0 };
	intervals_add(&intervals, 0, 10);
	intervals_add(&intervals, 2, 5);
	intervals_add(&intervals, 10, 12);
	intervals_add(&intervals, 20, 30);

	assert_int_equal(intervals.list.count, 2);
	assert_int_equal(intervals.length, 22);
	assert_int_equal(intervals_overlap(&intervals, 11, 25), 6);
	free(intervals.list.items);
}

TEST(communicator_ids_hash_as_the_profiler_does)
{
	assert_int_equal(communicator_hash("10.174.216.241%enp189s0f1_55000_0_1738895506630464"),
			 UINT64_C(6960437680420871035));
}

/* Makes the directories that lead to the file too. */
static void put_file(const char *root, const char *path, const char *text)
{
	char *whole = path_join(root, path);

	for (char *slash = strchr(whole + strlen(root) + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(whole, 0700);
		*slash = '/';
	}

	FILE *file = allocated(fopen(whole, "we"));
	fputs(text, file);
	fclose(file);
	free(whole);
}

TEST(available_memory_is_the_least_that_the_host_or_any_group_leaves)
{
	char *root = scratch_directory_new();
	assert_true(available_memory(root) == NONE);

	put_file(root, "proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
	put_file(root, "proc/self/cgroup", "4:memory:/job\n0::/user/job\n");
	put_file(root, "sys/fs/cgroup/user/job/memory.max", "max\n");
	assert_int_equal(available_memory(root), 8000 * KIB);

	put_file(root, "sys/fs/cgroup/user/memory.max", "5000000\n");
	put_file(root, "sys/fs/cgroup/user/memory.stat", "anon 1000000\nfile 3900000\n");
	assert_int_equal(available_memory(root), 4000000);

	put_file(root, "sys/fs/cgroup/memory/memory.limit_in_bytes", "3000000\n");
	assert_int_equal(available_memory(root), 3000000);

	scratch_directory_remove(root);
	free(root);
}

static void assert_survives_encoding(const struct histogram *original)
{
	struct buffer encoded = { 0 };
	histogram_encode(&encoded, original);
	const unsigned char *bytes = (const unsigned char *)encoded.bytes;

	struct histogram decoded = { 0 };
	assert_true(histogram_decode(&decoded, bytes, encoded.length));
	assert_int_equal(decoded.bins.count, original->bins.count);
	assert_memory_equal(decoded.bins.items, original->bins.items,
			    original->bins.count * sizeof(struct histogram_bin));
	histogram_free(&decoded);

	/* An encoding that is cut short is refused. */
	assert_false(histogram_decode(&decoded, bytes, encoded.length - 1));
	histogram_free(&decoded);
	buffer_free(&encoded);
}

TEST(a_histogram_survives_its_encoding)
{
	struct random random = { .state = 5 };

	for (int round = 0; round < 200; round++) {
		struct histogram histogram = { 0 };
		int64_t largest = (int64_t)1 << (round % 50);
		for (int i = 0; i <= round * 5; i++)
			histogram_add(&histogram, random_between(&random, 0, largest));

		assert_survives_encoding(&histogram);
		histogram_free(&histogram);
	}
}
