#include "findings/late_hosts.h"

static void start_empty(struct rule_context *context, struct late_hosts *late)
{
	(void)context;
	(void)late;
}

static void free_late_hosts(struct late_hosts *late)
{
	dictionary_free(&late->ranks);
	dictionary_free(&late->ranks_of_slow_hosts);
	free(late->costliest_calls.items);
	free(late->frequency_losses.items);
}

DEFINE_FACTS(late_hosts, start_empty, free_late_hosts);
