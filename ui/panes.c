#include "ui/panes.h"

enum { SPLIT_WIDTH = 60, SPLIT_HEIGHT = 14, BOXED_WIDTH = 100, BOXED_HEIGHT = 30, BOTH_WIDTH = 124 };

struct pane_places place_panes(struct box area, const struct pane_wishes *wishes)
{
	struct pane_places places = { .boxed = area.width >= BOXED_WIDTH && area.height >= BOXED_HEIGHT };
	if (wishes->zoomed || area.width < SPLIT_WIDTH || area.height < SPLIT_HEIGHT) {
		places.of[wishes->focus] = area;
		return places;
	}
	int frame = places.boxed ? 2 : 1, verdict = frame + VERDICT_LINES + CLAMP((area.height - 12) / 5, 1, 8),
	    rest = area.height - verdict;
	int left = CLAMP(area.width * 3 / 10 + 2, 24, 46), right = area.width - left;
	int wanted = frame + 1 + (int)MIN(wishes->rank_count, (size_t)area.height);
	int upper = CLAMP(wanted, rest * 2 / 5, rest * 5 / 9);
	int top = area.y + verdict, middle = top + upper;
	places.of[PANE_VERDICT] = (struct box){ area.x, area.y, area.width, verdict };
	places.of[PANE_FILES] = (struct box){ area.x, top, left, upper };
	places.of[PANE_VALIDITY] = (struct box){ area.x, middle, left, rest - upper };
	places.of[PANE_OPERATORS] = (struct box){ area.x + left, middle, right, rest - upper };
	if (right >= BOTH_WIDTH) {
		int ranks = right * 11 / 20;
		places.of[PANE_RANKS] = (struct box){ area.x + left, top, ranks, upper };
		places.of[PANE_STEPS] = (struct box){ area.x + left + ranks, top, right - ranks, upper };
	} else {
		places.of[wishes->steps_first ? PANE_STEPS : PANE_RANKS] =
			(struct box){ area.x + left, top, right, upper };
	}
	return places;
}
