/* The paths that the user gave, and what they have in common. */
#pragma once

#include "scan/survey.h"

/* Its texts are interned. */
struct survey_input {
	const char *path; /* as it was given, but with no slash at its end, and with "./" before a bare file name */
	const char *real; /* NULL if it cannot be read */
	bool directory;
	bool skipped; /* it cannot be read, or another input covers it */
};

struct survey_inputs {
	struct survey_input *items;
	size_t count;
};

/* Notes the paths that cannot be read. The caller frees the items. */
struct survey_inputs resolve_inputs(const struct survey_request *request, struct text_pool *pool, struct notes *notes);

/* Sets the survey's root and title. */
void name_survey(struct survey *survey, struct survey_inputs inputs, struct text_pool *pool);
