#include "findings/rule.h"

#include <assert.h>
#include <math.h>

#include "base/text.h"

double threshold(const struct rule_context *context, const char *key)
{
	return threshold_of(context, context->rule, key);
}

double threshold_of(const struct rule_context *context, const struct rule *rule, const char *key)
{
	return rules_number(context->rules, rule->id, key);
}

double shared_threshold(const struct rule_context *context, const char *key)
{
	return rules_number(context->rules, NULL, key);
}

static struct finding *latest_finding(const struct rule_context *context)
{
	return &context->findings->list.items[context->findings->list.count - 1];
}

const char *advice_text(struct rule_context *context, const char *key)
{
	struct table *table = context->selection->table;
	const char *id = context->rule->id;

	for (enum audience audience = 0; audience < AUDIENCE_COUNT; audience++) {
		const char *fitted = table_format(table, "%s%s", audience_prefix(audience), key);
		if (rules_have(context->rules, id, fitted) && is_audience(context, audience))
			return table_text(table, rules_text(context->rules, id, fitted));
	}

	return table_text(table, rules_text(context->rules, id, key));
}

struct finding *raise_finding(struct rule_context *context, double stake, const char *title_format, ...)
{
	struct buffer title = { 0 };
	va_list values;
	va_start(values, title_format);
	buffer_vformat(&title, title_format, values);
	va_end(values);

	/* Kernels on several streams can add up to more than the step. */
	if (stake > context->findings->step)
		stake = context->findings->step;

	if (isnan(stake))
		remedy_free(&context->remedy);

	struct finding finding = {
		.id = context->rule->id,
		.title = kept_text(context, &title),
		.advice = advice_text(context, "advice"),
		.area = context->rule->area,
		.stake = stake,
		.alone = stake,
		.remedy = context->remedy,
		.assumed = context->rule->assumes_speed_up,
		.view = context->rule->views[0],
	};
	context->remedy = (struct remedy){ 0 };

	VECTOR_PUSH(context->findings->list, finding);
	return latest_finding(context);
}

static void extend_evidence(struct rule_context *context, struct finding *finding, const char *format, va_list values)
	PRINTF_LIKE(3, 0);

static void extend_evidence(struct rule_context *context, struct finding *finding, const char *format, va_list values)
{
	struct buffer text = { 0 };
	buffer_add(&text, finding->evidence ? finding->evidence : "");
	start_sentence(&text);
	buffer_vformat(&text, format, values);
	finding->evidence = kept_text(context, &text);
}

void add_evidence(struct rule_context *context, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	extend_evidence(context, latest_finding(context), format, values);
	va_end(values);
}

void add_evidence_to(struct rule_context *context, struct finding *finding, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	extend_evidence(context, finding, format, values);
	va_end(values);
}

void change_advice(struct rule_context *context, const char *key)
{
	latest_finding(context)->advice = advice_text(context, key);
}

void note_start_up(struct rule_context *context, double first_step_share)
{
	const double nearly_all = 0.9;
	if (!(first_step_share >= nearly_all))
		return;

	struct finding *finding = latest_finding(context);
	finding->title = table_format(context->selection->table, _("%s, at start-up"), finding->title);
	add_evidence(context,
		     _("The first step has %.0f%% of it, so a long run would hardly gain; profile after warm-up."),
		     100 * first_step_share);
}

void change_view(struct rule_context *context, const char *view)
{
	const char *declared = NULL;
	EACH_IN_RULE(name, context->rule->views, *name) {
		if (text_equal(*name, view))
			declared = *name;
	}

	assert(declared && "the rule does not declare this view");
	latest_finding(context)->view = declared;
}

void narrow_evidence(struct rule_context *context, const char *column, enum relation relation, const char *value)
{
	struct condition filter = {
		.column = column,
		.relation = relation,
		.value = intern(context->selection->dataset->pool, value),
	};
	conditions_add(&latest_finding(context)->filters, filter);
}

const char *time_text(const struct rule_context *context, double ns)
{
	return duration_text(context->selection->table, isfinite(ns) ? llround(ns) : 0);
}

const char *kept_text(const struct rule_context *context, struct buffer *text)
{
	buffer_add(text, "");
	return table_take_text(context->selection->table, text);
}

const char *largest_sum(const struct sums *sums)
{
	if (!sums->totals.count)
		return NULL;

	struct keyed *order = sums_in_order(sums);
	const char *text = sums_text(sums, order[0].index);
	free(order);
	return text;
}
