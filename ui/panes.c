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
	LEAST_LOWER_HEIGHT = 7,

	/* From this width on, the critical path's rows show beside the verdict. */
	PATH_ROWS_WIDTH = 160,

	/* A preview goes below a list from this height on, or else beside it from this width on. */
	PREVIEW_BELOW_HEIGHT = 32,
	PREVIEW_BESIDE_WIDTH = 140,
	PREVIEW_BESIDE_HEIGHT = 12,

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

/* The heights of the three bands of panes, from the top. */
struct band_heights {
	int verdict, upper, lower;
};

static int least_finding_lines(struct box area, const struct pane_wishes *wishes)
{
	if (wishes->has_plan && area.height >= PLAN_HEIGHT)
		return PLAN_FINDINGS;

	/* They get one line in five, beyond the first twelve. */
	return CLAMP((area.height - 12) / 5, 1, PLAN_FINDINGS);
}

static bool shows_path_rows(struct box area, const struct pane_wishes *wishes)
{
	return wishes->has_path && area.width >= PATH_ROWS_WIDTH && area.height >= BOXED_HEIGHT;
}

/* The height that holds so many rows under their titles. Rows that are not known yet may be many. */
static int height_for_rows(size_t rows, int frame_lines, struct box area)
{
	return rows ? frame_lines + 1 + (int)MIN(rows, (size_t)area.height) : area.height;
}

/* Moves spare lines to a band, until it has the height that it wants. */
static void grow(int *height, int wanted, int *spare)
{
	int added = CLAMP(wanted - *height, 0, *spare);
	*height += added;
	*spare -= added;
}

/* Each pane takes what its rows need, up to its share. The plan and the path get the rest, if they can use it. */
static struct band_heights share_height(struct box area, int frame_lines, const struct pane_wishes *wishes)
{
	int above_findings = frame_lines + VERDICT_LINES + wishes->added_verdict_lines;
	int upper_wanted = height_for_rows(MAX(wishes->upper_rows, 2), frame_lines, area);
	int lower_wanted = height_for_rows(wishes->lower_rows, frame_lines, area);

	struct band_heights heights = { .verdict = above_findings + least_finding_lines(area, wishes) };
	int spare = area.height - heights.verdict;
	grow(&heights.upper, MIN(upper_wanted, spare * 4 / 9 + 1), &spare);
	grow(&heights.lower, MAX(MIN(lower_wanted, area.height * 2 / 5), LEAST_LOWER_HEIGHT), &spare);

	grow(&heights.verdict, above_findings + (int)MIN(wishes->finding_count, (size_t)area.height), &spare);
	if (shows_path_rows(area, wishes))
		grow(&heights.verdict, area.height / 2, &spare);

	grow(&heights.upper, upper_wanted, &spare);
	heights.lower += spare;
	return heights;
}

struct pane_places place_panes(struct box area, const struct pane_wishes *wishes)
{
	struct pane_places places = { .boxed = area.width >= BOXED_WIDTH && area.height >= BOXED_HEIGHT };
	if (wishes->zoomed || area.width < SPLIT_WIDTH || area.height < SPLIT_HEIGHT) {
		places.of[wishes->focus] = area;
		return places;
	}

	struct band_heights heights = share_height(area, places.boxed ? 2 : 1, wishes);
	struct box rest = area;
	struct box top = take_top(&rest, heights.verdict);
	struct box upper = take_top(&rest, heights.upper);

	places.of[PANE_VERDICT] = top;
	if (shows_path_rows(area, wishes)) {
		places.of[PANE_VERDICT] = take_left(&top, top.width * 11 / 20);
		places.of[PANE_PATH_ROWS] = top;
	}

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

struct list_and_preview place_preview(struct box area, int list_height)
{
	if (area.height >= PREVIEW_BELOW_HEIGHT) {
		struct box list = take_top(&area, MIN(list_height, area.height * 3 / 5));
		return (struct list_and_preview){ .list = list, .preview = area };
	}

	if (area.width >= PREVIEW_BESIDE_WIDTH && area.height >= PREVIEW_BESIDE_HEIGHT) {
		struct box list = take_left(&area, area.width * 11 / 20);
		return (struct list_and_preview){ .list = list, .preview = area };
	}

	return (struct list_and_preview){ .list = area };
}

struct box_pair divide_preview(struct box area)
{
	enum { LEAST_STACKED_HEIGHT = 16 };
	struct box first = area;

	if (area.width >= PREVIEW_BESIDE_WIDTH)
		first = take_left(&area, area.width * 13 / 20);
	else if (area.height >= LEAST_STACKED_HEIGHT)
		first = take_top(&area, area.height / 2);
	else
		area = (struct box){ 0 };

	return (struct box_pair){ .first = first, .second = area };
}
