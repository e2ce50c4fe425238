/* What the validity table and its summary both say of a capture. */
#pragma once

#include "view/view.h"

/* Adds something that can be said of a capture, or nothing. */
typedef void capture_words(struct buffer *out, const struct capture *capture);

/* What `add` says, which may be "". The table owns it. */
const char *capture_text(struct table *table, const struct capture *capture, capture_words *add);

/* Lists the steps of the step file, or else those scheduled. NULL if they are unknown. The table owns the text. */
const char *steps_captured(const struct request *request, const struct capture *capture);

/* Whether its run is seen to have left no kernels. */
bool lacks_work(const struct request *request, const struct capture *capture);

/* The advice for a capture that lacks work. It lasts as long as the table. */
const char *no_work_advice(const struct request *request, const struct capture *capture);

/* Whether the capture, or another in the survey, shows that its job ran on several cards. */
bool is_multi_card(const struct survey *survey, const struct capture *capture);
