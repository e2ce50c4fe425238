/* Small definitions that every layer uses. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/language.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))

/* A missing integer, which is never the same as 0. */
#define NONE INT64_MIN

#define KIB ((int64_t)1024)
#define MIB (1024 * KIB)

#define _(text) translated(text)
#define N_(text) text
/* For a word that is translated by its context. */
#define NC_(context, text) context "\004" text

#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
