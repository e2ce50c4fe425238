#include "read/syntax/trace_syntax.h"

#include <endian.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

struct token {
	char *text; /* NULL if absent, null, a list or an object */
	size_t length;
	bool quoted, escaped;
};

enum member { PHASE, NAME, CATEGORY, ID, PROCESS, THREAD, START, DURATION, MEMBER_COUNT };

struct parser {
	char *at;
	bool too_deep;
	struct token members[MEMBER_COUNT];
	size_t argument_count;
	struct token arguments[TRACE_ARGUMENT_LIMIT][2];
};

static inline bool take(struct parser *parser, char wanted)
{
	if (*parser->at != wanted)
		parser->at = skip_json_space(parser->at);
	if (*parser->at != wanted)
		return false;
	parser->at++;
	return true;
}

/* The next quote, backslash or NUL. Most strings are shorter than a call to strcspn takes. */
static inline char *find_string_mark(char *at)
{
	const uint64_t ones = UINT64_MAX / 255;
	for (uint64_t word;; at += sizeof(word)) {
		memcpy(&word, at, sizeof(word));
		word = le64toh(word);
		/* Only a zero byte borrows, so the lowest top bit that this sets is a true match. */
		uint64_t marks = ((word - ones) | ((word ^ ones * '"') - ones) | ((word ^ ones * '\\') - ones)) &
				 ~word & ones << 7;
		if (marks)
			return at + __builtin_ctzll(marks) / 8;
	}
}

/* After its opening quote. */
static inline bool take_string(struct parser *parser, struct token *token)
{
	*token = (struct token){ parser->at, .quoted = true };
	char *at = parser->at;
	while (*(at = find_string_mark(at)) == '\\') {
		token->escaped = true;
		at += at[1] ? 2 : 1;
	}
	token->length = (size_t)(at - token->text);
	parser->at = at + (*at != '\0');
	return *at == '"';
}

/* Where a file was cut inside an event and another appended, the new list looks like a value. */
static bool starts_events(char *at)
{
	char *first = *at == '[' ? skip_json_space(at + 1) : at;
	char *key = first != at && *first == '{' ? skip_json_space(first + 1) : at;
	return starts_with(key, "\"ph\"") || starts_with(key, "\"name\"");
}

static bool skip_nested(struct parser *parser)
{
	struct token unused;
	for (int depth = 0;;) {
		parser->at += strcspn(parser->at, "\"[]{}");
		char mark = *parser->at;
		if (!mark || (mark == '[' && starts_events(parser->at)))
			return false;
		parser->at++;
		if (mark == '"' && !take_string(parser, &unused))
			return false;
		depth += (mark == '[' || mark == '{') - (mark == ']' || mark == '}');
		parser->too_deep = depth > TRACE_DEPTH_LIMIT;
		if (!depth || parser->too_deep)
			return !depth;
	}
}

static bool is_literal(char c)
{
	return (c >= '0' && c <= '9') || c == '.' || c == '-' || c == '+' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static inline bool take_value(struct parser *parser, struct token *token)
{
	*token = (struct token){ 0 };
	if (take(parser, '"'))
		return take_string(parser, token);
	if (*parser->at == '[' || *parser->at == '{')
		return skip_nested(parser);
	char *start = parser->at;
	while (is_literal(*parser->at))
		parser->at++;
	if (*start != 'n')
		*token = (struct token){ start, (size_t)(parser->at - start) };
	return parser->at > start;
}

static inline bool take_key(struct parser *parser, struct token *key)
{
	return take(parser, '"') && take_string(parser, key) && take(parser, ':');
}

static bool take_arguments(struct parser *parser)
{
	if (take(parser, '}'))
		return true;
	do {
		struct token key, value;
		if (!take_key(parser, &key) || !take_value(parser, &value))
			return false;
		if (value.text && parser->argument_count < TRACE_ARGUMENT_LIMIT) {
			parser->arguments[parser->argument_count][0] = key;
			parser->arguments[parser->argument_count++][1] = value;
		}
	} while (take(parser, ','));
	return take(parser, '}');
}

static inline bool key_is(const struct token *key, const char *word)
{
	return key->length == strlen(word) && memcmp(key->text, word, strlen(word)) == 0;
}

/* MEMBER_COUNT for any other. Unrolled, each test is a comparison with a constant. */
static enum member member_named(const struct token *key)
{
	static const char *const keys[MEMBER_COUNT] = { "ph", "name", "cat", "id", "pid", "tid", "ts", "dur" };
#pragma GCC unroll 8
	for (enum member member = 0; member < MEMBER_COUNT; member++)
		if (key_is(key, keys[member]))
			return member;
	return MEMBER_COUNT;
}

static bool take_members(struct parser *parser)
{
	if (take(parser, '}'))
		return true;
	do {
		struct token key, other;
		if (!take_key(parser, &key))
			return false;
		enum member member = member_named(&key);
		bool arguments = member == MEMBER_COUNT && key_is(&key, "args") && take(parser, '{');
		if (arguments ? !take_arguments(parser) :
				!take_value(parser, member < MEMBER_COUNT ? &parser->members[member] : &other))
			return false;
	} while (take(parser, ','));
	return take(parser, '}');
}

/* The value of \uXXXX at `at`, or -1. */
static long code_unit(const char *at)
{
	if (!starts_with(at, "\\u"))
		return -1;
	char digits[5] = "";
	memcpy(digits, at + 2, strnlen(at + 2, 4));
	return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

/* Writes the character of the \u escape at `*from` as UTF-8, which is never longer. */
static char *put_character(char *to, const char **from)
{
	long code = code_unit(*from), low = code_unit(*from + 6);
	bool paired = code >= 0xd800 && code < 0xdc00 && low >= 0xdc00 && low < 0xe000;
	*from += paired ? 12 : 6;
	if (paired)
		code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
	else if (!code || (code >= 0xd800 && code < 0xe000))
		code = 0xfffd;
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	*to++ = (char)(more ? (0xff80 >> more & 0xff) | code >> 6 * more : code);
	while (more--)
		*to++ = (char)(0x80 | (code >> 6 * more & 0x3f));
	return to;
}

static void unescape(char *to)
{
	static const char letters[] = "ntrbf", meanings[] = "\n\t\r\b\f";
	for (const char *from = to; (*to = *from);) {
		if (*from != '\\' || !from[1]) {
			size_t length = (size_t)(strchrnul(from + 1, '\\') - from);
			memmove(to, from, length);
			to += length, from += length;
		} else if (code_unit(from) >= 0) {
			to = put_character(to, &from);
		} else {
			const char *letter = strchr(letters, from[1]);
			*to++ = *(letter ? &meanings[letter - letters] : &from[1]);
			from += 2;
		}
	}
}

static inline const char *text_of(struct token *token)
{
	if (!token->text)
		return "";
	token->text[token->length] = '\0';
	if (token->escaped)
		unescape(token->text);
	token->escaped = false;
	return token->text;
}

static int64_t lane_of(struct token *token)
{
	const char *text = text_of(token);
	int64_t number;
	if (parse_integer(text, &number))
		return number;
	uint64_t hash = 0;
	for (; *text; text++)
		hash = hash * 1000003 + (unsigned char)*text;
	return (int64_t)(hash >> 1);
}

static int64_t time_of(struct token *token)
{
	int64_t ns;
	return token->text && parse_fixed(text_of(token), 3, &ns) ? possible_instant(ns) : NONE;
}

enum parsed parse_trace_event(char **at, struct trace_event *event)
{
	struct parser parser;
	parser.at = *at + 1;
	parser.too_deep = false;
	parser.argument_count = 0;
	memset(parser.members, 0, sizeof(parser.members));
	bool whole = take_members(&parser);
	*at = parser.at;
	if (!whole)
		return parser.too_deep ? PARSED_TOO_DEEP : PARSED_BAD;
	event->phase = *text_of(&parser.members[PHASE]);
	event->name = text_of(&parser.members[NAME]);
	event->category = text_of(&parser.members[CATEGORY]);
	event->id = text_of(&parser.members[ID]);
	event->process = lane_of(&parser.members[PROCESS]);
	event->thread = lane_of(&parser.members[THREAD]);
	event->process_text = text_of(&parser.members[PROCESS]);
	event->thread_text = text_of(&parser.members[THREAD]);
	event->start = time_of(&parser.members[START]);
	event->duration = time_of(&parser.members[DURATION]);
	event->start_is_text = parser.members[START].quoted;
	event->argument_count = parser.argument_count;
	for (size_t i = 0; i < parser.argument_count; i++)
		event->arguments[i] =
			(struct trace_argument){ text_of(&parser.arguments[i][0]), text_of(&parser.arguments[i][1]) };
	return PARSED_EVENT;
}
