/* For a view's builder. */
#pragma once

#include "view/view.h"

/* selection_visit on the records that the view needs, with the request as the context. */
bool request_visit(const struct request *request, records_visitor *visit);
/* Likewise on the host files that have such records. */
bool request_visit_holders(const struct request *request, enum record_kind kind, records_visitor *visit);

/* Adds a row that starts with PLACE_COLUMNS, or returns NULL if that device is out of scope. */
union cell *add_placed_row(const struct request *request, const struct capture *capture, int64_t device);

enum { PLACE_CAPTURE, PLACE_RANK, PLACE_DEVICE, PLACE_COLUMN_COUNT };

#define PLACE_COLUMNS \
	{ "capture", N_("Capture"), N_("The capture's path below the input"), UNIT_PATH, .key = true }, \
		{ "rank", N_("Rank"), N_("Global rank"), UNIT_ID, .key = true }, \
	{ \
		"device", N_("Device"), N_("Device number on its host"), UNIT_ID, .key = true \
	}
