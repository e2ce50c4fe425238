#include "model/selection.h"

#include <string.h>

#include "base/number.h"
#include "base/sort.h"
#include "model/sources.h"
#include "scan/advice.h"

enum { LIST_LIMIT = 6, BATCH_SIZE = 256 };

void add_capture_list(struct buffer *out, const struct capture *const *captures, size_t count)
{
	int64_t *ranks = allocate(count, sizeof(*ranks));
	for (size_t i = 0; i < count; i++)
		ranks[i] = captures[i]->settings.rank;
	if (count && sort_distinct(ranks, count) == count && ranks[0] != NONE) {
		buffer_add(out, count == 1 ? _("rank ") : _("ranks "));
		add_number_list(out, ranks, count, LIST_LIMIT);
	} else if (count) {
		buffer_add(out, captures[0]->name);
		if (count > 1)
			buffer_format(out, _(" and %zu more"), count - 1);
	}
	free(ranks);
}

bool selection_open_all(struct selection *selection)
{
	const struct survey *survey = &selection->dataset->survey;
	struct table *table = selection->table;
	notes_append(&table->notes, &survey->notes);
	EACH(capture, survey->captures)
		if (scope_has_capture(selection->scope, *capture)) {
			notes_append(&table->notes, &(*capture)->notes);
			VECTOR_PUSH(selection->captures, *capture);
		}
	if (!survey->captures.count)
		table_fail(
			table, OUTCOME_NO_DATA,
			_("Found no profiling data in %s. Name a directory that holds *_ascend_pt, *_ascend_ms, PROF_* "
			  "or OPPROF_* captures, or a file such as kernel_details.csv; npuscope --demo needs none."),
			selection->dataset->options.spelling);
	else if (!selection->captures.count)
		table_fail(table, OUTCOME_NO_DATA,
			   _("No capture matches the ranks or name asked for; npuscope check --all lists them."));
	return selection->captures.count > 0;
}

static void note_state(struct notes *notes, const struct capture *capture, bool used)
{
	struct buffer text = { 0 };
	add_advice(&text, capture);
	if (capture->status == STATUS_UNPARSED)
		buffer_add(&text, _(" Its command is: "));
	else if (!used)
		buffer_add(&text, " ");
	if (!used)
		add_next_step(&text, capture);
	notes_add(notes, SEVERITY_WARNING, capture->path, used ? _("analysed all the same. %s") : _("left out. %s"),
		  buffer_text(&text));
	buffer_free(&text);
}

static bool holds_rank_data(const struct capture *capture)
{
	return !capture_is_cluster(capture) && (capture->kind != CAPTURE_FILES || capture_reports_steps(capture));
}

/* Cluster output is made from the ranks' captures, and would count them twice. */
static void drop_cluster_output(struct selection *selection)
{
	bool has_ranks = false;
	struct scope any_rank = *selection->scope;
	any_rank.ranks = NULL;
	EACH(capture, selection->dataset->survey.captures)
		has_ranks |= (*capture)->status >= STATUS_VALID && holds_rank_data(*capture) &&
			     scope_has_capture(&any_rank, *capture);
	size_t kept = 0;
	EACH(capture, selection->captures)
		if (!has_ranks || !capture_is_cluster(*capture))
			selection->captures.items[kept++] = *capture;
	selection->captures.count = kept;
}

/* That which the question is about, or else the first there is, for the question to say what it lacks. */
static void keep_family(struct selection *selection)
{
	size_t kept = 0;
	enum family first = FAMILY_COUNT;
	bool wanted = false;
	EACH(capture, selection->captures) {
		first = MIN(first, (*capture)->family);
		wanted |= (*capture)->family == selection->family;
	}
	EACH(capture, selection->captures)
		if ((*capture)->family == (wanted ? selection->family : first))
			selection->captures.items[kept++] = *capture;
	selection->captures.count = kept;
}

/* A GPU capture beside an NPU's is a baseline, and no rank of the same job. */
static void drop_gpu_baseline(struct selection *selection)
{
	size_t kept = 0, gpus = 0, unranked = 0;
	EACH(capture, selection->captures) {
		gpus += capture_is_gpu(*capture);
		unranked += capture_is_gpu(*capture) && (*capture)->settings.rank == NONE;
	}
	if (gpus == selection->captures.count && unranked > 1)
		notes_add(&selection->table->notes, SEVERITY_WARNING, NULL,
			  _("%zu GPU captures name no rank, and are taken as ranks of one job; if they are not, choose "
			    "one with --capture"),
			  unranked);
	if (gpus == selection->captures.count)
		return;
	EACH(capture, selection->captures)
		if (capture_is_gpu(*capture))
			notes_add(&selection->table->notes, SEVERITY_WARNING, (*capture)->files.items[0].path,
				  _("a GPU capture, left out beside the NPU's; see it with --capture, or compare them "
				    "with npuscope diff"));
		else
			selection->captures.items[kept++] = *capture;
	selection->captures.count = kept;
}

void selection_take_holders(struct selection *selection, enum record_kind kind)
{
	struct scope scope = { selection->scope->capture };
	selection->captures.count = selection->unusable = 0;
	EACH(capture, selection->dataset->survey.captures)
		if (scope_has_capture((*capture)->family == FAMILY_HOST ? &scope : selection->scope, *capture) &&
		    source_size(*capture, kind))
			VECTOR_PUSH(selection->captures, *capture);
}

bool selection_open(struct selection *selection)
{
	struct table *table = selection->table;
	if (!selection_open_all(selection))
		return false;
	bool invalid = false;
	size_t kept = 0;
	keep_family(selection);
	drop_gpu_baseline(selection);
	EACH(each, selection->captures) {
		const struct capture *capture = *each;
		bool forced = capture->status == STATUS_INVALID && selection->dataset->options.force;
		bool used = capture->status >= STATUS_VALID || forced;
		if (!used || forced || capture->invalid_parent)
			note_state(&table->notes, capture, used);
		if (used)
			selection->captures.items[kept++] = capture;
		invalid |= capture->status == STATUS_INVALID;
	}
	selection->unusable = selection->captures.count - kept;
	selection->captures.count = kept;
	drop_cluster_output(selection);
	if (kept && !selection->captures.count)
		table_fail(table, OUTCOME_NO_DATA,
			   _("No capture has that rank. Cluster output is read only on its own; name it directly."));
	else if (!kept && invalid)
		table_fail(table, OUTCOME_INVALID,
			   _("The data is invalid, for the profiler did not stop. Check that profiler.stop() is "
			     "reached and capture again, or pass --force to analyse what is there."));
	else if (!kept)
		table_fail(table, OUTCOME_UNPARSED,
			   _("The data has not been parsed yet. npuscope parse does that, as does P in the explorer."));
	return selection->captures.count > 0;
}

void selection_close(struct selection *selection)
{
	free(selection->captures.items);
}

struct selection selection_fork(const struct selection *selection)
{
	struct selection fork = { selection->dataset,	 selection->scope,	 selection->job,
				  table_new(SHAPE_ROWS), selection->byte_budget, .unusable = selection->unusable };
	EACH(capture, selection->captures)
		VECTOR_PUSH(fork.captures, *capture);
	return fork;
}

void selection_join(struct selection *selection, struct selection *fork)
{
	struct table *table = selection->table;
	EACH(note, fork->table->notes.list)
		if (note->severity > SEVERITY_INFO)
			notes_append(&table->notes, &(struct notes){ { note, 1 } });
	table->deferred_bytes = MAX(table->deferred_bytes, fork->table->deferred_bytes);
	table_release(fork->table);
	selection_close(fork);
}

/* Captures of one process slot share this. Loose files with no rank are taken as all different. */
static size_t identify(struct dictionary *identities, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	struct {
		int64_t rank, device;
		const void *place;
	} key = { settings->rank, NONE, NULL };
	if (settings->rank == NONE) {
		key.device = settings->device;
		key.place = capture->kind == CAPTURE_FILES ? (const void *)capture : settings->host;
	}
	return dictionary_add(identities, &key, sizeof(key));
}

void selection_keep_newest(struct selection *selection, enum record_kind kind)
{
	struct dictionary identities = { 0 };
	const struct capture **captures = selection->captures.items;
	size_t kept = 0;
	for (size_t i = 0; i < selection->captures.count; i++) {
		const struct capture *capture = captures[i];
		size_t slot = identify(&identities, capture);
		if (slot == kept) {
			captures[kept++] = capture;
			continue;
		}
		/* Names hold the time of capture and are in order, so the later one wins a tie. */
		const struct capture *older = capture;
		int fuller = (source_size(capture, kind) > 0) - (source_size(captures[slot], kind) > 0);
		if (fuller ? fuller > 0 : capture->settings.stopped_at >= captures[slot]->settings.stopped_at) {
			older = captures[slot];
			captures[slot] = capture;
		}
		notes_add(&selection->table->notes, SEVERITY_WARNING, older->path,
			  _("left out for a newer capture of the same rank; choose one with --capture"));
	}
	selection->captures.count = kept;
	dictionary_free(&identities);
}

struct walk {
	struct selection *selection;
	const struct reducer *reducer;
	void *context;
	VECTOR(const struct capture *) wanted, lacking;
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

static void run_batch(struct walk *walk)
{
	size_t count = MIN(walk->wanted.count - walk->first, BATCH_SIZE);
	walk->summaries = allocate(count, walk->reducer->summary_size);
	parallel_for(walk->selection->dataset->options.input.threads, count, reduce_one, walk);
	for (size_t i = 0; i < count; i++) {
		struct records *records = walk->records[i];
		if (records)
			notes_append(&walk->selection->table->notes, &records->notes);
		if (usable(records))
			walk->reducer->merge(walk->context, walk->summaries + i * walk->reducer->summary_size);
		else if (records && !records->failed)
			VECTOR_PUSH(walk->lacking, walk->wanted.items[walk->first + i]);
		walk->used += usable(records);
		walk->failed += records && records->failed;
		records_release(records);
	}
	free(walk->summaries);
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

static void state_coverage(const struct walk *walk)
{
	struct table *table = walk->selection->table;
	enum record_kind kind = walk->reducer->needs;
	struct buffer text = { 0 };
	add_capture_list(&text, walk->lacking.items, walk->lacking.count);
	if (walk->used && text.length)
		notes_add(&table->notes, SEVERITY_INFO, walk->lacking.count == 1 ? walk->lacking.items[0]->path : NULL,
			  _("%s: %s"), text.bytes, records_lack(kind));
	buffer_free(&text);
	size_t all = walk->selection->captures.count + walk->selection->unusable;
	if (walk->used < all)
		table->coverage = table_format(table, _("%zu of %zu ranks"), walk->used, all);
	if (job_unwanted(walk->selection->job))
		table_fail(table, OUTCOME_CANCELLED, _("Cancelled."));
	else if (!walk->used && table->deferred_bytes)
		table_fail(table, OUTCOME_NO_DATA, _("The data is large, and has not been read yet."));
	else if (!walk->used && walk->failed)
		table_fail(table, OUTCOME_NO_DATA, _("There is nothing to show: the files gave %s."),
			   records_lack(kind));
	else if (!walk->used && walk->lacking.count == 1 && walk->selection->dataset->survey.captures.count > 1)
		table_fail(table, OUTCOME_NO_DATA, _("Found %s in %s. %s"), records_lack(kind),
			   walk->lacking.items[0]->name, records_remedy(kind));
	else if (!walk->used)
		table_fail(table, OUTCOME_NO_DATA, _("Found %s. %s"), records_lack(kind), records_remedy(kind));
}

bool selection_reduce(struct selection *selection, const struct reducer *reducer, void *context)
{
	struct walk walk = { selection, reducer, context };
	choose_within_budget(&walk);
	EACH(capture, walk.wanted)
		dataset_await(selection->dataset, *capture, reducer->needs, +1);
	for (; walk.first < walk.wanted.count; walk.first += BATCH_SIZE)
		run_batch(&walk);
	EACH(capture, walk.wanted)
		dataset_await(selection->dataset, *capture, reducer->needs, -1);
	state_coverage(&walk);
	free(walk.wanted.items);
	free(walk.lacking.items);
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
