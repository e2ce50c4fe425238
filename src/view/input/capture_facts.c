#include "view/input/capture_facts.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/sort.h"
#include "model/sources.h"
#include "view/view.h"

enum { LIST_LIMIT = 8 };

const char *capture_text(struct table *table, const struct capture *capture, capture_words *add)
{
	struct buffer text = { 0 };
	add(&text, capture);
	const char *kept = table_text(table, buffer_text(&text));
	buffer_free(&text);
	return kept;
}

const char *steps_captured(const struct request *request, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	VECTOR(int64_t) ids = { 0 };
	struct records *records = NULL;
	if (capture_reports_steps(capture))
		records = dataset_records(request->context->dataset, capture, RECORDS_STEPS, request->selection->job);
	struct buffer text = { 0 };
	if (records) {
		notes_append(&request->table->notes, &records->notes);
		EACH(step, steps_in(records))
			if (step->id != NONE)
				VECTOR_PUSH(ids, step->id);
		add_number_list(&text, ids.items, sort_distinct(ids.items, ids.count), LIST_LIMIT);
	} else if (settings->active_steps > 0) {
		buffer_format(&text, "%" PRId64, settings->first_step);
		if (settings->active_steps > 1)
			buffer_format(&text, "-%" PRId64, settings->first_step + settings->active_steps - 1);
	}
	const char *kept = table_text(request->table, text.bytes);
	records_release(records);
	buffer_free(&text);
	free(ids.items);
	return kept;
}

/* A run that failed leaves every file in place, but small. Only a few captures are looked into, to stay quick. */
bool lacks_work(const struct request *request, const struct capture *capture)
{
	enum { MOST_CAPTURES = 16 };
	int64_t bytes = source_size(capture, RECORDS_KERNELS);
	if (capture->status != STATUS_VALID || capture->family != FAMILY_JOB || capture_reports_steps(capture) ||
	    !bytes || bytes > MIB || request->selection->captures.count > MOST_CAPTURES)
		return false;
	struct records *records =
		dataset_records(request->context->dataset, capture, RECORDS_KERNELS, request->selection->job);
	bool lacking = records != NULL;
	for (size_t i = 0; lacking && i < signatures_in(records).count; i++)
		lacking = signatures_in(records).items[i].class == CLASS_PLACEHOLDER;
	if (lacking)
		notes_append_warnings(&request->table->notes, &records->notes);
	records_release(records);
	return lacking;
}

void add_no_work(struct buffer *out, const struct capture *capture)
{
	(void)capture;
	buffer_add(out, _("Its files give no kernels. Check that the job ran on the NPU while it was profiled."));
}

bool is_multi_card(const struct survey *survey, const struct capture *capture)
{
	const struct settings *settings = &capture->settings;
	if (capture->devices.count > 1 || settings->rank > 0 || settings->world_size > 1 || capture_is_cluster(capture))
		return true;
	if (settings->rank == 0 && capture->kind == CAPTURE_PYTORCH && settings->world_size == NONE)
		return true; /* torch_npu numbers a rank only in a distributed job */
	EACH(each, survey->captures) {
		const struct settings *other = &(*each)->settings;
		if ((*each)->kind == capture->kind &&
		    (settings->rank == 0 ? other->rank > 0 : other->rank == NONE && other->device != settings->device))
			return true;
	}
	return false;
}
