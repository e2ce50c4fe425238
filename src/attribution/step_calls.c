#include "attribution/step_calls.h"

struct step_call *first_with_role(struct step_calls calls, unsigned roles)
{
	return nth_with_role(calls, roles, 0);
}

struct step_call *last_with_role(struct step_calls calls, unsigned roles)
{
	for (struct step_call *after = calls.end; after > calls.first; after--)
		if (has_role(after - 1, roles))
			return after - 1;

	return calls.end;
}

bool any_with_role(struct step_calls calls, unsigned roles)
{
	return first_with_role(calls, roles) != calls.end;
}

size_t count_with_role(struct step_calls calls, unsigned roles)
{
	size_t count = 0;
	EACH_CALL(call, calls)
		count += has_role(call, roles);

	return count;
}

struct step_call *nth_with_role(struct step_calls calls, unsigned roles, size_t before)
{
	EACH_CALL(call, calls) {
		if (!has_role(call, roles))
			continue;
		if (before == 0)
			return call;
		before--;
	}

	return calls.end;
}

struct step_call *next_layers_attention(struct step_calls calls, struct step_call *attention)
{
	struct step_call *linear = first_with_role(calls_between(attention, calls.end), ROLES(ROLE_LINEAR));

	return first_with_role(calls_between(linear, calls.end), ROLES(ROLE_ATTENTION));
}

size_t count_layers(struct step_calls calls)
{
	size_t layers = 0;
	struct step_call *attention = first_with_role(calls, ROLES(ROLE_ATTENTION));
	for (; attention < calls.end; attention = next_layers_attention(calls, attention))
		layers++;

	return layers;
}
