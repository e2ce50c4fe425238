/* Getting from a row to the query that looks into it. */
#pragma once

#include "view/view.h"

/* The table may be NULL, and the row beyond its end, for the drills that say so. */
struct drill drill_start(const struct query *query, const struct table *table, size_t row, struct text_pool *pool);

bool drill_has_row(const struct drill *drill);

/* Narrows the next query to the row's value in that column, and adds the value to the label. */
void drill_into(struct drill *drill, const char *id);

/* Does the same where the next view has the value in another column. */
void drill_into_as(struct drill *drill, const char *id, const char *next_id);

/* Carries the query's filters on call keys over to the next. */
void drill_keep_call_filters(struct drill *drill);

/* Narrows the next query to the compute calls of the row's group, keeping the filters on call keys. */
void drill_into_group(struct drill *drill);

/* Carries over the filters on the view's keys, and adds the row's values of the keys in use. */
void drill_into_keys(struct drill *drill);

/* Narrows the next query's scope to the row's capture, rank and device. */
void drill_to_rank(struct drill *drill);

/* Leads to the call with that number, in the next query's scope. */
void drill_to_call(struct drill *drill, int64_t call);

/* These lead to the durations or the outliers of the row's calls. False if there is no row that stands for calls. */
bool drill_to_histogram(struct drill *drill);
bool drill_to_outliers(struct drill *drill);

/* Leads to the operators of the row's rank, or the pipes of its core, within a window in ns from its first task. */
void drill_to_window(struct drill *drill, struct interval window);

/* Leads to the timeline, at the place that the view chooses for the row. There need be no row. */
void drill_to_timeline(struct drill *drill);

/* Leads from a row of the timeline to the rank that its rank waited for at that time of its own clock. */
void drill_to_wait(struct drill *drill, int64_t time);

/* Aims the timeline at the row's rank and moment, as far as it has them. There need be no row. */
void drill_aim_timeline(struct drill *drill);

/* The row's core, start or step, else the first step in scope, else no subject. There need be no row. */
struct subject drill_timeline_subject(const struct drill *drill);
