/* The verdict view as a headline, its shares and its reasons, with the critical path and the largest findings below. */
#pragma once

#include "ui/widgets.h"

struct verdict_sheets {
	struct sheet *verdict, *findings;
	const struct sheet *path; /* NULL if it is not wanted */
};

bool caption_has_line(const struct verdict_sheets *sheets);

/* The lines that the critical path and the findings' caption take, beyond VERDICT_LINES. */
int added_verdict_lines(const struct verdict_sheets *sheets);

/* `cursor` is 0 on the verdict, and from 1 on a finding. */
void draw_verdict_pane(const struct verdict_sheets *sheets, size_t cursor, struct box area,
		       const struct showing *showing);

/* How many findings it last had room for. */
size_t findings_in_sight(const struct sheet *findings);

/* The line is kept while the path is worked out, so that nothing moves when it comes. */
bool path_has_line(const struct verdict_sheets *sheets);
