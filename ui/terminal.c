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

enum { ESCAPE_DELAY_MS = 100, COPY_LIMIT = 72 * 1024 };

/* Signal handlers can reach nothing but globals. */
static struct {
	SCREEN *screen;
	FILE *in;
	int descriptor, wake[2];
	struct termios modes;
	char farewell[256]; /* what leaves the screen as it was found */
	volatile sig_atomic_t active, resized, suspended, ended_by;
} terminal;

void terminal_wake(void)
{
	/* If the pipe is full, a wake-up is on its way already. */
	ssize_t written = write(terminal.wake[1], "", 1);
	(void)written;
}

static void restore_at_once(void)
{
	if (!terminal.active)
		return;
	ssize_t written = write(STDOUT_FILENO, terminal.farewell, strlen(terminal.farewell));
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
	if (number == SIGWINCH || number == SIGCONT)
		terminal.resized = true;
	else if (number == SIGTSTP)
		terminal.suspended = true;
	else if (terminal.active || (number != SIGINT && number != SIGQUIT))
		terminal.ended_by = number;
	terminal_wake();
}

static void catch_signals(void)
{
	static const int handled[] = { SIGWINCH, SIGCONT, SIGTSTP, SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	static const int faults[] = { SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT };
	for (size_t i = 0; i < COUNT_OF(handled); i++)
		sigaction(handled[i], &(struct sigaction){ .sa_handler = on_signal, .sa_flags = SA_RESTART }, NULL);
	for (size_t i = 0; i < COUNT_OF(faults); i++) {
		struct sigaction before;
		/* A sanitizer's own handler says more than ours. */
		if (sigaction(faults[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
			sigaction(faults[i],
				  &(struct sigaction){ .sa_handler = on_fault, .sa_flags = (int)SA_RESETHAND }, NULL);
	}
}

static const char *capability(const char *name)
{
	const char *value = tigetstr(name);
	return value && (intptr_t)value != -1 ? value : "";
}

static bool start_curses(void)
{
	const char *type = getenv("TERM");
	/* ncurses would believe these over the terminal, for ever. */
	unsetenv("LINES");
	unsetenv("COLUMNS");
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

bool terminal_open(bool mouse)
{
	terminal.in = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (!terminal.in || tcgetattr(terminal.descriptor = fileno(terminal.in), &terminal.modes) != 0 ||
	    pipe2(terminal.wake, O_CLOEXEC | O_NONBLOCK) != 0) {
		write_message(stderr, _("There is no terminal to read keys from; try npuscope report."));
		return false;
	}
	catch_signals();
	if (!start_curses())
		return false;
	snprintf(terminal.farewell, sizeof(terminal.farewell), "%s%s%s%s%s", mouse ? "\033[?1006;1000l" : "",
		 capability("sgr0"), capability("cnorm"), capability("rmkx"), capability("rmcup"));
	terminal.active = true;
	on_memory_exhausted(restore_at_once);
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
	/* The whole group, as the terminal would: a wrapper script must stop too. */
	kill(0, SIGTSTP);
	terminal_return();
}

bool terminal_wait(int timeout_ms)
{
	struct pollfd watched[] = { { terminal.descriptor, POLLIN }, { terminal.wake[0], POLLIN } };
	char drained[256];
	int waiting = 1;
	poll(watched, COUNT_OF(watched), timeout_ms);
	while (read(terminal.wake[0], drained, sizeof(drained)) > 0)
		continue;
	/* A terminal that has gone away is for ever ready, with nothing to read. */
	if (watched[0].revents && (ioctl(terminal.descriptor, FIONREAD, &waiting) != 0 || !waiting))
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

static struct input read_mouse(void)
{
	MEVENT event;
	if (getmouse(&event) != OK)
		return (struct input){ UNKNOWN_KEY };
	int wheel = event.bstate & BUTTON4_PRESSED ? WHEEL_UP :
		    event.bstate & BUTTON5_PRESSED ? WHEEL_DOWN :
						     UNKNOWN_KEY;
	return (struct input){ event.bstate & BUTTON1_PRESSED ? CLICK : wheel, event.x, event.y };
}

/* A sequence that terminfo does not know must not act as the keys that it is spelt with. */
static bool skip_unknown_sequence(void)
{
	wint_t code;
	int kind = get_wch(&code);
	if (kind == OK && code == '[') {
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

struct input terminal_read(void)
{
	static const struct {
		wint_t code;
		int key;
	} named[] = {
		{ KEY_ENTER, ENTER },	{ KEY_BACKSPACE, BACKSPACE }, { KEY_DC, DELETE }, { KEY_BTAB, BACK_TAB },
		{ KEY_UP, UP },		{ KEY_DOWN, DOWN },	      { KEY_LEFT, LEFT }, { KEY_RIGHT, RIGHT },
		{ KEY_PPAGE, PAGE_UP }, { KEY_NPAGE, PAGE_DOWN },     { KEY_HOME, HOME }, { KEY_END, END },
		{ KEY_F(1), F1 },
	};
	wint_t code;
	int kind = get_wch(&code);
	if (kind == ERR)
		return (struct input){ NO_KEY };
	if (kind == OK && code == ESCAPE && skip_unknown_sequence())
		return (struct input){ UNKNOWN_KEY };
	if (kind == OK && (code == '\r' || code == '\n'))
		return (struct input){ ENTER };
	if (kind == OK)
		return (struct input){ code == '\b' || code == 127 ? BACKSPACE : code ? (int)code : UNKNOWN_KEY };
	for (size_t i = 0; i < COUNT_OF(named); i++)
		if (named[i].code == code)
			return (struct input){ named[i].key };
	return code == KEY_MOUSE ? read_mouse() : (struct input){ UNKNOWN_KEY };
}

size_t terminal_copy(const char *text)
{
	static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	size_t length = MIN(strlen(text), COPY_LIMIT);
	fputs("\033]52;c;", stdout);
	for (size_t at = 0; at < length; at += 3) {
		uint32_t bits = 0;
		for (size_t i = 0; i < 3; i++)
			bits = bits << 8 | (at + i < length ? (unsigned char)text[at + i] : 0U);
		for (size_t i = 0; i < 4; i++)
			putchar(at + i <= length ? digits[bits >> (18 - 6 * i) & 63] : '=');
	}
	putchar('\a');
	fflush(stdout);
	return length;
}
