#include "view/input/capture_facts.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "model/sources.h"
#include "records/host.h"
#include "records/kernels.h"
#include "records/steps.h"

enum {
	LIST_LIMIT = 8,
	MOST_CAPTURES_READ = 16, /* among more captures none is searched for work, to stay quick */
};

const char *capture_text(struct table *table, const struct capture *capture, capture_words *add)
{
	struct buffer text = { 0 };
	add(&text, capture);

	const char *kept = table_text(table, buffer_text(&text));
	buffer_free(&text);
	return kept;
}

/* The caller releases them. NULL if the job was stopped. */
static struct records *read_records(const struct request *request, const struct capture *capture, enum record_kind kind)
{
	return dataset_records(request->context->dataset, capture, kind, request->selection->job);
}

static void add_reported_steps(struct buffer *out, const struct records *records)
{
	VECTOR(int64_t) ids = { 0 };
	EACH(step, steps_in(records))
		if (step->id != NONE)
			VECTOR_PUSH(ids, step->id);

	size_t count = sort_distinct(ids.items, ids.count);
	add_number_list(out, ids.items, count, LIST_LIMIT);
	free(ids.items);
}

static void add_scheduled_steps(struct buffer *out, const struct settings *settings)
{
	if (settings->active_steps > 0)
		buffer_format(out, "%" PRId64, settings->first_step);
	if (settings->active_steps > 1)
		buffer_format(out, "-%" PRId64, settings->first_step + settings->active_steps - 1);
}

const char *steps_captured(const struct request *request, const struct capture *capture)
{
	struct records *records = NULL;
	if (capture_reports_steps(capture))
		records = read_records(request, capture, RECORDS_STEPS);

	struct buffer text = { 0 };
	if (records) {
		notes_append(&request->table->notes, &records->notes);
		add_reported_steps(&text, records);
		records_release(records);
	} else {
		add_scheduled_steps(&text, &capture->settings);
	}

	return table_take_text(request->table, &text);
}

/* A run that failed leaves every file in place, but small. */
static bool may_have_failed(const struct capture *capture)
{
	if (capture->status != STATUS_VALID || capture->family != FAMILY_JOB || capture_reports_steps(capture))
		return false;

	int64_t bytes = source_size(capture, RECORDS_KERNELS);
	return bytes != 0 && bytes <= MIB;
}

static bool has_work(const struct records *records)
{
	EACH(signature, signatures_in(records))
		if (signature->class != CLASS_PLACEHOLDER)
			return true;

	return false;
}

bool lacks_work(const struct request *request, const struct capture *capture)
{
	if (request->selection->captures.count > MOST_CAPTURES_READ || !may_have_failed(capture))
		return false;

	struct records *records = read_records(request, capture, RECORDS_KERNELS);
	if (!records)
		return false;

	bool lacking = !has_work(records);
	if (lacking)
		notes_append_warnings(&request->table->notes, &records->notes);

	records_release(records);
	return lacking;
}

/* Each aclnn operator has helper calls, whose names start with its own, so the shortest name is an operator's. */
static const char *first_operator(const struct records *calls)
{
	const char *found = NULL;
	EACH(call, api_totals_in(calls))
		if (starts_with(call->name, "aclnn") && (!found || strlen(call->name) < strlen(found)))
			found = call->name;

	return found;
}

static bool launches_kernels(const struct records *calls)
{
	EACH(call, api_totals_in(calls))
		if (contains_any(call->name, "launch Execute"))
			return true;

	return false;
}

const char *no_work_advice(const struct request *request, const struct capture *capture)
{
	if (capture->settings.omits_npu)
		return _("It was taken without the NPU. Add ProfilerActivity.NPU to activities.");

	struct records *calls = read_records(request, capture, RECORDS_API_TOTALS);
	const char *launched = calls ? first_operator(calls) : NULL;
	const char *advice = _("Its files give no kernels. Check that the job ran on the NPU while it was profiled.");

	if (launched)
		advice = table_format(request->table,
				      _("The host called %s, but no kernel was recorded. Check its return code and the "
					"plog, and synchronise the stream before exiting."),
				      launched);
	else if (calls && api_totals_in(calls).count && !launches_kernels(calls))
		advice = _("The host called CANN, but never an operator. Check that the program reaches its launch "
			   "while it is profiled.");
	else if (calls && api_totals_in(calls).count)
		advice = _("The host launched a kernel, but none was recorded. Check its return code and the plog, and "
			   "synchronise the stream before exiting.");

	records_release(calls);
	return advice;
}

/* Whether `other` is from another card of the same job, for a capture that is rank 0 or has no rank. */
static bool is_peer(const struct capture *capture, const struct capture *other)
{
	if (other->kind != capture->kind)
		return false;
	if (capture->settings.rank == 0)
		return other->settings.rank > 0;

	return other->settings.rank == NONE && other->settings.device != capture->settings.device;
}

bool is_multi_card(const struct survey *survey, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	if (capture->devices.count > 1 || settings->rank > 0 || settings->world_size > 1 || capture_is_cluster(capture))
		return true;

	/* torch_npu numbers a rank only in a distributed job. */
	if (settings->rank == 0 && capture->kind == CAPTURE_PYTORCH && settings->world_size == NONE)
		return true;

	EACH(other, survey->captures)
		if (is_peer(capture, *other))
			return true;

	return false;
}
