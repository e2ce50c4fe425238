#include "records/kinds.h"

static const struct record_kind_info kinds[RECORD_KIND_COUNT] = {
	[RECORDS_NONE] = { .small = true, .has_phases = true },
#define RECORD_KIND(kind, ...) [kind] = { __VA_ARGS__ },
#include "records/kinds.def"
#undef RECORD_KIND
};

const struct record_kind_info *record_kind_info(enum record_kind kind)
{
	return &kinds[kind];
}

enum record_kind record_kind_rows(enum record_kind kind)
{
	return kinds[kind].summarises == RECORDS_NONE ? kind : kinds[kind].summarises;
}

const char *records_lack(enum record_kind kind)
{
	return _(kinds[record_kind_rows(kind)].lack);
}

const char *records_remedy(enum record_kind kind, bool on_gpu)
{
	const struct record_kind_info *rows = &kinds[record_kind_rows(kind)];

	if (on_gpu && rows->on_gpu == GPU_NEVER)
		return _("This capture is of GPUs, and that is read only for NPUs.");
	if (on_gpu && rows->on_gpu == GPU_IN_TIMELINE)
		return _("On GPUs, that needs a PyTorch trace with CPU and CUDA activity, or the database from nsys "
			 "export --type sqlite.");
	return _(rows->remedy);
}

bool kind_is_tallied(enum record_kind kind)
{
	return kind == RECORDS_TALLIES || kind == RECORDS_TYPE_TALLIES;
}
