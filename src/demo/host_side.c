#include "demo/host_side.h"

#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "demo/machine.h"

enum { LONGEST_LAUNCH_NS = 20000 };

#define NO_SPAN SIZE_MAX

const char *const made_stack[MADE_STACK_DEPTH] = {
	"site-packages/torch/nn/modules/module.py(1520): _call_impl",
	"model.py(57): forward",
	MADE_STEP_FUNCTION,
};

bool made_span_in_cann(const struct made_span *span)
{
	return span->level == MADE_ACL || span->level == MADE_LAUNCH;
}

bool made_span_in_queue(const struct made_span *span)
{
	return span->level == MADE_ENQUEUE || span->level == MADE_DEQUEUE;
}

char *made_span_name(const struct made_span *span)
{
	if (span->level == MADE_STEP)
		return format_text("ProfilerStep#%" PRId64, span->step);
	return format_text("%s%s", span->level == MADE_DEQUEUE ? "Dequeue@" : "", span->name);
}

int64_t made_span_thread(const struct made_span *span)
{
	if (span->thread)
		return span->thread;
	return span->level == MADE_LAUNCH ? MADE_LAUNCH_THREAD : MADE_MAIN_THREAD;
}

enum made_level made_level_of(const char *name)
{
	if (text_equal(name, "GC"))
		return MADE_GC;
	if (starts_with(name, "acl"))
		return MADE_ACL;
	return strstr(name, ".py(") || starts_with(name, "nn.Module: ") ? MADE_PYTHON : MADE_OPERATOR;
}

/* Returns the span's number. */
static size_t add_span(struct made_host *host, struct made_span span)
{
	VECTOR_PUSH(host->spans, span);
	return host->spans.count - 1;
}

/* Adds the framework operator and the launch, which share the `length` ns before the call starts. */
static void add_launch(struct made_host *host, const struct made_call *call, int64_t length)
{
	struct made_span dispatch = {
		.level = MADE_OPERATOR,
		.name = call->op->group ? "c10d::collective" : call->op->host,
		.start = call->start - length,
		.end = call->start - length + length / 2,
		.call = call,
		.stacked = true,
	};
	add_span(host, dispatch);

	struct made_span launch = {
		.level = MADE_LAUNCH,
		.name = "launch",
		.start = dispatch.end,
		.end = call->start - length / 8,
		.call = call,
	};
	add_span(host, launch);
}

/* Adds the spans that lead up to the call, and returns when the first of them starts. */
static int64_t add_call(struct made_host *host, const struct made_call *call, int64_t previous_start)
{
	const char *stall = call->held_up ? "train.py(88): log_metrics" : call->op->stall;
	if (!stall) {
		int64_t length = MIN((call->start - previous_start) / 2, LONGEST_LAUNCH_NS);
		add_launch(host, call, length);
		return call->start - length;
	}

	/* The stall fills the gap up to the launch. */
	int64_t length = MIN(call->idle / 4, LONGEST_LAUNCH_NS);
	struct made_span span = {
		.level = made_level_of(stall),
		.name = stall,
		.start = call->start - call->idle,
		.end = call->start - length,
	};

	add_span(host, span);
	add_launch(host, call, length);
	return span.start;
}

/* The numbers of the spans that have no end yet, or NO_SPAN. */
struct open_spans {
	size_t step, function, range;
};

static void end_span(struct made_host *host, size_t number, int64_t end)
{
	if (number != NO_SPAN)
		host->spans.items[number].end = end;
}

static void start_step(struct made_host *host, struct open_spans *open, const struct made_call *call, int64_t start)
{
	end_span(host, open->step, start - 1);
	end_span(host, open->function, start - 1);

	struct made_span step = { .level = MADE_STEP, .start = start, .step = call->step };
	struct made_span function = { .level = MADE_PYTHON, .name = MADE_STEP_FUNCTION, .start = start };
	open->step = add_span(host, step);
	open->function = add_span(host, function);
}

/* With no name, it only ends the open range. */
static void start_range(struct made_host *host, struct open_spans *open, const char *name, int64_t start)
{
	end_span(host, open->range, start - 1);

	struct made_span range = { .level = MADE_RANGE, .name = name, .start = start };
	open->range = name ? add_span(host, range) : NO_SPAN;
}

static struct made_host work_back_from_calls(const struct made_rank *rank)
{
	struct made_host host = { 0 };
	struct open_spans open = { .step = NO_SPAN, .function = NO_SPAN, .range = NO_SPAN };
	const struct made_call *previous = NULL;
	int64_t end = 0;

	EACH(call, rank->calls) {
		int64_t start = add_call(&host, call, previous ? previous->start : 0);

		bool new_step = !previous || previous->step != call->step;
		if (new_step)
			start_step(&host, &open, call, start);
		if (new_step || previous->op->range != call->op->range)
			start_range(&host, &open, call->op->range, start);

		end = MAX(end, call->start + call->duration);
		previous = call;
	}

	end_span(&host, open.step, end);
	end_span(&host, open.function, end);
	end_span(&host, open.range, end);
	return host;
}

struct made_host made_host_of(const struct made_rank *rank)
{
	if (!rank->activity)
		return work_back_from_calls(rank);

	struct made_host host = { 0 };
	EACH(span, rank->activity->host.spans)
		add_span(&host, *span);
	return host;
}
