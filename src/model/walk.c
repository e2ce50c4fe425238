/* Reduce, then merge: the walk over a selection's records. */
#include "model/selection.h"
#include "model/sources.h"
#include "scan/digest_file.h"

enum { BATCH_SIZE = 256 };

struct walk {
	struct selection *selection;
	const struct reducer *reducer;
	void *context;
	VECTOR(const struct capture *) wanted, lacking, digested; /* the last have lost the rows in question */
	size_t used, failed, first; /* `first` is the batch's place in `wanted` */
	struct records *records[BATCH_SIZE];
	char *summaries;
};

static bool usable(const struct records *records)
{
	return records && records->files.count && !records->failed;
}

static void reduce_one(void *context, size_t index)
{
	struct walk *walk = context;
	const struct selection *selection = walk->selection;
	const struct capture *capture = walk->wanted.items[walk->first + index];
	struct records *records = job_unwanted(selection->job) ? NULL :
								 dataset_records(selection->dataset, capture,
										 walk->reducer->needs, selection->job);
	walk->records[index] = records;
	if (usable(records))
		walk->reducer->reduce(walk->context, capture, records,
				      walk->summaries + index * walk->reducer->summary_size);
}

size_t batch_size(struct dataset *dataset, const struct capture *const *captures, size_t count, enum record_kind kind)
{
	int64_t limit = dataset->options.memory_limit, bytes = 0;
	size_t size = 0;
	while (size < MIN(count, BATCH_SIZE) &&
	       (!limit || (bytes += dataset_weight(dataset, captures[size], kind)) <= limit / 2 || !size))
		size++;
	return size;
}

static void note_lack(struct walk *walk, const struct capture *capture)
{
	if (capture->digest && !digest_keeps(kind_held(capture, walk->reducer->needs)))
		VECTOR_PUSH(walk->digested, capture);
	else
		VECTOR_PUSH(walk->lacking, capture);
}

/* A batch's rows are all in use until it is merged. */
static void run_batch(struct walk *walk)
{
	size_t count = batch_size(walk->selection->dataset, walk->wanted.items + walk->first,
				  walk->wanted.count - walk->first, walk->reducer->needs);
	walk->summaries = allocate(count, walk->reducer->summary_size);
	parallel_for(walk->selection->dataset->options.input.threads, count, reduce_one, walk);
	for (size_t i = 0; i < count; i++) {
		struct records *records = walk->records[i];
		if (records)
			notes_append(&walk->selection->table->notes, &records->notes);
		if (usable(records))
			walk->reducer->merge(walk->context, walk->summaries + i * walk->reducer->summary_size);
		else if (records && !records->failed)
			note_lack(walk, walk->wanted.items[walk->first + i]);
		walk->used += usable(records);
		walk->failed += records && records->failed;
		records_release(records);
	}
	free(walk->summaries);
	walk->first += count;
}

/* What is loaded is charged too, or each new question would read another budget's worth. */
static void choose_within_budget(struct walk *walk)
{
	enum { FIRST_CAPTURE_FACTOR = 8 };
	struct selection *selection = walk->selection;
	enum record_kind kind = walk->reducer->needs;
	int64_t spent = 0, deferred = 0, budget = selection->byte_budget, unread = 0;
	EACH(capture, selection->captures)
		unread += budget ? dataset_cost(selection->dataset, *capture, kind) : 0;
	EACH(capture, selection->captures) {
		int64_t size = unread ? source_size(*capture, kind) : 0;
		if (size && spent + size > (spent ? budget : FIRST_CAPTURE_FACTOR * budget)) {
			deferred += size;
			continue;
		}
		spent += size;
		VECTOR_PUSH(walk->wanted, *capture);
	}
	selection->table->deferred_bytes = MAX(selection->table->deferred_bytes, deferred);
}

void refuse_digest(struct table *table, const struct capture *capture)
{
	table_fail(table, OUTCOME_NO_DATA,
		   _("That needs the raw data, and a digest holds only totals. Open the capture on its host, or copy "
		     "it beside the digests: %s"),
		   capture->origin);
}

static void state_coverage(const struct walk *walk)
{
	struct table *table = walk->selection->table;
	enum record_kind kind = walk->reducer->needs;
	struct buffer text = { 0 };
	add_capture_list(&text, walk->lacking.items, walk->lacking.count);
	if (walk->used && text.length)
		notes_add(&table->notes, SEVERITY_INFO, walk->lacking.count == 1 ? walk->lacking.items[0]->path : NULL,
			  _("%s: %s"), text.bytes, records_lack(kind));
	buffer_clear(&text);
	add_capture_list(&text, walk->digested.items, walk->digested.count);
	if (walk->used && text.length)
		notes_add(&table->notes, SEVERITY_WARNING, NULL,
			  _("%s: left out, for this needs the raw data, and a digest holds only totals"), text.bytes);
	buffer_free(&text);
	size_t all = walk->selection->captures.count + walk->selection->unusable;
	if (walk->used < all)
		table->coverage = table_format(table, _("%zu of %zu ranks"), walk->used, all);
	if (job_unwanted(walk->selection->job))
		table_fail(table, OUTCOME_CANCELLED, _("Cancelled."));
	else if (!walk->used && table->deferred_bytes)
		refuse_unread(table);
	else if (!walk->used && walk->digested.count > 1)
		table_fail(table, OUTCOME_NO_DATA,
			   _("That needs the raw data, and a digest holds only totals. Open a capture on its host, or "
			     "copy it beside the digests; npuscope check --rank N says where it is."));
	else if (!walk->used && walk->digested.count)
		refuse_digest(table, walk->digested.items[0]);
	else if (!walk->used && walk->failed)
		table_fail(table, OUTCOME_NO_DATA, _("There is nothing to show: the files gave %s."),
			   records_lack(kind));
	else if (!walk->used && walk->lacking.count == 1 && walk->selection->dataset->survey.captures.count > 1)
		table_fail(table, OUTCOME_NO_DATA, _("Found %s in %s. %s"), records_lack(kind),
			   walk->lacking.items[0]->name, records_remedy(kind));
	else if (!walk->used)
		refuse_for_lack(table, kind);
}

bool selection_reduce(struct selection *selection, const struct reducer *reducer, void *context)
{
	struct walk walk = { selection, reducer, context };
	choose_within_budget(&walk);
	EACH(capture, walk.wanted)
		dataset_await(selection->dataset, *capture, reducer->needs, +1);
	while (walk.first < walk.wanted.count)
		run_batch(&walk);
	EACH(capture, walk.wanted)
		dataset_await(selection->dataset, *capture, reducer->needs, -1);
	state_coverage(&walk);
	free(walk.wanted.items);
	free(walk.lacking.items);
	free(walk.digested.items);
	return selection->table->outcome == OUTCOME_DONE;
}

struct visit {
	records_visitor *visit;
	void *context;
};

struct held {
	const struct capture *capture;
	const struct records *records; /* the walk keeps them until after the merge */
};

static void hold(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	(void)context;
	*(struct held *)summary = (struct held){ capture, records };
}

static void visit_held(void *context, void *summary)
{
	const struct visit *visit = context;
	const struct held *held = summary;
	if (visit->visit)
		visit->visit(visit->context, held->capture, held->records);
}

bool selection_visit(struct selection *selection, enum record_kind kind, records_visitor *visit, void *context)
{
	return selection_reduce(selection, &(struct reducer){ kind, sizeof(struct held), hold, visit_held },
				&(struct visit){ visit, context });
}

static void keep_capture(void *context, const struct capture *capture, const struct records *records)
{
	(void)records;
	VECTOR_PUSH(((struct selection *)context)->captures, capture);
}

bool selection_load(struct selection *selection, enum record_kind kind)
{
	struct selection kept = { 0 };
	selection_keep_newest(selection, kind);
	bool loaded = selection_visit(selection, kind, keep_capture, &kept);
	selection->unusable += selection->captures.count - kept.captures.count;
	selection_close(selection);
	selection->captures = kept.captures;
	return loaded;
}

struct records *selection_read(const struct selection *selection, const struct capture *capture, enum record_kind kind)
{
	dataset_await(selection->dataset, capture, kind, +1);
	struct records *records = dataset_records(selection->dataset, capture, kind, selection->job);
	dataset_await(selection->dataset, capture, kind, -1);
	return records;
}

struct records *selection_borrow(const struct selection *selection, const struct capture *capture,
				 enum record_kind kind)
{
	return selection->byte_budget && dataset_cost(selection->dataset, capture, kind) ?
		       NULL :
		       selection_read(selection, capture, kind);
}
