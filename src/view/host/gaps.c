/* Every stretch in which a device idles. */
#include "wording/gaps.h"

#include "base/text.h"
#include "view/drill.h"
#include "view/host/gap_columns.h"
#include "view/request.h"

#define PART_PREFIX "part_"

enum {
	START = PLACE_COLUMN_COUNT,
	DURATION,
	CAUSE,
	HOST,
	CODE,
	NEXT,
	BEFORE,
	STEP,
	THREAD,
	PART_TIME,
	PART_CAUSE,
	PART_HOST,
	PART_CODE,
	PART_WHERE
};

static const struct column columns[] = {
	PLACE_COLUMNS,
	[START] = { .id = "start_us",
		    .title = N_("Start us"),
		    .help = N_("From that rank's first task"),
		    .unit = UNIT_INSTANT,
		    .key = true },
	[DURATION] = { .id = "duration_us",
		       .title = N_("Idle"),
		       .help = N_("Its length"),
		       .unit = UNIT_TIME,
		       .largest_first = true },
	[CAUSE] = CAUSE_COLUMN(),
	[HOST] = HOST_COLUMN(),
	[CODE] = CODE_COLUMN(),
	[NEXT] = NEXT_COLUMN(),
	[BEFORE] = { .id = "before",
		     .title = N_("Previous kernel"),
		     .help = N_("The kernel or communication call before it"),
		     .unit = UNIT_TEXT },
	[STEP] = { .id = "step", .title = N_("Step"), .help = N_("Step number"), .unit = UNIT_ID },
	[THREAD] = { .id = "thread",
		     .title = N_("Thread"),
		     .help = N_("What the launching thread mostly did, by an ftrace or perf file beside the capture: "
				"ran, queued, slept or off-cpu"),
		     .unit = UNIT_TEXT,
		     .term = true },
	[PART_TIME] = { .id = "part_us",
			.title = N_("Of that"),
			.help = N_("With a filter on any part_ column, a row is the part of a gap that one host "
				   "function caused, with any delay until its kernel started. This is its length"),
			.unit = UNIT_TIME,
			.largest_first = true },
	[PART_CAUSE] = { .id = "part_cause",
			 .title = N_("Its cause"),
			 .help = N_("The cause of that part"),
			 .unit = UNIT_TEXT,
			 .term = true,
			 .key = true },
	[PART_HOST] = { .id = "part_host",
			.title = N_("Its function"),
			.help = N_("The host function of that part"),
			.unit = UNIT_TEXT,
			.key = true },
	[PART_CODE] = { .id = "part_code",
			.title = N_("Its line"),
			.help = N_("The place in your code of that part"),
			.unit = UNIT_TEXT,
			.key = true },
	[PART_WHERE] = { .id = "part_where",
			 .title = N_("Where"),
			 .help = N_("Between kernels, or before the first, which is no free time"),
			 .unit = UNIT_TEXT,
			 .term = true },
};

/* NULL if no trace covers the gap. */
static const char *main_state_of(const struct thread_times *times)
{
	static const char *const names[THREAD_STATE_COUNT] = {
		[THREAD_RUNS] = N_("ran"),
		[THREAD_QUEUES] = N_("queued"),
		[THREAD_SLEEPS] = N_("slept"),
		[THREAD_IS_OFF] = N_("off-cpu"),
	};

	enum thread_state longest = 0;
	for (enum thread_state state = 0; state < THREAD_STATE_COUNT; state++)
		if (times->in[state] > times->in[longest])
			longest = state;

	return times->in[longest] ? names[longest] : NULL;
}

static union cell *add_gap_row(const struct request *request, const struct device_gaps *device, const struct gap *gap)
{
	union cell *row = add_placed_row(request, device->capture, device->total.device);
	row[START].integer = gap_start(gap);
	row[DURATION].integer = gap->duration;
	row[CAUSE].text = idle_cause_name(gap->cause);
	row[HOST].text = gap->host;
	row[CODE].text = gap->code;
	row[NEXT].text = gap->next;
	row[BEFORE].text = gap->before;
	row[STEP].integer = gap->step;
	row[THREAD].text = main_state_of(&gap->thread);
	return row;
}

static bool asks_for_parts(const struct query *query)
{
	for (size_t i = 0; i < query->filters.count; i++)
		if (starts_with(query->filters.items[i].column, PART_PREFIX))
			return true;

	return false;
}

static void add_part_rows(const struct request *request, const struct device_gaps *device)
{
	EACH(slice, device->slices) {
		const struct gap *gap = &device->gaps.items[slice->gap];
		if (gap_start(gap) == NONE || job_cancelled(request->selection->job))
			continue;

		union cell *row = add_gap_row(request, device, gap);
		row[PART_TIME].integer = slice->time;
		row[PART_CAUSE].text = idle_cause_name(slice->cause);
		row[PART_HOST].text = slice->host;
		row[PART_CODE].text = slice->code;
		row[PART_WHERE].text = gap_place_name(gap->leading);
	}
}

static void add_rows(const struct request *request, const struct gaps *gaps)
{
	int64_t unlisted = 0;
	bool by_parts = asks_for_parts(request->query);

	EACH(device, gaps->devices) {
		if (by_parts)
			add_part_rows(request, device);

		EACH(gap, device->gaps) {
			if (job_cancelled(request->selection->job))
				break;

			if (gap->leading)
				continue;

			if (gap->start == NONE)
				unlisted += gap->count;
			else if (!by_parts)
				add_gap_row(request, device, gap);
		}
	}

	if (!unlisted)
		return;

	notes_add(&request->table->notes, SEVERITY_WARNING, NULL,
		  _("a digest lists only the longest gaps; the other %" PRId64 " are in gap-causes"), unlisted);
	request->table->caption = _("Only the longest: a digest has the others as totals.");
}

static void build(const struct request *request)
{
	const struct gaps *gaps =
		gaps_with_notes(request->selection, (struct gap_options){ .detail = GAPS_ONE_BY_ONE });
	if (gaps)
		add_rows(request, gaps);

	request->table->when_empty = _("The device never idles.");
	if (asks_for_parts(request->query))
		request->table->lead = "rank part_us duration_us step start_us next part_host part_code part_cause";
	if (!job_cancelled(request->selection->job))
		table_sort(request->table, asks_for_parts(request->query) ? "-part_us" : "-duration_us");
	analysis_release(gaps);
}

static bool open_row(struct drill *drill)
{
	int64_t start = table_integer_at(drill->table, drill->row, "start_us");

	drill_to_rank(drill);
	drill->next.view = &gap_view;
	drill->next.subject = (struct subject){ .kind = SUBJECT_MOMENT, .time = start };
	drill->label = intern_format(drill->pool, _("gap at %s us"), subject_text(&drill->next.subject, drill->pool));
	return true;
}

const struct view gaps_view = {
	.name = "gaps",
	.title = N_("Gaps"),
	.help = N_("Every stretch with no computing and no communication, longest first, with the host function that "
		   "covers it"),
	.needs = RECORDS_KERNELS,
	.columns = columns,
	.column_count = COUNT_OF(columns),
	.lead = "rank duration_us cause thread host code next step start_us",
	.reshaping_filters = PART_PREFIX,
	.build = build,
	.open_row = open_row,
};
