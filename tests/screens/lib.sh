# shellcheck shell=bash
# Drives the explorer in a private tmux server, from an interactive shell so that job control works.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

terminal() { tmux -u -f /dev/null -S "$PWD/socket" "$@"; }
# A hang-up comes with a SIGCONT, on which LeakSanitizer's check at exit can spin for ever.
after_test() {
	local pid
	terminal has-session 2>/dev/null || return 0
	pid=$(explorer_pid) && [ "$pid" -gt 1 ] && kill -KILL "$pid" 2>/dev/null || true
	terminal kill-server 2>/dev/null || true
}

# open_shell [WIDTH HEIGHT]
open_shell() {
	terminal new-session -d -x "${1:-80}" -y "${2:-24}" "env HISTFILE= PATH='$PATH' PS1='ready ' ESCDELAY=25 bash --norc --noprofile"
	see ready
}

type_line() { terminal send-keys -l -- "$1" \; send-keys Enter; }

# explore 'ARG...' [WIDTH HEIGHT]
explore() {
	open_shell "${@:2}"
	type_line "npuscope $1; echo EXIT=\$?"
	see Verdict help
}

press() {
	local key
	for key; do
		terminal send-keys -- "$key"
		# A key hard on an Escape would be read as part of a sequence.
		[ "$key" != Escape ] || sleep 0.15
	done
}

# Retries a command for up to 20 seconds, with the screen in the file `screen`.
eventually() {
	local try
	for ((try = 0; try < 400; try++)); do
		terminal capture-pane -p >screen
		"$@" && return
		sleep 0.05
	done
	fail "never true: $*" "$(cat screen)"
}

shows() {
	local pattern
	for pattern; do grep -qE -- "$pattern" screen || return; done
}

hides() { ! grep -qE -- "$1" screen; }
line_shows() { sed -n "$1p" screen | grep -qE -- "$2"; }

# These take extended regular expressions.
see() { eventually shows "$@"; }
see_no() { eventually hides "$1"; }
see_on_line() { eventually line_shows "$@"; }

# Records what the program writes from now on in the file `bytes`.
record() { terminal pipe-pane "cat >'$PWD/bytes'"; }

# The terminal's foreground process, which is the explorer while it runs.
explorer_pid() { cut -d' ' -f8 "/proc/$(terminal display -p '#{pane_pid}')/stat"; }
