#include "read/syntax/csv_vector.h"

/* Each mask has a bit for each byte of a vector, with the first byte lowest. */
struct marks {
	uint64_t quotes, commas, stops; /* a stop is LF, CR or NUL */
};

#if defined(__SSE2__) && !defined(PORTABLE_SCAN)
#include <emmintrin.h>

static __m128i equal(__m128i bytes, char wanted)
{
	return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted));
}

static struct marks find_marks(const char *text)
{
	struct marks marks = { 0 };

#pragma GCC unroll 4
	for (int at = 0; at < CSV_VECTOR_SIZE; at += 16) {
		__m128i bytes = _mm_loadu_si128((const __m128i *)(text + at));
		__m128i stops = _mm_or_si128(_mm_or_si128(equal(bytes, '\n'), equal(bytes, '\r')), equal(bytes, 0));
		marks.quotes |= (uint64_t)_mm_movemask_epi8(equal(bytes, '"')) << at;
		marks.commas |= (uint64_t)_mm_movemask_epi8(equal(bytes, ',')) << at;
		marks.stops |= (uint64_t)_mm_movemask_epi8(stops) << at;
	}

	return marks;
}

#elif defined(__AARCH64EL__) && !defined(PORTABLE_SCAN)
#include <arm_neon.h>

/*
 * The mask of the bytes that equal a, b or c. NEON has no movemask: each byte keeps only the bit for its place, and
 * neighbours are added until eight share a byte.
 */
static uint64_t find_any(uint8x16x4_t bytes, uint8_t a, uint8_t b, uint8_t c)
{
	const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
	uint8x16_t found[4];

#pragma GCC unroll 4
	for (int i = 0; i < 4; i++) {
		uint8x16_t either =
			vorrq_u8(vceqq_u8(bytes.val[i], vdupq_n_u8(a)), vceqq_u8(bytes.val[i], vdupq_n_u8(b)));
		found[i] = vandq_u8(vorrq_u8(either, vceqq_u8(bytes.val[i], vdupq_n_u8(c))), bits);
	}

	uint8x16_t sums = vpaddq_u8(vpaddq_u8(found[0], found[1]), vpaddq_u8(found[2], found[3]));
	return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

static struct marks find_marks(const char *text)
{
	const uint8_t *at = (const uint8_t *)text;
	uint8x16x4_t bytes = { .val = { vld1q_u8(at), vld1q_u8(at + 16), vld1q_u8(at + 32), vld1q_u8(at + 48) } };

	return (struct marks){
		.quotes = find_any(bytes, '"', '"', '"'),
		.commas = find_any(bytes, ',', ',', ','),
		.stops = find_any(bytes, '\n', '\r', 0),
	};
}

#else

static struct marks find_marks(const char *text)
{
	struct marks marks = { 0 };
	for (int at = 0; at < CSV_VECTOR_SIZE; at++) {
		marks.quotes |= (uint64_t)(text[at] == '"') << at;
		marks.commas |= (uint64_t)(text[at] == ',') << at;
		marks.stops |= (uint64_t)(text[at] == '\n' || text[at] == '\r' || !text[at]) << at;
	}

	return marks;
}

#endif

/* Sets the bits from each odd quote up to the next quote, which is left out. Each bit is the XOR of all up to it. */
static uint64_t between_quotes(uint64_t quotes)
{
#pragma GCC unroll 6
	for (int shift = 1; shift < CSV_VECTOR_SIZE; shift *= 2)
		quotes ^= quotes << shift;

	return quotes;
}

/* What the last byte of one vector means for the next vector. */
struct carry {
	uint64_t in_quotes; /* all bits if it was inside quotes, else 0 */
	uint64_t may_open; /* 1 if an opening quote may follow it */
	uint64_t closed; /* 1 if it was a closing quote */
};

enum { LAST_BIT = CSV_VECTOR_SIZE - 1 };

/* Drops the commas that are inside quotes. Returns false if the quotes are not those of a regular row. */
static inline bool apply_quotes(uint64_t quotes, uint64_t stop, uint64_t *commas, struct carry *carry)
{
	uint64_t quoted = between_quotes(quotes) ^ carry->in_quotes;
	uint64_t opening = quotes & quoted;
	uint64_t closing = quotes & ~quoted;
	*commas &= ~quoted;

	/* A doubled quote counts as one that closes and one that opens straight after. */
	uint64_t may_open = (*commas | closing) << 1 | carry->may_open;
	uint64_t after_closing = closing << 1 | carry->closed;
	uint64_t may_follow_closing = *commas | quotes | stop;
	if ((opening & ~may_open) || (after_closing & ~may_follow_closing) || (stop & quoted))
		return false;

	carry->in_quotes = -(quoted >> LAST_BIT);
	carry->closed = closing >> LAST_BIT;
	return true;
}

size_t split_regular_row(const char *row, size_t count, uint32_t *edges)
{
	struct carry carry = { .may_open = 1 };
	uint32_t *edge = edges;
	*edge++ = 0;

	for (uint32_t at = 0; edge <= edges + count; at += CSV_VECTOR_SIZE) {
		/* Only the marks before the first stop are this row's. With no stop, all of them are. */
		struct marks marks = find_marks(row + at);
		uint64_t stop = marks.stops & -marks.stops;
		uint64_t before_stop = stop - 1;
		uint64_t quotes = marks.quotes & before_stop;
		uint64_t commas = marks.commas & before_stop;

		bool has_quoting = quotes | carry.in_quotes | carry.closed;
		if (has_quoting && !apply_quotes(quotes, stop, &commas, &carry))
			return 0;
		carry.may_open = commas >> LAST_BIT | carry.closed;

		/* Each round takes the lowest comma and clears its bit. */
		for (; commas; commas &= commas - 1)
			*edge++ = at + 1 + (uint32_t)__builtin_ctzll(commas);

		if (stop) {
			uint32_t end = at + (uint32_t)__builtin_ctzll(stop);
			uint32_t feed = row[end] == '\r' ? end + 1 : end;
			*edge = end + 1;

			bool regular = edge == edges + count && row[feed] == '\n';
			return regular ? feed + 1 : 0;
		}
	}

	return 0;
}
