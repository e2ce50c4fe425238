/* Writes captures as a digest file. */
#pragma once

#include <stdio.h>

#include "model/selection.h"

/*
 * Writes the selection's captures, and records `program` as their maker.
 * The notes on their records, and any failure, go to the selection's table.
 */
void digest_write(FILE *out, struct selection *selection, const char *program);
