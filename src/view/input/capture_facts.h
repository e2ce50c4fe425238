/* What the validity table and its summary both say of a capture. */
#pragma once

#include "view/view.h"

typedef void capture_words(struct buffer *out, const struct capture *capture);

/* These texts belong to the table. The steps are NULL if unknown. */
const char *capture_text(struct table *table, const struct capture *capture, capture_words *add);
const char *steps_captured(const struct request *request, const struct capture *capture);

/* Whether its run is seen to have left no kernels, and the advice for that. */
bool lacks_work(const struct request *request, const struct capture *capture);
capture_words add_no_work;

bool is_multi_card(const struct survey *survey, const struct capture *capture);
