#include "tests/unit/unit.h"
#include "ui/keys.h"

TEST(no_key_is_bound_twice)
{
	for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++) {
		enum shape shape = binding->in_timeline ? SHAPE_SPANS : SHAPE_ROWS;
		for (size_t i = 0; i < BINDING_KEY_LIMIT && binding->keys[i]; i++)
			assert_ptr_equal(binding_for(binding->keys[i], shape), binding);
	}
}

static bool has_hint(const struct binding *binding)
{
	return binding->hint.text || binding->hint.choose_text;
}

static void assert_hinted(const int *keys, enum shape shape)
{
	for (const int *key = keys; *key; key++) {
		const struct binding *binding = binding_for(*key, shape);
		assert_non_null(binding);
		assert_true(has_hint(binding));
		assert_int_equal(binding->keys[0], *key);
	}
}

TEST(every_key_of_the_status_line_has_a_hint)
{
	assert_hinted(hinted_table_keys, SHAPE_ROWS);
	assert_hinted(hinted_timeline_keys, SHAPE_SPANS);
	assert_hinted(always_hinted_keys, SHAPE_ROWS);
	assert_hinted(always_hinted_keys, SHAPE_SPANS);
}

static int times_listed(const int *keys, int wanted)
{
	int count = 0;
	for (const int *key = keys; *key; key++)
		if (*key == wanted)
			count++;
	return count;
}

TEST(every_hint_has_one_place_on_the_status_line)
{
	for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++) {
		if (!has_hint(binding))
			continue;

		const int *keys = binding->in_timeline ? hinted_timeline_keys : hinted_table_keys;
		int key = binding->keys[0];
		assert_int_equal(times_listed(keys, key) + times_listed(always_hinted_keys, key), 1);
	}
}

TEST(no_hint_has_a_part_that_is_never_used)
{
	for (const struct binding *binding = bindings; binding < bindings + binding_count; binding++) {
		const struct hint *hint = &binding->hint;
		if (hint->choose_text)
			assert_null(hint->text);
		if (hint->applies)
			assert_non_null(hint->text);
		if (hint->keys)
			assert_true(has_hint(binding) && hint->keys[0] == binding->keys[0]);
	}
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
			struct pane_wishes wishes = {
				.focus = focus,
				.steps_first = focus == PANE_STEPS,
				.has_path = height % 3,
				.upper_rows = width % 2 ? 1 : 1024,
				.lower_rows = width % 5,
				.finding_count = height % 20,
			};
			assert_tiled((struct box){ .y = 1, .width = width, .height = height }, &wishes);
		}
}

TEST(a_list_and_its_preview_share_every_size)
{
	for (int width = 1; width < 260; width++)
		for (int height = 1; height < 72; height++) {
			struct box area = { .y = 1, .width = width, .height = height };
			struct list_and_preview place = place_preview(area, 6 + (width + height) % 60);

			assert_true(place.list.width > 0 && place.list.height > 0);
			assert_int_equal(place.list.width * place.list.height +
						 place.preview.width * place.preview.height,
					 width * height);
		}
}

TEST(all_panes_have_rows_at_80_by_24)
{
	struct box area = { .y = 1, .width = 80, .height = 22 };
	struct pane_places places = place_panes(area, &(struct pane_wishes){ .upper_rows = 1024 });
	for (enum pane pane = PANE_FILES; pane <= PANE_OPERATORS; pane++)
		assert_true(places.of[pane].height >= 7 && places.of[pane].width >= 24);
}
