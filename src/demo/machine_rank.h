/* One rank of the machine: its framework threads, its task-queue thread and its device's streams. */
#pragma once

#include "base/random.h"
#include "demo/machine.h"

struct machine_stream {
	int64_t done; /* when its last task ends */
	int64_t ready; /* when the next task can start */
	int64_t collectives; /* how many it has run */
	int64_t unjoined; /* the end of a recorded event that the compute stream has yet to wait for, or 0 */
};

/* Times are on the true clock, on which all ranks start at 0. */
struct machine_rank {
	const struct recipe *recipe;
	int64_t rank, step;
	struct made_activity *activity;
	struct random noise; /* drawn in the order of the program, which no change alters */

	/* These combine the rank's lateness with the recipe's changes. */
	double host_speed, device_speed;
	int64_t loader_delay;

	/* The main thread blocks while the backward thread runs, so the two share one time. */
	int64_t now, thread;
	VECTOR(size_t) open_spans; /* the outermost first */
	const struct made_op *previous; /* the op before this one in the step, or NULL */

	VECTOR(int64_t) dequeue_ends;
	VECTOR(size_t) launched; /* the numbers of the tasks that were launched, which leaves out parts */
	int64_t connections; /* the number of CANN calls so far */

	struct machine_stream *streams; /* the compute stream, then one for each of the recipe's groups */
};

/* The rank's activity is the caller's to free. */
struct machine_rank machine_rank_new(const struct recipe *recipe, int64_t rank);
void machine_rank_free(struct machine_rank *rank);

void machine_start_step(struct machine_rank *rank, int64_t step);
void machine_end_step(struct machine_rank *rank);

/* Waits for the device after the last step, as the profiler does when it stops. */
void machine_stop(struct machine_rank *rank);

/* Runs any op but a collective. */
void machine_run(struct machine_rank *rank, const struct made_op *op);

/* Launches a collective, which is then the rank's last task. Its start is the rank's arrival, and it has no end yet. */
void machine_start_collective(struct machine_rank *rank, const struct made_op *op);

/* Goes on once the collective is known to end at `end`. */
void machine_end_collective(struct machine_rank *rank, const struct made_op *op, int64_t end);
