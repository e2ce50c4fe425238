/* The fast path for traces: blocks of sound events, parsed side by side and passed on in order. */
#pragma once

#include "read/syntax/stream.h"
#include "read/syntax/trace_scanner.h"

/*
 * From the comma at `offset`, passes on events for as long as each is sound and follows a comma. Returns the offset
 * after the last, which is `offset` itself for a file that cannot be read in blocks.
 */
int64_t scan_sound_events(struct stream *stream, unsigned threads, int64_t offset, trace_listener *listener,
			  void *context);
