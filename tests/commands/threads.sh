#!/bin/bash
# Scheduler traces.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

event() { echo "  $1 [00$2] d..3 $3: ${*:4}"; }
switch() { event "$3-$4" "$1" "$2" "sched_switch: prev_comm=$3 prev_pid=$4 prev_prio=120 prev_state=$5 ==> next_comm=$6 next_pid=$7 next_prio=120"; }
FIGURES='[.rows[] | [.tid, .name, .run_us, .queued_us, .switches, .preemptions, .migrations]]'

test_run_and_queue_times_are_the_same_in_every_form() {
	{
		echo '# tracer: nop'
		event '<idle>-0' 0 1.000000 'sched_waking: comm=a b:c-1 pid=7 prio=120 target_cpu=000'
		event '<idle>-0' 0 1.000050 'sched_wakeup: comm=a b:c-1 pid=7 prio=120 target_cpu=000'
		switch 0 1.000100 swapper 0 R 'a b:c-1' 7
		switch 0 1.000400 'a b:c-1' 7 R+ swapper 0
		switch 1 1.000600 swapper 0 R 'a b:c-1' 7
		switch 1 1.001000 'a b:c-1' 7 S swapper 0
	} >kernel
	sed -E 's/^# .*/cpus=2/; s/ d..3//; s/(prev_|next_)?comm=([^=]*) [a-z_]*pid=([0-9]+) [a-z_]*prio=120/\2:\3 [120]/g; s/prev_state=//; s/target_cpu=/CPU:/' kernel >brief.txt
	sed -E 's/\[00(.)\] d/\1d/; s/ ==>//; s/state=R\+/state=256/; s/state=S/state=1/; s/$/\r/' kernel >raw.log
	sed -E 's/ \[00/ (    7) [00/' kernel | gzip >tgid.gz
	local file
	for file in kernel brief.txt raw.log tgid.gz; do
		gives '[[7,"a b:c-1",700,300,2,1,1]]' "$FIGURES" show threads $file
	done
	gives 4 '.rows | length' show threads .
	same "$(jq -c '.rows[0].irq_us' out)" null
}

test_a_hard_interrupt_inside_a_soft_one_counts_once() {
	{
		switch 0 1.000000 swapper 0 R train 7
		event train-7 0 1.000010 'irq_handler_exit: irq=3 ret=handled'
		event train-7 0 1.000100 'softirq_entry: vec=3 [action=NET_RX]'
		event train-7 0 1.000120 'irq_handler_entry: irq=9 name=eth0 rx'
		event train-7 0 1.000150 'irq_handler_exit: irq=9 ret=handled'
		event train-7 0 1.000200 'softirq_exit: vec=3 [action=NET_RX]'
		switch 0 1.001000 train 7 S swapper 0
	} >trace.txt
	gives '[["NET_RX","soft",70],["eth0 rx","hard",30]]' '[.rows[] | [.name, .kind, .total_us]]' show interrupts trace.txt
	gives '[100,"severe"]' '.rows[0] | [.irq_us, .severity]' show threads trace.txt
	mkdir job && mv trace.txt job
	finds thread-interrupts null
	has out NET_RX
}

# bounce GAP_US CPUS: 30 turns of a thread.
bounce() {
	local turn
	mkdir -p job
	for ((turn = 0; turn < 30; turn++)); do
		switch $((turn % $2)) "$(printf '1.%06d' $((turn * $1)))" swapper 0 R train 7
		switch $((turn % $2)) "$(printf '1.%06d' $((turn * $1 + 50)))" train 7 S swapper 0
	done >job/trace.txt
}

test_switches_and_migrations_are_rated_per_second() {
	bounce 100 2
	finds thread-switches null
	finds thread-migrations null
	bounce 30000 1
	silent thread-switches
	silent thread-migrations
	silent thread-interrupts
	gives '"normal"' '.rows[0].severity' show threads job
}

test_lost_events_and_cut_lines_get_notes() {
	{ echo '# tracer: nop' && echo '# entries-in-buffer/entries-written: 10/25 #P:2' && switch 0 1.0 a 1 S b 2 && switch 0 1.1 b 2 S a 1 | cut -c1-60; } >trace
	gives 2 '.rows | length' show threads trace
	noted trace '15 events were lost'
	noted trace 'line 4'
	echo '# tracer: function' >trace
	exits 1 show threads trace
	has err 'no scheduler events'
}

run_tests
