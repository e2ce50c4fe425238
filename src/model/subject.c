#include "model/subject.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/path.h"
#include "base/text.h"

/* Times are spelt in microseconds and kept in nanoseconds. */
enum { MICROSECOND_DECIMALS = 3 };

static const char step_prefix[] = "step ";
static const char wait_prefix[] = "wait ";
static const char memory_prefix[] = "memory ";
static const char peak_word[] = "peak";

struct subject unrecognised_subject(const char *text, struct text_pool *pool)
{
	return (struct subject){ .kind = SUBJECT_UNRECOGNISED, .spelling = intern(pool, text) };
}

struct subject parse_call_subject(const char *text, struct text_pool *pool)
{
	int64_t call;
	if (!parse_integer(text, &call))
		return unrecognised_subject(text, pool);
	return (struct subject){ .kind = SUBJECT_CALL, .call = call, .spelling = intern(pool, text) };
}

struct subject parse_rank_subject(const char *text, struct text_pool *pool)
{
	int64_t rank;
	if (!parse_integer(text, &rank))
		return unrecognised_subject(text, pool);
	return (struct subject){ .kind = SUBJECT_RANK, .rank = rank, .spelling = intern(pool, text) };
}

struct subject parse_iteration_subject(const char *text, struct text_pool *pool)
{
	int64_t iteration;
	if (!parse_integer(text, &iteration))
		return unrecognised_subject(text, pool);
	return (struct subject){ .kind = SUBJECT_ITERATION, .iteration = iteration, .spelling = intern(pool, text) };
}

struct subject parse_moment_subject(const char *text, struct text_pool *pool)
{
	int64_t time;
	if (!parse_fixed(text, MICROSECOND_DECIMALS, &time))
		return unrecognised_subject(text, pool);
	return (struct subject){ .kind = SUBJECT_MOMENT, .time = time, .spelling = intern(pool, text) };
}

struct subject parse_name_subject(const char *text, struct text_pool *pool)
{
	const char *name = intern(pool, text);
	return (struct subject){ .kind = SUBJECT_NAME, .name = name, .spelling = name };
}

struct subject parse_stack_subject(const char *text, struct text_pool *pool)
{
	const char *stack = intern(pool, text);
	return (struct subject){ .kind = SUBJECT_STACK, .stack = stack, .spelling = stack };
}

/* Returns what stands before a final separator and number, interned. Without those, it is all, and the number NONE. */
static const char *split_off_number(const char *text, char separator, int64_t *number, struct text_pool *pool)
{
	const char *last = strrchr(text, separator);
	if (last && parse_integer(last + 1, number))
		return intern_bytes(pool, text, (size_t)(last - text));

	*number = NONE;
	return intern(pool, text);
}

struct subject parse_event_subject(const char *text, struct text_pool *pool)
{
	struct subject moment = parse_moment_subject(text, pool);
	if (moment.kind == SUBJECT_MOMENT)
		return moment;

	int64_t step;
	if (starts_with(text, step_prefix) && parse_integer(text + strlen(step_prefix), &step))
		return (struct subject){ .kind = SUBJECT_STEP, .step = step, .spelling = intern(pool, text) };

	if (starts_with(text, wait_prefix)) {
		struct subject wait = { .kind = SUBJECT_WAIT, .spelling = intern(pool, text) };
		const char *time = split_off_number(text + strlen(wait_prefix), '@', &wait.rank, pool);
		if (wait.rank != NONE && parse_fixed(time, MICROSECOND_DECIMALS, &wait.time))
			return wait;
	}

	if (starts_with(text, memory_prefix)) {
		struct subject memory = { .kind = SUBJECT_MEMORY, .time = NONE, .spelling = intern(pool, text) };
		const char *time = text + strlen(memory_prefix);
		if (text_equal(time, peak_word) || parse_fixed(time, MICROSECOND_DECIMALS, &memory.time))
			return memory;
	}
	return parse_name_subject(text, pool);
}

struct subject parse_collective_subject(const char *text, struct text_pool *pool)
{
	struct subject subject = { .kind = SUBJECT_COLLECTIVE, .spelling = intern(pool, text) };
	subject.name = split_off_number(text, '@', &subject.rank, pool);
	return subject;
}

struct subject parse_source_line_subject(const char *text, struct text_pool *pool)
{
	struct subject subject = { .kind = SUBJECT_SOURCE_LINE, .spelling = intern(pool, text) };
	subject.path = split_off_number(text, ':', &subject.line, pool);
	return subject;
}

struct subject parse_host_calls_subject(const char *text, struct text_pool *pool)
{
	bool with_python = text_equal(text, "python");
	if (!with_python && !text_equal(text, "operators"))
		return unrecognised_subject(text, pool);
	return (struct subject){ .kind = SUBJECT_HOST_CALLS,
				 .with_python = with_python,
				 .spelling = intern(pool, text) };
}

struct subject parse_flame_subject(const char *text, struct text_pool *pool)
{
	if (text_equal(text, "model"))
		return (struct subject){ .kind = SUBJECT_MODEL, .spelling = intern(pool, text) };

	return parse_host_calls_subject(text, pool);
}

struct subject subject_named(const char *name)
{
	return (struct subject){ .kind = name ? SUBJECT_NAME : SUBJECT_NONE, .name = name };
}

static void add_with_number(struct buffer *out, const char *text, char separator, int64_t number)
{
	buffer_add(out, text);
	if (number != NONE)
		buffer_format(out, "%c%" PRId64, separator, number);
}

void add_subject(struct buffer *out, const struct subject *subject)
{
	if (subject->spelling) {
		buffer_add(out, subject->spelling);
		return;
	}

	switch (subject->kind) {
	case SUBJECT_NONE:
	case SUBJECT_UNRECOGNISED:
		break;

	case SUBJECT_CALL:
		buffer_format(out, "%" PRId64, subject->call);
		break;
	case SUBJECT_RANK:
		buffer_format(out, "%" PRId64, subject->rank);
		break;
	case SUBJECT_ITERATION:
		buffer_format(out, "%" PRId64, subject->iteration);
		break;
	case SUBJECT_STEP:
		buffer_format(out, "%s%" PRId64, step_prefix, subject->step);
		break;

	case SUBJECT_MOMENT:
		add_fixed(out, subject->time, MICROSECOND_DECIMALS);
		break;
	case SUBJECT_WAIT:
		buffer_add(out, wait_prefix);
		add_fixed(out, subject->time, MICROSECOND_DECIMALS);
		buffer_format(out, "@%" PRId64, subject->rank);
		break;
	case SUBJECT_MEMORY:
		buffer_add(out, memory_prefix);
		if (subject->time == NONE)
			buffer_add(out, peak_word);
		else
			add_fixed(out, subject->time, MICROSECOND_DECIMALS);
		break;

	case SUBJECT_NAME:
		buffer_add(out, subject->name);
		break;
	case SUBJECT_COLLECTIVE:
		add_with_number(out, subject->name, '@', subject->rank);
		break;

	case SUBJECT_CORE:
		if (subject->launch)
			buffer_format(out, "%s/", subject->launch);
		buffer_add(out, subject->name);
		break;
	case SUBJECT_SOURCE_LINE:
		add_with_number(out, subject->path, ':', subject->line);
		break;

	case SUBJECT_STACK:
		buffer_add(out, subject->stack);
		break;
	case SUBJECT_MODEL:
		buffer_add(out, "model");
		break;
	case SUBJECT_HOST_CALLS:
		buffer_add(out, subject->with_python ? "python" : "operators");
		break;
	}
}

const char *subject_text(const struct subject *subject, struct text_pool *pool)
{
	if (subject->kind == SUBJECT_NONE)
		return NULL;

	struct buffer text = { 0 };
	add_subject(&text, subject);
	const char *interned = intern(pool, buffer_text(&text));
	buffer_free(&text);
	return interned;
}

bool subject_equal(const struct subject *a, const struct subject *b)
{
	bool same_numbers = a->call == b->call && a->rank == b->rank && a->iteration == b->iteration &&
			    a->step == b->step && a->time == b->time && a->line == b->line;
	bool same_texts = text_equal(a->name, b->name) && text_equal(a->launch, b->launch) &&
			  text_equal(a->path, b->path) && text_equal(a->stack, b->stack) &&
			  text_equal(a->spelling, b->spelling);
	return a->kind == b->kind && a->with_python == b->with_python && same_numbers && same_texts;
}

struct subject parse_core_subject(const char *text, struct text_pool *pool)
{
	const char *name = path_name(text);
	struct subject core = { .kind = SUBJECT_CORE, .name = intern(pool, name) };
	if (name != text)
		core.launch = intern_bytes(pool, text, (size_t)(name - text) - strlen("/"));

	return core;
}
