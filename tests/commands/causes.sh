#!/bin/bash
# Each gap goes to the call that took the time, on traces that are written out here.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# call NAME START LENGTH [CATEGORY [THREAD [ARGUMENTS]]]: a call on the host, and a comma.
call() {
	echo "{\"ph\":\"X\",\"name\":\"$1\",\"cat\":\"${4:-cpu_op}\",\"pid\":1,\"tid\":${5:-1},\"ts\":$2,\"dur\":$3,\"args\":{${6-}}},"
}

frame() { call "$1" "$2" "$3" python_function; }

# launched HOST_TIME START LENGTH: a kernel, with its operator and CANN's launch.
launched() {
	call aten::add $(($1 - 2)) 4
	call Node@launch $(($1 - 1)) 2 node
	task Add "$2" "$3"
	echo "{\"ph\":\"s\",\"name\":\"HostToDevice\",\"cat\":\"HostToDevice\",\"id\":$2,\"pid\":1,\"tid\":1,\"ts\":$1},"
	echo "{\"ph\":\"f\",\"name\":\"HostToDevice\",\"cat\":\"HostToDevice\",\"id\":$2,\"pid\":9,\"tid\":2,\"ts\":$2},"
}

# one_gap: ./job, in which the device idles from 1,000 us to 6,000 us, with the events on standard input.
one_gap() {
	mkdir -p job
	{ launched 500 505 495 && cat && launched 5995 6000 500; } | trace job/trace_view.json
}

longest_gap() { gives "$1" '.rows[0] | [.cause, .host, .code]' show gaps job; }
leads() { gives "\"$1\"" '.rows[0].id' show findings job; }

test_a_triton_compile_is_charged_to_the_users_frame() {
	{
		frame 'app/spec.py(88): prepare' 1000 4900
		frame 'triton/compiler/compiler.py(220): compile' 1010 4800
		frame 'subprocess.py(1165): communicate' 1020 4700
	} | one_gap
	longest_gap '["compile","triton/compiler/compiler.py(220): compile","app/spec.py: prepare"]'
	leads operator-compile
	has out TRITON_CACHE_DIR

	frame 'triton/compiler/compiler.py(400): launch_metadata' 1000 4900 | one_gap
	leads python-code
}

test_an_operator_that_falls_back_has_all_of_its_time() {
	{
		call aten::isin 900 5000 cpu_op 1 '"Call stack":"/src/generate.py(70): stop;"'
		call aten::_to_cpu 910 300
		call AscendCL@aclrtSynchronizeStream 920 200 acl
		call aten::isin 1300 4500
	} | one_gap
	longest_gap '["cpu-fallback","aten::isin","generate.py(70): stop"]'
	leads cpu-fallback
}

test_a_wait_for_gloo_is_told_with_and_without_a_frame() {
	{ call gloo:all_reduce 1100 4700 cpu_op 2 && frame '<built-in method wait>' 1050 4800; } | one_gap
	longest_gap '["cpu-collective","gloo:all_reduce",null]'
	leads cpu-collective

	call gloo:all_reduce 1100 4700 cpu_op 2 | one_gap
	longest_gap '["cpu-collective","gloo",null]'

	{ call gloo:all_reduce 1100 1000 cpu_op 2 && frame 'train.py(3): log' 1000 4900; } | one_gap
	leads python-code
}

test_work_after_a_synchronisation_is_not_its_cost() {
	{
		call AscendCL@aclrtSynchronizeStream 600 398 acl
		call clear_cache 1010 4900
		call aten::zero_ 1020 4800
	} | one_gap
	longest_gap '["python","clear_cache",null]'
	leads python-code
	silent host-sync
}

test_a_copy_is_a_copy_whatever_queue_ran_it() {
	local queue
	for queue in PCIE_DMA_SQE SDMA_SQE MEMCPY_ASYNC; do
		task MEMCPY_ASYNC 1010 4900 $queue | one_gap
		longest_gap '["copy","MEMCPY_ASYNC",null]'
	done

	{ task MEMCPY_ASYNC 1010 4900 PCIE_DMA_SQE && frame 'train.py(3): log' 1000 4900; } | one_gap
	leads python-code
}

test_one_slow_launch_is_not_many_small_kernels() {
	{ call aten::mm 1000 4900 && call AscendCL@aclnnMm 1010 4800 acl; } | one_gap
	longest_gap '["slow-launch","aclnnMm",null]'
	leads slow-launch
	silent tiny-launches
}

test_a_launch_has_the_name_of_the_outermost_operator() {
	local start
	{
		call aten::linear 1000 4900
		for start in 1010 1910 2810 3710 4610; do
			call empty_tensor $start 890
			call Node@launch $((start + 1)) 2 node
		done
	} | one_gap
	gives '"aten::linear"' '.rows[0].host' show gap-causes job --group-by host
}

test_gaps_before_launched_kernels_are_the_devices_latency() {
	local i
	mkdir job
	{
		launched 95 100 200
		for ((i = 0; i < 20; i++)); do launched $((110 + 6 * i)) $((304 + 10 * i)) 6; done
	} | trace job/trace_view.json
	gives '[["latency",80]]' '[.rows[] | [.cause, .total_us]]' show gap-causes job
	finds task-latency 40
	silent tiny-launches
}

test_the_time_before_the_first_kernel_has_a_finding_but_is_no_free_time() {
	mkdir job
	{
		call 'ProfilerStep#1' 0 5000 cpu_op 1 '"Call stack":"/src/train.py(66): main;"'
		call 'enumerate(DataLoader)#Iter.__next__' 10 3000
		launched 3095 3100 1000
		launched 3200 4100 800
	} | trace job/trace_view.json
	gives '[]' .rows show gap-causes job
	gives '["dataloader",3000,null]' '.rows[0] | [.cause, .total_us, .code]' show gap-causes job --group-by where,cause,code
	leads slow-dataloader
	has out 'before the first kernel'
}

test_a_cost_in_the_first_step_alone_is_start_up() {
	local step
	mkdir job
	{
		call AscendCL@aclopCompileAndExecute 1000 4900 acl
		for step in 0 1 2; do
			call "ProfilerStep#$step" $((step ? 5500 + 1000 * step : 490)) $((step ? 990 : 6000))
		done
		launched 500 505 495 && launched 5995 6000 600 && launched 6595 6600 1000 && launched 7595 7600 800
	} | trace job/trace_view.json
	gives '"The device waits while kernels are compiled, at start-up"' '.rows[0].title' show findings job
}

test_a_compile_between_iterations_is_no_wait_for_requests() {
	iterations() {
		local i start
		for ((i = 0; i < 6; i++)); do
			start=$((1000 * i + (i > 2 ? 500000 : 0)))
			task GatherV2 $start 100 && task MatMul $((start + 100)) 700 && task ArgMaxV2 $((start + 800)) 100
		done
	}
	mkdir job
	{ iterations && frame 'triton/compiler/compiler.py(220): compile' 3000 499000; } | trace job/trace_view.json
	gives '["operator-compile",83167]' '.rows[0] | [.id, (.stake_us | round)]' show findings job --iteration-marker GatherV2

	{ iterations && frame 'queue.py(171): get' 3000 499000; } | trace job/trace_view.json
	gives true 'all(.rows[]; .stake_us < 1000)' show findings job --iteration-marker GatherV2
}

# scheduler THREAD STATE [SECONDS]: a trace in which that thread leaves its CPU in that state for most of the gap.
scheduler() {
	switch() {
		echo "  x-$2 [000] d..3 $1: sched_switch: prev_comm=x prev_pid=$2 prev_prio=120 prev_state=$3 ==> next_comm=x next_pid=$4 next_prio=120"
	}
	{
		echo '# tracer: nop'
		switch "${3:-0}.000100" 0 R "$1"
		switch "${3:-0}.001500" "$1" "$2" 99
		switch "${3:-0}.005500" 99 S "$1"
		switch "${3:-0}.007000" "$1" S 0
	} >sched.txt
}

test_a_scheduler_trace_says_whether_the_thread_ran_queued_or_slept() {
	frame 'train.py(3): log' 1000 4900 | one_gap
	scheduler 1 R
	gives '"queued"' '.rows[0].thread' show gaps job sched.txt
	finds cpu-contention 4000 sched.txt
	has out 'ran 20%, queued for a CPU 80%'

	scheduler 1 S
	gives '"slept"' '.rows[0].thread' show gaps job sched.txt
	leads python-code
	silent cpu-contention sched.txt
}

test_a_trace_of_another_run_gets_a_note_and_no_finding() {
	frame 'train.py(3): log' 1000 4900 | one_gap
	local other
	for other in '7 R' '1 R 50'; do
		# shellcheck disable=SC2086
		scheduler $other
		gives '[]' '[.rows[].id | select(test("thread|contention"))]' show findings job sched.txt
		noted '' 'of another run'
	done
}

test_a_trace_on_another_clock_is_not_joined() {
	{ call aten::mul 2000 10 && call aten::mul 3000 10; } | one_gap
	scheduler 1 R
	gives null '.rows[0].thread' show gaps job sched.txt
	noted '' 'mono_raw'
}

test_samples_say_whether_the_thread_ran() {
	frame 'train.py(3): log' 1000 4900 | one_gap
	local us
	for us in $(seq 100 100 1200) $(seq 5900 100 6500); do
		printf 'python 1 0.%06d: 100000 cpu-clock: \n\t4005d0 main (/bin/python)\n\n' "$us"
	done >script.txt
	gives '"off-cpu"' '.rows[0].thread' show gaps job script.txt
}

test_a_cut_kernel_table_blames_nothing() {
	capture 0 7000 0 3000
	kernels "job/rank0_ascend_pt/$OUT/kernel_details.csv" '1,Cast,Cast,AI_CORE,0,500,' '1,Cast,Cast,AI_CORE,9500,500,'
	gives '[["unexplained-idle",3000,"sum"]]' '[.rows[] | [.id, .stake_us, .basis]]' show findings job
	noted kernel_details.csv 'cut short or sampled'
}

test_rows_that_are_missing_show_in_the_wait_times() {
	table() {
		printf '%s\n' 'Name,Type,Accelerator Core,Start Time(us),Duration(us),Wait Time(us)' \
			Cast,Cast,AI_CORE,0,500,0 "MatMul,MatMul,AI_CORE,9500,500,$1" >kernel_details.csv
	}
	table 9000
	gives '"unexplained-idle"' '.rows[0].id' show findings kernel_details.csv
	table 2
	exits 1 show findings kernel_details.csv
	has err 'rows are missing'
}

test_core_types_come_from_the_task_table() {
	msprof PROF_1
	local output=PROF_1/mindstudio_profiler_output
	printf '%s\n' 'Device_id,Stream ID,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)' \
		0,2,k,N/A,N/A,100,30 0,3,k,N/A,N/A,100,70 >$output/op_summary_1.csv
	printf '%s\n' 'Device_id,kernel_name,kernel_type,stream_id,task_id,task_time(us),task_start(us)' \
		0,k,KERNEL_AIVEC,2,1,30,100 0,k,KERNEL_AICPU,3,1,70,100 >$output/task_time_1.csv
	gives '[["AI_CPU",70],["AI_VECTOR_CORE",30]]' '[.rows[] | [.core, .total_us]]' show operators PROF_1 --group-by core
}

run_tests
