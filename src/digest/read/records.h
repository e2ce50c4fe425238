/* Reads the records of a capture that comes from a digest. Safe to use from any thread. */
#pragma once

#include "scan/capture.h"

/* Whether digests hold such records at all. */
bool digest_keeps(enum record_kind kind);

/* Never returns NULL. The caller releases them. */
struct records *digest_records(const struct capture *capture, enum record_kind kind, const struct job *job);

/* An even share of the file's size if the capture has such records, and else 0. */
int64_t digest_bytes(const struct capture *capture, enum record_kind kind);

/* Whether the capture's groups of calls each cover all the steps of a phase. */
bool digest_folds_steps(const struct capture *capture);

/* Whether its groups of calls keep passes and parts apart. */
bool digest_has_parts(const struct capture *capture);
