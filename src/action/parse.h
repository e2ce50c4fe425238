/* Runs the vendor's parser on unparsed captures. The only thing that leads to writing inside the input. */
#pragma once

#include "model/dataset.h"
#include "model/scope.h"

/* How many captures in scope parse_captures would work on. */
size_t count_unparsed(const struct dataset *dataset, const struct scope *scope);

/* What came of running the parsers. Its owner frees the paths' items. */
struct parsing {
	bool failed;
	bool moved; /* some results went to a new directory */
	VECTOR(const char *) paths; /* where each capture's results now are; they are interned */
};

/* Shows the commands, asks on standard input unless `assume_yes`, and runs them. */
struct parsing parse_captures(const struct dataset *dataset, const struct scope *scope, bool assume_yes);

/* Where results went to a new directory, makes the input name that in place of the raw capture. */
void parsing_redirect_input(const struct parsing *parsing, struct dataset_options *options, struct text_pool *pool);

/* The first character of a line of standard input, or 0. */
char read_answer(void);
