#include "digest/write/condense.h"

#include "digest/write/parts.h"
#include "model/calls/call_source.h"
#include "records/groups.h"

/* The steps stay apart while either they or their groups of calls are this few. */
enum { STEPS_KEPT_APART = 8, GROUPS_KEPT_APART = 5000 };

/* How a part is made from the records that were read. At most one function is set; with none, they are stored whole. */
struct condenser {
	/* Returns new records, from those read of the selection's one capture. */
	struct records *(*reduce)(const struct records *read, const struct selection *selection);

	/* Adds what an analysis makes of the selection's one capture. */
	void (*analyse)(struct records *records, struct selection *selection);

	bool folds_with_operators; /* it folds its steps if the operators, which are condensed before it, do */
};

static bool keeps_steps_apart(const struct records *groups)
{
	size_t devices = MAX(origins_in(groups).count, 1);
	bool few_groups = call_groups_in(groups).count <= GROUPS_KEPT_APART;
	bool few_steps = step_marks_in(groups).count <= STEPS_KEPT_APART * devices;
	return few_groups || few_steps;
}

static struct records *group_operators(const struct records *kernels, const struct selection *selection)
{
	struct call_source source = call_source_open(selection, selection->captures.items[0], kernels, NEEDS_PARTS);
	struct records *groups = group_kernels(kernels, source.attributions, false);

	if (!keeps_steps_apart(groups)) {
		records_release(groups);
		groups = group_kernels(kernels, source.attributions, true);
	}

	call_source_close(&source);
	drop_cheapest_shapes(groups);
	return groups;
}

static void condense_tracks(struct records *records, struct selection *selection)
{
	condense_gaps(records, selection);
	condense_sequences(records, selection);
}

static void condense_allocator_memory(struct records *records, struct selection *selection)
{
	condense_memory(records, selection, RECORDS_MEMORY);
}

static void condense_module_memory(struct records *records, struct selection *selection)
{
	condense_memory(records, selection, RECORDS_MODULE_MEMORY);
}

static const struct condenser condensers[RECORD_KIND_COUNT] = {
	[RECORDS_GROUPS] = { .reduce = group_operators },
	[RECORDS_COLLECTIVES] = { .analyse = condense_collectives },
	[RECORDS_TRACKS] = { .analyse = condense_tracks, .folds_with_operators = true },
	[RECORDS_CLOCKS] = { .analyse = condense_clocks },
	[RECORDS_MEMORY] = { .analyse = condense_allocator_memory },
	[RECORDS_MODULE_MEMORY] = { .analyse = condense_module_memory },
};

/* Returns records that are empty, but for what `read` say of their source. */
static struct records *records_like(const struct records *read)
{
	struct records *records = records_new();
	records->failed = read->failed;
	records->derived = read->derived;
	records->inferred = read->inferred;

	if (read->files.count)
		VECTOR_PUSH(records->files, read->files.items[0]);
	notes_append(&records->notes, &read->notes);
	return records;
}

/* Takes an analysis's notes on the files that it read besides. Its other notes would be about one rank alone. */
static void take_file_notes(struct records *records, const struct table *table)
{
	EACH(note, table->notes.list)
		if (note->path)
			notes_add_copy(&records->notes, note);

	notes_drop_repeats(&records->notes);
}

static struct records *condense(const struct condenser *condenser, struct records *read, struct selection *selection,
				bool steps_folded)
{
	if (condenser->reduce)
		return condenser->reduce(read, selection);
	if (!condenser->analyse)
		return records_retain(read);

	struct records *records = records_like(read);
	records->steps_folded = condenser->folds_with_operators && steps_folded;
	if (read->files.count && !read->failed) {
		condenser->analyse(records, selection);
		take_file_notes(records, selection->table);
	}

	return records;
}

static struct records *condense_part(struct dataset *dataset, const struct capture *capture, enum record_kind kind,
				     bool steps_folded)
{
	struct scope everything = { 0 };
	struct selection selection = { .dataset = dataset, .scope = &everything, .table = table_new(SHAPE_ROWS) };
	VECTOR_PUSH(selection.captures, capture);

	struct records *read = selection_read(&selection, capture, kind);
	struct records *records = condense(&condensers[kind], read, &selection, steps_folded);
	records_release(read);

	table_release(selection.table);
	selection_close(&selection);
	return records;
}

void condense_capture(struct records *parts[DIGEST_PART_COUNT], struct dataset *dataset, const struct capture *capture)
{
	/* Several parts need these, and holding them lets each be read once. */
	struct records *kernels = dataset_records(dataset, capture, RECORDS_KERNELS, NULL);
	struct records *spans = dataset_records(dataset, capture, RECORDS_SPANS, NULL);

	bool steps_folded = false;
	for (size_t i = 0; i < DIGEST_PART_COUNT; i++) {
		parts[i] = condense_part(dataset, capture, digest_parts[i].kind, steps_folded);
		if (parts[i]->steps_folded)
			steps_folded = true;
	}

	records_release(spans);
	records_release(kernels);
}
