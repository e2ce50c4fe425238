#include "tests/unit/unit.h"
#include "ui/keys.h"

TEST(no_key_is_bound_twice)
{
	for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++)
		for (size_t i = 0; i < BINDING_KEY_LIMIT && binding->keys[i]; i++)
			assert_ptr_equal(binding_for(binding->keys[i],
						     binding->shapes ? __builtin_ctz(binding->shapes) : SHAPE_ROWS),
					 binding);
}

static void assert_tiled(struct box area, const struct pane_wishes *wishes)
{
	struct pane_places places = place_panes(area, wishes);
	int covered = 0;
	for (const struct box *box = places.of; box < places.of + PANE_COUNT; box++) {
		if (!box->width)
			continue;
		covered += box->width * box->height;
		assert_true(box_holds(area, box->x, box->y) &&
			    box_holds(area, box->x + box->width - 1, box->y + box->height - 1));
		for (const struct box *other = places.of; other < box; other++)
			assert_false(box->x < other->x + other->width && other->x < box->x + box->width &&
				     box->y < other->y + other->height && other->y < box->y + box->height);
	}
	assert_int_equal(covered, area.width * area.height);
	assert_true(places.of[wishes->focus].width > 0);
}

TEST(panes_tile_every_size)
{
	for (int width = 1; width < 260; width++)
		for (int height = 1; height < 72; height++) {
			enum pane focus = (enum pane)((width + height) % PANE_FINDINGS);
			assert_tiled((struct box){ 0, 1, width, height },
				     &(struct pane_wishes){ focus, false, focus == PANE_STEPS, width % 2 ? 1 : 1024 });
		}
}

TEST(all_panes_have_rows_at_80_by_24)
{
	struct pane_places places =
		place_panes((struct box){ 0, 1, 80, 22 }, &(struct pane_wishes){ .rank_count = 1024 });
	for (enum pane pane = PANE_FILES; pane <= PANE_OPERATORS; pane++)
		assert_true(places.of[pane].height >= 7 && places.of[pane].width >= 24);
}
