#include "analysis/steps/verdict.h"

#include "base/number.h"

const struct limits default_limits = { { [PART_COMPUTING] = 8500, [PART_COMMUNICATION] = 1000, [PART_FREE] = 2000 } };

/* The first that matches decides. */
static const enum part rule_order[PART_COUNT] = { PART_FREE, PART_COMPUTING, PART_COMMUNICATION };

static const struct {
	const char *name, *title, *subject;
} verdicts[PART_COUNT + 1] = {
	[PART_COMPUTING] = { "computing", N_("COMPUTE-BOUND"), N_("computing") },
	[PART_COMMUNICATION] = { "communication", N_("COMMUNICATION-BOUND"), N_("exposed communication") },
	[PART_FREE] = { N_("hostbound"), N_("HOST-BOUND"), N_("free time") },
	[PART_COUNT] = { N_("none"), N_("NO CLEAR LIMIT"), N_("computing") },
};

const char *verdict_name(enum part part)
{
	return verdicts[part].name;
}

const char *verdict_title(enum part part)
{
	return verdicts[part].title;
}

static bool matches(const struct verdict *verdict, enum part part)
{
	return verdict->shares[part] > verdict->limits.of[part];
}

struct verdict verdict_reach(const struct splits *splits, const struct limits *limits)
{
	struct verdict verdict = { .part = PART_COUNT, .limits = *limits };
	int64_t count = (int64_t)splits->list.count;
	double length = 0;
	EACH(split, splits->list) {
		for (size_t part = 0; part < PART_COUNT; part++) {
			verdict.shares[part] += split->shares[part];
			if (!verdict.highest[part] || split->shares[part] > verdict.highest[part]->shares[part])
				verdict.highest[part] = split;
		}
		length += (double)split_length(split) / (double)split->step_count;
		verdict.marked |= split->last_step != NONE;
	}
	verdict.step_length = (int64_t)(length / (double)count + 0.5);
	for (size_t part = 0; part < PART_COUNT; part++)
		verdict.shares[part] = scale_rounded(verdict.shares[part], 1, count);
	for (size_t i = PART_COUNT; i--;)
		verdict.part = matches(&verdict, rule_order[i]) ? rule_order[i] : verdict.part;
	return verdict;
}

static double percent(int64_t hundredths)
{
	return (double)hundredths / 100;
}

void add_verdict_summary(struct buffer *out, const struct verdict *verdict)
{
	struct buffer length = { 0 };
	add_duration(&length, verdict->step_length);
	buffer_format(out, verdict->marked ? _("%s is %.2f%% of the %s step") : _("%s is %.2f%% of the %s captured"),
		      _(verdicts[verdict->part].subject),
		      percent(verdict->shares[verdict->part == PART_COUNT ? PART_COMPUTING : verdict->part]),
		      length.bytes);
	buffer_free(&length);
}

static void add_comparison(struct buffer *out, const struct verdict *verdict, enum part part)
{
	buffer_format(out, "%s %.2f %s %g", _(part_name(part)), percent(verdict->shares[part]),
		      matches(verdict, part) ? ">" : "<=", percent(verdict->limits.of[part]));
}

void add_verdict_rule(struct buffer *out, const struct verdict *verdict)
{
	for (size_t i = 0; i < PART_COUNT && (!i || rule_order[i - 1] != verdict->part); i++) {
		buffer_add(out, i ? _(", ") : "");
		add_comparison(out, verdict, rule_order[i]);
	}
}

void add_later_matches(struct buffer *out, const struct verdict *verdict)
{
	for (size_t i = 0; i < PART_COUNT; i++) {
		enum part part = rule_order[i];
		if (part == verdict->part || !matches(verdict, part))
			continue;
		buffer_separate(out, "; ");
		add_comparison(out, verdict, part);
		if (part != PART_COMPUTING && verdict->shares[part] > verdict->shares[verdict->part])
			buffer_add(out, _(", the larger loss"));
	}
}
