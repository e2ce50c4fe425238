/* Numbers as spreadsheets save them: "1,234.5", "1.234,5", "1 234,5". */
#pragma once

#include "base/buffer.h"

/* '.' or ',' if this number can only be read one way, else 0. */
char evident_decimal_mark(const char *text);

/* Whether it can be read with either decimal mark, as "1,234" can. */
bool is_ambiguous_number(const char *text);

/* Sets `plain` to the number with a dot and no grouping. False if it does not fit `mark`, which may be 0. */
bool plain_number(struct buffer *plain, const char *text, char mark);
