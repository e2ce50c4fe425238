/* What the views of communication calls share. */
#pragma once

#include "view/query.h"
#include "wording/communication.h"

typedef void collectives_filler(const struct request *request, const struct collectives *collectives);

/* Asks for the matched collectives, and calls `fill` unless that failed the table. */
void build_from_collectives(const struct request *request, collectives_filler *fill);
