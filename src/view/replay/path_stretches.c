#include "view/replay/path_stretches.h"

#include "view/replay/changed_job.h"

/* These are shares of the step. */
static const double LONG_PIECE = 0.01; /* it is a stretch by itself */
static const double LEAST_STRETCH = 0.002; /* a shorter run joins what follows it on its rank */
static const double FULL_STRETCH = 0.05; /* a run ends once it is this long */

static bool on_same_rank(const struct path_part *a, const struct path_part *b)
{
	return a->capture == b->capture && a->rank == b->rank && a->device == b->device;
}

/* The index after the last part of the stretch that starts at `first`. */
static size_t stretch_end(const path_parts *parts, size_t first, double step)
{
	double length = 0;
	size_t end = first;

	while (end < parts->count && on_same_rank(&parts->items[first], &parts->items[end])) {
		double duration = (double)parts->items[end].duration;
		bool is_long = duration >= LONG_PIECE * step;
		if (is_long && length >= LEAST_STRETCH * step)
			break;

		length += duration;
		end++;
		if (is_long || length >= FULL_STRETCH * step)
			break;
	}

	return end;
}

static const char *name_of_part(const struct path_part *part)
{
	if (part->type)
		return part->type;
	return part->host ? part->host : part->name;
}

static void describe_stretch(struct path_stretch *stretch, const path_parts *parts, struct text_pool *pool)
{
	const struct path_part *first = &parts->items[stretch->first_piece];
	const struct path_part *end = first + stretch->piece_count;
	const struct path_part *longest[PATH_CAUSE_COUNT] = { 0 };
	double times[PATH_CAUSE_COUNT] = { 0 };
	double total = 0;

	stretch->cause = first->cause;
	longest[first->cause] = first;
	for (const struct path_part *part = first; part < end; part++) {
		total += part->time;
		times[part->cause] += part->time;
		if (!longest[part->cause] || part->time > longest[part->cause]->time)
			longest[part->cause] = part;
		if (times[part->cause] > times[stretch->cause])
			stretch->cause = part->cause;
	}

	stretch->cause_share = 100 * times[stretch->cause] / total;
	stretch->main_piece = (size_t)(longest[stretch->cause] - parts->items);
	stretch->name = intern(pool, name_of_part(longest[stretch->cause]));
}

/* A rank that took a replica's kernels is shown in that replica's timeline, whose times are only near its own. */
static void choose_timeline(struct path_stretch *stretch, const struct path_part *part, const struct graph *graph,
			    struct text_pool *pool)
{
	const struct capture *capture = NULL;
	EACH(rank, graph->ranks)
		if (rank->capture == part->capture && rank->device == part->device)
			capture = rank->from_replica ? rank->groups.capture : rank->capture;
	if (!capture)
		return;

	const char *name = intern(pool, capture->name);
	EACH(rank, graph->ranks) {
		if (rank->capture != capture || (capture == part->capture && rank->device != part->device))
			continue;

		stretch->capture = name;
		stretch->shown_rank = rank->number;
		stretch->device = rank->device;
		return;
	}
}

static void add_stretch(struct path_stretches *path, const path_parts *parts, size_t end, const struct changed_job *job)
{
	struct text_pool *pool = job->request->context->dataset->pool;
	const struct path_part *first = &parts->items[path->pieces.count];
	struct path_stretch stretch = {
		.rank = first->rank,
		.captured = first->capture != NULL,
		.shown_rank = NONE,
		.device = NONE,
		.first_piece = path->pieces.count,
		.piece_count = end - path->pieces.count,
	};
	describe_stretch(&stretch, parts, pool);
	if (first->capture)
		choose_timeline(&stretch, first, job->graph, pool);

	/* Parts that have no place of their own are laid end to end. */
	int64_t reached = 0;
	for (const struct path_part *part = first; part < parts->items + end; part++) {
		int64_t start = part->start == NONE ? reached : part->start;
		reached = start + part->duration;
		VECTOR_PUSH(path->pieces,
			    (struct path_piece){ .time = { .start = start, .end = reached }, .cause = part->cause });
	}

	stretch.time.start = path->pieces.items[stretch.first_piece].time.start;
	stretch.time.end = MAX(reached, stretch.time.start);
	VECTOR_PUSH(path->stretches, stretch);
}

/* A rank that was not captured is shown as the wait for it, which ends where the next stretch starts. */
static void place_before(struct path_stretches *path, struct path_stretch *stretch, const struct path_stretch *next)
{
	int64_t shift = next->time.start - stretch->time.end;
	stretch->capture = next->capture;
	stretch->shown_rank = next->shown_rank;
	stretch->device = next->device;
	stretch->time.start += shift;
	stretch->time.end += shift;

	for (size_t i = 0; i < stretch->piece_count; i++) {
		path->pieces.items[stretch->first_piece + i].time.start += shift;
		path->pieces.items[stretch->first_piece + i].time.end += shift;
	}
}

static void divide_path(struct path_stretches *path, const struct changed_job *job, const struct replay *replay)
{
	const struct scope *scope = &job->request->query->scope;
	double step = replayed_step(replay, scope);
	path_parts parts = path_edges(replay, scope);

	while (path->pieces.count < parts.count)
		add_stretch(path, &parts, stretch_end(&parts, path->pieces.count, step), job);
	free(parts.items);

	struct path_stretch *stretches = path->stretches.items;
	for (size_t next = path->stretches.count; next-- > 1;)
		if (!stretches[next - 1].capture)
			place_before(path, &stretches[next - 1], &stretches[next]);
}

static void release(void *context)
{
	struct path_stretches *path = context;
	free(path->pieces.items);
	free(path->stretches.items);
	free(path);
}

static void build(const struct request *request)
{
	struct path_stretches *path = allocate(1, sizeof(*path));
	request->table->source = (struct row_source){ .release = release, .context = path };

	struct changed_job job;
	struct replay replay = { 0 };
	if (changed_job_open(&job, request, 0) && replay_for_path(&job, &replay))
		divide_path(path, &job, &replay);

	replay_free(&replay);
	changed_job_close(&job);
}

const struct view path_stretches_view = {
	.name = "path-stretches",
	.title = N_("Critical path"),
	.help = N_("Calls on the critical path"),
	.needs = RECORDS_KERNELS,
	.build = build,
};
