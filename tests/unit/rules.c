/* The entries of the rules, and the facts that they share. */
#include "tests/unit/unit.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "findings/communication_facts.h"
#include "findings/rule_list.h"

TEST(every_rule_is_complete_and_has_a_unique_id)
{
	for (size_t i = 0; i < all_rule_count; i++) {
		const struct rule *rule = all_rules[i];
		if (!rule->find || !rule->advice || !rule->views[0])
			fail_msg("%s lacks a function, advice or a view", rule->id);

		EACH_IN_RULE(need, rule->needs, *need) {
			if (!(*need)->lack || !(*need)->is_met)
				fail_msg("a need of %s lacks a text or a test", rule->id);
		}

		for (size_t earlier = 0; earlier < i; earlier++)
			assert_string_not_equal(all_rules[earlier]->id, rule->id);
	}
}

TEST(every_view_of_a_rule_exists)
{
	for (size_t i = 0; i < all_rule_count; i++) {
		EACH_IN_RULE(name, all_rules[i]->views, *name) {
			if (!view_named(*name))
				fail_msg("%s leads to %s, which is no view", all_rules[i]->id, *name);
		}
	}
}

TEST(the_default_thresholds_are_exactly_those_declared)
{
	struct rules *rules = rules_load(NULL, NULL);

	for (size_t i = 0; i < all_rule_count; i++) {
		const struct rule *rule = all_rules[i];
		struct buffer declared = { 0 };
		EACH_IN_RULE(number, rule->thresholds, number->key) {
			assert_near(rules_number(rules, rule->id, number->key), number->value, 0);
			buffer_separate(&declared, " ");
			buffer_format(&declared, "%s=%g", number->key, number->value);
		}

		struct buffer loaded = { 0 };
		add_rule_thresholds(&loaded, rules, rule->id);
		assert_string_equal(buffer_text(&loaded), buffer_text(&declared));
		buffer_free(&loaded);
		buffer_free(&declared);
	}

	rules_free(rules);
}

TEST(every_advice_key_gives_its_text)
{
	struct rules *rules = rules_load(NULL, NULL);

	for (size_t i = 0; i < all_rule_count; i++) {
		const struct rule *rule = all_rules[i];
		assert_string_equal(rules_text(rules, rule->id, "advice"), rule->advice);

		if (rule->gpu_advice)
			assert_string_equal(rules_text(rules, rule->id, "gpu_advice"), rule->gpu_advice);
		else
			assert_false(rules_have(rules, rule->id, "gpu_advice"));

		EACH_IN_RULE(advice, rule->other_advice, advice->key) {
			assert_string_equal(rules_text(rules, rule->id, advice->key), advice->text);
		}
	}

	rules_free(rules);
}

/* The advice under that key for a job that the first or else the second audience fits. */
static const char *fitted_advice(const struct rules *rules, const char *id, const char *key, enum audience first)
{
	const enum audience audiences[] = { first, FOR_PLAIN };

	for (size_t i = 0; i < COUNT_OF(audiences); i++) {
		char fitted[64];
		snprintf(fitted, sizeof(fitted), "%s%s", audience_prefix(audiences[i]), key);
		if (rules_have(rules, id, fitted))
			return rules_text(rules, id, fitted);
	}

	return rules_text(rules, id, key);
}

/* Whether a rule cannot fire without data that only Ascend's profiler records. */
static bool needs_ascend(const struct rule *rule)
{
	EACH_IN_RULE(need, rule->needs, *need) {
		if ((*need)->on_ascend && *need != &needs_peers)
			return true;
	}

	return rule->for_ascend || rule->for_single_kernel || list_has("hccl-error profiler-overhead", rule->id);
}

TEST(no_first_advice_names_another_vendors_or_frameworks_tools)
{
	/* These are known by the names of PyTorch's calls, or by its settings. */
	static const char pytorch_rules[] =
		"cpu-fallback cpu-collective fused-optimizer affinity-api profiler-overhead";
	struct rules *rules = rules_load(NULL, NULL);

	for (size_t i = 0; i < all_rule_count; i++) {
		const char *id = all_rules[i]->id;
		const char *on_gpu = fitted_advice(rules, id, "advice", FOR_GPU);
		if (!needs_ascend(all_rules[i]) &&
		    contains_any(on_gpu, "npu. npu_ npu- ascend HCCL CANN's profiler_level"))
			fail_msg("%s tells a GPU: %s", id, on_gpu);

		const char *plain = fitted_advice(rules, id, "advice", FOR_PLAIN);
		if (!list_has(pytorch_rules, id) && contains_any(plain, "torch Megatron MindSpeed vLLM DDP"))
			fail_msg("%s tells MindSpore: %s", id, plain);
	}

	rules_free(rules);
}

/* Whether `use` aborts on that name while the rule on slow ranks has a finding. It runs in a child process. */
static bool aborts(void (*use)(struct rule_context *context, const char *name), const char *name)
{
	pid_t child = fork();
	assert_true(child >= 0);

	if (child == 0) {
		setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
		close(STDERR_FILENO);

		struct finding finding = { 0 };
		struct findings findings = { .list = { .items = &finding, .count = 1 } };
		struct selection selection = { .table = table_new(SHAPE_ROWS) };
		struct rule_context context = {
			.findings = &findings,
			.selection = &selection,
			.rules = rules_load(NULL, NULL),
			.rule = &slow_rank_rule,
		};

		use(&context, name);
		_exit(0);
	}

	int status = 0;
	assert_int_equal(waitpid(child, &status, 0), child);
	return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

static void read_threshold(struct rule_context *context, const char *key)
{
	threshold(context, key);
}

TEST(a_rule_cannot_use_what_only_another_declares)
{
	assert_false(aborts(read_threshold, "share_pct"));
	assert_true(aborts(read_threshold, "least_us"));

	assert_false(aborts(change_advice, "host_advice"));
	assert_true(aborts(change_advice, "fused_advice"));

	assert_false(aborts(change_view, "excess"));
	assert_true(aborts(change_view, "operators"));
}

struct counted_facts {
	int serial;
};

static int times_gathered, times_freed;

static void gather_counted(struct rule_context *context, struct counted_facts *facts)
{
	(void)context;
	times_gathered++;
	facts->serial = times_gathered;
}

static void free_counted(struct counted_facts *facts)
{
	(void)facts;
	times_freed++;
}

DEFINE_FACTS(counted_facts, gather_counted, free_counted);

static bool is_first_gathering(struct rule_context *context)
{
	return counted_facts(context)->serial == 1;
}

TEST(facts_are_gathered_once_and_a_needs_answer_outlasts_them)
{
	const struct need need = { .is_met = is_first_gathering, .facts = &counted_facts_type };
	struct rule_context context = { 0 };

	assert_true(need_is_met(&context, &need));
	assert_int_equal(counted_facts(&context)->serial, 1);

	drop_facts(&context.store, &counted_facts_type);
	assert_int_equal(times_freed, 1);
	assert_true(need_is_met(&context, &need));

	fact_store_free(&context.store);
	assert_int_equal(times_gathered, 1);
	assert_int_equal(times_freed, 1);
}
