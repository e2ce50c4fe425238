/* Owns the terminal: its modes, its signals, and waiting for something to happen. There is only one. */
#pragma once

#include "base/buffer.h"

/* A key is a Unicode character, or one of these. */
enum key {
	NO_KEY = 0,
	ESCAPE = 27,
	ENTER = 0x110000, /* just past the last Unicode character */
	BACKSPACE,
	DELETE,
	BACK_TAB,
	UP,
	DOWN,
	LEFT,
	RIGHT,
	PAGE_UP,
	PAGE_DOWN,
	HOME,
	END,
	F1,
	CLICK,
	WHEEL_UP,
	WHEEL_DOWN,
	UNKNOWN_KEY,
};

#define CONTROL(letter) ((letter)&0x1f)

struct input {
	int key;
	int x, y; /* of the mouse */
};

/* Says why on standard error if it fails. */
bool terminal_open(bool mouse);

/* Returns the signal that ended the session, or 0. */
int terminal_close(void);

/* Waits for a key, a signal, terminal_wake or the timeout, which may be -1. False once the session must end. */
bool terminal_wait(int timeout_ms);

/* Ends a terminal_wait. Any thread or signal handler may call it. */
void terminal_wake(void);

/* Does not wait: the key is NO_KEY if none has been pressed. */
struct input terminal_read(void);

/* These give the terminal back for a while, and take it again. */
void terminal_leave(void);
void terminal_return(void);

/* Stops the program as Ctrl-Z does, and returns once it is continued. */
void terminal_suspend(void);

/* Puts the text on the clipboard through OSC 52. Returns how many bytes were sent, which is capped. */
size_t terminal_copy(const char *text);
