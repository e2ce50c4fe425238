#include "ui/terminal.h"

#include <curses.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "base/memory.h"
#include "output/output.h"

enum { ESCAPE_DELAY_MS = 100, COPY_LIMIT = 72 * 1024, ASCII_DELETE = 127 };

#define STOP_MOUSE_REPORTS "\033[?1006;1000l"

/* Signal handlers can reach nothing but globals. */
static struct {
	SCREEN *screen;
	FILE *in;
	int descriptor; /* of `in` */
	int wake[2]; /* a pipe: writing to it ends terminal_wait */

	/* These put the terminal back as it was found. */
	struct termios modes;
	char restoring_sequence[256];

	volatile sig_atomic_t active; /* ncurses has the terminal */
	volatile sig_atomic_t resized, suspended; /* terminal_wait has yet to act on these */
	volatile sig_atomic_t ended_by; /* a signal's number, or 0 */
} terminal;

void terminal_wake(void)
{
	/* If the pipe is full, a wake-up is on its way already. */
	ssize_t written = write(terminal.wake[1], "", 1);
	(void)written;
}

/* Uses nothing that is unsafe in a signal handler, and so no ncurses. */
static void restore_at_once(void)
{
	if (!terminal.active)
		return;

	ssize_t written = write(STDOUT_FILENO, terminal.restoring_sequence, strlen(terminal.restoring_sequence));
	(void)written;
	tcsetattr(terminal.descriptor, TCSANOW, &terminal.modes);
}

static void on_fault(int number)
{
	restore_at_once();
	raise(number);
}

static void on_signal(int number)
{
	/* While another program has the terminal, Ctrl-C and the quit key are meant for it. */
	bool for_another_program = !terminal.active && (number == SIGINT || number == SIGQUIT);

	if (number == SIGWINCH || number == SIGCONT)
		terminal.resized = true;
	else if (number == SIGTSTP)
		terminal.suspended = true;
	else if (!for_another_program)
		terminal.ended_by = number;

	terminal_wake();
}

static void catch_signals(void)
{
	static const int handled[] = { SIGWINCH, SIGCONT, SIGTSTP, SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	struct sigaction signal_action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
	for (size_t i = 0; i < COUNT_OF(handled); i++)
		sigaction(handled[i], &signal_action, NULL);

	static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	struct sigaction fault_action = { .sa_handler = on_fault, .sa_flags = (int)SA_RESETHAND };
	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		/* A sanitizer's handler says more than ours, so it stays. */
		struct sigaction before;
		if (sigaction(faults[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
			sigaction(faults[i], &fault_action, NULL);
	}
}

/* A terminfo string, which is empty if the terminal lacks it. */
static const char *capability(const char *name)
{
	const char *value = tigetstr(name);
	return value && (intptr_t)value != -1 ? value : "";
}

static bool start_curses(void)
{
	/* ncurses would believe these over the terminal, for ever. */
	unsetenv("LINES");
	unsetenv("COLUMNS");

	const char *type = getenv("TERM");
	terminal.screen = type && *type ? newterm(NULL, stdout, terminal.in) : NULL;
	if (terminal.screen && *capability("cup"))
		return true;

	if (terminal.screen) {
		endwin();
		delscreen(terminal.screen);
	}
	write_message(stderr,
		      _("The terminal type \"%s\" is unknown here or cannot move the cursor. Try TERM=xterm-256color, "
			"or npuscope report."),
		      type ? type : "");
	return false;
}

/* Finds the keyboard even if standard input is redirected, and saves the terminal's modes. */
static bool open_input(void)
{
	terminal.in = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (!terminal.in)
		return false;

	terminal.descriptor = fileno(terminal.in);
	if (tcgetattr(terminal.descriptor, &terminal.modes) != 0)
		return false;

	return pipe2(terminal.wake, O_CLOEXEC | O_NONBLOCK) == 0;
}

static void set_input_modes(bool mouse)
{
	raw();
	noecho();
	nonl();
	keypad(stdscr, true);
	nodelay(stdscr, true);

	if (!getenv("ESCDELAY"))
		set_escdelay(ESCAPE_DELAY_MS);

	if (mouse) {
		mouseinterval(0);
		mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
	}
}

bool terminal_open(bool mouse)
{
	if (!open_input()) {
		write_message(stderr, _("There is no terminal to read keys from; try npuscope report."));
		return false;
	}

	catch_signals();
	if (!start_curses())
		return false;

	/* Plain text, a visible cursor, the usual keypad and the main screen. */
	snprintf(terminal.restoring_sequence, sizeof(terminal.restoring_sequence), "%s%s%s%s%s",
		 mouse ? STOP_MOUSE_REPORTS : "", capability("sgr0"), capability("cnorm"), capability("rmkx"),
		 capability("rmcup"));
	terminal.active = true;
	on_memory_exhausted(restore_at_once);

	set_input_modes(mouse);
	return true;
}

int terminal_close(void)
{
	terminal_leave();
	delscreen(terminal.screen);
	return terminal.ended_by;
}

static void take_size(void)
{
	struct winsize size;
	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col)
		resize_term(size.ws_row, size.ws_col);

	clearok(curscr, true);
}

void terminal_leave(void)
{
	endwin();
	terminal.active = false;
	signal(SIGTSTP, SIG_DFL);
}

void terminal_return(void)
{
	catch_signals();
	terminal.active = true;

	take_size();
	erase();
	refresh();
	flushinp();
}

void terminal_suspend(void)
{
	terminal_leave();

	/* Stop the whole group, as the terminal would: a wrapper script must stop too. */
	kill(0, SIGTSTP);

	terminal_return();
}

static bool has_bytes_to_read(void)
{
	int count = 0;
	return ioctl(terminal.descriptor, FIONREAD, &count) == 0 && count != 0;
}

bool terminal_wait(int timeout_ms)
{
	struct pollfd watched[] = {
		{ .fd = terminal.descriptor, .events = POLLIN },
		{ .fd = terminal.wake[0], .events = POLLIN },
	};
	poll(watched, COUNT_OF(watched), timeout_ms);

	char drained[256];
	while (read(terminal.wake[0], drained, sizeof(drained)) > 0)
		continue;

	/* A terminal that has gone away is for ever ready, with nothing to read. */
	if (watched[0].revents && !has_bytes_to_read())
		terminal.ended_by = SIGHUP;

	if (terminal.suspended) {
		terminal.suspended = false;
		terminal_suspend();
	}
	if (terminal.resized) {
		terminal.resized = false;
		take_size();
	}
	return !terminal.ended_by;
}

static int key_of_buttons(mmask_t buttons)
{
	if (buttons & BUTTON1_PRESSED)
		return CLICK;
	if (buttons & BUTTON4_PRESSED)
		return WHEEL_UP;
	if (buttons & BUTTON5_PRESSED)
		return WHEEL_DOWN;
	return UNKNOWN_KEY;
}

static struct input read_mouse(void)
{
	MEVENT event;
	if (getmouse(&event) != OK)
		return (struct input){ .key = UNKNOWN_KEY };

	return (struct input){ .key = key_of_buttons(event.bstate), .x = event.x, .y = event.y };
}

/*
 * Reads the rest of a control sequence after its Escape, and tells whether there was one. A sequence that terminfo
 * does not know must not act as the keys that it is spelt with.
 */
static bool skip_unknown_sequence(void)
{
	wint_t code;
	int kind = get_wch(&code);

	if (kind == OK && code == '[') {
		/* The parameters lie below '@', and the first other character ends the sequence. */
		while (get_wch(&code) == OK && code >= ' ' && code < '@')
			continue;
		return true;
	}

	if (kind == OK)
		unget_wch((wchar_t)code);
	else if (kind == KEY_CODE_YES)
		ungetch((int)code);
	return false;
}

static int key_of_character(wint_t character)
{
	switch (character) {
	case '\0':
		return UNKNOWN_KEY;
	case '\r':
	case '\n':
		return ENTER;
	case '\b':
	case ASCII_DELETE:
		return BACKSPACE;
	default:
		return (int)character;
	}
}

static const struct {
	wint_t code; /* as ncurses gives it */
	int key;
} function_keys[] = {
	{ .code = KEY_ENTER, .key = ENTER },   { .code = KEY_BACKSPACE, .key = BACKSPACE },
	{ .code = KEY_DC, .key = DELETE },     { .code = KEY_BTAB, .key = BACK_TAB },
	{ .code = KEY_UP, .key = UP },	       { .code = KEY_DOWN, .key = DOWN },
	{ .code = KEY_LEFT, .key = LEFT },     { .code = KEY_RIGHT, .key = RIGHT },
	{ .code = KEY_PPAGE, .key = PAGE_UP }, { .code = KEY_NPAGE, .key = PAGE_DOWN },
	{ .code = KEY_HOME, .key = HOME },     { .code = KEY_END, .key = END },
	{ .code = KEY_F(1), .key = F1 },
};

static int key_of_function_code(wint_t code)
{
	for (size_t i = 0; i < COUNT_OF(function_keys); i++)
		if (function_keys[i].code == code)
			return function_keys[i].key;

	return UNKNOWN_KEY;
}

struct input terminal_read(void)
{
	wint_t code;
	int kind = get_wch(&code);
	if (kind == ERR)
		return (struct input){ .key = NO_KEY };

	if (kind == OK) {
		if (code == ESCAPE && skip_unknown_sequence())
			return (struct input){ .key = UNKNOWN_KEY };
		return (struct input){ .key = key_of_character(code) };
	}

	if (code == KEY_MOUSE)
		return read_mouse();
	return (struct input){ .key = key_of_function_code(code) };
}

/* Each three bytes become four digits of six bits, and '=' pads the last four. */
static void print_base64(const char *bytes, size_t length)
{
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (size_t at = 0; at < length; at += 3) {
		unsigned char group[3] = { 0 };
		size_t count = MIN(length - at, sizeof(group));
		memcpy(group, bytes + at, count);

		int bits = group[0] << 16 | group[1] << 8 | group[2];
		for (size_t i = 0; i < 4; i++) {
			int digit = (bits >> (18 - 6 * i)) & 0x3f;
			putchar(i <= count ? digits[digit] : '=');
		}
	}
}

size_t terminal_copy(const char *text)
{
	size_t length = MIN(strlen(text), COPY_LIMIT);

	fputs("\033]52;c;", stdout);
	print_base64(text, length);
	putchar('\a');
	fflush(stdout);
	return length;
}
