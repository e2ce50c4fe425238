#include "view/request.h"

static bool visit_with_request(const struct request *request, enum record_kind kind, records_visitor *visit)
{
	/* A visitor's context is not const, so it gets a copy. */
	struct request copy = *request;
	return selection_visit(request->selection, kind, visit, &copy);
}

bool request_visit(const struct request *request, records_visitor *visit)
{
	return visit_with_request(request, request->query->view->needs, visit);
}

bool request_visit_holders(const struct request *request, enum record_kind kind, records_visitor *visit)
{
	selection_take_holders(request->selection, kind);
	return visit_with_request(request, kind, visit);
}

union cell *add_placed_row(const struct request *request, const struct capture *capture, int64_t device)
{
	int64_t rank = capture_rank(capture, device);
	if (!scope_has_device(&request->query->scope, rank, device))
		return NULL;

	union cell *row = table_add_row(request->table);
	row[PLACE_CAPTURE].text = capture->name;
	row[PLACE_RANK].integer = rank;
	row[PLACE_DEVICE].integer = device;
	return row;
}
