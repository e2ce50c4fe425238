#include "model/sources.h"

#include "digest/read/records.h"
#include "model/derive.h"

static const struct derived_source derived_sources[RECORD_KIND_COUNT] = {
	[RECORDS_STEPS] = { .from = RECORDS_KERNELS, .derive = derive_steps },
	[RECORDS_COLLECTIVES] = { .from = RECORDS_KERNELS, .derive = derive_collectives },
	[RECORDS_LINKS] = { .from = RECORDS_EXCHANGES, .derive = derive_links },
	[RECORDS_API_TOTALS] = { .from = RECORDS_SPANS, .derive = derive_api_totals },
	[RECORDS_ATTRIBUTIONS] = { .from = RECORDS_KERNELS, .helped_by = RECORDS_SPANS, .derive = derive_attributions },
	[RECORDS_INFERRED_ATTRIBUTIONS] = { .from = RECORDS_KERNELS, .derive = derive_attributions },
};

const struct derived_source *derived_source_of(enum record_kind kind)
{
	return derived_sources[kind].derive ? &derived_sources[kind] : NULL;
}

static bool has_source(const struct file_sources *sources, enum file_kind file)
{
	for (size_t i = 0; i < sources->count; i++)
		if (sources->items[i] == file)
			return true;

	return false;
}

/* Puts it after all that are as good, so that sources of one level stay in the order of the capture's files. */
static void insert_source(struct file_sources *sources, enum file_kind file, enum record_kind kind)
{
	enum source_level level = file_formats[file]->readers[kind].level;

	size_t at = sources->count;
	while (at > 0 && file_formats[sources->items[at - 1]]->readers[kind].level > level) {
		sources->items[at] = sources->items[at - 1];
		at--;
	}

	sources->items[at] = file;
	sources->count++;
}

void find_file_sources(struct file_sources *sources, const struct capture *capture, enum record_kind kind)
{
	sources->count = 0;

	EACH(file, capture->files) {
		bool gives = !file->superseded && data_file_format(file)->readers[kind].read;
		if (gives && !has_source(sources, file->kind))
			insert_source(sources, file->kind, kind);
	}
}

enum record_kind kind_held(const struct capture *capture, enum record_kind kind)
{
	if (!capture->digest)
		return record_kind_rows(kind);

	/* A digest's groups serve as tallies, and keep the steps apart unless it has folded them. */
	if (kind_is_tallied(kind))
		return RECORDS_GROUPS;
	if (kind == RECORDS_PART_GROUPS && digest_has_parts(capture))
		return RECORDS_GROUPS;
	if (kind == RECORDS_STEP_GROUPS && !digest_folds_steps(capture))
		return RECORDS_GROUPS;

	return kind;
}

static int64_t bytes_of_files(const struct capture *capture, enum file_kind kind)
{
	int64_t bytes = 0;
	EACH(file, capture->files)
		if (file->kind == kind && !file->superseded)
			bytes += file->bytes;

	return bytes;
}

int64_t source_bytes(const struct capture *capture, enum record_kind *kind)
{
	*kind = kind_held(capture, *kind);
	if (capture->digest)
		return digest_bytes(capture, *kind);

	struct file_sources sources;
	find_file_sources(&sources, capture, *kind);
	for (size_t i = 0; i < sources.count; i++) {
		int64_t bytes = bytes_of_files(capture, sources.items[i]);
		if (bytes)
			return bytes;
	}

	const struct derived_source *derived = derived_source_of(*kind);
	if (!derived)
		return 0;

	*kind = derived->from;
	return source_bytes(capture, kind);
}

int64_t source_size(const struct capture *capture, enum record_kind kind)
{
	return source_bytes(capture, &kind);
}
