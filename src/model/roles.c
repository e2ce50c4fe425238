#include "model/roles.h"

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "scan/role_names.h"

/* The kinds below these are the roles that names give. */
enum { KIND_MARKED = ROLE_NAME_COUNT, KIND_UNMARKED, KIND_COUNT };

/* Each of these sets every split's `role` to its kind, and is false if that does not divide the job. */

static bool divide_by_name(struct splits *splits)
{
	bool differ = false;
	EACH(split, splits->list) {
		split->role = role_in_name(split->capture->name);
		if (split->role == ROLE_NAME_COUNT)
			return false;

		differ |= split->role != splits->list.items[0].role;
	}

	return differ;
}

/* Captures that repeat a rank, or have none, are several runs and not one job. */
static bool divide_by_step_marks(struct splits *splits)
{
	struct dictionary ranks = { 0 };
	bool is_one_job = true;
	bool differ = false;

	EACH(split, splits->list) {
		int64_t *rank = &split->sum.rank;
		is_one_job &= *rank != NONE && dictionary_add_new(&ranks, rank, sizeof(*rank));
		split->role = split->last_step == NONE ? KIND_UNMARKED : KIND_MARKED;
		differ |= split->role != splits->list.items[0].role;
	}

	dictionary_free(&ranks);
	return is_one_job && differ;
}

/* NULL if its splits have no ranks. */
static const char *list_ranks(const struct splits *splits, size_t kind, struct text_pool *pool)
{
	int64_t *ranks = allocate(splits->list.count, sizeof(*ranks));
	size_t count = 0;
	EACH(split, splits->list)
		if (split->role == kind && split->sum.rank != NONE)
			ranks[count++] = split->sum.rank;

	const char *list = rank_list(ranks, count, pool);
	free(ranks);
	return list;
}

static struct worker_role role_of_kind(const struct splits *splits, size_t kind, struct text_pool *pool)
{
	struct worker_role role = { .ranks = list_ranks(splits, kind, pool), .marks_no_steps = kind == KIND_UNMARKED };

	if (kind < ROLE_NAME_COUNT) {
		role.name = role_names[kind];
		role.scope.capture = intern(pool, role.name);
	} else {
		role.name = role.marks_no_steps ? N_("unmarked") : N_("working");
		role.scope.ranks = role.ranks;
	}

	return role;
}

struct roles find_roles(struct splits *splits, struct text_pool *pool)
{
	struct roles roles = { 0 };
	if (!divide_by_name(splits) && !divide_by_step_marks(splits)) {
		EACH(split, splits->list)
			split->role = 0;
		return roles;
	}

	/* The keys are negated times, but unmarked ranks never lead. A kind without splits keeps its 0. */
	struct keyed order[KIND_COUNT];
	for (size_t kind = 0; kind < KIND_COUNT; kind++)
		order[kind] = (struct keyed){ .index = kind };
	EACH(split, splits->list)
		order[split->role].key -= split->role == KIND_UNMARKED ? 1 : split_length(split);
	sort_keyed(order, KIND_COUNT);

	size_t role_of[KIND_COUNT] = { 0 };
	for (size_t i = 0; i < KIND_COUNT && order[i].key; i++) {
		role_of[order[i].index] = i;
		VECTOR_PUSH(roles.list, role_of_kind(splits, order[i].index, pool));
	}
	EACH(split, splits->list)
		split->role = role_of[split->role];

	return roles;
}

struct splits splits_of_role(const struct splits *splits, size_t role)
{
	struct splits chosen = { 0 };
	EACH(split, splits->list)
		if (split->role == role)
			VECTOR_PUSH(chosen.list, *split);

	return chosen;
}

static void drop_captures_of_other_roles(struct selection *selection, const struct splits *splits)
{
	struct dictionary others = { 0 };
	EACH(split, splits->list)
		if (split->role)
			dictionary_add(&others, &split->capture->index, sizeof(size_t));
	EACH(split, splits->list)
		if (!split->role && dictionary_find(&others, &split->capture->index, sizeof(size_t)) != NOT_FOUND) {
			/* One file holds several roles, and cannot be left out. */
			dictionary_free(&others);
			return;
		}

	size_t kept = 0;
	EACH(capture, selection->captures)
		if (dictionary_find(&others, &(*capture)->index, sizeof(size_t)) == NOT_FOUND)
			selection->captures.items[kept++] = *capture;

	selection->captures.count = kept;
	dictionary_free(&others);
}

struct worker_role keep_main_role(struct selection *selection)
{
	struct worker_role kept = { 0 };
	if (selection->captures.count < 2)
		return kept;

	struct selection fork = selection_fork(selection);
	struct splits splits = { 0 };
	splits_collect(&splits, &fork, GRAIN_DEVICE);
	selection_join(selection, &fork);

	struct roles roles = find_roles(&splits, selection->dataset->pool);
	size_t count_before = selection->captures.count;
	drop_captures_of_other_roles(selection, &splits);
	if (roles.list.items && selection->captures.count < count_before)
		kept = roles.list.items[0];

	free(roles.list.items);
	free(splits.list.items);
	return kept;
}

void drop_reruns(struct selection *selection)
{
	EACH(capture, selection->captures)
		if ((*capture)->settings.rank == NONE || role_in_name((*capture)->name) != ROLE_NAME_COUNT)
			return;

	selection_keep_newest(selection, RECORDS_STEPS);
}
