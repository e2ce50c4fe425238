#!/bin/bash
# A single kernel: the simulator's results, on-board runs and visualize_data.bin.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

TOP=job/OPPROF_made_up

# simulation [JQ_FILTER]: two like cores of ten tiles, with the filter applied to the recipe's figures.
simulation() {
	rm -rf job
	RECIPE=$SOURCE/data/demo/simulator.json job ".simulator |= (.cores = 2 | .tiles = 10 | .tail_tiles = 0 |
		.tile_bytes = 32768 | .scalar_ns = 100 | .load_ns = 1000 | .add_ns = 800 | .store_ns = 100 | ${1:-.})"
}

# board DIRECTORY TIME VECTOR_TIME MTE2_TIME [NAME_SUFFIX]: two blocks, of which the second is that slow.
board() {
	mkdir -p "$1"
	printf '%s\n' 'Op Name,Op Type,Task Duration(us),Block Dim,' "add_custom,vector,$2,2," >"$1/OpBasicInfo${5-}.csv"
	printf '%s\n' 'block_id,sub_block_id,aic_time(us),aiv_time(us),aiv_vec_time(us),aiv_vec_ratio,aiv_scalar_time(us),aiv_mte2_time(us),' \
		"0,vector0,NA,$(($2 - 1)),$3,$(jq -n "$3 / ($2 - 1)"),1,$4," "1,vector0,NA,$2,$3,$(jq -n "$3 / $2"),1,$4," >"$1/PipeUtilization${5-}.csv"
}

metric() { printf '%s\n' "block_id,sub_block_id,$2," "0,vector0,$3," "1,vector0,$3," >"$TOP/$1.csv"; }

# block TYPE PAYLOAD [SOURCE_PATH]: of visualize_data.bin.
block() {
	local pad=$((-${#2} & 3))
	local size=$((${#2} + pad))
	printf '%b' "$(printf '\\x%02x' $((size & 255)) $((size >> 8)) 0 0 0 0 0 0 "$1" $pad 90 90)"
	[ "$1" != 1 ] || { printf %s "$3" && head -c $((4096 - ${#3})) /dev/zero; }
	printf %s "$2"
	head -c $pad /dev/zero
}

simulated_blocks() {
	block 1 $'void add()\n{\n\tAdd(z, x, y);\n}\n' /src/add.cpp
	block 3 '{"Cores": ["core0.veccore0", "core1.veccore0"], "Files": [{"Source": "/src/add.cpp",
		"Lines": [{"Line": 3, "Cycles": [70, 30], "Instructions Executed": [2, 1]}]}]}'
	block 77 'of a later release'
	block 4 '{"Cores": ["core0.veccore0", "core1.veccore0"], "Instructions": [{"Address": "0x10", "Source": "VADD X1",
		"Pipe": "VEC", "AscendC Inner Code": "/src/add.cpp:3", "Cycles": [70, 30], "Instructions Executed": [2, 1]}]}'
}

test_cores_and_pipes_tell_waits_from_work() {
	simulation '.tail_tiles = 5'
	gives '[["core0.veccore1",30,120],["core0.veccore0",20,80]]' '[.rows[] | [.core, .duration_us, .of_mean_pct]]' show cores job
	gives '[33000,50]' '.rows[0] | [.work_cycles + 0, .busy_pct + 10]' show pipes job --filter pipe=VECTOR
	gives '[true]' '[.rows[] | .wait_cycles > 0 and .cycles == .work_cycles + .wait_cycles]' show pipes job --filter pipe=VECTOR
}

test_instructions_add_over_cores_or_are_of_one() {
	simulation
	gives '["MOV_OUT_TO_UB","0x10004","MTE2",20,33000,20]' '.rows[0] | [.instr, .addr, .pipe, .calls, .cycles, .running_us]' \
		show instructions job --filter pipe=MTE2 --filter 'cycles>0'
	gives '[10]' '[.rows[].calls]' show instructions job --filter core=core0.veccore1 --filter instr=VADD
	gives '["core0.veccore0","core0.veccore1"]' '[.rows[].core] | sort' show instructions job --group-by core
}

test_a_line_leads_to_its_instructions_and_their_stack() {
	simulation
	gives '["VADD"]' '[.rows[].instr]' show instructions job --filter 'stack~add_custom.cpp:14;'
	gives '["add_custom.cpp:14","add_custom.cpp:9"]' '[.rows[].code]' show stack job --item 'add_custom.cpp:14; add_custom.cpp:9;'
}

test_source_comes_from_beside_the_capture_or_from_the_option() {
	simulation
	gives '[26400,true]' '.rows[13] | [.cycles, (.text | contains("Add(z"))]' show source job
	mkdir moved && mv job/add_custom.cpp moved
	exits 0 show source job
	has out --source-dir
	gives 18 '.rows | length' show source job --source-dir moved
}

test_without_lines_it_says_to_build_with_g() {
	simulation
	rm $TOP/simulator/*/*_code_exe.csv
	exits 1 show lines job
	has err 'with -g'
	exits 0 report job
	has out 'Costliest instructions'
}

test_an_idle_core_does_not_decide_when_the_busy_one_has_no_trace() {
	simulation '.tail_tiles = 30'
	rm $TOP/simulator/core0.veccore1/trace.json
	gives '["mte2",null,true]' '.rows[0] | [.verdict, .step_us, (.rule | contains("busiest core"))]' show verdict job
	noted '' '1 of 2 cores have no trace'
	gives '[null,null,null,null]' '[.rows[].busy_pct]' show pipes job
	gives '[50]' '[.rows[].busy_pct]' show pipes job --filter pipe=MTE2 --filter core=core0.veccore0
	exits 0 show timeline job
}

test_several_launches_stay_apart() {
	simulation
	mkdir -p $TOP/{add,mul}/0
	cp -r $TOP/simulator $TOP/add/0 && mv $TOP/simulator $TOP/mul/0
	gives '[["add/0",20],["mul/0",20]]' '[.rows[] | [.kernel, .calls]] | sort' show instructions job --filter instr=VADD
}

test_a_pipeline_over_the_limit_explains_how_to_trace_less() {
	simulation
	truncate -s 2049M $TOP/simulator/core0.veccore0/trace.json
	exits 0 show cores job --format json
	noted core0.veccore0/trace.json -DASCENDC_TRACE_ON
}

test_visualize_data_alone_gives_lines_instructions_and_source() {
	simulated_blocks >visualize_data.bin
	gives '[["/src/add.cpp:3",100,3]]' '[.rows[] | [.code, .cycles, .calls]]' show lines visualize_data.bin
	gives '[["VADD","VECTOR",100]]' '[.rows[] | [.instr, .pipe, .cycles]]' show instructions visualize_data.bin
	gives '[100,"    Add(z, x, y);"]' '.rows[2] | [.cycles, .text]' show source visualize_data.bin
}

test_a_block_that_does_not_fit_keeps_those_before_it() {
	simulated_blocks >whole
	head -c -9 whole >visualize_data.bin
	gives '[100]' '[.rows[].cycles]' show lines visualize_data.bin
	noted visualize_data.bin 'does not fit'
	printf '\xff\xff\xff\xff\xff\xff\xff\xff\x03\0ZZ{}  ' >visualize_data.bin
	exits 1 show lines visualize_data.bin
	has err 'does not fit'
}

test_cube_and_vector_load_alone_give_no_verdict_of_latency() {
	{
		block 5 '{"name": "add", "op_type": "vector", "block_detail": {"head_name": ["Block ID", "Duration (us)"], "row": [{"value": ["0", "10"]}]}}'
		block 6 '{"subblock_detail": [{"block_id": 0, "block_type": "vector0", "name": "Vector All Active", "value": 12}]}'
	} >visualize_data.bin
	gives '[["add",10,0.12]]' '[.rows[] | [.kernel, .time_us, .aiv_vec_ratio]]' show blocks visualize_data.bin
	exits 1 show verdict visualize_data.bin
	has err PipeUtilization.csv
}

test_on_board_runs_flat_and_nested() {
	board $TOP 100 80 30
	gives '[["add_custom",1,100,80],["add_custom",0,99,80]]' '[.rows[] | [.kernel, .block, .time_us, .["aiv_vec_time(us)"]]]' show blocks job
	gives '[[99.5,99,100]]' '[.rows[] | [.mean, .min, .max]]' show metrics job --filter 'name=aiv_time(us)'
	gives '["onboard","valid"]' '.rows[0] | [.kind, .status]' check job
	gives '"vector"' '.rows[0].verdict' show verdict job
	rm -r job
	board $TOP/add/0 100 80 30 _20260101000000000
	board $TOP/add/1 200 20 30 _20260101000001000
	gives '["add/1","add/1","add/0","add/0"]' '[.rows[].launch]' show blocks job
	gives '"latency"' '.rows[0].verdict' show verdict job
}

test_core_imbalance() {
	simulation '.tail_tiles = 10'
	finds core-imbalance 10
	simulation
	silent core-imbalance
}

# blocks DIRECTORY WORKING IDLE: an on-board run whose working blocks take 100 us.
blocks() {
	local block
	mkdir -p "$1"
	printf '%s\n' 'Op Name,Op Type,Task Duration(us),Block Dim,' "add_custom,vector,102,$(($2 + $3))," >"$1/OpBasicInfo.csv"
	echo 'block_id,sub_block_id,aiv_time(us),aiv_vec_time(us),aiv_scalar_time(us),aiv_mte2_time(us),' >"$1/PipeUtilization.csv"
	for ((block = 0; block < $2 + $3; block++)); do
		if [ $block -lt "$2" ]; then
			echo "$block,vector0,100,20,5,90,"
		else
			echo "$block,vector0,2,0,1.9,0,"
		fi
	done >>"$1/PipeUtilization.csv"
}

test_idle_cores() {
	blocks $TOP 10 30
	finds idle-cores 75
	silent core-imbalance
	blocks $TOP 40 0
	silent idle-cores
}

test_the_verdict_and_its_table_go_by_the_working_cores() {
	blocks $TOP 10 30
	gives '"mte2"' '.rows[0].verdict' show verdict job
	gives '["MTE2",90]' '.rows[0] | [.pipe, .working_pct]' show pipes job
	gives '[[90,90]]' '[.rows[] | [.mean, .min]]' show metrics job --filter 'name=aiv_mte2_time(us)'
	gives '[10,40]' '.rows[] | select(.name == "vector cores") | [.value, .limit]' show limits job
}

test_the_stakes_of_a_kernel_fit_in_it() {
	blocks $TOP 10 30
	gives true '[.rows[].stake_us | numbers] | length > 1 and add <= 100' show findings job --all
}

test_waits_for_instructions() {
	board $TOP 100 80 30
	sed -i '1s/$/aiv_scalar_wait_ib_time(us),/; 2,$s/$/18,/' $TOP/PipeUtilization.csv
	finds icache-stalls 18
	sed -i 's/18,$/2,/' $TOP/PipeUtilization.csv
	silent icache-stalls
}

# flagged_core WAITS: a simulated core without a trace, whose scalar unit waits so often for the vector pipe.
flagged_core() {
	mkdir -p $TOP/simulator/core0.veccore0
	cat >$TOP/simulator/core0.veccore0/core0.veccore0_instr_exe.csv <<-EOF
		instr,addr,pipe,call_count,cycles,running_time(us),detail
		VADD,4096,VECTOR,$1,6000,3,"XD:X1=0x100,XN:X2=0x200,dtype:F16,"
		SET_FLAG,4100,VECTOR,$1,100,0.1,"PIPE:VEC,TRIGGER PIPE:SCALAR,FLAG ID:0,"
		WAIT_FLAG,4104,SCALAR,$1,3000,1.5,"PIPE:VEC,TRIGGER PIPE:SCALAR,FLAG ID:0,"
		SET_FLAG,4000,MTE2,2,10,0.1,"PIPE:MTE2,TRIGGER PIPE:VEC,FLAG ID:1,"
		WAIT_FLAG,4004,VECTOR,2,50,0.1,"PIPE:MTE2,TRIGGER PIPE:VEC,FLAG ID:1,"
	EOF
}

test_stalls_pair_each_wait_with_its_flag() {
	flagged_core 64
	gives '[["SCALAR","VECTOR",64,3000,"0x1008","0x1004"],["VECTOR","MTE2",2,50,"0xfa4","0xfa0"]]' \
		'[.rows[] | [.waiter, .setter, .calls, .cycles, .addr, .set_addr]]' show stalls job
	finds pipe-stalls null
	flagged_core 3
	silent pipe-stalls
}

test_files_of_two_launches_in_one_directory_are_not_added_up() {
	simulation
	local file
	for file in "$TOP"/simulator/*/*_instr_exe.csv; do
		cp "$file" "${file%.csv}_20260101000000000.csv"
		mv "$file" "${file%.csv}_20260101000001000.csv"
	done
	gives '[20,20]' '[.rows[].calls]' show instructions job --filter instr=VADD
}

test_an_instruction_is_decoded() {
	simulation
	edit_json $TOP/simulator/core0.veccore0/trace.json '(.traceEvents[] | select(.name == "MOV_OUT_TO_UB")).args.detail =
		"Src:OUT,Dst:UB,XD:X20=0x10000,XN:X13=0x4000,XM:X0=0x20010,id:10"'
	exits 0 show instruction job
	has out MOV_OUT_TO_UB
	has out 0x10004
	has out 'bursts of 64 bytes from global memory'
	has out add_custom.cpp:11
}

test_the_vendors_advice_is_shown() {
	board $TOP 100 80 30
	block 5 '{"name": "add", "soc": "Ascend910B3", "advice": ["1) the first remark\n2) the second"]}' >$TOP/visualize_data.bin
	gives '["the first remark","the second"]' '[.rows[] | select(.name == "msopprof says") | .text]' show limits job
}

test_serial_transfers() {
	simulation
	finds serial-transfers 8
	simulation '.double_buffered = true'
	silent serial-transfers
}

test_scalar_heavy() {
	simulation '.scalar_ns = 3000'
	finds scalar-heavy 20
	silent limiting-pipe
	simulation
	silent scalar-heavy
}

test_small_transfers() {
	simulation '.tile_bytes = 512'
	finds small-transfers 4
	simulation
	silent small-transfers
}

test_limiting_pipe() {
	simulation '.double_buffered = true | .load_ns = 2000'
	finds limiting-pipe 12
	simulation '.scalar_ns = 900'
	silent limiting-pipe
}

test_bank_conflicts() {
	board $TOP 100 80 30
	metric ResourceConflictRatio aiv_vec_total_cflt_ratio 0.2
	finds bank-conflicts 20
	metric ResourceConflictRatio aiv_vec_total_cflt_ratio 0.01
	silent bank-conflicts
}

test_low_l2_hit() {
	board $TOP 100 20 70
	metric L2Cache 'aiv_total_hit_rate(%)' 12.5
	finds low-l2-hit null
	metric L2Cache 'aiv_total_hit_rate(%)' 95
	silent low-l2-hit
}

run_tests
