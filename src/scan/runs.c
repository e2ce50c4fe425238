#include "scan/runs.h"

#include <ctype.h>

#include "base/dictionary.h"
#include "base/text.h"
#include "read/opprof/opprof.h"
#include "scan/role_names.h"

/* The ranks of one job stop their profilers within this time of each other. */
#define MOST_STOP_SKEW_NS (INT64_C(600) * 1000000000)

/* Numbered ranks may be on hosts whose clocks are far apart. */
#define MOST_CLOCK_SKEW_NS (INT64_C(24) * 3600 * 1000000000)

/* The captures below one entry of the input. */
struct entry_captures {
	const char *name;
	VECTOR(struct capture *) captures;
};

/* A run of a job, while it gathers its ranks. */
struct job_run {
	const char *name;
	struct dictionary processes;
	int64_t stopped_at;
	bool on_gpus;
	const struct capture *example; /* the first that is no cluster output, or NULL */
};

/* What tells the processes of one job apart. */
struct process {
	int64_t rank, device, role;
	const char *place;
};

int64_t capture_time(const struct capture *capture)
{
	if (capture->settings.stopped_at != NONE)
		return capture->settings.stopped_at;

	int64_t newest = NONE;
	EACH(file, capture->files)
		newest = MAX(newest, file->changed_at);

	return newest;
}

static const char *entry_name(const struct capture *capture, struct text_pool *pool)
{
	return intern_bytes(pool, capture->name, strcspn(capture->name, "/"));
}

/* Whether the name has a word such as "rank3" or "node_1". */
static bool names_worker(const char *name)
{
	static const char *const words[] = { "rank", "node", "worker", "host", "device", "npu", "gpu", "card" };

	char *lowered = in_lower_case(name);
	bool found = false;
	for (size_t i = 0; i < COUNT_OF(words); i++) {
		const char *word = strstr(lowered, words[i]);
		const char *after = word ? word + strlen(words[i]) : "";
		found |= isdigit((unsigned char)after[strspn(after, "_-")]) != 0;
	}

	free(lowered);
	return found;
}

static struct process process_of(const struct capture *capture, const char *entry)
{
	const struct settings *settings = &capture->settings;
	struct process process = { .rank = settings->rank,
				   .device = NONE,
				   .role = (int64_t)role_in_name(capture->name) };

	/* Cluster output is of the ranks beside it. */
	if (capture_is_cluster(capture))
		process.role = NONE;
	if (settings->rank != NONE)
		return process;

	process.device = settings->device;
	process.place = names_worker(entry) ? entry : settings->host;
	return process;
}

/* One job is captured with one tool, which numbers all its ranks or none. */
static bool are_made_alike(const struct capture *a, const struct capture *b)
{
	return a->kind == b->kind && (a->settings.rank == NONE) == (b->settings.rank == NONE);
}

static bool belongs_to(const struct job_run *run, const struct entry_captures *entry)
{
	EACH(each, entry->captures) {
		const struct capture *capture = *each;
		if (capture_is_gpu(capture) != run->on_gpus)
			return false;
		if (run->example && !capture_is_cluster(capture) && !are_made_alike(capture, run->example))
			return false;

		struct process process = process_of(capture, entry->name);
		if (dictionary_find(&run->processes, &process, sizeof(process)) != NOT_FOUND)
			return false;

		/* Without ranks, only the time shows whether two cards worked together. */
		int64_t stopped_at = capture->settings.stopped_at;
		bool is_timed = stopped_at != NONE && run->stopped_at != NONE;
		int64_t most_skew = process.rank == NONE ? MOST_STOP_SKEW_NS : MOST_CLOCK_SKEW_NS;
		if (is_timed && llabs(stopped_at - run->stopped_at) > most_skew)
			return false;
	}

	return true;
}

static void join_run(struct job_run *run, const struct entry_captures *entry)
{
	EACH(each, entry->captures) {
		struct capture *capture = *each;
		struct process process = process_of(capture, entry->name);
		dictionary_add(&run->processes, &process, sizeof(process));
		capture->run = run->name;

		if (!run->example && !capture_is_cluster(capture))
			run->example = capture;
	}
}

/* Each entry joins the run that lacks its processes, and that stopped closest to it. */
static size_t gather_job_runs(const struct entry_captures *entries, size_t count)
{
	VECTOR(struct job_run) runs = { 0 };

	for (const struct entry_captures *entry = entries; entry < entries + count; entry++) {
		int64_t stopped_at = entry->captures.items[0]->settings.stopped_at;
		struct job_run *closest = NULL;
		double least = 0;

		EACH(run, runs) {
			double distance = (double)run->stopped_at - (double)stopped_at;
			if ((!closest || distance * distance < least) && belongs_to(run, entry)) {
				closest = run;
				least = distance * distance;
			}
		}

		if (!closest) {
			bool on_gpus = capture_is_gpu(entry->captures.items[0]);
			VECTOR_PUSH(runs, (struct job_run){
						  .name = entry->name, .stopped_at = stopped_at, .on_gpus = on_gpus });
			closest = &runs.items[runs.count - 1];
		}
		join_run(closest, entry);
	}

	EACH(run, runs)
		dictionary_free(&run->processes);
	free(runs.items);
	return runs.count;
}

static size_t count_launches(const struct capture *capture, struct text_pool *pool)
{
	struct dictionary launches = { 0 };
	EACH(file, capture->files) {
		struct reading reading = { .path = file->path, .iteration = file->iteration, .pool = pool };
		const char *launch = opprof_run(&reading);
		if (data_file_format(file)->family == FAMILY_KERNEL)
			dictionary_add(&launches, &launch, sizeof(launch));
	}

	size_t count = launches.keys.count;
	dictionary_free(&launches);
	return count;
}

/* Of host files, only counters say how long a program took. */
static bool can_be_run(const struct capture *capture, enum family family)
{
	if (capture->family != family || !capture_is_usable(capture))
		return false;

	EACH(file, capture->files) {
		const struct format_reader *readers = data_file_format(file)->readers;
		if (family == FAMILY_HOST && readers[RECORDS_COUNTS].read)
			return true;
		if (family == FAMILY_JOB && (readers[RECORDS_STEPS].read || readers[RECORDS_KERNELS].read))
			return true;
	}

	return family == FAMILY_KERNEL;
}

/*
 * What is no run itself, such as a host's profile, goes with the run in whose directory it lies. Elsewhere it serves
 * every run of a job. Among programs it is of another program, and so of no run.
 */
static void adopt_other_captures(struct survey *survey, const struct entry_captures *entries,
				 const struct dictionary *names, struct text_pool *pool)
{
	EACH(each, survey->captures) {
		struct capture *capture = *each;
		const char *name = entry_name(capture, pool);
		size_t number = dictionary_find(names, &name, sizeof(name));
		if (!capture->run && entries && number != NOT_FOUND)
			capture->run = entries[number].captures.items[0]->run;
		if (!capture->run && survey->family == FAMILY_HOST)
			capture->run = "";
	}
}

void find_runs(struct survey *survey, struct text_pool *pool)
{
	struct dictionary names = { 0 };
	VECTOR(struct entry_captures) entries = { 0 };
	EACH(each, survey->captures) {
		struct capture *capture = *each;
		if (!can_be_run(capture, survey->family))
			continue;

		capture->run = entry_name(capture, pool);
		size_t number = NUMBER_FOR(&names, &capture->run, sizeof(capture->run), entries,
					   (struct entry_captures){ .name = capture->run });
		VECTOR_PUSH(entries.items[number].captures, capture);
	}

	survey->run_count = entries.count;
	if (survey->family == FAMILY_JOB)
		survey->run_count = gather_job_runs(entries.items, entries.count);

	if (survey->family == FAMILY_KERNEL && entries.count == 1) {
		survey->run_count = 0;
		EACH(capture, entries.items[0].captures)
			survey->run_count += count_launches(*capture, pool);
	}

	adopt_other_captures(survey, entries.items, &names, pool);
	EACH(entry, entries)
		free(entry->captures.items);
	free(entries.items);
	dictionary_free(&names);
}
