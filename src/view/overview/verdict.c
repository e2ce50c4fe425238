/* What limits the job, the single kernel or the host, as a table of one row, or of one for each role. */
#include "wording/verdict.h"

#include <inttypes.h>

#include "view/overview/other_verdicts.h"
#include "view/topics.h"
#include "wording/cluster.h"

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
	HIGHEST_RANK,
	ROLE = HIGHEST_RANK + PART_COUNT,
	ROLE_RANKS,
	ROLE_CAPTURES,
	REMARK,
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
	[ROLE] = { .id = "role",
		   .title = N_("Role"),
		   .help = N_(
			   "The kind of worker, in a job that has several; the one with the most device time is first"),
		   .unit = UNIT_TEXT,
		   .term = true },
	[ROLE_RANKS] = { .id = "role_ranks",
			 .title = N_("Ranks"),
			 .help = N_("The role's ranks, as --rank takes them"),
			 .unit = UNIT_TEXT },
	[ROLE_CAPTURES] = { .id = "role_captures",
			    .title = N_("Capture"),
			    .help = N_("The word in the names of the role's captures, as --capture takes it"),
			    .unit = UNIT_TEXT,
			    .hidden = true },
	[REMARK] = { .id = "remark",
		     .title = N_("Remark"),
		     .help = N_("Other roles, ranks whose steps differ in length, and hosts that no digest has"),
		     .unit = UNIT_TEXT },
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

static union cell *add_job_row(struct table *table, const struct verdict *verdict)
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
	return row;
}

static void judge_role(const struct request *request, const struct splits *all, const struct roles *roles, size_t role)
{
	struct splits splits = splits_of_role(all, role);
	struct verdict verdict = verdict_reach(&splits, &request->context->limits);
	union cell *row = add_job_row(request->table, &verdict);
	note_repeated_ranks(request->table, &verdict);

	if (roles->list.items) {
		row[ROLE].text = roles->list.items[role].name;
		row[ROLE_RANKS].text = roles->list.items[role].ranks;
		row[ROLE_CAPTURES].text = roles->list.items[role].scope.capture;
	}

	struct buffer remark = { 0 };
	add_role_remark(&remark, roles, role);
	if (!verdict.repeats_ranks)
		add_step_length_remark(&remark, &splits);

	const struct scope *scope = request->selection->scope;
	if (!role && !scope->ranks && !scope->devices && !scope->capture && !scope->name && !scope->path)
		add_absent_hosts_remark(&remark, all);

	row[REMARK].text = table_take_text(request->table, &remark);
	free(splits.list.items);
}

static void build_for_job(const struct request *request)
{
	struct splits splits = { 0 };

	if (splits_collect(&splits, request->selection, GRAIN_FILE)) {
		struct roles roles = find_roles(&splits, request->selection->dataset->pool);
		for (size_t role = 0; role < MAX(roles.list.count, 1); role++)
			judge_role(request, &splits, &roles, role);
		free(roles.list.items);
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
	const char *captures = table_cell(drill->table, drill->row, ROLE_CAPTURES).text;
	const char *ranks = table_cell(drill->table, drill->row, ROLE_RANKS).text;
	if (captures)
		drill->next.scope.capture = captures;
	else if (ranks)
		drill->next.scope.ranks = ranks;

	const struct topic *topic = topic_named(table_cell(drill->table, drill->row, ANALYSIS).text);
	if (!topic) {
		drill->next.view = &findings_view;
		return true;
	}

	const struct chapter *first = &topic->chapters[0];
	struct scope scope = drill->next.scope;
	drill->next = chapter_query(topic, first, &scope);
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
