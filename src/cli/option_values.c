#include "cli/option_values.h"

#include <string.h>

#include "base/ascii.h"
#include "base/embedded.h"
#include "base/number.h"
#include "base/text.h"
#include "view/topics.h"

const char *take_flag(struct invocation *invocation, void *field, const char *value)
{
	(void)invocation;
	(void)value;
	*(bool *)field = true;
	return NULL;
}

const char *take_text(struct invocation *invocation, void *field, const char *value)
{
	*(const char **)field = intern(invocation->pool, value);

	bool is_blank = strspn(value, ", ") == strlen(value);
	return is_blank ? _("some text") : NULL;
}

/* Given twice, the lists add up. */
const char *take_list(struct invocation *invocation, void *field, const char *value)
{
	const char **list = field;
	if (*list)
		*list = intern_format(invocation->pool, "%s,%s", *list, value);
	else
		*list = intern(invocation->pool, value);

	return number_list_valid(value) ? NULL : _("a list such as 0,2,8-15");
}

const char *take_count(struct invocation *invocation, void *field, const char *value)
{
	(void)invocation;
	int64_t *count = field;
	if (!parse_integer(value, count) || *count < 1 || *count > INT32_MAX)
		return _("a whole number from 1");
	return NULL;
}

/* The bytes in a unit such as M, MB or MiB, or 0 if the text is no unit. */
static int64_t bytes_in_unit(const char *unit)
{
	if (!unit[0] || (unit[1] && !list_has("B b iB", unit + 1)))
		return 0;

	int64_t bytes = 1;
	for (const char *letter = "KMGT"; *letter; letter++) {
		bytes *= KIB;
		if (*letter == ascii_upper((unsigned char)unit[0]))
			return bytes;
	}
	return 0;
}

const char *take_size(struct invocation *invocation, void *field, const char *value)
{
	size_t length = strspn(value, "0123456789.");
	const char *number = intern_bytes(invocation->pool, value, length);
	int64_t unit = bytes_in_unit(value + length);

	int64_t *bytes = field;
	int64_t thousandths;
	*bytes = 0;
	if (unit && parse_fixed(number, 3, &thousandths) && thousandths < INT32_MAX)
		*bytes = scale_rounded(thousandths, unit, 1000);
	return *bytes >= KIB ? NULL : _("a size such as 512M or 8G");
}

const char *take_percent(struct invocation *invocation, void *field, const char *value)
{
	(void)invocation;
	int64_t *hundredths = field;
	if (!parse_fixed(value, 2, hundredths) || *hundredths < 0 || *hundredths > WHOLE)
		return _("a percentage from 0 to 100");
	return NULL;
}

const char *take_real(struct invocation *invocation, void *field, const char *value)
{
	(void)invocation;
	int64_t millionths;
	if (!parse_fixed(value, 6, &millionths) || millionths < 0)
		return _("a number from 0");

	*(double *)field = (double)millionths / 1e6;
	return NULL;
}

const char *take_window(struct invocation *invocation, void *field, const char *value)
{
	take_text(invocation, field, value);
	return parse_window(value, &(struct interval){ 0 }) ? NULL : _("microseconds such as 1500-2750.5");
}

const char *take_phase(struct invocation *invocation, void *field, const char *value)
{
	take_text(invocation, field, value);
	return list_has("prefill decode", value) ? NULL : _("prefill or decode");
}

const char *take_language(struct invocation *invocation, void *field, const char *value)
{
	take_text(invocation, field, value);
	return list_has("en zh zh_CN zh-CN", value) ? NULL : _("en or zh");
}

const char *take_demo(struct invocation *invocation, void *field, const char *value)
{
	static const struct {
		const char *kind, *recipe;
	} demos[] = {
		{ .kind = "training", .recipe = embedded_demo_training_json },
		{ .kind = "inference", .recipe = embedded_demo_inference_json },
		{ .kind = "simulator", .recipe = embedded_demo_simulator_json },
		{ .kind = "board", .recipe = embedded_demo_board_json },
		{ .kind = "graph", .recipe = embedded_demo_graph_json },
	};

	invocation->input.spelling = value ? intern_format(invocation->pool, "--demo=%s", value) : "--demo";

	const char *kind = value ? value : "training";
	for (size_t i = 0; i < COUNT_OF(demos); i++) {
		if (text_equal(kind, demos[i].kind)) {
			*(const char **)field = demos[i].recipe;
			return NULL;
		}
	}
	return _("training, inference, graph, simulator or board");
}

const char *take_format(struct invocation *invocation, void *field, const char *value)
{
	static const char *const names[FORMAT_COUNT] = {
		[FORMAT_TEXT] = "text",	  [FORMAT_CSV] = "csv",		  [FORMAT_JSON] = "json",
		[FORMAT_TRACE] = "trace", [FORMAT_MARKDOWN] = "markdown", [FORMAT_HTML] = "html",
	};

	(void)invocation;
	for (enum format format = 0; format < FORMAT_COUNT; format++) {
		if (text_equal(names[format], value)) {
			*(enum format *)field = format;
			return NULL;
		}
	}
	return _("text, csv, json, markdown, html or trace");
}

const char *take_analysis(struct invocation *invocation, void *field, const char *value)
{
	take_text(invocation, field, value);
	if (topic_named(value) || text_equal(value, "all"))
		return NULL;
	return _("computing, communication, hostbound, inference, model, memory, kernel, cpu or all");
}

const char *take_filter(struct invocation *invocation, void *field, const char *value)
{
	struct condition condition;
	if (!condition_parse(&condition, value, invocation->pool))
		return _("a column, one of = != < <= > >= ~ |= and a value");
	if (!conditions_add(field, condition))
		return _("at most 24 filters");
	return NULL;
}

/* take_operands judges the change itself, with a fuller message. */
const char *take_change(struct invocation *invocation, void *field, const char *value)
{
	return change_list_add(field, intern(invocation->pool, value)) ? NULL : _("at most 16 changes");
}

const char *take_chip(struct invocation *invocation, void *field, const char *value)
{
	if (chip_parse(field, value))
		return NULL;

	struct buffer names = { 0 };
	add_chip_names(&names);
	const char *wanted = intern_format(invocation->pool, _("%s, or CORESxMHZ[,GBPS] such as 20x1650"), names.bytes);
	buffer_free(&names);
	return wanted;
}
