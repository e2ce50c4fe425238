#include "demo/host_side.h"

#include <string.h>

#include "base/text.h"

enum { LONGEST_LAUNCH = 20000 };

const char *const made_stack[MADE_STACK_DEPTH] = { "site-packages/torch/nn/modules/module.py(1520): _call_impl",
						   "model.py(57): forward", "train.py(120): train_step" };

static enum made_level level_of(const char *stall)
{
	if (text_equal(stall, "GC"))
		return MADE_GC;
	return starts_with(stall, "acl") ? MADE_ACL : strstr(stall, ".py(") ? MADE_PYTHON : MADE_OPERATOR;
}

/* Returns when the host turned to this call. */
static int64_t add_call(struct made_host *host, const struct made_call *call, int64_t previous_start)
{
	const char *stall = call->held_up ? "train.py(88): log_metrics" : call->op->stall;
	int64_t room = stall ? call->idle / 4 : (call->start - previous_start) / 2;
	int64_t length = MIN(room, LONGEST_LAUNCH), start = call->start - length;
	if (stall)
		VECTOR_PUSH(host->spans, (struct made_span){ level_of(stall), stall, call->start - call->idle, start });
	VECTOR_PUSH(host->spans,
		    (struct made_span){ MADE_OPERATOR, call->op->group ? "c10d::collective" : call->op->host, start,
					start + length / 2, call, true });
	VECTOR_PUSH(host->spans,
		    (struct made_span){ MADE_LAUNCH, "launch", start + length / 2, call->start - length / 8, call });
	return stall ? call->start - call->idle : start;
}

static void close_span(struct made_host *host, size_t *index, int64_t end)
{
	if (*index != SIZE_MAX)
		host->spans.items[*index].end = end;
	*index = SIZE_MAX;
}

static size_t open_span(struct made_host *host, struct made_span span)
{
	VECTOR_PUSH(host->spans, span);
	return host->spans.count - 1;
}

struct made_host made_host_of(const struct made_rank *rank)
{
	struct made_host host = { 0 };
	size_t step = SIZE_MAX, frame = SIZE_MAX, range = SIZE_MAX;
	int64_t end = 0;
	EACH(call, rank->calls) {
		const struct made_call *previous = call > rank->calls.items ? call - 1 : NULL;
		int64_t turned = add_call(&host, call, previous ? previous->start : 0);
		bool new_step = !previous || previous->step != call->step;
		if (new_step) {
			close_span(&host, &step, turned - 1);
			close_span(&host, &frame, turned - 1);
			step = open_span(&host, (struct made_span){ MADE_STEP, NULL, turned, .call = call });
			frame = open_span(&host,
					  (struct made_span){ MADE_PYTHON, "train.py(120): train_step", turned });
		}
		if (new_step || previous->op->range != call->op->range) {
			close_span(&host, &range, turned - 1);
			range = call->op->range ?
					open_span(&host, (struct made_span){ MADE_RANGE, call->op->range, turned }) :
					SIZE_MAX;
		}
		end = MAX(end, call->start + call->duration);
	}
	close_span(&host, &step, end);
	close_span(&host, &frame, end);
	close_span(&host, &range, end);
	return host;
}
