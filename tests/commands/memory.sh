#!/bin/bash
# Device memory.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

LEVELS='Component,Timestamp(us),Total Allocated(MB),Total Reserved(MB),Device Type'
FILES=job/rank0_ascend_pt/$OUT

# levels ROW...: with three steps of 100 us each.
levels() {
	capture 0 90 5 5
	kernels "$FILES/kernel_details.csv" 1,a,Add,AI_CORE,0,90,8 2,a,Add,AI_CORE,100,90,8 3,a,Add,AI_CORE,200,90,8
	printf '%s\n' "$LEVELS" "$@" >"$FILES/memory_record.csv"
}

test_peaks_by_component() {
	levels PTA,10,100,200,NPU:0 PTA,30,150,200,NPU:0 PTA,50,120,300,NPU:0 APP,20,,900,NPU:0 PTA,40,999,999,CPU
	gives '[["PTA",150,300,50,20],["APP",null,900,null,null]]' \
		'[.rows[] | [.component, .peak_allocated_mb, .peak_reserved_mb, .unused_pct, .peak_at_us]]' show memory job
	gives '[[0,100],[20,150],[40,120]]' '[.rows[] | select(.kind == "allocated") | [.time_us, .size_mb]]' show memory-use job
}

test_what_is_alive_at_the_peak_adds_up_to_it() {
	levels PTA,10,100,200,NPU:0 PTA,30,150,200,NPU:0
	printf '%s\n' 'Name,Size(KB),Allocation Time(us),Release Time(us),Device Type' aten::gone,1024,10,20,NPU:0 aten::mm,20480,15,40,NPU:0 \
		aten::mm,10240,30,,NPU:0 aten::add,5120,20,35,NPU:0 aten::later,1024,31,40,NPU:0 >"$FILES/operator_memory.csv"
	gives '[[null,115,null],["aten::mm",30,2],["aten::add",5,1]]' '[.rows[] | [.name, .size_mb, .allocations]]' show allocations job
	gives '[115,10]' '[.rows[].size_mb]' show allocations job --filter held_us=
}

test_the_database_gives_the_same() {
	plant '{type: "Add", us: 1}' '.outputs = "db"'
	sqlite3 job/*/$OUT/ascend_pytorch_profiler*.db "insert into STRING_IDS values (9001, 'PTA'), (9002, 'aten::mm');
		create table MEMORY_RECORD (component, timestamp, totalAllocated, totalReserved, deviceId);
		insert into MEMORY_RECORD values (9001, 1000, 1048576, 8388608, 0), (9001, 3000, 3145728, 8388608, 0);
		create table OP_MEMORY (name, size, allocationTime, releaseTime, deviceId);
		insert into OP_MEMORY values (9002, 2097152, 3000, null, 0);
		create table ENUM_MODULE (id, name); insert into ENUM_MODULE values (3, 'HCCL');
		create table NPU_MODULE_MEM (moduleId, timestampNs, totalReserved, deviceId);
		insert into NPU_MODULE_MEM values (3, 1000, 5242880, 0)"
	gives '[["PTA",3,8]]' '[.rows[] | [.component, .peak_allocated_mb, .peak_reserved_mb]]' show memory job
	gives '[["aten::mm",2],[null,1]]' '[.rows[] | [.name, .size_mb]]' show allocations job
	gives '[["HCCL",5]]' '[.rows[] | [.component, .peak_reserved_mb]]' show memory-modules job
}

test_modules_in_kilobytes() {
	capture 0 90 5 5
	printf '%s\n' 'Component,Timestamp(us),Total Reserved(KB),Device' HCCL,1,2048,NPU:0 HCCL,2,1024,NPU:0 IDLE,1,0,NPU:0 >"$FILES/npu_module_mem.csv"
	gives '[["HCCL",2]]' '[.rows[] | [.component, .peak_reserved_mb]]' show memory-modules job
}

test_without_records_it_says_what_to_capture() {
	capture 0 90 5 5
	exits 1 show memory job
	has err profile_memory
}

test_fragmentation() {
	levels PTA,10,5000,8000,NPU:0
	finds memory-fragmentation null
	has out '3000 MB'
	levels PTA,10,7000,8000,NPU:0
	silent memory-fragmentation
	levels PTA,10,50,800,NPU:0
	silent memory-fragmentation
}

test_growth() {
	levels PTA,10,100,900,NPU:0 PTA,50,500,900,NPU:0 PTA,110,108,900,NPU:0 PTA,150,400,900,NPU:0 PTA,210,116,900,NPU:0
	finds memory-growth null
	has out '8.0 MB every step'
}

test_a_first_step_that_allocates_is_no_growth() {
	levels PTA,10,100,900,NPU:0 PTA,110,500,900,NPU:0 PTA,210,500,900,NPU:0
	silent memory-growth
}

run_tests
