# shellcheck shell=bash
# Drives the explorer in a private tmux server, from an interactive shell so that job control works.
# shellcheck source=tests/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../lib.sh"

terminal() { tmux -u -f /dev/null -S "$PWD/socket" "$@"; }

has_ended() { ! grep -qs '^State:.[RSD]' "/proc/$1/status"; }

# The explorer must end before its terminal: a hang-up comes with a SIGCONT, on which LeakSanitizer's check at exit
# can spin for ever. It is asked first, since a killed program writes no counts of coverage.
after_test() {
	local pid
	terminal has-session 2>/dev/null || return 0

	pid=$(explorer_pid) || true
	if grep -qsx npuscope "/proc/$pid/comm"; then
		kill -TERM "$pid" 2>/dev/null || true
		wait_until has_ended "$pid" || true
	fi

	[ "$pid" -gt 1 ] && kill -KILL "$pid" 2>/dev/null || true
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

	# The hints take the place of the progress once all is loaded.
	see Verdict '\? help'
}

press() {
	local key
	for key; do
		if [ "$key" = Escape ]; then
			# The next key could be read as the rest of a sequence. A NUL, which is no key, rules that out.
			terminal send-keys -H 1b 00
		else
			terminal send-keys -- "$key"
		fi
	done
}

with_screen() {
	terminal capture-pane -p >screen || fail 'the terminal has gone'
	"$@"
}

# Retries a command until it succeeds, with the screen in the file `screen`.
eventually() { wait_until with_screen "$@" || fail "never true: $*" "$(cat screen)"; }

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
record() {
	# An earlier recording may still be writing, so this one gets a new file.
	rm -f bytes
	touch bytes
	terminal pipe-pane "cat >>'$PWD/bytes'"
}

# repaints_after COMMAND...: waits until the explorer has answered the command by clearing the screen.
repaints_after() {
	record
	"$@"
	eventually grep -qaF $'\e[H\e[J' bytes
}

is_idle() { line_shows '$' . && hides 'Ctrl-C (cancels|quits)'; }

# Waits until the explorer has handled every key so far, finished its work and drawn the result.
settle() {
	repaints_after press C-l
	eventually is_idle
}

# The terminal's foreground process, which is the explorer while it runs.
explorer_pid() { cut -d' ' -f8 "/proc/$(terminal display -p '#{pane_pid}')/stat"; }
