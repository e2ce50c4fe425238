# shellcheck shell=bash
# A test file sources this, defines functions named test_*, and ends with run_tests, which prints TAP.
# Each test runs in an empty directory of its own, and stops at the first command that fails.

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${BUILD:-$SOURCE/build}
CAPTURES=${NPUSCOPE_CAPTURES:-$SOURCE/../shared/captures/ascend}
OUT=ASCEND_PROFILER_OUTPUT
STEP_HEADER='Step,Computing,Communication(Not Overlapped),Overlapped,Communication,Free,Stage,Bubble'
KERNEL_HEADER='Step Id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Input Shapes'
export PATH=$BUILD:$PATH LC_ALL=C.UTF-8
unset COLUMNS LINES NO_COLOR TMUX

fail() {
	printf '%s\n' "$@" >&2
	exit 1
}

same() { [ "$1" = "$2" ] || fail "got:  $1" "want: $2"; }
has() { grep -qF -- "$2" "$1" || fail "$1 lacks: $2" "$(head -c 3000 "$1")"; }
lacks() { ! grep -qF -- "$2" "$1" || fail "$1 has: $2" "$(head -c 3000 "$1")"; }

# never_matches GREP_ARGUMENT...: unlike `! grep`, this fails when the file is missing or grep cannot take the pattern.
never_matches() {
	local status=0
	grep "$@" >&2 || status=$?
	[ $status = 1 ] || fail "grep $* exited with $status, not 1"
}

# wait_until COMMAND...: retries the command, and returns 1 if it has not succeeded within a minute, or PATIENCE seconds.
wait_until() {
	local deadline=$((SECONDS + ${PATIENCE:-60}))
	until "$@"; do
		[ $SECONDS -lt $deadline ] || return 1
		sleep 0.03
	done
}

# exits STATUS ARG...: runs npuscope, leaving its output in the files out and err.
exits() {
	local want=$1 got=0
	shift
	timeout 60 npuscope "$@" >out 2>err </dev/null || got=$?
	[ "$got" = "$want" ] || fail "npuscope $* exited with $got, not $want" "$(cat err)"
}

# gives WANT JQ_FILTER ARG...: the filter's result on npuscope's JSON.
gives() {
	local want=$1 filter=$2
	shift 2
	exits 0 "$@" --format json
	same "$(jq -c "$filter" out)" "$want"
}

# Leaves the name of every view in the array `views`.
list_views() {
	exits 0 views
	mapfile -t views < <(cut -d' ' -f1 out)
	[ ${#views[@]} -gt 0 ] || fail 'no view is listed'
}

# noted PATH_PART MESSAGE_PART: in the JSON of the last run.
noted() {
	jq -e --arg path "$1" --arg text "$2" \
		'any(.notes[]; (.path // "" | contains($path)) and (.message | contains($text)))' out >/dev/null ||
		fail "no note on $1 says: $2" "$(jq -c '.notes[]' out)"
}

# capture RANK COMPUTING COMMUNICATION FREE: a valid one-step capture, job/rankRANK_ascend_pt.
capture() {
	mkdir -p "job/rank$1_ascend_pt/$OUT"
	echo "{\"rank_id\": $1}" >"job/rank$1_ascend_pt/profiler_info_$1.json"
	printf '%s\n' "$STEP_HEADER" "1,$2,$3,0,$3,$4,0,0" >"job/rank$1_ascend_pt/$OUT/step_trace_time.csv"
}

# kernels FILE ROW...
kernels() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "$KERNEL_HEADER" "${@:2}" >"$1"
}

# job [JQ_FILTER]: tests/job.json, or the recipe in RECIPE, changed by the filter, written to ./job.
job() {
	jq ".name = \"job\" | ${1:-.}" "${RECIPE:-$SOURCE/tests/job.json}" | "$BUILD/tests/make-job" . >/dev/null
}

# plant OPS [JQ_FILTER]: ./job, on one rank: ten rounds of a healthy 1 ms matmul and then these operators, in two steps.
plant() {
	rm -rf job
	job ".ranks = 1 | .steps = 2 | .noise_pct = 0 | .groups = [] | .late = [] | .outputs = \"text\" | .blocks = [{repeat: 10, ops: ([
		{type: \"MatMulV3\", shapes: \"4096,4096;4096,7168\", output: \"4096,7168\", us: 1000, cube: [0.92, 0.2, 0.5, 0.8, 0.1]}
	] + [$1])}] | ${2:-.}"
}

# cluster RANKS [OPS [JQ_FILTER]]: as plant, on several ranks; by default each round ends in an allReduce at 20 GB/s.
cluster() { plant "${2:-{collective: \"allReduce\", mb: 20.48, us: 1024\}}" ".ranks = $1 | .clock_skew_us = 900000 | ${3:-.}"; }

# edit_json FILE JQ_FILTER
edit_json() { jq "$2" "$1" >edited && mv edited "$1"; }

# finds ID STAKE_US [ARG...]: on ./job that finding has that stake, within 5%, and its command prints some evidence.
finds() {
	exits 0 show findings job "${@:3}" --no-replay --format json
	jq -e --arg id "$1" --argjson want "$2" 'any(.rows[]; .id == $id and
		if $want == null then .stake_us == null else (.stake_us - $want | fabs) <= $want * 0.05 end)' out >/dev/null ||
		fail "no $1 of $2 us:" "$(jq -c '.rows[] | [.id, .stake_us]' out)"
	eval "$(jq -r --arg id "$1" 'first(.rows[] | select(.id == $id)).command' out) --format json" >evidence
	jq -e '.rows | length > 0' evidence >/dev/null || fail "$1 leads to no rows"
}

# silent ID [ARG...]: on ./job that rule runs, and finds nothing.
silent() { gives '["silent"]' '[.rows[].status]' show rules job --filter "id=$1" "${@:2}"; }

# msprof DIRECTORY [DEVICE...]: a stopped msprof capture with an empty export directory.
msprof() {
	local top=$1 device
	shift
	mkdir -p "$top/mindstudio_profiler_output"
	for device in "${@:-0}"; do
		mkdir "$top/device_$device"
		echo '{"rank_id": -1, "hostname": "npu7"}' >"$top/device_$device/info.json.$device"
		touch "$top/device_$device/end_info.$device"
	done
}

# task NAME START DURATION [TASK_TYPE]: a device task of a trace, and a comma.
task() {
	echo "{\"ph\":\"X\",\"name\":\"$1\",\"pid\":9,\"tid\":2,\"ts\":$2,\"dur\":$3,\"args\":{\"Task Type\":\"${4:-AI_CORE}\"}},"
}

# trace FILE: the events on standard input as a whole trace.
trace() { { echo '[' && cat && echo '{"ph":"M","name":"process_name","pid":9,"args":{"name":"Ascend Hardware"}}]'; } >"$1"; }

# skip REASON: ends the test without a verdict. CI accepts only the reasons that .ci/expected-skips gives.
skip() {
	echo "$1" >"$scratch/skip-reason"
	exit 0
}

# needs_program NAME...
needs_program() {
	local program
	for program; do
		command -v "$program" >/dev/null || skip "$program is not installed"
	done
}

needs_real_captures() { [ -d "$CAPTURES" ] || skip 'the real captures are absent'; }
needs_real_spawn() { [ -z "${EMULATED-}" ] || skip 'under qemu-user, posix_spawn cannot tell that a program is missing'; }

# A test file may redefine this, to end the processes that a test started.
after_test() { :; }

# run_test NUMBER FUNCTION: prints the test's line of TAP, and returns 1 if it failed.
run_test() {
	local title=${2#test_} status
	title="$1 - ${title//_/ }"
	mkdir "$scratch/$1"
	rm -f "$scratch/skip-reason"

	# Bash ignores set -e within a condition, so neither this subshell nor run_test may be put in one.
	(
		set -eu
		cd "$scratch/$1"
		trap after_test EXIT
		"$2"
	) >"$scratch/log" 2>&1
	status=$?

	if [ $status != 0 ]; then
		echo "not ok $title"
		sed 's/^/# /' "$scratch/log"
		return 1
	elif [ -e "$scratch/skip-reason" ]; then
		echo "ok $title # SKIP $(cat "$scratch/skip-reason")"
	else
		echo "ok $title"
	fi
}

# Runs every test, or those whose names start with test_$ONLY. Exits with 1 if one fails or there is none.
run_tests() {
	local names number failures=0
	mapfile -t names < <(compgen -A function "test_${ONLY-}")
	if [ ${#names[@]} = 0 ]; then
		echo "Bail out! No test of $0 starts with test_${ONLY-}"
		exit 1
	fi

	scratch=$(mktemp -d)
	trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT

	echo "1..${#names[@]}"
	for ((number = 1; number <= ${#names[@]}; number++)); do
		run_test $number "${names[number - 1]}"
		failures=$((failures + $?))
	done
	[ $failures = 0 ] || exit 1
}
