/* A made-up kernel as the simulator leaves it: on each core, tiles that are loaded, added and stored. */
#pragma once

#include <cjson/cJSON.h>
#include <stdbool.h>

/* Writes into the existing directory `job`. `plan` is the recipe's "simulator" object. */
bool write_made_simulation(const char *job, const cJSON *plan);
