#include "digest/checksum.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

static uint32_t with_bits(uint32_t checksum, int type, uint64_t bits)
{
	unsigned char bytes[1 + sizeof(bits)] = { (unsigned char)type };
	bits = htole64(bits);
	memcpy(bytes + 1, &bits, sizeof(bits));

	return (uint32_t)crc32(checksum, bytes, sizeof(bytes));
}

static uint32_t with_bytes(uint32_t checksum, const void *bytes, size_t length)
{
	/* Given NULL, zlib would start anew. */
	return length ? (uint32_t)crc32_z(checksum, bytes, length) : checksum;
}

uint32_t checksum_with_value(uint32_t checksum, sqlite3_value *value)
{
	int type = sqlite3_value_type(value);
	if (type == SQLITE_INTEGER || type == SQLITE_NULL)
		return with_bits(checksum, type, (uint64_t)sqlite3_value_int64(value));

	if (type == SQLITE_FLOAT) {
		double real = sqlite3_value_double(value);
		uint64_t bits;
		memcpy(&bits, &real, sizeof(bits));
		return with_bits(checksum, type, bits);
	}

	const void *bytes = sqlite3_value_blob(value);
	size_t length = (size_t)sqlite3_value_bytes(value);
	return with_bytes(with_bits(checksum, type, length), bytes, length);
}

uint32_t checksum_of_text(int64_t id, const char *text)
{
	return with_bytes(with_bits(0, SQLITE_TEXT, (uint64_t)id), text, strlen(text));
}
