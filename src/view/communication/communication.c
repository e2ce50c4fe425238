#include "view/communication/communication.h"

#include "base/number.h"
#include "base/sort.h"

void build_from_meetings(const struct request *request,
			 void (*fill)(const struct request *request, const struct meetings *meetings))
{
	struct meetings meetings = { 0 };
	if (meetings_gather(&meetings, request->selection, true))
		fill(request, &meetings);
	request->table->when_empty = _("No communication call was recorded.");
	meetings_free(&meetings);
}

static const char *members_text(struct text_pool *pool, const struct communicator *group)
{
	enum { MOST_ITEMS = 8 };
	if (!group)
		return NULL;
	int64_t *ranks = allocate(group->size, sizeof(*ranks));
	for (size_t i = 0; i < group->size; i++)
		ranks[i] = group->members[i];
	struct buffer text = { 0 };
	add_number_list(&text, ranks, sort_distinct(ranks, group->size), MOST_ITEMS);
	const char *kept = intern(pool, text.bytes);
	buffer_free(&text);
	free(ranks);
	return kept;
}

struct team_names *name_teams(const struct request *request, const struct meetings *meetings)
{
	struct text_pool *pool = request->context->dataset->pool;
	struct team_names *names = allocate(meetings->team_count, sizeof(*names));
	EACH(meeting, meetings->list) {
		const struct attendance *own = meeting_attendance(meetings, meeting, 0);
		if (!names[meeting->team].group && !names[meeting->team].members)
			names[meeting->team] =
				(struct team_names){ attendance_group(own, pool), members_text(pool, own->group) };
	}
	return names;
}
