/* One row of perf stat, in its three forms and any locale. */
#pragma once

#include "base/common.h"

/* Its texts point into the line, and are never NULL. A missing number is NAN. */
struct stat_row {
	const char *event, *unit;
	const char *place; /* a CPU, core or socket */
	const char *remark; /* "not supported" or "not counted" */
	double time; /* the end of its interval, in seconds */
	double value;
	double active_pct; /* the share of the time in which the event was really counted */
	double cpus; /* "CPUs utilized", as perf works it out */
};

/* A row in which everything is missing. */
extern const struct stat_row blank_stat_row;

/* These change the line, and return false if it is no such row. */
bool parse_stat_text(char *line, struct stat_row *row);
bool parse_stat_csv(char *line, struct stat_row *row);
bool parse_stat_json(char *line, struct stat_row *row);

/* The number that ends before `end`, blanks and percent signs aside. Returns NAN if there is none. */
double stat_number_before(const char *line, const char *end);
