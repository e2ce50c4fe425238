/* Prints the seconds that a timeline's frame takes at 100 thousand events, and at 10 million. */
#include <curses.h>
#include <locale.h>
#include <stdio.h>
#include <time.h>

#include "base/random.h"
#include "base/sort.h"
#include "ui/timeline_keys.h"

enum { LANES = 20, WIDTH = 200, HEIGHT = 50, FRAMES = 201 };

static void fill(struct timeline *timeline, size_t events)
{
	struct random random = { .state = 1 };
	VECTOR_PUSH(timeline->owners, (struct timeline_owner){ 0 });

	for (int lane = 0; lane < LANES; lane++) {
		size_t group = timeline_open_group(timeline, LANE_STREAM, "Stream", NONE);
		int64_t time = 0;
		for (size_t i = 0; i < events / LANES; i++) {
			int64_t start = time + random_between(&random, 0, 5000);
			time = start + random_between(&random, 1000, 20000);
			timeline_add(timeline, group, (struct slice){ .start = start, .end = time, .name = "MatMul" });
		}
	}
	timeline_settle(timeline);
}

/* The median frame in seconds, with nearly all events in view and a different view each time. */
static double time_frames(size_t events, const struct theme *theme)
{
	struct timeline timeline = { 0 };
	struct table table = { .shape = SHAPE_SPANS, .source.context = &timeline };
	struct sheet sheet = { .result.table = &table, .area = { .width = WIDTH, .height = HEIGHT } };
	double seconds[FRAMES];
	fill(&timeline, events);
	settle_viewport(&sheet);

	for (int frame = 0; frame < FRAMES; frame++) {
		struct timespec start, end;
		sheet.viewport.view.start += timeline.extent.end / 10007;

		clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
		screen_begin();
		timeline_widget.draw(&sheet, &(struct showing){ .theme = theme, .focused = true });
		screen_end(-1, 0);
		clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
		seconds[frame] = (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) / 1e9;
	}

	timeline_free(&timeline);
	return lower_median(seconds, FRAMES);
}

int main(void)
{
	setlocale(LC_CTYPE, "C.UTF-8");
	FILE *nowhere = fopen("/dev/null", "r+e");
	if (!nowhere || !newterm("xterm-256color", nowhere, nowhere))
		return 1;
	resize_term(HEIGHT, WIDTH);

	struct theme theme = theme_load(glyphs_for(false));
	double few = time_frames(100000, &theme);
	double many = time_frames(10000000, &theme);
	endwin();
	printf("%f %f\n", few, many);
	return 0;
}
