#include "findings/facts.h"

#include "findings/rule.h"

void *facts_of_type(struct rule_context *context, const struct facts_type *type)
{
	EACH(held, context->store.gathered)
		if (held->type == type)
			return held->facts;

	void *facts = allocate(1, type->size);
	type->gather(context, facts);
	VECTOR_PUSH(context->store.gathered, (struct gathered_facts){ .type = type, .facts = facts });
	return facts;
}

static void release_facts(const struct gathered_facts *held)
{
	held->type->release(held->facts);
	free(held->facts);
}

void drop_facts(struct fact_store *store, const struct facts_type *type)
{
	size_t kept = 0;
	EACH(held, store->gathered) {
		if (held->type == type)
			release_facts(held);
		else
			store->gathered.items[kept++] = *held;
	}

	store->gathered.count = kept;
}

void fact_store_free(struct fact_store *store)
{
	EACH(held, store->gathered)
		release_facts(held);

	free(store->gathered.items);
	free(store->tested.items);
}

bool need_is_met(struct rule_context *context, const struct need *need)
{
	EACH(tested, context->store.tested)
		if (tested->need == need)
			return tested->met;

	bool met = need->is_met(context);
	VECTOR_PUSH(context->store.tested, (struct tested_need){ .need = need, .met = met });
	return met;
}

bool may_read_now(struct rule_context *context, enum record_kind kind)
{
	if (!context->accepts_provisional)
		return true;

	EACH(capture, context->selection->captures)
		if (dataset_cost(context->selection->dataset, *capture, kind) > 0) {
			context->findings->provisional = true;
			return false;
		}

	return true;
}

bool visit_records(struct rule_context *context, enum record_kind kind, records_visitor *visit, void *facts)
{
	struct selection fork = selection_fork(context->selection);
	selection_take_holders(&fork, kind);
	bool found = selection_visit(&fork, kind, visit, facts);
	selection_join(context->selection, &fork);
	return found;
}

bool is_narrowed_digest(struct rule_context *context)
{
	const struct selection *selection = context->selection;
	return selection->captures.items[0]->digest && (selection->scope->steps || selection->scope->phase);
}
