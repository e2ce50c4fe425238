/* Getting from a row to the query that looks into it. */
#pragma once

#include "view/view.h"

struct drill drill_start(const struct query *query, const struct table *table, size_t row, struct text_pool *pool);

/* Narrows the next query to the row's value in that column, and adds the value to the label. */
void drill_into(struct drill *drill, const char *id);

/* Carries the query's filters on call keys over to the next. */
void drill_keep_call_filters(struct drill *drill);
/* For a table of groups: those, and the row's keys, and compute calls only. */
void drill_into_group(struct drill *drill);
/* Narrows the next query's scope to the row's capture, rank and device. */
void drill_to_rank(struct drill *drill);
/* Leads to the timeline of the row's rank at the row's moment, as far as it has them. There need be no table or row. */
void drill_to_timeline(struct drill *drill);

/* Carries over the filters on the view's keys, and adds the row's own. */
void drill_into_keys(struct drill *drill);
