#include "analysis/replay/remedy.h"

#include <math.h>

#include "analysis/replay/change.h"
#include "analysis/replay/even_out.h"
#include "analysis/replay/path.h"

/* Names one kind of work. Texts are interned, so their addresses tell them apart. */
struct work_key {
	int64_t parts[1 + SIGNATURE_TEXT_COUNT];
	size_t count;
};

/* The rules group kernels by all their texts but the blocks of a mixed kernel. */
static struct work_key kernel_key(const char *const *texts)
{
	struct work_key key = { .parts = { ACTIVITY_KERNEL }, .count = 1 };
	for (enum signature_text which = 0; which < SIGNATURE_TEXT_COUNT; which++)
		if (which != SIGNATURE_MIX_BLOCKS)
			key.parts[key.count++] = (intptr_t)texts[which];

	return key;
}

static struct work_key kernel_alone_key(const char *const *texts)
{
	struct work_key key = kernel_key(texts);
	key.parts[key.count++] = true;
	return key;
}

/* A collective's index depends on the steps in scope, so it is named by its last arrival. */
static struct work_key transfer_key(const struct collectives *collectives, const struct collective *collective,
				    int64_t rank)
{
	const struct collective_call *last = &shortest_call(collectives, collective)->call;
	return (struct work_key){ .parts = { ACTIVITY_TRANSFER, (intptr_t)last->name, last->start, rank }, .count = 4 };
}

static struct work_key host_key(enum idle_cause cause, enum fusable fusable)
{
	return (struct work_key){ .parts = { ACTIVITY_HOST_WORK, cause, fusable }, .count = 3 };
}

static struct work_key gap_key(uint32_t gap_class)
{
	return (struct work_key){ .parts = { ACTIVITY_GAP, gap_class }, .count = 2 };
}

static double *saving_for(struct remedy *remedy, struct work_key key)
{
	size_t number = NUMBER_FOR(&remedy->work, key.parts, key.count * sizeof(*key.parts), remedy->saved, 0);
	return &remedy->saved.items[number];
}

static double saved_of(const struct remedy *remedy, struct work_key key)
{
	size_t number = dictionary_find(&remedy->work, key.parts, key.count * sizeof(*key.parts));
	return number == NOT_FOUND ? 0 : remedy->saved.items[number];
}

void save_kernel_share(struct remedy *remedy, const char *const *texts, double share)
{
	*saving_for(remedy, kernel_key(texts)) += share;
	remedy->saves_kernels = true;
}

void save_kernel_share_alone(struct remedy *remedy, const char *const *texts, double share)
{
	*saving_for(remedy, kernel_alone_key(texts)) = share;
}

double kernel_share_saved(const struct remedy *remedy, const char *const *texts)
{
	return saved_of(remedy, kernel_key(texts));
}

void save_transfer_time(struct remedy *remedy, const struct collectives *collectives, const struct rank_call *rank_call,
			double ns)
{
	int64_t rank = rank_of(collectives, rank_call)->number;
	double *saved = saving_for(remedy, transfer_key(collectives, collective_of(collectives, rank_call), rank));

	/* Ranks without numbers share a key. */
	*saved = MAX(*saved, ns);
	remedy->saves_transfers = true;
}

void save_host_share(struct remedy *remedy, enum idle_cause cause, enum fusable fusable, double share)
{
	*saving_for(remedy, host_key(cause, fusable)) += share;
	remedy->saves_host = true;
}

void save_gap_share(struct remedy *remedy, uint32_t gap_class, double share)
{
	*saving_for(remedy, gap_key(gap_class)) += share;
	remedy->saves_host = true;
}

bool remedy_is_empty(const struct remedy *remedy)
{
	return remedy->action == REMEDY_ONLY_SAVES && !remedy->saved.count;
}

void remedy_free(struct remedy *remedy)
{
	dictionary_free(&remedy->work);
	free(remedy->saved.items);
	*remedy = (struct remedy){ 0 };
}

struct compilation {
	const struct graph *graph;
	const struct collectives *collectives;
	double *on_time_shares; /* the share of each activity that is left once the late ranks are on time */
};

static double transfer_share(const struct compilation *compilation, const struct remedy *remedy,
			     const struct activity *activity)
{
	const struct collectives *collectives = compilation->collectives;
	uint32_t index = compilation->graph->transfers.items[activity->transfer].collective;
	if (!collectives || index >= collectives->list.count || activity->total <= 0)
		return 0;

	int64_t rank = compilation->graph->ranks.items[activity->rank].number;
	return saved_of(remedy, transfer_key(collectives, &collectives->list.items[index], rank)) /
	       (double)activity->total;
}

/* The host's pace must not hold back any of the gaps that shrink. */
static double pace_share(const struct remedy *remedy)
{
	double share = 0;
	for (uint32_t gap_class = 0; gap_class < GAP_CLASS_COUNT; gap_class++)
		share = fmax(share, saved_of(remedy, gap_key(gap_class)));

	return share;
}

static double host_share(const struct remedy *remedy, const struct activity *activity)
{
	if (activity->kind == ACTIVITY_HOST_WORK)
		return saved_of(remedy, host_key(activity->host.cause, activity->host.fusable));
	if (activity->kind == ACTIVITY_GAP)
		return saved_of(remedy, gap_key(activity->gap_class));
	if (activity->kind == ACTIVITY_HOST_PACE)
		return pace_share(remedy);
	if (activity->kind == ACTIVITY_COPY)
		return saved_of(remedy, host_key(IDLE_COPY, FUSABLE_NONE));

	bool lies_between_tasks = activity->kind == ACTIVITY_LATENCY && activity->latency >= LATENCY_KERNEL_TO_KERNEL &&
				  activity->latency <= LATENCY_OTHER_TO_OTHER;
	if (lies_between_tasks)
		return saved_of(remedy, host_key(IDLE_LATENCY, FUSABLE_NONE));

	/* The task queue's latencies go with the work of launching. */
	if (activity->kind == ACTIVITY_LATENCY && cause_of_activity(activity) == PATH_HOST)
		return saved_of(remedy, host_key(IDLE_LAUNCH, FUSABLE_NONE));
	return 0;
}

static double saved_share(const struct compilation *compilation, const struct remedy *remedy,
			  const struct activity *activity)
{
	if (activity->kind == ACTIVITY_TRANSFER)
		return remedy->saves_transfers ? transfer_share(compilation, remedy, activity) : 0;
	if (activity->kind != ACTIVITY_KERNEL)
		return remedy->saves_host ? host_share(remedy, activity) : 0;

	const struct signature *signature =
		remedy->saves_kernels ? signature_of_activity(compilation->graph, activity) : NULL;
	return signature ? kernel_share_saved(remedy, signature->texts) : 0;
}

static void put_unnamed_ranks_on_time(struct scenario *scenario)
{
	EACH(peer, scenario->graph->peers)
		if (peer->number == NONE)
			set_peer_policy(scenario, peer, UNCAPTURED_ON_TIME);
}

static void put_host_on_time(struct scenario *scenario, const char *host)
{
	EACH(rank, scenario->graph->ranks)
		if (rank->capture->settings.host == host && rank->number != NONE)
			put_rank_on_time(scenario, rank->number);
}

static void drop_synchronisations(struct scenario *scenario)
{
	for (size_t i = 0; i < scenario->graph->activities.count; i++) {
		const struct activity *activity = &scenario->graph->activities.items[i];
		if (activity->kind != ACTIVITY_LATENCY)
			continue;

		if (activity->latency == LATENCY_SYNC || activity->latency == LATENCY_DRAIN)
			scenario->scales[i] = NAN;
	}
}

static void take_action(struct scenario *scenario, const struct remedy *remedy)
{
	if (remedy->action == REMEDY_RANK_ON_TIME)
		put_rank_on_time(scenario, remedy->rank);
	else if (remedy->action == REMEDY_UNNAMED_RANKS_ON_TIME)
		put_unnamed_ranks_on_time(scenario);
	else if (remedy->action == REMEDY_EVEN_STAGES)
		even_out_stages(scenario);
	else if (remedy->action == REMEDY_EVEN_EXPERTS)
		even_out_experts(scenario);
	else if (remedy->action == REMEDY_EVEN_DATA)
		even_out_data(scenario);
	else if (remedy->action == REMEDY_HOST_ON_TIME)
		put_host_on_time(scenario, remedy->host);
	else if (remedy->action == REMEDY_NO_SYNCHRONISATION)
		drop_synchronisations(scenario);
}

static bool can_split_layers(const struct graph *graph)
{
	struct pipeline pipeline = pipeline_of(graph);

	return pipeline.stages > 1 && pipeline_has_layers(&pipeline);
}

/* What a late rank sheds becomes a saving, so that it adds up with what other fixes save of the rest. */
static void compile_action(struct compilation *compilation, const struct remedy *remedy, struct fix *fix)
{
	const struct graph *graph = compilation->graph;
	if (remedy->action == REMEDY_EVEN_STAGES && can_split_layers(graph)) {
		fix->takes_best_split = true;
		return;
	}

	struct scenario changed = scenario_new(graph, UNCAPTURED_ALIKE);
	take_action(&changed, remedy);
	fix->may_overshoot = remedy->action == REMEDY_EVEN_STAGES;

	for (uint32_t i = 0; i < graph->activities.count; i++) {
		double scale = changed.scales[i];
		if (scale == 1 || graph->activities.items[i].kind == ACTIVITY_ARRIVAL)
			continue;

		struct adjustment adjustment = { .activity = i, .scale = scale };
		bool sheds_lateness = remedy->action == REMEDY_RANK_ON_TIME || remedy->action == REMEDY_HOST_ON_TIME;
		if (sheds_lateness && scale < 1) {
			adjustment = (struct adjustment){ .activity = i, .scale = 1, .saving = 1 - scale };
			compilation->on_time_shares[i] = scale;
		}
		VECTOR_PUSH(fix->adjustments, adjustment);
	}

	scenario_free(&changed);
}

static void compile_savings(const struct compilation *compilation, const struct remedy *remedy, struct fix *fix)
{
	for (uint32_t i = 0; i < compilation->graph->activities.count; i++) {
		const struct activity *activity = &compilation->graph->activities.items[i];
		double share = saved_share(compilation, remedy, activity);
		if (share <= 0)
			continue;

		struct adjustment adjustment = {
			.activity = i,
			.scale = 1,
			.saving = MIN(share, 1) * compilation->on_time_shares[i],
		};
		const struct signature *signature = signature_of_activity(compilation->graph, activity);
		if (signature)
			adjustment.least_saving =
				saved_of(remedy, kernel_alone_key(signature->texts)) * compilation->on_time_shares[i];
		VECTOR_PUSH(fix->adjustments, adjustment);
	}
}

struct fix *compile_remedies(const struct graph *graph, const struct collectives *collectives,
			     const struct remedy *const *remedies, size_t count)
{
	struct fix *fixes = allocate(count, sizeof(*fixes));
	struct compilation compilation = {
		.graph = graph,
		.collectives = collectives,
		.on_time_shares = allocate(graph->activities.count, sizeof(double)),
	};
	for (size_t i = 0; i < graph->activities.count; i++)
		compilation.on_time_shares[i] = 1;

	for (size_t i = 0; i < count; i++)
		if (remedies[i]->action != REMEDY_ONLY_SAVES)
			compile_action(&compilation, remedies[i], &fixes[i]);
	for (size_t i = 0; i < count; i++)
		if (remedies[i]->saved.count)
			compile_savings(&compilation, remedies[i], &fixes[i]);

	free(compilation.on_time_shares);
	return fixes;
}

bool fix_is_empty(const struct fix *fix)
{
	return !fix->adjustments.count && !fix->takes_best_split;
}

void fixes_free(struct fix *fixes, size_t count)
{
	for (size_t i = 0; i < count; i++)
		free(fixes[i].adjustments.items);

	free(fixes);
}

/* The rank is no longer an input, and keeps what the fix leaves of its lateness. */
static void reduce_lateness(struct scenario *scenario, const struct uncaptured_peer *peer, double extent)
{
	bool is_on_time = isnan(scenario->scales[peer->arrival]) && isnan(scenario->scales[peer->lateness]);
	if (extent >= 1 || is_on_time) {
		set_peer_policy(scenario, peer, UNCAPTURED_ON_TIME);
		return;
	}

	set_peer_policy(scenario, peer, UNCAPTURED_ALIKE);
	scenario->scales[peer->lateness] = 1 - extent;
}

void apply_fix(struct scenario *scenario, const struct fix *fix, double extent)
{
	const struct graph *graph = scenario->graph;
	if (fix->takes_best_split && extent > 0)
		scenario->pipeline_change.best_split = true;

	EACH(adjustment, fix->adjustments) {
		const struct activity *activity = &graph->activities.items[adjustment->activity];
		double *scale = &scenario->scales[adjustment->activity];
		scenario->savings[adjustment->activity] += extent * adjustment->saving;
		double *least_saving = &scenario->least_savings[adjustment->activity];
		*least_saving = fmax(*least_saving, extent * adjustment->least_saving);

		if (activity->kind == ACTIVITY_LATENESS)
			reduce_lateness(scenario, &graph->peers.items[activity->peer], extent);
		else if (!isnan(adjustment->scale))
			*scale *= fmax(1 + extent * (adjustment->scale - 1), 0);
		else if (extent >= 1)
			*scale = NAN;
		else if (activity->kind == ACTIVITY_HOST_PACE)
			*scale *= 1 - extent;
	}
}
