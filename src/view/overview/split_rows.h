/* The rows and columns that the views of ranks and of steps share. */
#pragma once

#include "model/splits.h"
#include "view/view.h"

/* These number the columns of split_columns.def. */
enum {
	CAPTURE,
	HOST,
	RANK,
	DEVICE,
	PLACE,
	LENGTH = PLACE + PARALLELISM_COUNT,
	PARTS,
	OVERLAPPED = PARTS + PART_COUNT,
	BUBBLE,
	PREPARING,
	SHARES,
	SOURCE = SHARES + PART_COUNT,
	STEP_COUNT,
	OUTLIER,
	PATH,
	BAR,
	SHARED_COUNT,
};

extern const char split_lead[];

/* Fills the shared columns. The pointer is valid until the next row is added. */
union cell *add_split_row(struct table *table, const struct split *split);

/* Leads with whatever tells the rows apart, and then with the time that the reader came for. */
void choose_split_lead(const struct request *request, const struct splits *splits);

/* Marks the columns that are sums over steps, and hides those that say nothing. */
void finish_split_table(const struct request *request, const struct splits *splits);
