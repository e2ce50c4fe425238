/* Bounds a digest's groups of calls, which dynamic shapes would make as many as the calls. */
#include "base/sort.h"
#include "digest/write/parts.h"
#include "records/groups.h"

enum { MOST_GROUPS_WITH_SHAPES = 20000 };

struct regrouping {
	struct dictionary signature_numbers, group_numbers;
	signatures_vector signatures;
	call_groups_vector groups;
};

static uint32_t signature_number(struct regrouping *into, const struct signature *signature)
{
	return (uint32_t)NUMBER_FOR(&into->signature_numbers, signature->texts, sizeof(signature->texts),
				    into->signatures, *signature);
}

/* Takes over the group's tally. */
static void add_group(struct regrouping *into, struct call_group group, const struct signature *signature)
{
	group.like.signature = signature_number(into, signature);
	int32_t key[] = {
		(int32_t)group.like.signature, group.like.device,   group.like.stream, group.like.step,
		(int32_t)group.pass,	       (int32_t)group.part,
	};

	size_t known = into->groups.count;
	size_t number = NUMBER_FOR(&into->group_numbers, key, sizeof(key), into->groups, group);
	if (number == known)
		return;

	struct call_group *merged = &into->groups.items[number];
	tally_merge(&merged->tally, &group.tally);
	merged->like.duration = merged->tally.total;
	tally_free(&group.tally);
}

void drop_cheapest_shapes(struct records *records)
{
	call_groups_vector groups = call_groups_in(records);
	if (groups.count <= MOST_GROUPS_WITH_SHAPES || kernel_totals_in(records).count)
		return;

	struct keyed *order = allocate(groups.count, sizeof(*order));
	for (size_t i = 0; i < groups.count; i++)
		order[i] = (struct keyed){ .key = -groups.items[i].tally.total, .index = i };
	sort_keyed(order, groups.count);

	struct regrouping into = { 0 };
	for (size_t i = 0; i < groups.count; i++) {
		struct call_group group = groups.items[order[i].index];
		struct signature signature = *kernel_signature(records, &group.like);
		if (i >= MOST_GROUPS_WITH_SHAPES) {
			signature.texts[SIGNATURE_SHAPES] = NULL;
			signature.texts[SIGNATURE_OUTPUT_SHAPES] = NULL;
		}
		add_group(&into, group, &signature);
	}

	free(order);
	free(groups.items);
	free(signatures_in(records).items);
	*writable_call_groups(records) = into.groups;
	*writable_signatures(records) = into.signatures;
	dictionary_free(&into.signature_numbers);
	dictionary_free(&into.group_numbers);

	notes_add(&records->notes, SEVERITY_WARNING, records->files.items[0],
		  _("its digest keeps the shapes of the %d costliest of %zu groups of calls, and the others have none"),
		  MOST_GROUPS_WITH_SHAPES, groups.count);
}
