/* The vendor's command that turns a capture's raw data into files that we read. */
#pragma once

#include "scan/capture.h"

enum { PARSE_WORD_LIMIT = 4 };

struct parse_command {
	char *words[PARSE_WORD_LIMIT + 1]; /* for execvp; the path is a word of its own, never part of Python text */
};

struct parse_command parse_command_for(const struct capture *capture);
void parse_command_free(struct parse_command *command);

/* As it would be typed into a shell. */
void add_parse_command(struct buffer *out, const struct capture *capture);
