#include <inttypes.h>

#include "base/sort.h"
#include "view/overview/other_verdicts.h"
#include "view/topics.h"

enum {
	VERDICT,
	SHARES,
	HIGHEST = SHARES + PART_COUNT,
	STEP = HIGHEST + PART_COUNT,
	FILES,
	STEPS,
	SUMMARY,
	RULE,
	ALSO,
	SOURCE,
	TITLE,
	ANALYSIS,
	HIGHEST_RANK
};

static const struct column columns[] = {
	[VERDICT] = { "verdict", N_("Verdict"),
		      N_("hostbound, computing, communication or none. Of a single kernel, its limiting pipe or "
			 "latency; of host files, waiting, busy or none"),
		      UNIT_TEXT, .term = true },
	[SHARES] = { "computing_pct", N_("Computing%"),
		     N_("Share of time spent computing, averaged over the step files"), UNIT_PERCENT },
	{ "communication_pct", N_("Communication%"), N_("Share of communication that no computing hides"),
	  UNIT_PERCENT },
	{ "free_pct", N_("Free%"), N_("Share in which the device does neither"), UNIT_PERCENT },
	[HIGHEST] = { "max_computing", N_("Most computing"), N_("The file with the highest computing share"),
		      UNIT_PATH },
	{ "max_communication", N_("Most communication"), N_("The file with the highest communication share"),
	  UNIT_PATH },
	{ "max_free", N_("Most free"), N_("The file with the highest free share"), UNIT_PATH },
	[STEP] = { "step_us", NC_("length", "Step"),
		   N_("Mean length of a step: computing, exposed communication and free time"), UNIT_TIME },
	[FILES] = { "files", NC_("count", "Files"), N_("Step files averaged; devices, where derived"), UNIT_COUNT },
	[STEPS] = { "steps", N_("Steps"), N_("The first and last step number"), UNIT_TEXT },
	[SUMMARY] = { "summary", N_("Summary"), N_("The deciding share, in words"), UNIT_TEXT },
	[RULE] = { "rule", N_("Rule"), N_("The rules in order with their numbers, up to the first that matches"),
		   UNIT_TEXT },
	[ALSO] = { "also", N_("Also matches"), N_("Later rules that match too"), UNIT_TEXT },
	[SOURCE] = { "source", N_("Source"), N_("reported by the profiler, derived from kernel times, or mixed"),
		     UNIT_TEXT, .term = true },
	[TITLE] = { "title", N_("Title"), N_("The verdict as a headline"), UNIT_TEXT, .hidden = true },
	[ANALYSIS] = { "analysis", N_("Analysis"), N_("The sub-analysis that it calls for"), UNIT_TEXT, .term = true,
		       .hidden = true },
	[HIGHEST_RANK] = { "max_computing_rank", N_("Its rank"), N_("The rank with the highest computing share"),
			   UNIT_ID, .hidden = true },
	{ "max_communication_rank", N_("Its rank"), N_("The rank with the highest communication share"), UNIT_ID,
	  .hidden = true },
	{ "max_free_rank", N_("Its rank"), N_("The rank with the highest free share"), UNIT_ID, .hidden = true },
};

static const char *worded(struct table *table, const struct verdict *verdict,
			  void (*add)(struct buffer *, const struct verdict *))
{
	struct buffer text = { 0 };
	add(&text, verdict);
	return table_take_text(table, &text);
}

static void describe_splits(struct table *table, union cell *row, const struct splits *splits)
{
	int64_t first = INT64_MAX, last = NONE;
	size_t derived = 0;
	EACH(split, splits->list) {
		derived += split->derived;
		first = split->first_step == NONE ? first : MIN(first, split->first_step);
		last = MAX(last, split->last_step);
	}
	if (first <= last)
		row[STEPS].text = first < last ? table_format(table, "%" PRId64 "-%" PRId64, first, last) :
						 table_format(table, "%" PRId64, first);
	row[FILES].integer = (int64_t)splits->list.count;
	row[SOURCE].text = !derived ? N_("reported") : derived == splits->list.count ? N_("derived") : N_("mixed");
}

static void note_repeated_ranks(struct table *table, const struct splits *splits)
{
	int64_t *ranks = allocate(splits->list.count, sizeof(*ranks));
	size_t count = 0;
	EACH(split, splits->list)
		if (split->sum.rank != NONE)
			ranks[count++] = split->sum.rank;
	if (sort_distinct(ranks, count) < count)
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("some ranks have several captures, and the verdict averages them all; choose a run with "
			    "--capture"));
	free(ranks);
}

static void judge_job(const struct request *request)
{
	struct table *table = request->table;
	struct splits splits = { 0 };
	if (splits_collect(&splits, request->selection, GRAIN_FILE)) {
		struct verdict verdict = verdict_reach(&splits, &request->context->limits);
		union cell *row = table_add_row(table);
		row[VERDICT].text = verdict_name(verdict.part);
		row[TITLE].text = verdict_title(verdict.part);
		row[ANALYSIS].text = verdict.part == PART_COUNT ? NULL : topics[verdict.part].name;
		for (size_t part = 0; part < PART_COUNT; part++) {
			row[SHARES + part].real = (double)verdict.shares[part] / 100;
			row[HIGHEST + part].text = verdict.highest[part]->path;
			row[HIGHEST_RANK + part].integer = verdict.highest[part]->sum.rank;
		}
		row[STEP].integer = verdict.step_length;
		row[SUMMARY].text = worded(table, &verdict, add_verdict_summary);
		row[RULE].text = worded(table, &verdict, add_verdict_rule);
		row[ALSO].text = worded(table, &verdict, add_later_matches);
		describe_splits(table, row, &splits);
		note_repeated_ranks(table, &splits);
	}
	free(splits.list.items);
}

static void build(const struct request *request)
{
	enum family family = request->selection->captures.items[0]->family;
	struct other_verdict verdict = { 0 };
	if (family == FAMILY_JOB)
		judge_job(request);
	if (family == FAMILY_JOB || !(family == FAMILY_KERNEL ? judge_kernel : judge_host)(request, &verdict))
		return;
	union cell *row = table_add_row(request->table);
	row[VERDICT].text = verdict.name;
	row[TITLE].text = verdict.title;
	row[ANALYSIS].text = topic_of_family(family)->name;
	row[STEP].integer = verdict.duration;
	row[SUMMARY].text = verdict.summary;
	row[RULE].text = verdict.rule;
	row[SOURCE].text = N_("reported");
}

static bool open_row(struct drill *drill)
{
	const struct topic *topic = topic_named(table_cell(drill->table, drill->row, ANALYSIS).text);
	drill->next.view = &findings_view;
	if (topic) {
		drill->next = chapter_query(topic, topic->chapters, &drill->from->scope);
		drill->label = _(topic->chapters->title);
		drill->opens_topic = true;
	}
	return true;
}

const struct view verdict_view = {
	.name = "verdict",
	.title = N_("Verdict"),
	.help = N_("What limits the job, with the rule and its numbers"),
	.needs = RECORDS_STEPS,
	.answers_from_other_records = true,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.prints_as_cards = true,
	.build = build,
	.open_row = open_row,
	.is_headline = true,
};
