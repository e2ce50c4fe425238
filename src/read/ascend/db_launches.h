/* The profiler database's links from host calls to device tasks, and its step marks. */
#pragma once

#include "read/shared/launches.h"
#include "read/syntax/database.h"

/* Adds them to the records' launches, settled. */
void read_db_launches(struct database *database, struct records *records);

struct step_marks read_db_step_marks(struct database *database);

/* A globalTid is the process id, shifted, and the thread id. */
int64_t thread_of(int64_t global_tid);

enum api_type {
	API_RUNTIME = 5000,
	API_HCCL = 5500,
	API_NODE = 10000,
	API_MODEL = 15000,
	API_ACL = 20000,
	API_OPERATOR = 50001,
	API_QUEUE,
	API_PYTHON,
	API_MSTX
};
