/* The vendor's command that turns a capture's raw data into files that we read. */
#pragma once

#include "scan/capture.h"

enum { PARSE_WORD_LIMIT = 5 };

struct parse_command {
	/* These are for execvp, and end with NULL. The path is a separate word, and never part of Python text. */
	char *words[PARSE_WORD_LIMIT + 1];
};

/* A simulated capture takes a command for each launch, and any other takes one. */
size_t parse_command_count(const struct capture *capture);
struct parse_command parse_command_for(const struct capture *capture, size_t number);
void parse_command_free(struct parse_command *command);

/* Where the commands write new captures, or NULL if they write into this one. The caller frees it. */
char *parse_output_directory(const struct capture *capture);

/* These add one command, and all of a capture's, as they would be typed into a shell. */
void add_command_words(struct buffer *out, const struct parse_command *command);
void add_parse_commands(struct buffer *out, const struct capture *capture);
