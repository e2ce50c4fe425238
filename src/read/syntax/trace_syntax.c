#include "read/syntax/trace_syntax.h"

#include <endian.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"
#include "read/syntax/characters.h"
#include "read/syntax/json_escapes.h"

/* Microseconds with this many decimals are ns. */
enum { US_DECIMALS = 3 };

/* A key or a value, as it lies in the text. */
struct token {
	char *text; /* NULL if absent, null, a list or an object */
	size_t length;
	bool quoted, escaped;
};

struct argument_tokens {
	struct token key, value;
};

/* The members of an event that are kept. */
enum member { PHASE, NAME, CATEGORY, ID, PROCESS, THREAD, START, DURATION, MEMBER_COUNT };

struct parser {
	char *at;
	bool too_deep;
	struct token members[MEMBER_COUNT];
	size_t argument_count;
	struct argument_tokens arguments[TRACE_ARGUMENT_LIMIT];
};

/* Steps over any space, and then over that character if it is next. Most traces have no space to skip. */
static inline bool take(struct parser *parser, char wanted)
{
	if (*parser->at != wanted)
		parser->at = skip_json_space(parser->at);
	if (*parser->at != wanted)
		return false;

	parser->at++;
	return true;
}

/* The next quote, backslash or NUL, sought eight bytes at a time. Most strings are too short to repay strcspn. */
static inline char *find_string_mark(char *at)
{
	const uint64_t ones = 0x0101010101010101;
	const uint64_t top_bits = ones << 7;

	for (;; at += sizeof(uint64_t)) {
		uint64_t word;
		memcpy(&word, at, sizeof(word));
		word = le64toh(word);

		/* XOR makes a matching byte zero, and taking 1 from a zero byte sets its top bit. */
		uint64_t nuls = word - ones;
		uint64_t quotes = (word ^ (ones * '"')) - ones;
		uint64_t backslashes = (word ^ (ones * '\\')) - ones;

		/* Only a zero byte borrows, so the lowest top bit that was not set before is a true match. */
		uint64_t marks = (nuls | quotes | backslashes) & ~word & top_bits;
		if (marks)
			return at + __builtin_ctzll(marks) / 8;
	}
}

/* Takes the rest of a string whose opening quote has been taken. */
static inline bool take_string(struct parser *parser, struct token *token)
{
	*token = (struct token){ .text = parser->at, .quoted = true };

	char *at = parser->at;
	for (;;) {
		at = find_string_mark(at);
		if (*at != '\\')
			break;
		token->escaped = true;
		at += at[1] ? 2 : 1;
	}

	bool closed = *at == '"';
	token->length = (size_t)(at - token->text);
	parser->at = closed ? at + 1 : at;
	return closed;
}

/* Where a file was cut inside an event and another appended, the new list looks like a value. */
static bool starts_events(char *bracket)
{
	char *first = skip_json_space(bracket + 1);
	if (*first != '{')
		return false;

	char *key = skip_json_space(first + 1);
	return starts_with(key, "\"ph\"") || starts_with(key, "\"name\"");
}

/* Steps over the list or object that starts here. */
static bool skip_nested(struct parser *parser)
{
	int depth = 0;

	do {
		parser->at += strcspn(parser->at, "\"[]{}");
		char mark = *parser->at;
		if (!mark || (mark == '[' && starts_events(parser->at)))
			return false;
		parser->at++;

		struct token unused;
		if (mark == '[' || mark == '{')
			depth++;
		else if (mark == ']' || mark == '}')
			depth--;
		else if (!take_string(parser, &unused))
			return false;
	} while (depth > 0 && depth <= TRACE_DEPTH_LIMIT);

	parser->too_deep = depth > TRACE_DEPTH_LIMIT;
	return !parser->too_deep;
}

/* Whether it can be part of a number, or of a word such as true. Bit 0x20 makes a capital small. */
static bool is_literal(char c)
{
	return is_decimal_digit(c) || c == '.' || c == '-' || c == '+' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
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

	bool is_null = *start == 'n';
	if (!is_null)
		*token = (struct token){ .text = start, .length = (size_t)(parser->at - start) };
	return parser->at > start;
}

static inline bool take_key(struct parser *parser, struct token *key)
{
	return take(parser, '"') && take_string(parser, key) && take(parser, ':');
}

/* Takes the rest of "args", whose opening brace has been taken. */
static bool take_arguments(struct parser *parser)
{
	if (take(parser, '}'))
		return true;

	do {
		struct token key, value;
		if (!take_key(parser, &key) || !take_value(parser, &value))
			return false;

		if (value.text && parser->argument_count < TRACE_ARGUMENT_LIMIT) {
			parser->arguments[parser->argument_count].key = key;
			parser->arguments[parser->argument_count].value = value;
			parser->argument_count++;
		}
	} while (take(parser, ','));

	return take(parser, '}');
}

static inline bool key_is(const struct token *key, const char *word)
{
	return key->length == strlen(word) && memcmp(key->text, word, strlen(word)) == 0;
}

/* Returns MEMBER_COUNT for a member that is not kept. Unrolled, each test is a comparison with a constant. */
static enum member member_named(const struct token *key)
{
	static const char *const keys[MEMBER_COUNT] = {
		[PHASE] = "ph",	   [NAME] = "name",  [CATEGORY] = "cat", [ID] = "id",
		[PROCESS] = "pid", [THREAD] = "tid", [START] = "ts",	 [DURATION] = "dur",
	};

#pragma GCC unroll 8
	for (enum member member = 0; member < MEMBER_COUNT; member++)
		if (key_is(key, keys[member]))
			return member;

	return MEMBER_COUNT;
}

static inline bool take_member(struct parser *parser)
{
	struct token key;
	if (!take_key(parser, &key))
		return false;

	enum member member = member_named(&key);
	bool kept = member != MEMBER_COUNT;
	if (!kept && key_is(&key, "args") && take(parser, '{'))
		return take_arguments(parser);

	struct token unused;
	return take_value(parser, kept ? &parser->members[member] : &unused);
}

/* Takes the rest of an event whose opening brace has been taken. */
static bool take_members(struct parser *parser)
{
	if (take(parser, '}'))
		return true;

	do {
		if (!take_member(parser))
			return false;
	} while (take(parser, ','));

	return take(parser, '}');
}

/* Ends the token with a NUL where it lies, and unescapes it. It may be asked for again. */
static inline const char *text_of(struct token *token)
{
	if (!token->text)
		return "";

	token->text[token->length] = '\0';
	if (token->escaped)
		json_unescape(token->text);
	token->escaped = false;
	return token->text;
}

/* A process or thread is its number, or else a hash of its name that is not negative. */
static int64_t id_of(struct token *token)
{
	enum { HASH_FACTOR = 1000003 };
	const char *text = text_of(token);
	int64_t number;
	if (parse_integer(text, &number))
		return number;

	uint64_t hash = 0;
	for (; *text; text++)
		hash = hash * HASH_FACTOR + (unsigned char)*text;
	return (int64_t)(hash >> 1);
}

static int64_t time_of(struct token *token)
{
	int64_t ns;
	if (!token->text || !parse_fixed(text_of(token), US_DECIMALS, &ns))
		return NONE;

	return possible_instant(ns);
}

static inline void fill_event(struct trace_event *event, struct parser *parser)
{
	struct token *members = parser->members;
	event->phase = *text_of(&members[PHASE]);
	event->name = text_of(&members[NAME]);
	event->category = text_of(&members[CATEGORY]);
	event->id = text_of(&members[ID]);

	event->process = id_of(&members[PROCESS]);
	event->thread = id_of(&members[THREAD]);
	event->process_text = text_of(&members[PROCESS]);
	event->thread_text = text_of(&members[THREAD]);

	event->start = time_of(&members[START]);
	event->duration = time_of(&members[DURATION]);
	event->start_is_text = members[START].quoted;

	event->argument_count = parser->argument_count;
	for (size_t i = 0; i < parser->argument_count; i++) {
		event->arguments[i].key = text_of(&parser->arguments[i].key);
		event->arguments[i].value = text_of(&parser->arguments[i].value);
	}
}

enum parsed parse_trace_event(char **at, struct trace_event *event)
{
	/* An initialiser would also clear the room for arguments, which is 2 KiB for every event. */
	struct parser parser;
	parser.at = *at + 1;
	parser.too_deep = false;
	parser.argument_count = 0;
	memset(parser.members, 0, sizeof(parser.members));

	bool whole = take_members(&parser);
	*at = parser.at;
	if (!whole)
		return parser.too_deep ? PARSED_TOO_DEEP : PARSED_BAD;

	fill_event(event, &parser);
	return PARSED_EVENT;
}
