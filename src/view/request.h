/* Helpers for a view's builder. */
#pragma once

#include "view/view.h"

/* Visits the records that the view needs, of each selected capture. The visitor's context is the request. */
bool request_visit(const struct request *request, records_visitor *visit);

/* Visits the records of that kind, of each host file that has some. The visitor's context is the request. */
bool request_visit_holders(const struct request *request, enum record_kind kind, records_visitor *visit);

/* Adds a row that starts with PLACE_COLUMNS, or returns NULL if that device is out of scope. */
union cell *add_placed_row(const struct request *request, const struct capture *capture, int64_t device);

/* The first columns of a table whose rows each belong to one device. */
enum { PLACE_CAPTURE, PLACE_RANK, PLACE_DEVICE, PLACE_COLUMN_COUNT };

/* clang-format off */
#define PLACE_COLUMNS \
	{ .id = "capture", .title = N_("Capture"), .help = N_("The capture's path below the input"), \
	  .unit = UNIT_PATH, .key = true }, \
	{ .id = "rank", .title = N_("Rank"), .help = N_("Global rank"), .unit = UNIT_ID, .key = true }, \
	{ .id = "device", .title = N_("Device"), .help = N_("Device number on its host"), .unit = UNIT_ID, .key = true }
/* clang-format on */
