/* The CRC-32 of values as SQLite gives them back, which is the same on every machine. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

/* Continues the checksum, which starts as 0, over one value. */
uint32_t checksum_with_value(uint32_t checksum, sqlite3_value *value);

/* The checksum of a row of the table of texts. */
uint32_t checksum_of_text(int64_t id, const char *text);
