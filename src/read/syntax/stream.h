/* A file's bytes, unpacked if it is gzipped. Every failure but a cancel becomes a note. */
#pragma once

#include "read/reading.h"

struct stream;

/* A descriptor, or -1 with a note for a file that is unreadable, empty or not regular. */
int open_regular(struct reading *reading);

/* Converts from `encoding` to UTF-8 unless that is NULL. Returns NULL for an unreadable or empty file. */
struct stream *stream_open(struct reading *reading, const char *encoding);

/* Opens a stream on a descriptor, which it takes over. Returns NULL for -1. */
struct stream *stream_open_descriptor(struct reading *reading, int descriptor, const char *encoding);

/* `size` is at least 16. Returns 0 at the end, on a failure and once the job is cancelled. */
size_t stream_read(struct stream *stream, char *bytes, size_t size);

/* `offset` counts the bytes that stream_read gives. */
void stream_seek(struct stream *stream, int64_t offset);

/* The file's size if its bytes need no unpacking or converting, and the reading allows fast paths; else 0. */
int64_t stream_plain_size(struct stream *stream);

/*
 * Reads from a file that has a stream_plain_size, on any thread. Gives fewer bytes at the end or on a failure, which
 * stream_read will then meet too.
 */
size_t stream_read_at(const struct stream *stream, int64_t offset, char *bytes, size_t size);

/* Moves the progress up to that byte of the file. */
void stream_report(struct stream *stream, int64_t offset);

/* Whether reading stopped before the true end. */
bool stream_broken(const struct stream *stream);

void stream_close(struct stream *stream);

/* A file's first bytes as text, without a byte order mark and with no note, or "". The caller frees it. */
char *stream_head(const struct reading *reading, size_t size);
