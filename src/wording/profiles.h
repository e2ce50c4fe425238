/* What is said of the choice of a profile of the host's functions. */
#pragma once

#include "analysis/cpu/profiles.h"

/* Calls choose_profile, and says which it chose if there are others. Fails the table if there is none. */
struct chosen_profile explained_profile(struct selection *selection, const struct conditions *filters);

/* Fails the table if the profile has no stacks. False then, and if there is no profile. */
bool require_stacks(struct selection *selection, const struct chosen_profile *chosen);
