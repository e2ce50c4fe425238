#include "wording/replay.h"

#include <math.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "wording/pipeline.h"

static bool has_step_in_scope(const struct graph *graph, const struct scope *scope)
{
	EACH(rank, graph->ranks)
		EACH(window, rank->windows)
			if (window_is_in_scope(window, scope))
				return true;

	return false;
}

const struct graph *graph_or_refusal(struct selection *selection, struct graph_options options)
{
	const struct graph *graph = graph_of(selection, options);
	struct table *table = selection->table;
	if (!graph)
		return NULL;

	if (graph->quality.exchanges_unpaired)
		table_fail(table, OUTCOME_NO_DATA,
			   _("The step cannot be replayed: more than two ranks send and receive on one communicator, "
			     "and the times of their calls do not show which belong together."));
	else if (!graph_is_trusted(&graph->quality))
		table_fail(table, OUTCOME_NO_DATA,
			   _("The step cannot be replayed: %.0f%% of its critical path follows from no call that was "
			     "recorded."),
			   100 * MAX(graph->quality.unexplained, fabs(graph->quality.free_error)));
	else if (!has_step_in_scope(graph, selection->scope) && graph->sample.steps)
		table_fail(table, OUTCOME_NO_DATA,
			   _("Only the first %" PRId64 " steps fit the memory limit, and none of them is asked for; "
			     "raise --memory-limit, or choose fewer ranks."),
			   graph->sample.steps);
	else if (!has_step_in_scope(graph, selection->scope))
		table_fail(table, OUTCOME_NO_DATA,
			   _("No step matches the ranks, steps or phase asked for; npuscope show steps lists them."));
	else
		return graph;

	analysis_release(graph);
	return NULL;
}

static const char *const host_lacks[HOST_LACK_COUNT] = {
	[HOST_NOT_RECORDED] = N_("there is no trace or database with the host's calls"),
	[HOST_TOO_LARGE] = N_("the host's calls are too many to replay; choose fewer ranks with --rank"),
	[HOST_GRAPH_LAUNCHES] = N_("the job launches whole graphs, whose tasks have no launches of their own"),
	[HOST_TASKS_MISSING] = N_("the trace lacks kernels that the kernel table has"),
	[HOST_LAUNCHES_MISSING] = N_("most kernels have no recorded launch"),
};

static void note_host_lack(struct notes *notes, const struct graph *graph, enum host_lack lack)
{
	size_t count = 0;
	EACH(rank, graph->ranks)
		if (rank->host_lack == lack)
			count++;
	if (!count)
		return;

	struct buffer reason = { 0 };
	if (lack == HOST_INEXACT)
		buffer_format(&reason,
			      _("a replay with the host misses the step by %.1f%% and leaves %.1f%% unexplained, where "
				"the limits are %.0f%% and %.0f%%"),
			      100 * graph->refused.free_error, 100 * graph->refused.unexplained, 100 * MOST_FREE_ERROR,
			      100 * MOST_UNEXPLAINED);
	else
		buffer_add(&reason, _(host_lacks[lack]));

	notes_add(notes, lack == HOST_NOT_RECORDED ? SEVERITY_INFO : SEVERITY_WARNING, NULL,
		  _("%zu of %zu ranks are replayed from kernels alone, so every gap counts as the host's: %s"), count,
		  graph->ranks.count, buffer_text(&reason));
	buffer_free(&reason);
}

typedef VECTOR(int64_t) rank_numbers;

/* Frees the list. The format takes the ranks. */
static void note_ranks(struct notes *notes, rank_numbers *ranks, const char *format)
{
	enum { LIST_LIMIT = 8 };

	struct buffer list = { 0 };
	if (ranks->count) {
		add_number_list(&list, ranks->items, sort_distinct(ranks->items, ranks->count), LIST_LIMIT);
		notes_add(notes, SEVERITY_INFO, NULL, format, buffer_text(&list));
	}

	buffer_free(&list);
	free(ranks->items);
}

static void note_sample(struct notes *notes, const struct graph_sample *sample)
{
	if (sample->ranks < sample->all_ranks)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("to keep within the memory limit, only the first %zu of %zu ranks are replayed"),
			  sample->ranks, sample->all_ranks);
	if (sample->steps)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("to keep within the memory limit, only the first %" PRId64 " of %" PRId64
			    " steps are replayed"),
			  sample->steps, sample->all_steps);
}

static void note_rough_fit(struct notes *notes, const struct graph_quality *quality)
{
	if (fabs(quality->free_error) > MOST_FREE_ERROR / 2 || quality->unexplained > MOST_UNEXPLAINED / 2)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("the replay fits this capture poorly, so take its answers as rough"));

	if (quality->transfers_hide_waits)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("some calls lack their other ranks, so waiting for those counts as transfer, and a faster "
			    "network may gain far less"));
}

static void note_unnamed_peers(struct notes *notes, const struct graph *graph)
{
	EACH(peer, graph->peers)
		if (peer->sets_pace && peer->number == NONE)
			notes_add(notes, SEVERITY_WARNING, NULL,
				  _("calls wait for ranks that were not captured, which no change reaches, so gains "
				    "may be larger"));
}

void note_replay_coverage(struct notes *notes, const struct graph *graph)
{
	note_sample(notes, &graph->sample);

	rank_numbers copied = { 0 };
	EACH(rank, graph->ranks)
		if (rank->from_replica && rank->number != NONE)
			VECTOR_PUSH(copied, rank->number);
	note_ranks(notes, &copied, _("ranks with no kernel table take the kernels and the changes of a replica: %s"));
}

void note_replay_limits(struct notes *notes, const struct graph *graph)
{
	for (enum host_lack lack = 0; lack < HOST_LACK_COUNT; lack++)
		if (lack != HOST_USED)
			note_host_lack(notes, graph, lack);
	note_replay_coverage(notes, graph);
	note_rough_fit(notes, &graph->quality);
	note_unnamed_peers(notes, graph);

	rank_numbers inputs = { 0 };
	EACH(peer, graph->peers)
		if (peer->stays_as_measured)
			VECTOR_PUSH(inputs, peer->number);
	note_ranks(notes, &inputs,
		   _("ranks that are late and were not captured arrive as measured, unless they are put on time: %s"));

	if (graph->quality.guessed_waits)
		notes_add(notes, SEVERITY_INFO, NULL,
			  _("%" PRId64 " of %" PRId64 " event waits were too short to show their event, and are taken "
			    "to wait for the last one recorded"),
			  graph->quality.guessed_waits, graph->quality.event_waits);
	if (graph->quality.cycles)
		notes_add(notes, SEVERITY_WARNING, NULL,
			  _("%" PRId64 " inferred dependencies formed cycles, and were dropped"),
			  graph->quality.cycles);
}

void add_replay_quality(struct buffer *out, const struct graph *graph)
{
	const struct graph_quality *quality = &graph->quality;
	start_sentence(out);

	if (!graph_has_tier(graph, TIER_HOST)) {
		buffer_format(
			out,
			_("Replayed from kernels alone, with gaps as measured: error %+.2f%%, unexplained %.1f%%."),
			100 * quality->free_error, 100 * quality->unexplained);
		start_sentence(out);
		buffer_add(out, _("Gains are rough where the host nearly sets the pace."));
		return;
	}

	struct buffer start_error = { 0 };
	add_duration(&start_error, llround(quality->start_error));
	buffer_format(
		out,
		_("Replayed with the host: error %+.2f%% in the step and %s in a typical start, unexplained %.1f%%."),
		100 * quality->free_error, buffer_text(&start_error), 100 * quality->unexplained);
	buffer_free(&start_error);
}

static void add_fault(struct buffer *out, const struct change *change, enum change_fault fault)
{
	const struct conditions *conditions = &change->conditions;
	const struct condition *last = &conditions->items[conditions->count ? conditions->count - 1 : 0];

	if (fault == CHANGE_HAS_BAD_SPEED) {
		buffer_add(out, _("Its speed must be a number from 0.001 up, or inf."));
	} else if (fault == CHANGE_HAS_BAD_RANK) {
		buffer_add(out, _("Its rank must be a number, or all."));
	} else if (fault == CHANGE_HAS_BAD_LAYERS) {
		buffer_format(out, _("It needs the word best, or a number up to %d for each of at most %d stages."),
			      MOST_LAYERS, MOST_STAGES);
	} else if (fault == CHANGE_HAS_BAD_MICRO_BATCHES) {
		buffer_format(out, _("It needs a number from 1 to %d."), MOST_MICRO_BATCHES);
	} else if (fault == CHANGE_HAS_BAD_VALUE) {
		buffer_format(out, _("\"%s\" is not a value of %s."), last->value, last->column);
	} else if (fault == CHANGE_HAS_UNKNOWN_KEY) {
		buffer_format(out, _("%s is not one of its keys:"), last->column);
		for (enum call_key key = 0; key < KEY_COUNT; key++)
			if (change->kind == CHANGE_KERNELS || key == KEY_NAME)
				buffer_format(out, " %s", call_key_columns[key].id);
		buffer_add(out, " op.");
	}
}

bool parse_change_or_refusal(struct change *change, const char *text, struct text_pool *pool, struct buffer *refusal)
{
	enum change_fault fault = change_parse(change, text, pool);
	if (fault == CHANGE_IS_VALID)
		return true;

	buffer_format(refusal, _("\"%s\" is not a change."), text);
	if (fault != CHANGE_HAS_NO_FORM) {
		start_sentence(refusal);
		add_fault(refusal, change, fault);
	}

	start_sentence(refusal);
	buffer_add(refusal,
		   _("The forms are host:F, network:F, KEY=VALUE[+KEY=VALUE]:F, op=COLLECTIVE:F, on-time:RANK, "
		     "layers:N,N,..., micro-batches:N and fix:FINDING, where F is how many times as fast, such as 2, "
		     "0.5 or inf."));
	return false;
}

static void refuse_pipeline_change(struct table *table, const struct change *change, enum change_effect effect,
				   const struct graph *graph)
{
	struct pipeline pipeline = pipeline_of(graph);
	struct buffer reason = { 0 };

	if (effect == CHANGE_HAS_OTHER_STAGES) {
		struct buffer layers = { 0 };
		add_layer_list(&layers, &pipeline);
		buffer_format(&reason, _("It needs a number for each stage; they now have %s."), buffer_text(&layers));
		buffer_free(&layers);
	} else if (effect == CHANGE_LACKS_LAYERS) {
		buffer_add(&reason, _("The layers cannot be counted: a stage runs no attention kernel, or not the same "
				      "number in every pass."));
	} else {
		add_pipeline_fault(&reason, &pipeline);
	}

	table_fail(table, OUTCOME_NO_DATA, _("%s cannot be predicted. %s"), change->text, buffer_text(&reason));
	buffer_free(&reason);
}

void refuse_change(struct table *table, const struct change *change, enum change_effect effect,
		   const struct graph *graph)
{
	if (change->kind == CHANGE_PIPELINE) {
		refuse_pipeline_change(table, change, effect, graph);
		return;
	}

	const char *format = _("%s matches no kernel; npuscope show operators lists them.");
	if (effect == CHANGE_LACKS_RANK)
		format = _("%s names a rank that is neither captured nor waited for.");
	else if (effect == CHANGE_LACKS_KERNELS)
		format = _("%s names a rank with no kernel table. Name a rank of its stage that has one, and both "
			   "change.");
	else if (effect == CHANGE_LACKS_PEER)
		format = _("%s needs the kernels of another rank of the same pipeline stage, to see what is on time.");
	else if (change->kind == CHANGE_ON_TIME)
		format = _("%s changes nothing, since no call waited for a rank that was not captured.");
	else if (change->kind == CHANGE_FINDING)
		format = _("%s names no finding whose fix can be replayed; npuscope show findings lists them.");
	else if (change->kind != CHANGE_KERNELS)
		format = _("%s matches no communication call; npuscope show collectives lists them.");

	table_fail(table, OUTCOME_NO_DATA, format, change->text);
}

enum path_cause path_cause_named(const char *name)
{
	for (enum path_cause cause = 0; cause < PATH_CAUSE_COUNT; cause++)
		if (text_equal(name, path_cause_name(cause)))
			return cause;

	return PATH_UNEXPLAINED;
}

enum colour cause_colour(enum path_cause cause)
{
	switch (cause) {
	case PATH_COMPUTE:
		return COLOUR_COMPUTING;
	case PATH_TRANSFER:
		return COLOUR_COMMUNICATION;
	case PATH_LATE_RANK:
		return COLOUR_WAITING;
	default:
		return COLOUR_FREE;
	}
}
