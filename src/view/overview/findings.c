/* The findings, and what became of each rule. */
#include "findings/findings.h"

#include <inttypes.h>
#include <math.h>

#include "analysis/steps/verdict.h"
#include "base/text.h"
#include "view/query.h"

enum { ID, TITLE, STAKE, SHARE, EVIDENCE, ADVICE, VIEW, AREA, COMMAND, FOLDED };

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
};

static struct query evidence_query(const struct finding *finding, struct scope scope, struct text_pool *pool)
{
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
	struct query query = evidence_query(finding, request->query->scope, dataset->pool);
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
static const struct findings *run_rules(const struct request *request)
{
	const struct context *context = request->context;
	struct findings *findings = allocate(1, sizeof(*findings));
	request->table->source = (struct row_source){ .release = release_findings, .context = findings };

	bool done = findings_seek(findings, request->selection, context->rules, &context->chip,
				  request->query->accepts_provisional);
	request->table->provisional = findings->provisional;
	return done ? findings : NULL;
}

/* Says what the verdict's figures leave unsaid. */
static const char *caption_of(struct table *table, const struct findings *findings)
{
	struct buffer text = { 0 };
	if (findings->fused_pct >= 1)
		buffer_format(&text, _("Fused communication is %.0f%% of computing."), findings->fused_pct);

	if (findings->inferred) {
		start_sentence(&text);
		buffer_format(&text, _("Stakes are per iteration, of %" PRId64 " inferred."), findings->inferred);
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
	row[FOLDED].integer = stake_pct < fold_below_pct;
}

static void build_findings(const struct request *request)
{
	struct table *table = request->table;
	const struct findings *findings = run_rules(request);
	if (!findings)
		return;

	double fold_below_pct = rules_number(request->context->rules, NULL, "fold_below_pct");
	EACH(finding, findings->list)
		add_finding(request, finding, findings->step, fold_below_pct);

	table->caption = caption_of(table, findings);
	table->order = "-stake_us";
	if (isnan(findings->step))
		table->when_empty = _("No rule found a fault.");
	else
		table->when_empty = table_format(table, _("No rule found %g%% of the step at stake."), fold_below_pct);
}

static bool open_finding(struct drill *drill)
{
	const struct findings *findings = drill->table->source.context;
	const struct finding *finding = &findings->list.items[drill->row];

	drill->next = evidence_query(finding, drill->from->scope, drill->pool);
	drill->label = finding->id;
	drill->banner = intern_format(drill->pool, _("%s. %s\n%s"), finding->title, finding->evidence, finding->advice);
	return true;
}

const struct view findings_view = {
	.name = "findings",
	.title = N_("Findings"),
	.help = N_("What to change first: problems by the time at stake, with evidence and advice"),
	.needs = RECORDS_KERNELS,
	.answers_from_other_records = true,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "stake_us stake_pct title evidence advice id",
	.build = build_findings,
	.open_row = open_finding,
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
	const struct findings *findings = run_rules(request);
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
