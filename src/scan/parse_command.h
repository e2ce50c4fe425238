/* The vendor's command that turns a capture's raw data into files that we read. */
#pragma once

#include "scan/capture.h"

enum { PARSE_WORD_LIMIT = 4 };

struct parse_command {
	/* These are for execvp, and end with NULL. The path is a separate word, and never part of Python text. */
	char *words[PARSE_WORD_LIMIT + 1];
};

struct parse_command parse_command_for(const struct capture *capture);
void parse_command_free(struct parse_command *command);

/* Adds the command as it would be typed into a shell. */
void add_parse_command(struct buffer *out, const struct capture *capture);
