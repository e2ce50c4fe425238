/* One row of perf stat, in its three forms and any locale. */
#pragma once

#include "base/common.h"

/* Its texts point into the line, and are never NULL. */
struct stat_row {
	const char *event, *unit;
	const char *place; /* a CPU, core or socket */
	const char *remark; /* "not supported" or "not counted" */
	double time, value, active_pct; /* NAN where missing; the first ends an interval, in seconds */
	double cpus; /* perf's own "CPUs utilized" */
};

/* These change the line, and are false if it is no such row. */
bool parse_stat_text(char *line, struct stat_row *row);
bool parse_stat_csv(char *line, struct stat_row *row);
bool parse_stat_json(char *line, struct stat_row *row);

/* Of the number that ends before `end`, blanks and percent signs aside. NAN if there is none. */
double stat_number_before(const char *line, const char *end);
