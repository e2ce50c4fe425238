/* The findings, and what became of each rule. */
#include <math.h>

#include "analysis/steps/verdict.h"

#include "base/text.h"
#include "findings/findings.h"
#include "view/query.h"

enum { ID, TITLE, STAKE, SHARE, EVIDENCE, ADVICE, VIEW, AREA, COMMAND, FOLDED };

#define AREA_COLUMN(...) \
	{ \
		"area", N_("Area"), N_("The sub-analysis: computing, communication or hostbound"), UNIT_TEXT, \
			.term = true, __VA_ARGS__ \
	}

static const struct column columns[] = {
	[ID] = { "id", N_("Rule"), N_("The rule's stable name"), UNIT_TEXT, .key = true, .hidden = true,
		 .prose = true },
	[TITLE] = { "title", N_("Finding"), N_("The problem in plain words"), UNIT_TEXT, .key = true },
	[STAKE] = { "stake_us", N_("At stake"), N_("The time per step and rank that fixing it could save at most"),
		    UNIT_TIME, .largest_first = true },
	[SHARE] = { "stake_pct", N_("Step%"), N_("That as a share of the step; of computing, without step times"),
		    UNIT_PERCENT, .largest_first = true },
	[EVIDENCE] = { "evidence", N_("Evidence"), N_("The numbers behind it"), UNIT_TEXT, .hidden = true,
		       .prose = true },
	[ADVICE] = { "advice", N_("Advice"), N_("What to change"), UNIT_TEXT, .hidden = true, .prose = true },
	[VIEW] = { "view", N_("View"), N_("The view that shows the evidence"), UNIT_TEXT, .hidden = true },
	[AREA] = AREA_COLUMN(.hidden = true),
	[COMMAND] = { "command", N_("Command"), N_("Prints that view, narrowed to the evidence"), UNIT_TEXT,
		      .hidden = true, .command = true },
	[FOLDED] = { "folded", N_("Folded"), N_("Too small for the screen and text, unless asked for"), UNIT_FLAG,
		     .hidden = true, .folds = true },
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

static void release(void *findings)
{
	findings_free(findings);
	free(findings);
}

/* They stay with the table, for its rows to lead on from. NULL if that failed. */
static const struct findings *seek(const struct request *request)
{
	const struct context *context = request->context;
	struct findings *findings = allocate(1, sizeof(*findings));
	request->table->source = (struct row_source){ NULL, release, findings };
	bool done = findings_seek(findings, request->selection, context->rules, &context->chip,
				  request->query->accepts_provisional);
	request->table->provisional = findings->provisional;
	return done ? findings : NULL;
}

/* What the verdict's own figures leave unsaid. */
static const char *remarks_on(struct table *table, const struct findings *findings)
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

static void build(const struct request *request)
{
	struct table *table = request->table;
	const struct findings *findings = seek(request);
	if (!findings)
		return;
	double least = rules_number(request->context->rules, NULL, "fold_below_pct");
	EACH(finding, findings->list) {
		struct query query = evidence_query(finding, request->query->scope, request->context->dataset->pool);
		struct buffer command = { 0 };
		add_query_command(&command, &query, request->context->dataset->options.spelling);
		union cell *row = table_add_row(table);
		row[ID].text = finding->id;
		row[TITLE].text = finding->title;
		row[STAKE].integer = isfinite(finding->stake) ? llround(finding->stake) : NONE;
		row[SHARE].real = 100 * finding->stake / findings->step;
		row[EVIDENCE].text = finding->evidence;
		row[ADVICE].text = finding->advice;
		row[VIEW].text = finding->view;
		row[AREA].text = verdict_name(finding->area);
		row[COMMAND].text = table_text(table, command.bytes);
		row[FOLDED].integer = row[SHARE].real < least;
		buffer_free(&command);
	}
	table->caption = remarks_on(table, findings);
	table->order = "-stake_us";
	table->when_empty = isnan(findings->step) ?
				    _("No rule found a fault.") :
				    table_format(table, _("No rule found %g%% of the step at stake."), least);
}

static bool open_row(struct drill *drill)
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
	.build = build,
	.open_row = open_row,
};

enum { RULE_ID, RULE_AREA, RULE_STATUS, RULE_THRESHOLDS, RULE_NEEDS };

static const struct column rule_columns[] = {
	[RULE_ID] = { "id", N_("Rule"), N_("The rule's stable name"), UNIT_TEXT, .key = true },
	[RULE_AREA] = AREA_COLUMN(),
	[RULE_STATUS] = { "status", N_("Status"), N_("found, silent, disabled or unchecked"), UNIT_TEXT, .term = true },
	[RULE_THRESHOLDS] = { "thresholds", N_("Thresholds"), N_("Those in force, by their keys in a rule file"),
			      UNIT_TEXT },
	[RULE_NEEDS] = { "needs", N_("Needs"), N_("What an unchecked rule lacks, and how to capture that"), UNIT_TEXT },
};

static void build_rules(const struct request *request)
{
	const struct findings *findings = seek(request);
	for (size_t i = 0; findings && i < findings->outcomes.count; i++) {
		const struct rule_outcome *outcome = &findings->outcomes.items[i];
		struct buffer thresholds = { 0 };
		add_rule_thresholds(&thresholds, request->context->rules, outcome->id);
		union cell *row = table_add_row(request->table);
		row[RULE_ID].text = outcome->id;
		row[RULE_AREA].text = verdict_name(outcome->area);
		row[RULE_STATUS].text = outcome->disabled ? N_("disabled") :
					outcome->lacks	  ? N_("unchecked") :
					outcome->found	  ? N_("found") :
							    N_("silent");
		row[RULE_THRESHOLDS].text = table_text(request->table, thresholds.bytes);
		row[RULE_NEEDS].text = outcome->lacks;
		buffer_free(&thresholds);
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
