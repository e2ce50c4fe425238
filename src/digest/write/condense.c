#include "digest/write/condense.h"

#include "digest/write/parts.h"
#include "records/groups.h"

enum { STEPS_KEPT_APART = 8, GROUPS_KEPT_APART = 5000 };

/* Steps stay apart while either they or their groups are few. */
static struct records *operator_groups(const struct records *kernels)
{
	struct records *apart = group_kernels(kernels, false);
	if (call_groups_in(apart).count <= GROUPS_KEPT_APART ||
	    step_marks_in(apart).count <= STEPS_KEPT_APART * MAX(origins_in(apart).count, 1))
		return apart;
	records_release(apart);
	return group_kernels(kernels, true);
}

/* Empty, but for what they say of their source. */
static struct records *records_like(const struct records *from)
{
	struct records *records = records_new();
	records->failed = from->failed;
	records->derived = from->derived;
	records->inferred = from->inferred;
	if (from->files.count)
		VECTOR_PUSH(records->files, from->files.items[0]);
	notes_append(&records->notes, &from->notes);
	return records;
}

/* Those on single files that an analysis read besides. Its others would be about one rank alone. */
static void take_file_notes(struct records *records, const struct table *table)
{
	EACH(note, table->notes.list)
		if (note->path)
			notes_add_copy(&records->notes, note);
	notes_drop_repeats(&records->notes);
}

static struct records *condense(struct selection *selection, enum record_kind kind, bool steps_folded)
{
	struct records *from = selection_read(selection, selection->captures.items[0], kind);
	if (kind == RECORDS_STEPS || kind == RECORDS_LINKS || kind == RECORDS_API_TOTALS)
		return from;
	struct records *records = kind == RECORDS_GROUPS ? operator_groups(from) : records_like(from);
	records->steps_folded |= kind == RECORDS_TRACKS && steps_folded;
	if (!from->files.count || from->failed || kind == RECORDS_GROUPS) {
		records_release(from);
		return records;
	}
	if (kind == RECORDS_COLLECTIVES)
		condense_collectives(records, selection);
	else if (kind == RECORDS_TRACKS) {
		condense_gaps(records, selection);
		condense_sequences(records, selection);
	} else if (kind == RECORDS_CLOCKS)
		condense_clocks(records, selection);
	else
		condense_memory(records, selection, kind);
	take_file_notes(records, selection->table);
	records_release(from);
	return records;
}

void condense_capture(struct records *parts[DIGEST_KIND_COUNT], struct dataset *dataset, const struct capture *capture)
{
	/* Several parts need these, and each is read once. */
	struct records *kernels = dataset_records(dataset, capture, RECORDS_KERNELS, NULL);
	struct records *spans = dataset_records(dataset, capture, RECORDS_SPANS, NULL);
	bool steps_folded = false;
	for (size_t i = 0; i < DIGEST_KIND_COUNT; i++) {
		struct selection selection = { dataset, &(struct scope){ 0 }, NULL, table_new(SHAPE_ROWS) };
		VECTOR_PUSH(selection.captures, capture);
		parts[i] = condense(&selection, digest_kinds[i].kind, steps_folded);
		steps_folded |= parts[i]->steps_folded;
		table_release(selection.table);
		selection_close(&selection);
	}
	records_release(spans);
	records_release(kernels);
}
