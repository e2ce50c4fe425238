/* What limits the job, the single kernel or the host, as a table of one row. */
#include "wording/verdict.h"

#include <inttypes.h>

#include "view/overview/other_verdicts.h"
#include "view/topics.h"

/* SHARES, HIGHEST and HIGHEST_RANK each start a column for every part of a step. */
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
	[VERDICT] = { .id = "verdict",
		      .title = N_("Verdict"),
		      .help = N_(
			      "hostbound, computing, communication or none. Of a single kernel, its limiting pipe or "
			      "latency; of host files, waiting, busy or none"),
		      .unit = UNIT_TEXT,
		      .term = true },
	[SHARES + PART_COMPUTING] = { .id = "computing_pct",
				      .title = N_("Computing%"),
				      .help = N_("Share of time spent computing, averaged over the step files"),
				      .unit = UNIT_PERCENT },
	[SHARES + PART_COMMUNICATION] = { .id = "communication_pct",
					  .title = N_("Communication%"),
					  .help = N_("Share of communication that no computing hides"),
					  .unit = UNIT_PERCENT },
	[SHARES + PART_FREE] = { .id = "free_pct",
				 .title = N_("Free%"),
				 .help = N_("Share in which the device does neither"),
				 .unit = UNIT_PERCENT },
	[HIGHEST + PART_COMPUTING] = { .id = "max_computing",
				       .title = N_("Most computing"),
				       .help = N_("The file with the highest computing share"),
				       .unit = UNIT_PATH },
	[HIGHEST + PART_COMMUNICATION] = { .id = "max_communication",
					   .title = N_("Most communication"),
					   .help = N_("The file with the highest communication share"),
					   .unit = UNIT_PATH },
	[HIGHEST + PART_FREE] = { .id = "max_free",
				  .title = N_("Most free"),
				  .help = N_("The file with the highest free share"),
				  .unit = UNIT_PATH },
	[STEP] = { .id = "step_us",
		   .title = NC_("length", "Step"),
		   .help = N_("Mean length of a step: computing, exposed communication and free time"),
		   .unit = UNIT_TIME },
	[FILES] = { .id = "files",
		    .title = NC_("count", "Files"),
		    .help = N_("Step files averaged; devices, where derived"),
		    .unit = UNIT_COUNT },
	[STEPS] = { .id = "steps",
		    .title = N_("Steps"),
		    .help = N_("The first and last step number"),
		    .unit = UNIT_TEXT },
	[SUMMARY] = { .id = "summary",
		      .title = N_("Summary"),
		      .help = N_("The deciding share, in words"),
		      .unit = UNIT_TEXT },
	[RULE] = { .id = "rule",
		   .title = N_("Rule"),
		   .help = N_("The rules in order with their numbers, up to the first that matches"),
		   .unit = UNIT_TEXT },
	[ALSO] = { .id = "also",
		   .title = N_("Also matches"),
		   .help = N_("Later rules that match too"),
		   .unit = UNIT_TEXT },
	[SOURCE] = { .id = "source",
		     .title = N_("Source"),
		     .help = N_("reported by the profiler, derived from kernel times, or mixed"),
		     .unit = UNIT_TEXT,
		     .term = true },
	[TITLE] = { .id = "title",
		    .title = N_("Title"),
		    .help = N_("The verdict as a headline"),
		    .unit = UNIT_TEXT,
		    .hidden = true },
	[ANALYSIS] = { .id = "analysis",
		       .title = N_("Analysis"),
		       .help = N_("The sub-analysis that it calls for"),
		       .unit = UNIT_TEXT,
		       .term = true,
		       .hidden = true },
	[HIGHEST_RANK + PART_COMPUTING] = { .id = "max_computing_rank",
					    .title = N_("Its rank"),
					    .help = N_("The rank with the highest computing share"),
					    .unit = UNIT_ID,
					    .hidden = true },
	[HIGHEST_RANK + PART_COMMUNICATION] = { .id = "max_communication_rank",
						.title = N_("Its rank"),
						.help = N_("The rank with the highest communication share"),
						.unit = UNIT_ID,
						.hidden = true },
	[HIGHEST_RANK + PART_FREE] = { .id = "max_free_rank",
				       .title = N_("Its rank"),
				       .help = N_("The rank with the highest free share"),
				       .unit = UNIT_ID,
				       .hidden = true },
};

/* Gives "3" or "3-7", or NULL if no steps are marked. */
static const char *step_range(struct table *table, const struct verdict *verdict)
{
	if (verdict->first_step == NONE)
		return NULL;
	if (verdict->first_step == verdict->last_step)
		return table_format(table, "%" PRId64, verdict->first_step);

	return table_format(table, "%" PRId64 "-%" PRId64, verdict->first_step, verdict->last_step);
}

static const char *source_name(const struct verdict *verdict)
{
	if (!verdict->derived_count)
		return N_("reported");

	return verdict->derived_count == verdict->file_count ? N_("derived") : N_("mixed");
}

static void add_job_row(struct table *table, const struct verdict *verdict)
{
	union cell *row = table_add_row(table);
	row[VERDICT].text = verdict_name(verdict->part);
	row[TITLE].text = verdict_title(verdict->part);
	if (verdict->part != PART_COUNT)
		row[ANALYSIS].text = topic_of_part(verdict->part)->name;

	for (size_t part = 0; part < PART_COUNT; part++) {
		row[SHARES + part].real = (double)verdict->shares[part] / 100;
		row[HIGHEST + part].text = verdict->highest[part]->path;
		row[HIGHEST_RANK + part].integer = verdict->highest[part]->sum.rank;
	}

	row[STEP].integer = verdict->step_length;
	row[STEPS].text = step_range(table, verdict);
	row[FILES].integer = (int64_t)verdict->file_count;
	row[SOURCE].text = source_name(verdict);

	row[SUMMARY].text = verdict_summary(table, verdict);
	row[RULE].text = verdict_rules_tried(table, verdict);
	row[ALSO].text = verdict_later_matches(table, verdict);
}

static void build_for_job(const struct request *request)
{
	struct splits splits = { 0 };

	if (splits_collect(&splits, request->selection, GRAIN_FILE)) {
		struct verdict verdict = verdict_reach(&splits, &request->context->limits);
		add_job_row(request->table, &verdict);
		note_repeated_ranks(request->table, &verdict);
	}

	free(splits.list.items);
}

static void build_for_kernel_or_host(const struct request *request, enum family family)
{
	struct other_verdict verdict = { 0 };
	bool judged = family == FAMILY_KERNEL ? judge_kernel(request, &verdict) : judge_host(request, &verdict);
	if (!judged)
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

static void build(const struct request *request)
{
	enum family family = request->selection->captures.items[0]->family;

	if (family == FAMILY_JOB)
		build_for_job(request);
	else
		build_for_kernel_or_host(request, family);
}

/* The verdict leads to the sub-analysis that it calls for, or else to the findings. */
static bool open_row(struct drill *drill)
{
	const struct topic *topic = topic_named(table_cell(drill->table, drill->row, ANALYSIS).text);
	if (!topic) {
		drill->next.view = &findings_view;
		return true;
	}

	const struct chapter *first = &topic->chapters[0];
	drill->next = chapter_query(topic, first, &drill->from->scope);
	drill->label = _(first->title);
	drill->opens_topic = true;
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
