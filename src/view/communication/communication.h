/* What the views of communication calls share. */
#pragma once

#include "analysis/communication/meetings.h"
#include "view/query.h"

/* Gathers them, calls `fill` unless that failed the table, and frees them. */
void build_from_meetings(const struct request *request,
			 void (*fill)(const struct request *request, const struct meetings *meetings));
/* Interned, or NULL. */
struct team_names {
	const char *group, *members; /* "dp", "0, 2" */
};

/* One for each team. The caller frees them. */
struct team_names *name_teams(const struct request *request, const struct meetings *meetings);
