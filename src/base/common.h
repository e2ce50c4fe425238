/* Small definitions that every layer uses. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/language.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* These may evaluate an argument more than once. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))

/* A missing integer, which is never the same as 0. */
#define NONE INT64_MIN

#define KIB ((int64_t)1024)
#define MIB (1024 * KIB)

/* _ translates a text now. N_ only marks one for the catalogue, to be translated where it is shown. */
#define _(text) translated(text)
#define N_(text) text

/* Marks a word whose translation depends on its context. */
#define NC_(context, text) context "\004" text

#define PRINTF_LIKE(format_at, values_at) __attribute__((format(printf, format_at, values_at)))
