#!/bin/bash
# A signal that ends a command leaves neither its output nor a draft of it.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

has_draft() { compgen -G 'saved/*.part' >/dev/null; }

# [ignored=SIGNAL] held ARG...: starts npuscope with a full pipe for its messages, which holds it at the first.
# Sets `pid`.
held() {
	rm -f messages && mkfifo messages
	exec 3<>messages
	dd if=/dev/zero of=messages bs=4096 oflag=nonblock 2>/dev/null || true

	# A command in the background ignores SIGINT, and so does all that a test run in the background starts.
	env --default-signal=INT,TERM,HUP ${ignored:+"--ignore-signal=$ignored"} npuscope "$@" 2>messages 3>&- &
	pid=$!
	wait_until has_draft || fail 'no draft was opened'
}

# leaves_the_old_file NAME ARG...
leaves_the_old_file() {
	local name=$1 signal status
	shift
	capture 0 90 5 5
	echo cut,short >>"job/rank0_ascend_pt/$OUT/step_trace_time.csv"
	mkdir saved && echo old >"saved/$name"

	for signal in INT TERM HUP; do
		held "$@" -o "saved/$name"
		kill -s $signal "$pid"
		status=0
		wait "$pid" || status=$?

		same "$(kill -l $status)" $signal
		same "$(ls saved)" "$name"
		same "$(cat "saved/$name")" old
	done
}

test_a_table() { leaves_the_old_file steps.csv show steps job --format csv; }
test_a_digest() { leaves_the_old_file job.npuscope digest job; }

test_an_ignored_hangup_stays_ignored() {
	capture 0 90 5 5
	echo cut,short >>"job/rank0_ascend_pt/$OUT/step_trace_time.csv"
	mkdir saved
	ignored=HUP held show steps job --format csv -o saved/steps.csv

	kill -s HUP "$pid"
	head -c 4096 <&3 >/dev/null
	wait "$pid"
	same "$(ls saved)" steps.csv
}

run_tests
