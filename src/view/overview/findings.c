/* The findings, and what became of each rule. */
#include "findings/findings.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/steps/verdict.h"
#include "base/text.h"
#include "view/drill.h"
#include "view/query.h"
#include "view/row_change.h"

enum {
	ID,
	TITLE,
	STAKE,
	SHARE,
	EVIDENCE,
	ADVICE,
	VIEW,
	AREA,
	COMMAND,
	FOLDED,
	ALONE,
	BASIS,
	STEP_AFTER,
	AFTER,
	ASSUMED,
	ORDER,
	PLAN
};

/* clang-format off */
#define AREA_COLUMN(...) \
	{ .id = "area", .title = N_("Area"), .help = N_("The sub-analysis: computing, communication or hostbound"), \
	  .unit = UNIT_TEXT, .term = true, __VA_ARGS__ }
/* clang-format on */

static const struct column columns[] = {
	[ID] = { .id = "id",
		 .title = N_("Rule"),
		 .help = N_("The rule's stable name"),
		 .unit = UNIT_TEXT,
		 .key = true,
		 .hidden = true,
		 .prose = true },
	[TITLE] = { .id = "title",
		    .title = N_("Finding"),
		    .help = N_("The problem in plain words"),
		    .unit = UNIT_TEXT,
		    .key = true },
	[STAKE] = { .id = "stake_us",
		    .title = N_("At stake"),
		    .help = N_("The time per step and rank that fixing it could save at most"),
		    .unit = UNIT_TIME,
		    .largest_first = true },
	[SHARE] = { .id = "stake_pct",
		    .title = N_("Step%"),
		    .help = N_("That as a share of the step; of computing, without step times"),
		    .unit = UNIT_PERCENT,
		    .largest_first = true },
	[EVIDENCE] = { .id = "evidence",
		       .title = N_("Evidence"),
		       .help = N_("The numbers behind it"),
		       .unit = UNIT_TEXT,
		       .hidden = true,
		       .prose = true },
	[ADVICE] = { .id = "advice",
		     .title = N_("Advice"),
		     .help = N_("What to change"),
		     .unit = UNIT_TEXT,
		     .hidden = true,
		     .prose = true },
	[VIEW] = { .id = "view",
		   .title = N_("View"),
		   .help = N_("The view that shows the evidence"),
		   .unit = UNIT_TEXT,
		   .hidden = true },
	[AREA] = AREA_COLUMN(.hidden = true),
	[COMMAND] = { .id = "command",
		      .title = N_("Command"),
		      .help = N_("Prints that view, narrowed to the evidence"),
		      .unit = UNIT_TEXT,
		      .hidden = true,
		      .command = true },
	[FOLDED] = { .id = "folded",
		     .title = N_("Folded"),
		     .help = N_("Too small for the screen and text, unless asked for"),
		     .unit = UNIT_FLAG,
		     .hidden = true,
		     .folds = true },
	[ALONE] = { .id = "alone_us",
		    .title = N_("Alone"),
		    .help = N_("What the fix saves by itself, without those before it in the plan"),
		    .unit = UNIT_TIME,
		    .largest_first = true,
		    .hidden = true },
	[BASIS] = { .id = "basis",
		    .title = N_("Basis"),
		    .help = N_("replay if the stake is a gain in a replayed step, or sum if it adds up durations"),
		    .unit = UNIT_TEXT,
		    .term = true,
		    .hidden = true },
	[STEP_AFTER] = { .id = "step_after_us",
			 .title = N_("Step after"),
			 .help = N_("The step once this fix and those before it in the plan are made"),
			 .unit = UNIT_TIME,
			 .hidden = true },
	[AFTER] = { .id = "after",
		    .title = N_("Pays after"),
		    .help = N_("The finding that must be fixed first for this fix to pay"),
		    .unit = UNIT_TEXT,
		    .hidden = true },
	[ASSUMED] = { .id = "assumed",
		      .title = N_("Assumed"),
		      .help = N_("The stake rests on a speed-up that the capture does not show"),
		      .unit = UNIT_FLAG,
		      .hidden = true },
	[ORDER] = { .id = "order",
		    .title = N_("Order"),
		    .help = N_("Its place in the plan, which makes the fix that saves most first"),
		    .unit = UNIT_ID,
		    .hidden = true },
	[PLAN] = { .id = "plan",
		   .title = N_("Plan"),
		   .help = N_("Its step in the plan, in words"),
		   .unit = UNIT_TEXT,
		   .hidden = true,
		   .prose = true },
};

static struct query evidence_query(const struct table *table, const struct finding *finding, struct scope scope,
				   struct text_pool *pool)
{
	const struct findings *findings = table->source.context;
	scope_narrow(&scope, &findings->role.scope);
	if (finding->ranks)
		scope.ranks = finding->ranks;
	if (finding->steps)
		scope.steps = finding->steps;

	const struct view *view = view_named(finding->view);
	return (struct query){
		.view = view,
		.scope = scope,
		.filters = finding->filters,
		.group_by = finding->group_by,
		.subject = view_subject(view, finding->item, pool),
		.sort = finding->sort,
	};
}

/* The command line that prints the finding's evidence. The table owns it. */
static const char *evidence_command(const struct request *request, const struct finding *finding)
{
	const struct dataset *dataset = request->context->dataset;
	struct query query = evidence_query(request->table, finding, request->query->scope, dataset->pool);
	struct buffer command = { 0 };

	add_query_command(&command, &query, dataset->options.spelling);
	return table_take_text(request->table, &command);
}

static void release_findings(void *findings)
{
	findings_free(findings);
	free(findings);
}

/* The table owns the findings, so that its rows can lead on from them. NULL if that failed the table. */
static const struct findings *run_rules(const struct request *request, bool with_replay)
{
	const struct context *context = request->context;
	struct findings *findings = allocate(1, sizeof(*findings));
	request->table->source = (struct row_source){ .release = release_findings, .context = findings };

	struct findings_request wanted = {
		.rules = context->rules,
		.chip = &context->chip,
		.accepts_provisional = request->query->accepts_provisional,
		.with_replay = with_replay,
	};
	bool done = findings_seek(findings, request->selection, wanted);
	request->table->provisional = findings->provisional;
	return done ? findings : NULL;
}

/* A fix that another needs is shown, however little it saves. */
static bool is_folded(const struct finding *finding, double step, double fold_below_pct)
{
	return 100 * finding->stake / step < fold_below_pct && !finding->enables;
}

/* NULL if the plan is shorter. */
static const struct finding *finding_in_plan(const struct findings *findings, size_t order)
{
	EACH(finding, findings->list)
		if (finding->order == order)
			return finding;

	return NULL;
}

/* Says where the first few fixes of the plan lead. They are named unless they are the first rows. */
static void add_plan(struct buffer *text, struct table *table, const struct findings *findings, double fold_below_pct)
{
	static const char *const first_rows[] = { N_("the first"), N_("the first two"), N_("the first three") };

	struct buffer ids = { 0 };
	const struct finding *last = NULL;
	const char *count = NULL;
	size_t rows_spanned = 0;
	for (size_t order = 1; order <= COUNT_OF(first_rows); order++) {
		const struct finding *finding = finding_in_plan(findings, order);
		if (!finding || is_folded(finding, findings->step, fold_below_pct))
			break;

		buffer_separate(&ids, ", ");
		buffer_add(&ids, finding->id);
		rows_spanned = MAX(rows_spanned, (size_t)(finding - findings->list.items) + 1);
		count = first_rows[order - 1];
		last = finding;
	}

	if (last)
		buffer_format(
			text, _("Fix %s: %s to %s a step."), rows_spanned == last->order ? _(count) : buffer_text(&ids),
			duration_text(table, llround(findings->step)), duration_text(table, llround(last->step_after)));
	buffer_free(&ids);
}

/* Says where the plan leads, and what the verdict's figures leave unsaid. */
static const char *caption_of(struct table *table, const struct findings *findings, double fold_below_pct)
{
	struct buffer text = { 0 };
	if (findings->role.name)
		buffer_format(&text, _("Only the role %s is judged here; %s picks another."), _(findings->role.name),
			      findings->role.scope.capture ? "--capture" : "--rank");

	if (findings->replay_quality) {
		start_sentence(&text);
		add_plan(&text, table, findings, fold_below_pct);
		start_sentence(&text);
		buffer_add(&text, findings->replay_quality);
	}

	if (findings->fused_pct >= 1) {
		start_sentence(&text);
		buffer_format(&text, _("Fused communication is %.0f%% of computing."), findings->fused_pct);
	}

	if (findings->inferred) {
		start_sentence(&text);
		buffer_format(&text, _("Stakes are per iteration, of %" PRId64 " inferred."), findings->inferred);
	}

	return table_take_text(table, &text);
}

static void set_plan_cells(union cell *row, const struct finding *finding)
{
	bool has_stake = isfinite(finding->stake);
	row[ALONE].integer = has_stake ? llround(finding->alone) : NONE;
	row[STEP_AFTER].integer = finding->order ? llround(finding->step_after) : NONE;
	row[AFTER].text = finding->after;
	row[ASSUMED].integer = has_stake && finding->assumed;
	row[ORDER].integer = finding->order ? (int64_t)finding->order : NONE;

	if (has_stake)
		row[BASIS].text = finding->order ? N_("replay") : N_("sum");
}

/* A gain alone is told where it differs from the stake by this share. */
static const double LEAST_TOLD_DIFFERENCE = 0.05;

/* NULL for a finding that is not in the plan. The table owns the text. */
static const char *step_in_plan(struct table *table, const struct finding *finding)
{
	if (!finding->order)
		return NULL;

	struct buffer text = { 0 };
	const char *before = duration_text(table, llround(finding->step_after + finding->stake));
	const char *after = duration_text(table, llround(finding->step_after));
	if (text_equal(before, after))
		buffer_format(&text, _("Fix %zu leaves the step at %s."), finding->order, after);
	else
		buffer_format(&text, _("Fix %zu takes the step from %s to %s."), finding->order, before, after);

	if (fabs(finding->alone - finding->stake) > LEAST_TOLD_DIFFERENCE * finding->stake) {
		start_sentence(&text);
		buffer_format(&text, _("By itself it saves %s."), duration_text(table, llround(finding->alone)));
	}
	return table_take_text(table, &text);
}

static void add_finding(const struct request *request, const struct finding *finding, double step_length,
			double fold_below_pct)
{
	double stake_pct = 100 * finding->stake / step_length;
	union cell *row = table_add_row(request->table);

	row[ID].text = finding->id;
	row[TITLE].text = finding->title;
	row[STAKE].integer = isfinite(finding->stake) ? llround(finding->stake) : NONE;
	row[SHARE].real = stake_pct;
	row[EVIDENCE].text = finding->evidence;
	row[ADVICE].text = finding->advice;
	row[VIEW].text = finding->view;
	row[AREA].text = verdict_name(finding->area);
	row[COMMAND].text = evidence_command(request, finding);
	row[FOLDED].integer = is_folded(finding, step_length, fold_below_pct);
	row[PLAN].text = step_in_plan(request->table, finding);
	set_plan_cells(row, finding);
}

static void build_findings(const struct request *request)
{
	struct table *table = request->table;
	const struct findings *findings = run_rules(request, !request->context->without_replay);
	if (!findings)
		return;

	double fold_below_pct = rules_number(request->context->rules, NULL, "fold_below_pct");
	EACH(finding, findings->list)
		add_finding(request, finding, findings->step, fold_below_pct);

	table->caption = caption_of(table, findings, fold_below_pct);
	table->order = "-stake_us";
	if (findings->role.name)
		table->when_empty = table_format(
			table, _("No rule found %g%% of the step at stake in the role %s. The others were not judged."),
			fold_below_pct, _(findings->role.name));
	else if (isnan(findings->step))
		table->when_empty = _("No rule found a fault.");
	else
		table->when_empty = table_format(table, _("No rule found %g%% of the step at stake."), fold_below_pct);
}

static bool open_finding(struct drill *drill)
{
	const struct findings *findings = drill->table->source.context;
	const struct finding *finding = &findings->list.items[drill->row];

	drill->next = evidence_query(drill->table, finding, drill->from->scope, drill->pool);
	drill->label = finding->id;
	drill->banner = intern_format(drill->pool, _("%s. %s\n%s"), finding->title, finding->evidence, finding->advice);

	const char *plan = table_text_at(drill->table, drill->row, "plan");
	if (plan)
		drill->banner = intern_format(drill->pool, "%s %s", drill->banner, plan);
	return true;
}

/* The first operator type that the evidence is narrowed to, or NULL. */
static const char *type_in_evidence(const struct finding *finding, struct text_pool *pool)
{
	for (size_t i = 0; i < finding->filters.count; i++) {
		const struct condition *filter = &finding->filters.items[i];
		bool picks = filter->relation == RELATION_EQUAL || filter->relation == RELATION_AMONG;
		if (picks && text_equal(filter->column, "type"))
			return intern_bytes(pool, filter->value, strcspn(filter->value, "|"));
	}

	return NULL;
}

/* Shows the evidence's ranks at its first step, or else at the longest call, wait or gap of the finding's kind. */
static void aim_timeline(struct drill *drill)
{
	if (!drill_has_row(drill)) {
		drill_aim_timeline(drill);
		return;
	}

	const struct findings *findings = drill->table->source.context;
	const struct finding *finding = &findings->list.items[drill->row];
	struct query evidence = evidence_query(drill->table, finding, drill->from->scope, drill->pool);
	drill->next.scope = evidence.scope;

	/* A wait shows on the ranks that wait, and not on the one at fault. */
	if (finding->area == PART_COMMUNICATION)
		drill->next.scope.ranks = drill->from->scope.ranks;

	drill_aim_timeline(drill);
	if (drill->next.subject.kind != SUBJECT_NONE || record_kind_info(evidence.view->needs)->family != FAMILY_JOB)
		return;

	const char *name = type_in_evidence(finding, drill->pool);
	if (finding->area != PART_COMPUTING)
		name = part_name(finding->area);
	if (finding->event)
		name = finding->event;
	drill->next.subject = subject_named(name);
}

const struct view findings_view = {
	.name = "findings",
	.title = N_("Findings"),
	.help = N_("What to change first: problems by the time at stake, with evidence and advice"),
	.needs = RECORDS_KERNELS,
	.answers_from_other_records = true,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "stake_us stake_pct title evidence advice plan id",
	.build = build_findings,
	.open_row = open_finding,
	.change_of_row = change_of_finding,
	.aim_timeline = aim_timeline,
};

enum { RULE_ID, RULE_AREA, RULE_STATUS, RULE_THRESHOLDS, RULE_NEEDS };

static const struct column rule_columns[] = {
	[RULE_ID] = { .id = "id",
		      .title = N_("Rule"),
		      .help = N_("The rule's stable name"),
		      .unit = UNIT_TEXT,
		      .key = true },
	[RULE_AREA] = AREA_COLUMN(),
	[RULE_STATUS] = { .id = "status",
			  .title = N_("Status"),
			  .help = N_("found, silent, disabled or unchecked"),
			  .unit = UNIT_TEXT,
			  .term = true },
	[RULE_THRESHOLDS] = { .id = "thresholds",
			      .title = N_("Thresholds"),
			      .help = N_("Those in force, by their keys in a rule file"),
			      .unit = UNIT_TEXT },
	[RULE_NEEDS] = { .id = "needs",
			 .title = N_("Needs"),
			 .help = N_("What an unchecked rule lacks, and how to capture that"),
			 .unit = UNIT_TEXT },
};

static const char *rule_status(const struct rule_outcome *outcome)
{
	if (outcome->disabled)
		return N_("disabled");
	if (outcome->lacks)
		return N_("unchecked");

	return outcome->found ? N_("found") : N_("silent");
}

static void build_rules(const struct request *request)
{
	const struct findings *findings = run_rules(request, false);
	if (!findings)
		return;

	EACH(outcome, findings->outcomes) {
		struct buffer thresholds = { 0 };
		add_rule_thresholds(&thresholds, request->context->rules, outcome->id);

		union cell *row = table_add_row(request->table);
		row[RULE_ID].text = outcome->id;
		row[RULE_AREA].text = verdict_name(outcome->area);
		row[RULE_STATUS].text = rule_status(outcome);
		row[RULE_THRESHOLDS].text = table_take_text(request->table, &thresholds);
		row[RULE_NEEDS].text = outcome->lacks;
	}
}

const struct view rules_view = {
	.name = "rules",
	.title = N_("Rules"),
	.help = N_("Each rule behind the findings: its thresholds, and whether it could run"),
	.needs = RECORDS_KERNELS,
	.answers_from_other_records = true,
	.columns = rule_columns,
	.column_count = COUNT_OF(rule_columns),
	.lead = "id status needs thresholds area",
	.build = build_rules,
};
