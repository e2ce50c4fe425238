/* The one event loop. */
#include <time.h>

#include "ui/keys.h"
#include "ui/screen.h"

enum { POLL_NS = 500000, PROGRESS_MS = 100, SIGNALLED = 128 };

/* Gives new work a moment, so that keys typed ahead act on its result. True while any work runs. */
static bool settle(struct explorer *explorer)
{
	bool busy;
	while ((busy = explorer_advance(explorer)) && explorer_has_fresh_work(explorer))
		nanosleep(&(struct timespec){ .tv_nsec = POLL_NS }, NULL);
	return busy;
}

static void handle(struct explorer *explorer, struct input input)
{
	const struct sheet *sheet = explorer_sheet(explorer);
	const struct binding *binding = binding_for(input.key, sheet_key_shape(sheet));
	bool anywhere = input.key == CONTROL('Z') || input.key == CONTROL('L') ||
			(input.key == 'Q' && !explorer->prompt.listener);
	if (input.key == UNKNOWN_KEY)
		return;
	buffer_clear(&explorer->message);
	if (explorer->prompt.listener && !anywhere)
		prompt_key(&explorer->prompt, explorer, input.key);
	else if (explorer->menu.accept && !anywhere)
		menu_input(&explorer->menu, explorer, input);
	else if (input.key >= CLICK)
		use_mouse(explorer, input);
	else if (binding)
		binding->act(explorer, binding->amount);
	else
		explorer_say(explorer, STYLE_QUIET, _("That key does nothing here; ? lists the keys."));
}

int explore(const struct explore_options *options)
{
	if (!terminal_open(options->mouse))
		return OUTCOME_NO_DATA;
	struct explorer explorer;
	explorer_start(&explorer, options);
	while (!explorer.quitting) {
		bool busy = settle(&explorer);
		draw_screen(&explorer, busy);
		if (!terminal_wait(busy ? PROGRESS_MS : -1))
			break;
		for (struct input input; !explorer.quitting && (input = terminal_read()).key != NO_KEY;) {
			handle(&explorer, input);
			settle(&explorer);
		}
	}
	int signal_number = terminal_close();
	explorer_stop(&explorer);
	return signal_number ? SIGNALLED + signal_number : OUTCOME_DONE;
}
