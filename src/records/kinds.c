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

const char *records_remedy(enum record_kind kind)
{
	return _(kinds[record_kind_rows(kind)].remedy);
}

bool kind_is_tallied(enum record_kind kind)
{
	return kind == RECORDS_TALLIES || kind == RECORDS_TYPE_TALLIES;
}
