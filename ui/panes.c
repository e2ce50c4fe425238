#include "ui/panes.h"

enum {
	/* In less than this, only the pane in focus shows. */
	SPLIT_WIDTH = 60,
	SPLIT_HEIGHT = 14,

	/* From this size on, each pane has a whole frame. */
	BOXED_WIDTH = 100,
	BOXED_HEIGHT = 30,

	/* From this width of the right column on, Ranks and Steps show side by side. */
	RANKS_AND_STEPS_WIDTH = 124,

	LEAST_LEFT_WIDTH = 24,
	MOST_LEFT_WIDTH = 46,
	MOST_FINDING_LINES = 8,

	/* From this height on, there is room for all the findings of a plan. */
	PLAN_HEIGHT = 22,
	PLAN_FINDINGS = 3,
};

/* These two cut a strip off the box, and return the strip. */
static struct box take_top(struct box *box, int height)
{
	struct box strip = *box;
	strip.height = height;

	box->y += height;
	box->height -= height;
	return strip;
}

static struct box take_left(struct box *box, int width)
{
	struct box strip = *box;
	strip.width = width;

	box->x += width;
	box->width -= width;
	return strip;
}

struct pane_places place_panes(struct box area, const struct pane_wishes *wishes)
{
	struct pane_places places = { .boxed = area.width >= BOXED_WIDTH && area.height >= BOXED_HEIGHT };
	if (wishes->zoomed || area.width < SPLIT_WIDTH || area.height < SPLIT_HEIGHT) {
		places.of[wishes->focus] = area;
		return places;
	}

	/* The findings get one line in five, beyond the first twelve. */
	int frame_lines = places.boxed ? 2 : 1;
	int finding_lines = CLAMP((area.height - 12) / 5, 1, MOST_FINDING_LINES);
	if (wishes->has_plan && area.height >= PLAN_HEIGHT)
		finding_lines = MAX(finding_lines, PLAN_FINDINGS);

	struct box rest = area;
	places.of[PANE_VERDICT] =
		take_top(&rest, frame_lines + VERDICT_LINES + wishes->added_verdict_lines + finding_lines);

	/* The upper panes fit a header and every rank, if that is about half of the height. */
	int wanted_height = frame_lines + 1 + (int)MIN(wishes->rank_count, (size_t)area.height);
	int upper_height = CLAMP(wanted_height, rest.height * 2 / 5, rest.height * 5 / 9);
	struct box upper = take_top(&rest, upper_height);

	int left_width = CLAMP(area.width * 3 / 10 + 2, LEAST_LEFT_WIDTH, MOST_LEFT_WIDTH);
	places.of[PANE_FILES] = take_left(&upper, left_width);
	places.of[PANE_VALIDITY] = take_left(&rest, left_width);
	places.of[PANE_OPERATORS] = rest;

	if (upper.width >= RANKS_AND_STEPS_WIDTH) {
		places.of[PANE_RANKS] = take_left(&upper, upper.width * 11 / 20);
		places.of[PANE_STEPS] = upper;
	} else {
		places.of[wishes->steps_first ? PANE_STEPS : PANE_RANKS] = upper;
	}
	return places;
}
