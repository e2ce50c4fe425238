# shellcheck shell=bash
# For tests that show every view of an input. A view must answer, unless the test says how it refuses that input.

# The keys are "VIEW INPUT", where INPUT is the last part of the input's path.
declare -A refusal_status refusal_message

# refuses STATUS MESSAGE_PART 'VIEW...' 'INPUT...': the first refusal given for a view and an input is the one that holds.
refuses() {
	local view input
	for view in $3; do
		for input in $4; do
			: "${refusal_status[$view $input]:=$1}" "${refusal_message[$view $input]:=$2}"
		done
	done
}

# expected_status VIEW PATH
expected_status() { echo "${refusal_status[$1 ${2##*/}]-0}"; }

# answers_or_refuses VIEW PATH [ARG...]: shows the view, leaving its output in the files out and err.
answers_or_refuses() {
	local key="$1 ${2##*/}"
	exits "${refusal_status[$key]-0}" show "$@"
	if [ -n "${refusal_message[$key]-}" ]; then
		[[ $(<err) = *"${refusal_message[$key]}"* ]] || fail "$1 of $2 does not say: ${refusal_message[$key]}" "$(<err)"
	fi
}

# ./job: two ranks of PyTorch training, with the refusals of the views that need other data.
job_with_refusals() {
	job '.ranks = 2 | .outputs = "text trace memory"'

	refuses 1 'Found no plog files' hccl-log job
	refuses 1 'Found no scheduler trace' 'threads interrupts' job
	refuses 1 'Found no profile of host functions' 'functions callers function-tree profiles' job
	refuses 1 'Found no CPU counters' 'counters counter' job
	refuses 1 'Found no iterations' 'phases iterations iteration' job
	refuses 1 'Found neither instructions nor metrics' 'cores pipes limits' job
	refuses 1 'Found no simulated instructions' 'instructions stalls' job
	refuses 1 'Found no instruction pipeline' instruction job
	refuses 1 'Found no source lines' 'lines source' job
	refuses 1 'Found no on-board metrics' 'blocks metrics' job
	refuses 1 'Found no fusion_op file' fusion-op job
	refuses 1 'Found no prof_rule file' prof-rule job
	refuses 1 'Name one CSV file' csv job
	refuses 2 'A comparison needs two sides' diff job
}
