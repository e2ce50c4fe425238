#include "view/request.h"

bool request_visit(const struct request *request, records_visitor *visit)
{
	struct request own = *request;
	return selection_visit(request->selection, request->query->view->needs, visit, &own);
}

bool request_visit_holders(const struct request *request, enum record_kind kind, records_visitor *visit)
{
	struct request own = *request;
	selection_take_holders(request->selection, kind);
	return selection_visit(request->selection, kind, visit, &own);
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
