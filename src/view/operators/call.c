/* One call: every column that its file has, and what launched it. */
#include <inttypes.h>

#include "attribution/span_search.h"
#include "model/calls/calls.h"
#include "model/sources.h"
#include "read/shared/launches.h"
#include "records/kernels.h"
#include "view/stack_fields.h"
#include "view/view.h"

static void add_field(void *table, const char *name, const char *value)
{
	table_add_field(table, name, value, TONE_PLAIN);
}

static const struct call *longest_call(const struct calls *calls)
{
	const struct call *longest = NULL;
	EACH(call, calls->list)
		if (!longest || call_kernel(calls, *call)->duration > call_kernel(calls, *longest)->duration)
			longest = call;

	return longest;
}

/* The call that the subject numbers, or the longest if there is no subject; NULL if there is no such call. */
static const struct call *choose_call(const struct calls *calls, const struct subject *subject)
{
	if (subject->kind == SUBJECT_NONE)
		return longest_call(calls);
	if (subject->kind != SUBJECT_CALL)
		return NULL;

	EACH(call, calls->list)
		if (call->index == subject->call)
			return call;

	return NULL;
}

static void describe_call(const struct request *request, const struct calls *calls, struct call call)
{
	struct table *table = request->table;
	const struct kernel *kernel = call_kernel(calls, call);
	struct call_source source = call_source_of(calls, call);
	const char *path = source.records->files.items[kernel->file];

	if (!dataset_reread(request->context->dataset, source.records, kernel, &table->notes, add_field, table)) {
		table_fail(table, OUTCOME_NO_DATA, _("%s has changed since it was read; reload it."), path);
		return;
	}

	int64_t rank = call_key_value(&source, kernel, KEY_RANK).integer;
	add_field(table, N_("Rank"), rank == NONE ? NULL : table_format(table, "%" PRId64, rank));
	add_field(table, N_("File"), path);
}

/* The host call that ran at that moment, or NULL. */
static const struct span *span_of_moment(const struct records *host, struct moment moment)
{
	return moment.time == NONE ? NULL : span_at(host, moment.thread, moment.time);
}

static void add_launch_fields(struct table *table, const struct call_source *source, const struct kernel *kernel,
			      const struct records *host, const struct launch *launch)
{
	const char *lead_time = duration_text(table, kernel->start - launch_moment(launch).time);
	add_field(table, N_("Kernel"), signature_name(kernel_signature(source->records, kernel)));
	add_field(table, N_("Asked for"), table_format(table, _("%s before it started"), lead_time));

	const char *runtime = capture_is_gpu(source->capture) ? N_("Runtime") : "CANN";
	add_stack_fields(table, N_("Framework"), host, span_of_moment(host, launch->framework));
	add_stack_fields(table, runtime, host, span_of_moment(host, launch->cann));
}

static void describe_launch(const struct request *request, const struct calls *calls, struct call call)
{
	struct table *table = request->table;
	const struct kernel *kernel = call_kernel(calls, call);

	/* The calls have only a partial copy of their capture, which cannot be read from. */
	struct call_source source = call_source_of(calls, call);
	source.capture = request->context->dataset->survey.captures.items[source.capture->index];

	struct records *host = selection_read(request->selection, source.capture, RECORDS_SPANS);
	if (!host) {
		refuse_for_lack(request->selection, RECORDS_SPANS);
		return;
	}
	notes_append(&table->notes, &host->notes);

	const struct launch *launch = launch_of(host, kernel->start);
	if (launch)
		add_launch_fields(table, &source, kernel, host, launch);
	else if (spans_in(host).count)
		table_fail(table, OUTCOME_NO_DATA, _("The capture has no link from this kernel to a host call."));
	else
		refuse_for_lack(request->selection, RECORDS_SPANS);

	records_release(host);
}

typedef void call_describer(const struct request *request, const struct calls *calls, struct call call);

static void describe_chosen_call(const struct request *request, call_describer *describe)
{
	struct calls calls = { 0 };
	if (calls_collect(&calls, request->selection, &request->query->filters)) {
		const struct call *call = choose_call(&calls, &request->query->subject);
		if (call)
			describe(request, &calls, *call);
	}

	calls_free(&calls);
}

static void build_call(const struct request *request)
{
	describe_chosen_call(request, describe_call);
}

static void build_launch(const struct request *request)
{
	describe_chosen_call(request, describe_launch);
}

static bool open_launch(struct drill *drill)
{
	drill->next = *drill->from;
	drill->next.view = &launch_view;
	drill->next.search = NULL;
	return true;
}

const struct view launch_view = {
	.name = "launch",
	.title = N_("Launched by"),
	.help = N_("The framework operator, stack and CANN call that launched one kernel, chosen as for call"),
	.shape = SHAPE_FIELDS,
	.needs = RECORDS_KERNELS,
	.columns = field_columns,
	.column_count = FIELD_COLUMN_COUNT,
	.filters_calls = true,
	.useful_records = { RECORDS_SPANS },
	.build = build_launch,
	.parse_subject = parse_call_subject,
};

const struct view call_view = {
	.name = "call",
	.title = N_("One call"),
	.help = N_("Every column of one call: the longest that passes the filters, or the one that --item numbers"),
	.shape = SHAPE_FIELDS,
	.needs = RECORDS_KERNELS,
	.columns = field_columns,
	.column_count = FIELD_COLUMN_COUNT,
	.filters_calls = true,
	.build = build_call,
	.open_row = open_launch,
	.parse_subject = parse_call_subject,
};
