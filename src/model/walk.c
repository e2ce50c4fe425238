/* The walk over a selection's records, which reduces each capture's on any thread and then merges them in order. */
#include "digest/read/records.h"
#include "model/selection.h"
#include "model/sources.h"

enum { BATCH_SIZE = 256 };

typedef VECTOR(const struct capture *) capture_list;

struct walk {
	struct selection *selection;
	const struct reducer *reducer;
	void *context;

	capture_list wanted; /* those within the byte budget */
	capture_list lacking; /* those that turned out to have no such records */
	capture_list digested; /* those whose digest has lost such records */
	size_t used, failed;

	size_t batch_start; /* the place in `wanted` of the batch in hand */
	struct records *records[BATCH_SIZE];
	char *summaries;
};

static bool usable(const struct records *records)
{
	return records && records->files.count && !records->failed;
}

static void *summary_at(const struct walk *walk, size_t index)
{
	return walk->summaries + index * walk->reducer->summary_size;
}

static void reduce_capture(void *context, size_t index)
{
	struct walk *walk = context;
	const struct selection *selection = walk->selection;
	const struct capture *capture = walk->wanted.items[walk->batch_start + index];

	struct records *records = NULL;
	if (!job_unwanted(selection->job))
		records = dataset_records(selection->dataset, capture, walk->reducer->needs, selection->job);
	walk->records[index] = records;

	if (usable(records))
		walk->reducer->reduce(walk->context, capture, records, summary_at(walk, index));
}

static void merge_capture(struct walk *walk, size_t index)
{
	const struct capture *capture = walk->wanted.items[walk->batch_start + index];
	struct records *records = walk->records[index];
	if (!records)
		return;

	notes_append(&walk->selection->table->notes, &records->notes);
	if (usable(records)) {
		walk->reducer->merge(walk->context, summary_at(walk, index));
		walk->used++;
	} else if (records->failed) {
		walk->failed++;
	} else if (capture->digest && !digest_keeps(kind_held(capture, walk->reducer->needs))) {
		VECTOR_PUSH(walk->digested, capture);
	} else {
		VECTOR_PUSH(walk->lacking, capture);
	}

	records_release(records);
}

size_t batch_size(struct dataset *dataset, const struct capture *const *captures, size_t count, enum record_kind kind)
{
	size_t most = MIN(count, BATCH_SIZE);
	int64_t limit = dataset->options.memory_limit;
	if (!limit)
		return most;

	/* A batch has one capture at least, however large. */
	int64_t bytes = 0;
	for (size_t size = 0; size < most; size++) {
		bytes += dataset_weight(dataset, captures[size], kind);
		if (size && bytes > limit / 2)
			return size;
	}

	return most;
}

/* A batch's rows are all in use until it is merged. */
static void walk_batch(struct walk *walk)
{
	struct dataset *dataset = walk->selection->dataset;
	size_t left = walk->wanted.count - walk->batch_start;
	size_t count = batch_size(dataset, walk->wanted.items + walk->batch_start, left, walk->reducer->needs);
	walk->summaries = allocate(count, walk->reducer->summary_size);

	parallel_for(dataset->options.input.threads, count, reduce_capture, walk);
	for (size_t i = 0; i < count; i++)
		merge_capture(walk, i);

	free(walk->summaries);
	walk->batch_start += count;
}

static bool has_unread_records(const struct selection *selection, enum record_kind kind)
{
	EACH(capture, selection->captures)
		if (dataset_cost(selection->dataset, *capture, kind))
			return true;

	return false;
}

/* What is loaded is charged too, or each new question would read another budget's worth. */
static void choose_within_budget(struct walk *walk)
{
	enum { FIRST_CAPTURE_FACTOR = 8 };

	struct selection *selection = walk->selection;
	enum record_kind kind = walk->reducer->needs;
	bool limited = selection->byte_budget && has_unread_records(selection, kind);
	int64_t spent = 0;
	int64_t deferred = 0;

	EACH(capture, selection->captures) {
		int64_t size = limited ? source_size(*capture, kind) : 0;
		int64_t allowed = spent ? selection->byte_budget : FIRST_CAPTURE_FACTOR * selection->byte_budget;
		if (size && spent + size > allowed) {
			deferred += size;
			continue;
		}

		spent += size;
		VECTOR_PUSH(walk->wanted, *capture);
	}

	selection->table->deferred_bytes = MAX(selection->table->deferred_bytes, deferred);
}

static void note_left_out(const struct walk *walk)
{
	struct notes *notes = &walk->selection->table->notes;
	struct buffer captures = { 0 };

	if (walk->lacking.count) {
		const char *path = walk->lacking.count == 1 ? walk->lacking.items[0]->path : NULL;
		add_capture_list(&captures, walk->lacking.items, walk->lacking.count);
		notes_add(notes, SEVERITY_INFO, path, _("%s: %s"), buffer_text(&captures),
			  records_lack(walk->reducer->needs));
	}

	if (walk->digested.count) {
		buffer_clear(&captures);
		add_capture_list(&captures, walk->digested.items, walk->digested.count);
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("%s: left out, for this needs the raw data, and a digest holds only totals"),
			  buffer_text(&captures));
	}

	buffer_free(&captures);
}

static void refuse_digests(struct table *table, const capture_list *digested)
{
	if (digested->count == 1)
		refuse_digest(table, digested->items[0]);
	else
		table_fail(table, OUTCOME_NO_DATA,
			   _("That needs the raw data, and a digest holds only totals. Open a capture on its host, or "
			     "copy it beside the digests; npuscope check --rank N says where it is."));
}

/* Says why no capture gave such records. */
static void refuse_empty_walk(const struct walk *walk)
{
	struct table *table = walk->selection->table;
	enum record_kind kind = walk->reducer->needs;
	bool input_has_others = walk->selection->dataset->survey.captures.count > 1;

	if (table->deferred_bytes)
		refuse_unread(table);
	else if (walk->digested.count)
		refuse_digests(table, &walk->digested);
	else if (walk->failed)
		table_fail(table, OUTCOME_NO_DATA, _("There is nothing to show: the files gave %s."),
			   records_lack(kind));
	else if (walk->lacking.count == 1 && input_has_others)
		table_fail(table, OUTCOME_NO_DATA, _("Found %s in %s. %s"), records_lack(kind),
			   walk->lacking.items[0]->name, records_remedy(kind, capture_is_gpu(walk->lacking.items[0])));
	else
		refuse_for_lack(walk->selection, kind);
}

static void state_coverage(const struct walk *walk)
{
	const struct selection *selection = walk->selection;
	struct table *table = selection->table;
	if (walk->used)
		note_left_out(walk);

	size_t all = selection->captures.count + selection->unusable;
	if (walk->used < all)
		table->coverage = table_format(table, _("%zu of %zu ranks"), walk->used, all);

	if (job_unwanted(selection->job))
		table_fail(table, OUTCOME_CANCELLED, _("Cancelled."));
	else if (!walk->used)
		refuse_empty_walk(walk);
}

bool selection_reduce(struct selection *selection, const struct reducer *reducer, void *context)
{
	struct walk walk = { .selection = selection, .reducer = reducer, .context = context };
	choose_within_budget(&walk);

	EACH(capture, walk.wanted)
		dataset_await(selection->dataset, *capture, reducer->needs, +1);
	while (walk.batch_start < walk.wanted.count)
		walk_batch(&walk);
	EACH(capture, walk.wanted)
		dataset_await(selection->dataset, *capture, reducer->needs, -1);

	state_coverage(&walk);
	free(walk.wanted.items);
	free(walk.lacking.items);
	free(walk.digested.items);
	return selection->table->outcome == OUTCOME_DONE;
}

struct visitor {
	records_visitor *visit;
	void *context;
};

struct loaded_capture {
	const struct capture *capture;
	const struct records *records; /* the walk keeps them until after the merge */
};

static void remember_loaded(const void *context, const struct capture *capture, struct records *records, void *summary)
{
	(void)context;
	*(struct loaded_capture *)summary = (struct loaded_capture){ .capture = capture, .records = records };
}

static void visit_loaded(void *context, void *summary)
{
	const struct visitor *visitor = context;
	const struct loaded_capture *loaded = summary;
	if (visitor->visit)
		visitor->visit(visitor->context, loaded->capture, loaded->records);
}

bool selection_visit(struct selection *selection, enum record_kind kind, records_visitor *visit, void *context)
{
	struct visitor visitor = { .visit = visit, .context = context };
	struct reducer reducer = {
		.needs = kind,
		.summary_size = sizeof(struct loaded_capture),
		.reduce = remember_loaded,
		.merge = visit_loaded,
	};

	return selection_reduce(selection, &reducer, &visitor);
}

static void keep_capture(void *context, const struct capture *capture, const struct records *records)
{
	struct selection *kept = context;
	(void)records;
	VECTOR_PUSH(kept->captures, capture);
}

bool selection_load(struct selection *selection, enum record_kind kind)
{
	selection_keep_newest(selection, kind);

	struct selection kept = { 0 };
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
	if (selection->byte_budget && dataset_cost(selection->dataset, capture, kind))
		return NULL;

	return selection_read(selection, capture, kind);
}
