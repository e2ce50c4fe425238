#include "wording/cluster.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"

enum { MOST_LISTED = 6 };

void add_role_remark(struct buffer *out, const struct roles *roles, size_t role)
{
	if (!roles->list.items)
		return;

	const struct worker_role *judged = &roles->list.items[role];
	start_sentence(out);
	if (judged->marks_no_steps) {
		buffer_add(out, _("These ranks mark no steps, like idle ranks that run dummy batches."));
		return;
	}

	struct buffer others = { 0 };
	EACH(other, roles->list) {
		if (other == judged)
			continue;

		buffer_separate(&others, ", ");
		buffer_add(&others, _(other->name));
		if (other->scope.ranks)
			buffer_format(&others, " (%s)", other->ranks);
	}

	buffer_format(out, _("This is the role %s; judged apart: %s."), _(judged->name), buffer_text(&others));
	buffer_free(&others);
}

/* `group` is a part of the splits in the order of their lengths. Adds "294 ms on ranks 0-7". */
static void add_length_group(struct buffer *out, const struct splits *splits, const struct keyed *group, size_t count)
{
	int64_t *ranks = allocate(count, sizeof(*ranks));
	for (size_t i = 0; i < count; i++)
		ranks[i] = splits->list.items[group[i].index].sum.rank;

	struct buffer length = { 0 };
	struct buffer listed = { 0 };
	add_duration(&length, group[count / 2].key);
	add_number_list(&listed, ranks, sort_distinct(ranks, count), MOST_LISTED);
	buffer_format(out, count == 1 ? _("%s on rank %s") : _("%s on ranks %s"), length.bytes, listed.bytes);

	buffer_free(&length);
	buffer_free(&listed);
	free(ranks);
}

void add_step_length_remark(struct buffer *out, const struct splits *splits)
{
	const double least_ratio = 1.15;

	size_t count = splits->list.count;
	struct keyed *lengths = allocate(count, sizeof(*lengths));
	bool comparable = true;
	for (size_t i = 0; i < count; i++) {
		const struct split *split = &splits->list.items[i];
		lengths[i] = (struct keyed){ .key = split_length(split) / split->step_count, .index = i };
		comparable &= split->sum.rank != NONE && split->last_step != NONE;
	}
	sort_keyed(lengths, count);

	size_t cut = 0;
	double widest = least_ratio;
	for (size_t i = 1; comparable && i < count; i++) {
		double ratio = (double)lengths[i].key / (double)MAX(lengths[i - 1].key, 1);
		if (ratio > widest) {
			widest = ratio;
			cut = i;
		}
	}

	if (cut) {
		struct buffer shorter = { 0 };
		struct buffer longer = { 0 };
		add_length_group(&shorter, splits, lengths, cut);
		add_length_group(&longer, splits, lengths + cut, count - cut);

		start_sentence(out);
		buffer_format(out, _("A step takes %s, but %s."), shorter.bytes, longer.bytes);
		buffer_free(&shorter);
		buffer_free(&longer);
	}
	free(lengths);
}

/* How many bytes of a name such as "node07" come before its number. */
static size_t stem_length(const char *host)
{
	size_t length = strlen(host);
	while (length && isdigit((unsigned char)host[length - 1]))
		length--;

	return length;
}

/* Between node06 and node08, the one absent host is likely node07. */
static void add_host_between(struct buffer *out, const char *before, const char *after)
{
	enum { MOST_DIGITS = 9 };
	if (!before || !after)
		return;

	size_t stem = stem_length(before);
	size_t digits = strlen(before) - stem;
	if (!digits || digits > MOST_DIGITS || stem != stem_length(after) || strncmp(before, after, stem) != 0)
		return;

	long long number = strtoll(before + stem, NULL, 10) + 1;
	if (strtoll(after + stem, NULL, 10) == number + 1)
		buffer_format(out, _(" (probably %.*s%0*lld)"), (int)stem, before, (int)digits, number);
}

static void add_absent_run(struct buffer *out, int64_t first, int64_t end)
{
	buffer_separate(out, ", ");
	buffer_format(out, "%" PRId64, first);
	if (end - 1 > first)
		buffer_format(out, "-%" PRId64, end - 1);
}

void add_absent_hosts_remark(struct buffer *out, const struct splits *splits)
{
	struct keyed *order = allocate(splits->list.count, sizeof(*order));
	size_t count = 0;
	int64_t world_size = NONE;
	EACH(split, splits->list)
		if (split->capture->digest && split->sum.rank != NONE) {
			order[count++] =
				(struct keyed){ .key = split->sum.rank, .index = (size_t)(split - splits->list.items) };
			world_size = MAX(world_size, split->capture->settings.world_size);
		}
	sort_keyed(order, count);

	struct buffer absent = { 0 };
	size_t runs = 0;
	int64_t expected = 0;
	const char *last_host = NULL;
	for (size_t i = 0; i < count; i++) {
		const char *host = splits->list.items[order[i].index].capture->settings.host;
		bool starts_host = !i || !text_equal(host, last_host);
		if (order[i].key > expected && starts_host && runs++ < MOST_LISTED) {
			add_absent_run(&absent, expected, order[i].key);
			add_host_between(&absent, last_host, host);
		}

		expected = order[i].key + 1;
		last_host = host;
	}
	if (count && world_size > expected && runs++ < MOST_LISTED)
		add_absent_run(&absent, expected, world_size);
	if (runs > MOST_LISTED)
		buffer_format(&absent, _(" and %zu more"), runs - MOST_LISTED);

	if (runs && count == splits->list.count) {
		start_sentence(out);
		buffer_format(out, _("No digest has ranks %s."), absent.bytes);
	}
	buffer_free(&absent);
	free(order);
}
