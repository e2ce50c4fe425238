#include "read/syntax/csv_vector.h"

/* A bit for each byte, the first byte lowest. */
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

/* NEON has no movemask: each byte keeps its own bit, and neighbours are added until eight share a byte. */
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
	uint8x16x4_t bytes = { { vld1q_u8(at), vld1q_u8(at + 16), vld1q_u8(at + 32), vld1q_u8(at + 48) } };
	return (struct marks){ find_any(bytes, '"', '"', '"'), find_any(bytes, ',', ',', ','),
			       find_any(bytes, '\n', '\r', 0) };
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

/* The bytes from each odd quote up to the next, which is left out. */
static uint64_t between(uint64_t quotes)
{
#pragma GCC unroll 6
	for (int shift = 1; shift < CSV_VECTOR_SIZE; shift *= 2)
		quotes ^= quotes << shift;
	return quotes;
}

size_t split_regular_row(const char *row, size_t count, uint32_t *edges)
{
	/* What the last byte before these 64 was: in quotes (all bits), a place for one to open after, a closing one.
	 */
	uint64_t in_quotes = 0, may_open = 1, closed = 0;
	uint32_t *edge = edges;
	*edge++ = 0;
	for (uint32_t at = 0; edge <= edges + count; at += CSV_VECTOR_SIZE) {
		struct marks marks = find_marks(row + at);
		uint64_t stop = marks.stops & -marks.stops, within = stop - 1;
		uint64_t quotes = marks.quotes & within, commas = marks.commas & within;
		if (quotes | in_quotes | closed) {
			uint64_t quoted = between(quotes) ^ in_quotes, closing = quotes & ~quoted;
			commas &= ~quoted;
			if ((quotes & quoted & ~((commas | closing) << 1 | may_open)) ||
			    ((closing << 1 | closed) & ~(commas | quotes | stop)) || (stop & quoted))
				return 0;
			in_quotes = -(quoted >> 63);
			closed = closing >> 63;
		}
		may_open = commas >> 63 | closed;
		for (; commas; commas &= commas - 1)
			*edge++ = at + 1 + (uint32_t)__builtin_ctzll(commas);
		if (stop) {
			uint32_t end = at + (uint32_t)__builtin_ctzll(stop), feed = end + (row[end] == '\r');
			*edge = end + 1;
			return edge == edges + count && row[feed] == '\n' ? feed + 1 : 0;
		}
	}
	return 0;
}
