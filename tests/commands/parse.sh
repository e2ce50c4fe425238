#!/bin/bash
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

NAME="a \$(touch pwned)'\"_ascend_pt"

# A parser that records its arguments, then does as told.
stand_in() {
	mkdir -p bin
	printf '#!/bin/sh\nprintf "%%s\\n" "$@" >arguments\n%s\n' "$2" >"bin/$1"
	chmod +x "bin/$1"
	PATH=$PWD/bin:$PATH
}

unparsed() {
	mkdir "$NAME"
	echo '{}' >"$NAME/profiler_info.json"
	stand_in python3 "mkdir \"\$3/$OUT\"; touch \"\$3/$OUT/analyse.done\"; echo parser speaking"
}

test_the_path_is_an_argument_and_never_code() {
	unparsed
	exits 0 parse "$NAME" --yes
	has out 'parser speaking'
	has out valid
	same "$(tail -n 1 arguments)" "$NAME"
	same "$(grep -c pwned arguments)" 1
	[ ! -e pwned ]
}

test_the_command_shown_does_the_same_in_a_shell() {
	unparsed
	exits 4 check "$NAME" --format json
	bash -c "$(jq -r '.rows[0].next' out)"
	exits 0 check "$NAME"
	[ ! -e pwned ]
}

test_it_asks_first() {
	unparsed
	exits 4 parse "$NAME"
	has out torch_npu.profiler
	[ ! -e arguments ]
	echo y | npuscope parse "$NAME" >out
	has out 'parser speaking'
}

test_each_kind_has_its_tool() {
	mkdir a_ascend_ms
	echo '{}' >a_ascend_ms/profiler_info_0.json
	stand_in python3 :
	exits 4 parse a_ascend_ms --yes
	has arguments mindspore.profiler
	msprof PROF_1
	stand_in msprof 'touch PROF_1/mindstudio_profiler_output/README.txt'
	exits 0 parse PROF_1 --yes
	same "$(xargs <arguments)" '--export=on --output=PROF_1'
}

test_a_simulated_kernel_is_exported_beside_its_dumps_and_opened_there() {
	mkdir -p OPPROF_raw/device0/{add,mul}/0/dump
	touch OPPROF_raw/device0/{add,mul}/0/dump/core0.veccore0.instr_log.dump
	echo 'instr,addr,pipe,call_count,cycles' >table
	echo 'VADD,16,VECTOR,1,9' >>table
	# shellcheck disable=SC2016 # the stand-in expands these
	stand_in msprof 'echo "$3" >>exports; to=${4#*=}/OPPROF_new$(wc -l <exports)/simulator/core0.veccore0
		mkdir -p "$to"; cp table "$to/core0.veccore0_instr_exe.csv"'
	exits 0 parse OPPROF_raw --yes
	same "$(xargs <exports)" '--export=OPPROF_raw/device0/add/0/dump --export=OPPROF_raw/device0/mul/0/dump'
	has out 'npuscope report ./OPPROF_new1 ./OPPROF_new2'
}

test_an_on_board_run_cannot_be_parsed_later() {
	mkdir -p OPPROF_raw/dump
	touch OPPROF_raw/dump/DeviceProf1.bin
	stand_in msprof :
	exits 4 parse OPPROF_raw --yes
	has out 'Run msprof op again'
	[ ! -e arguments ]
}

test_a_missing_or_failing_tool_is_explained() {
	needs_real_spawn
	msprof PROF_1
	local status=0
	PATH=$BUILD npuscope parse PROF_1 --yes >out 2>err || status=$?
	same $status 4
	has err 'msprof cannot be run'
	stand_in msprof 'exit 7'
	exits 4 parse PROF_1 --yes
	has err 'failed (status 7)'
}

test_parsed_and_invalid_captures_are_left_alone() {
	capture 0 90 5 5
	mkdir job/b_ascend_pt
	stand_in python3 :
	exits 3 parse job --yes
	[ ! -e arguments ]
}

run_tests
