/* The profiler database's links from host calls to device tasks, and its step marks. */
#pragma once

#include "read/shared/launches.h"
#include "read/syntax/database.h"

/* These are the values of the column `type` in CANN_API and PYTORCH_API. */
enum api_type {
	API_RUNTIME = 5000,
	API_HCCL = 5500,
	API_NODE = 10000,
	API_MODEL = 15000,
	API_ACL = 20000,
	API_OPERATOR = 50001,
	API_QUEUE = 50002,
	API_PYTHON = 50003,
	API_MSTX = 50004,
};

/* When and where host calls were made, by an id. */
struct host_calls {
	struct id_numbers ids;
	VECTOR(struct moment) moments;
};

/* The first call with an id keeps it. */
void host_calls_add(struct host_calls *calls, int64_t id, struct moment moment);

struct moment moment_of_call(int64_t start, int64_t global_tid);

/* The rows of CANN_API, and the operators of PYTORCH_API, by their connectionId. */
struct launching_calls {
	struct host_calls cann, operators;
};

/* Adds the links of those calls to the records' launches, settled, and frees the calls. */
void link_db_launches(struct database *database, struct launching_calls *calls, struct records *records);

/* Likewise, having read the calls. */
void read_db_launches(struct database *database, struct records *records);

/* The caller frees the list, or hands it to assign_steps. */
struct step_marks read_db_step_marks(struct database *database);

/* A globalTid has the process id in its high 32 bits, and the thread id in the low ones. */
int64_t thread_of(int64_t global_tid);
