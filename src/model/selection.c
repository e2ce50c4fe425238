#include "model/selection.h"

#include "base/number.h"
#include "base/sort.h"
#include "model/sources.h"
#include "scan/advice.h"

enum { LIST_LIMIT = 6 };

/* The ranks in order, which the caller frees; or NULL unless they tell the captures apart. */
static int64_t *distinct_ranks(const struct capture *const *captures, size_t count)
{
	int64_t *ranks = allocate(count, sizeof(*ranks));
	for (size_t i = 0; i < count; i++)
		ranks[i] = captures[i]->settings.rank;

	size_t distinct = sort_distinct(ranks, count);
	if (count && distinct == count && ranks[0] != NONE)
		return ranks;

	free(ranks);
	return NULL;
}

bool ranks_tell_apart(const struct capture *const *captures, size_t count)
{
	int64_t *ranks = distinct_ranks(captures, count);
	bool apart = ranks != NULL;
	free(ranks);
	return apart;
}

void add_capture_list(struct buffer *out, const struct capture *const *captures, size_t count)
{
	int64_t *ranks = distinct_ranks(captures, count);
	if (ranks) {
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
	EACH(capture, survey->captures) {
		if (!scope_has_capture(selection->scope, *capture))
			continue;

		notes_append(&table->notes, &(*capture)->notes);
		VECTOR_PUSH(selection->captures, *capture);
	}

	if (!survey->captures.count)
		table_fail(
			table, OUTCOME_NO_DATA,
			_("Found no profiling data in %s. Name a directory that holds *_ascend_pt, *_ascend_ms, PROF_* "
			  "or OPPROF_* captures, or a file such as kernel_details.csv; npuscope --demo needs none. "
			  "npuscope help capturing says how to make one."),
			selection->dataset->options.spelling);
	else if (!selection->captures.count && selection->scope->run)
		table_fail(table, OUTCOME_NO_DATA, _("No capture is of that run; npuscope show runs lists them."));
	else if (!selection->captures.count)
		table_fail(table, OUTCOME_NO_DATA,
			   _("No capture matches the ranks or name asked for; npuscope check --all lists them."));

	return selection->captures.count > 0;
}

static bool is_usable(const struct capture *capture)
{
	return capture->status == STATUS_VALID || capture->status == STATUS_UNCHECKED;
}

static bool has_family(const struct selection *selection, enum family family)
{
	EACH(capture, selection->captures)
		if ((*capture)->family == family)
			return true;

	return false;
}

/* Keeps the family that the question is about. Without it another stays, so that the question can say what it lacks. */
static void keep_one_family(struct selection *selection)
{
	const enum family preferred[] = { selection->family, FAMILY_JOB, FAMILY_KERNEL, FAMILY_HOST };

	size_t choice = 0;
	while (choice < COUNT_OF(preferred) && !has_family(selection, preferred[choice]))
		choice++;
	if (choice == COUNT_OF(preferred))
		return;

	size_t kept = 0;
	EACH(capture, selection->captures)
		if ((*capture)->family == preferred[choice])
			selection->captures.items[kept++] = *capture;
	selection->captures.count = kept;
}

/* A GPU capture beside an NPU's is a baseline, and no rank of the same job. */
static void drop_gpu_baseline(struct selection *selection)
{
	struct notes *notes = &selection->table->notes;
	size_t gpus = 0;
	size_t unranked = 0;
	EACH(capture, selection->captures) {
		if (!capture_is_gpu(*capture))
			continue;

		gpus++;
		if ((*capture)->settings.rank == NONE)
			unranked++;
	}

	if (gpus == selection->captures.count) {
		if (unranked > 1)
			notes_add(notes, SEVERITY_WARNING, NULL,
				  _("%zu GPU captures name no rank, and are taken as ranks of one job; if they are "
				    "not, choose one with --capture"),
				  unranked);
		return;
	}

	size_t kept = 0;
	EACH(capture, selection->captures) {
		if (capture_is_gpu(*capture))
			notes_add(notes, SEVERITY_WARNING, (*capture)->files.items[0].path,
				  _("a GPU capture, left out beside the NPU's; see it with --capture, or compare them "
				    "with npuscope diff"));
		else
			selection->captures.items[kept++] = *capture;
	}
	selection->captures.count = kept;
}

static void note_status(struct notes *notes, const struct capture *capture, bool used)
{
	struct buffer text = { 0 };
	add_advice(&text, capture);

	if (used) {
		notes_add(notes, SEVERITY_WARNING, capture->path, _("analysed all the same. %s"), buffer_text(&text));
	} else {
		bool has_command = capture->status == STATUS_UNPARSED && !capture->digest;
		buffer_add(&text, has_command ? _(" Its command is: ") : " ");
		add_next_step(&text, capture);
		notes_add(notes, SEVERITY_WARNING, capture->path, _("left out. %s"), buffer_text(&text));
	}

	buffer_free(&text);
}

/* False if that failed the table, because none is left. */
static bool drop_unusable(struct selection *selection)
{
	bool any_invalid = false;
	size_t kept = 0;
	EACH(listed, selection->captures) {
		const struct capture *capture = *listed;
		bool forced = capture->status == STATUS_INVALID && selection->dataset->options.force;
		bool used = is_usable(capture) || forced;
		any_invalid |= capture->status == STATUS_INVALID;

		if (!is_usable(capture) || capture->invalid_parent)
			note_status(&selection->table->notes, capture, used);
		if (used)
			selection->captures.items[kept++] = capture;
	}
	selection->unusable = selection->captures.count - kept;
	selection->captures.count = kept;

	if (!kept && any_invalid)
		table_fail(selection->table, OUTCOME_INVALID,
			   _("The data is invalid, for the profiler did not stop. Check that profiler.stop() is "
			     "reached and capture again (npuscope help capturing), or pass --force to analyse what is "
			     "there."));
	else if (!kept)
		table_fail(selection->table, OUTCOME_UNPARSED,
			   _("The data has not been parsed yet. npuscope parse does that, as does P in the explorer."));

	return kept > 0;
}

/* Whether the scope has a capture of a single rank, whichever ranks it asks for. */
static bool has_rank_captures(const struct selection *selection)
{
	struct scope any_rank = *selection->scope;
	any_rank.ranks = NULL;

	EACH(listed, selection->dataset->survey.captures) {
		const struct capture *capture = *listed;
		if (!is_usable(capture) || capture_is_cluster(capture) || !scope_has_capture(&any_rank, capture))
			continue;
		if (capture->kind != CAPTURE_FILES || capture_reports_steps(capture))
			return true;
	}

	return false;
}

/* Cluster output is made from the ranks' captures, and would count them twice. False if that failed the table. */
static bool drop_cluster_output(struct selection *selection)
{
	if (!has_rank_captures(selection))
		return true;

	size_t kept = 0;
	EACH(capture, selection->captures)
		if (!capture_is_cluster(*capture))
			selection->captures.items[kept++] = *capture;
	selection->captures.count = kept;

	if (!kept)
		table_fail(selection->table, OUTCOME_NO_DATA,
			   _("No capture has that rank. Cluster output is read only on its own; name it directly."));
	return kept > 0;
}

bool selection_open(struct selection *selection)
{
	if (!selection_open_all(selection))
		return false;

	keep_one_family(selection);
	if (!selection->keeps_gpu_runs)
		drop_gpu_baseline(selection);
	return drop_unusable(selection) && drop_cluster_output(selection);
}

void selection_close(struct selection *selection)
{
	free(selection->captures.items);
}

void selection_take_holders(struct selection *selection, enum record_kind kind)
{
	/* Loose host files have no rank, so only a capture's name and the run can narrow them. */
	struct scope by_name = { .capture = selection->scope->capture, .run = selection->scope->run };
	selection->captures.count = 0;
	selection->unusable = 0;

	EACH(capture, selection->dataset->survey.captures) {
		const struct scope *scope = (*capture)->family == FAMILY_HOST ? &by_name : selection->scope;
		if (scope_has_capture(scope, *capture) && source_size(*capture, kind))
			VECTOR_PUSH(selection->captures, *capture);
	}
}

void selection_copy_captures(struct selection *to, const struct selection *from)
{
	to->captures.count = 0;
	EACH(capture, from->captures)
		VECTOR_PUSH(to->captures, *capture);

	to->unusable = from->unusable;
}

struct selection selection_fork(const struct selection *selection)
{
	struct selection fork = {
		.dataset = selection->dataset,
		.scope = selection->scope,
		.job = selection->job,
		.table = table_new(SHAPE_ROWS),
		.byte_budget = selection->byte_budget,
		.family = selection->family,
	};

	selection_copy_captures(&fork, selection);
	return fork;
}

void selection_join(struct selection *selection, struct selection *fork)
{
	struct table *table = selection->table;
	notes_append_warnings(&table->notes, &fork->table->notes);
	table->deferred_bytes = MAX(table->deferred_bytes, fork->table->deferred_bytes);

	table_release(fork->table);
	selection_close(fork);
}

/* Numbers the process that a capture is of: by its rank, or else its host and device. Loose files all differ. */
static size_t process_number(struct dictionary *processes, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	struct {
		int64_t rank, device;
		const void *place;
	} key = { .rank = settings->rank, .device = NONE };

	if (settings->rank == NONE) {
		key.device = settings->device;
		key.place = capture->kind == CAPTURE_FILES ? (const void *)capture : settings->host;
	}

	return dictionary_add(processes, &key, sizeof(key));
}

/* Names hold the time of capture and are in order, so the one listed later wins a tie. */
static bool replaces(const struct capture *later, const struct capture *earlier, enum record_kind kind)
{
	bool later_has_records = source_size(later, kind) > 0;
	bool earlier_has_records = source_size(earlier, kind) > 0;
	if (later_has_records != earlier_has_records)
		return later_has_records;

	return later->settings.stopped_at >= earlier->settings.stopped_at;
}

void selection_keep_newest(struct selection *selection, enum record_kind kind)
{
	struct dictionary processes = { 0 };
	const struct capture **captures = selection->captures.items;
	size_t kept = 0;

	for (size_t i = 0; i < selection->captures.count; i++) {
		const struct capture *capture = captures[i];
		size_t process = process_number(&processes, capture);
		if (process == kept) {
			captures[kept++] = capture;
			continue;
		}

		const struct capture *left_out = capture;
		if (replaces(capture, captures[process], kind)) {
			left_out = captures[process];
			captures[process] = capture;
		}
		notes_add(&selection->table->notes, SEVERITY_WARNING, left_out->path,
			  _("left out for a newer capture of the same rank; choose one with --capture"));
	}

	selection->captures.count = kept;
	dictionary_free(&processes);
}

void refuse_digest(struct table *table, const struct capture *capture)
{
	table_fail(table, OUTCOME_NO_DATA,
		   _("That needs the raw data, and a digest holds only totals. Open the capture on its host, or copy "
		     "it beside the digests: %s"),
		   capture->origin);
}

void refuse_for_lack(const struct selection *selection, enum record_kind kind)
{
	table_fail(selection->table, OUTCOME_NO_DATA, _("Found %s. %s See npuscope help capturing."),
		   records_lack(kind), records_remedy(kind, selection_is_on_gpus(selection)));
}

void refuse_unread(struct table *table)
{
	table_fail(table, OUTCOME_NO_DATA, _("The data is large, and has not been read yet."));
}

bool selection_has_digest(const struct selection *selection)
{
	EACH(capture, selection->captures)
		if ((*capture)->digest)
			return true;

	return false;
}

bool selection_is_on_gpus(const struct selection *selection)
{
	return captures_are_on_gpus(selection->captures.items, selection->captures.count);
}
