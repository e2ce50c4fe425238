/* The one event loop. */
#include <time.h>

#include "ui/keys.h"
#include "ui/screen.h"

enum {
	POLL_NS = 500000,
	PROGRESS_MS = 100,
	SIGNAL_STATUS_BASE = 128, /* shells add a signal's number to this */
};

/* Keys that were typed before a search had its answer, oldest first. */
struct held_keys {
	VECTOR(struct input) inputs;
	size_t handled;
};

/* Gives new work a moment, so that keys typed ahead act on its result. True while any work runs. */
static bool settle(struct explorer *explorer)
{
	while (explorer_advance(explorer)) {
		if (!explorer_has_fresh_work(explorer))
			return true;
		nanosleep(&(struct timespec){ .tv_nsec = POLL_NS }, NULL);
	}

	return false;
}

/* Whether the key keeps its binding while a prompt or a menu is open. */
static bool works_anywhere(const struct explorer *explorer, int key)
{
	if (key == 'Q')
		return !explorer->prompt.listener && !explorer->menu.filter.length;

	return key == CONTROL('Z') || key == CONTROL('L');
}

static void act_on_binding(struct explorer *explorer, int key)
{
	const struct binding *binding = binding_for(key, sheet_key_shape(explorer_sheet(explorer)));

	if (binding)
		binding->act(explorer, binding->amount);
	else
		explorer_say(explorer, STYLE_QUIET, _("That key does nothing here; ? lists the keys."));
}

static void handle_input(struct explorer *explorer, struct input input)
{
	if (input.key == UNKNOWN_KEY)
		return;

	buffer_clear(&explorer->message);

	bool anywhere = works_anywhere(explorer, input.key);
	bool from_mouse = input.key == CLICK || input.key == WHEEL_UP || input.key == WHEEL_DOWN;
	if (explorer->prompt.listener && !anywhere)
		prompt_key(&explorer->prompt, explorer, input.key);
	else if (explorer->menu.accept && !anywhere)
		menu_input(&explorer->menu, explorer, input);
	else if (from_mouse)
		use_mouse(explorer, input);
	else
		act_on_binding(explorer, input.key);
}

static void forget_held_keys(struct held_keys *held)
{
	held->inputs.count = 0;
	held->handled = 0;
}

/* Holds all that has been typed. Only Ctrl-C is returned, and it drops the keys that were meant for the answer. */
static struct input hold_typed_keys(struct held_keys *held)
{
	for (;;) {
		struct input input = terminal_read();
		if (input.key == CONTROL('C'))
			forget_held_keys(held);
		if (input.key == CONTROL('C') || input.key == NO_KEY)
			return input;

		VECTOR_PUSH(held->inputs, input);
	}
}

static bool has_held_keys(const struct held_keys *held)
{
	return held->handled < held->inputs.count;
}

/* The key is NO_KEY if there is none to handle now. */
static struct input next_input(const struct explorer *explorer, struct held_keys *held)
{
	if (search_holds_keys(explorer))
		return hold_typed_keys(held);
	if (has_held_keys(held))
		return held->inputs.items[held->handled++];

	forget_held_keys(held);
	return terminal_read();
}

static void handle_inputs(struct explorer *explorer, struct held_keys *held)
{
	while (!explorer->quitting) {
		struct input input = next_input(explorer, held);
		if (input.key == NO_KEY)
			return;

		handle_input(explorer, input);
		if (!explorer->quitting)
			settle(explorer);
	}
}

static int timeout_ms(const struct explorer *explorer, const struct held_keys *held, bool busy)
{
	if (has_held_keys(held) && !search_holds_keys(explorer))
		return 0;

	return busy ? PROGRESS_MS : watch_timeout_ms(&explorer->watch);
}

static void run_until_quit(struct explorer *explorer)
{
	struct held_keys held = { 0 };

	while (!explorer->quitting) {
		watch_advance(explorer);
		settle(explorer);

		/* Keys that come in a burst start no preview for the rows that they pass. */
		lay_out_screen(explorer);
		preview_follow_cursor(explorer);

		bool busy = settle(explorer);
		draw_screen(explorer, busy || has_held_keys(&held));

		if (!terminal_wait(timeout_ms(explorer, &held, busy)))
			break;
		handle_inputs(explorer, &held);
	}

	free(held.inputs.items);
}

int explore(const struct explore_options *options)
{
	if (!terminal_open(options->mouse))
		return OUTCOME_NO_DATA;

	struct explorer explorer;
	explorer_start(&explorer, options);
	run_until_quit(&explorer);

	int signal_number = terminal_close();
	explorer_stop(&explorer);
	return signal_number ? SIGNAL_STATUS_BASE + signal_number : OUTCOME_DONE;
}
