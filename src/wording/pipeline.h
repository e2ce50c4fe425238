/* What a pipeline's schedule has to say to the user. */
#pragma once

#include "analysis/structure/part_pivot.h"
#include "analysis/structure/schedule.h"

/* Adds a sentence on why the schedule is not taken to be 1F1B. */
void add_pipeline_fault(struct buffer *out, const struct pipeline *pipeline);

/* Adds the bubble: what a stage waits, in its three kinds and against the theory. The schedule has waits. */
void add_bubble(struct buffer *out, const struct schedule *schedule, struct table *table);

/* Whether the stages differ by enough to be worth a sentence. */
bool is_telling(const struct stage_imbalance *imbalance);

/* Adds a sentence on how much more the heavy stage computes, and in which parts. */
void add_stage_imbalance(struct buffer *out, const struct stage_imbalance *imbalance, struct table *table);

/* Adds the layers of each stage, as in "23,5". */
void add_layer_list(struct buffer *out, const struct pipeline *pipeline);

/* Notes what a prediction for that change leaves out. */
void note_pipeline_change(struct notes *notes, const struct pipeline_change *change, const struct pipeline *pipeline);
