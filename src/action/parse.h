/* Runs the vendor's parser on unparsed captures. The only thing that leads to writing inside the input. */
#pragma once

#include "model/dataset.h"
#include "model/scope.h"

/* How many captures in scope parse_captures would work on. */
size_t count_unparsed(const struct dataset *dataset, const struct scope *scope);

/* Shows the commands, asks on standard input unless `assume_yes`, and runs them. True if all succeeded. */
bool parse_captures(const struct dataset *dataset, const struct scope *scope, bool assume_yes);

/* The first character of a line of standard input, or 0. */
char read_answer(void);
