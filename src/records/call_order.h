/* Puts the calls of a kernel table in time order, device by device. */
#pragma once

#include "records/kernels.h"

/* The calls of one set of records, which must outlive the list. Its owner frees the items. */
typedef VECTOR(const struct kernel *) kernel_list;

/* Sorts by device, then start. Ties keep their order. */
void sort_by_device_and_start(kernel_list *calls);

/* Sorts by device, then step, then start. Ties keep their order. */
void sort_by_device_step_and_start(kernel_list *calls);

/* The place of the first call after `first` that is another device's, or the count. */
size_t end_of_device(const kernel_list *calls, size_t first);
