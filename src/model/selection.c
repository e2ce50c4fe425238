#include "model/selection.h"

#include "base/number.h"
#include "base/sort.h"
#include "model/sources.h"
#include "scan/advice.h"

enum { LIST_LIMIT = 6 };

/* In order, for the caller to free; NULL unless they tell the captures apart. */
static int64_t *distinct_ranks(const struct capture *const *captures, size_t count)
{
	int64_t *ranks = allocate(count, sizeof(*ranks));
	for (size_t i = 0; i < count; i++)
		ranks[i] = captures[i]->settings.rank;
	if (count && sort_distinct(ranks, count) == count && ranks[0] != NONE)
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
	if (capture->status == STATUS_UNPARSED && !capture->digest)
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
	notes_append_warnings(&table->notes, &fork->table->notes);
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

void refuse_for_lack(struct table *table, enum record_kind kind)
{
	table_fail(table, OUTCOME_NO_DATA, _("Found %s. %s"), records_lack(kind), records_remedy(kind));
}

void refuse_unread(struct table *table)
{
	table_fail(table, OUTCOME_NO_DATA, _("The data is large, and has not been read yet."));
}
