#!/bin/bash
# gather, through ClusterShell and sshd processes of the test's own on loopback.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

SSHD=/usr/sbin/sshd

after_test() { cat ./*.pid 2>/dev/null | xargs -r kill; }

started_or_failed() { [ -s "$1.pid" ] || grep -q 'Cannot bind' "$1.log"; }

# serve NAME: an sshd that ssh knows by that name, and whose logins have it in NODE.
serve() {
	local port try
	for try in 1 2 3 4 5; do
		port=$((20000 + RANDOM % 10000))
		rm -f "$1.log"
		"$SSHD" -f /dev/null -E "$PWD/$1.log" -h "$PWD/key" -o "ListenAddress 127.0.0.1:$port" -o "PidFile $PWD/$1.pid" \
			-o "AuthorizedKeysFile $PWD/key.pub" -o 'StrictModes no' -o 'UsePAM no' -o 'PasswordAuthentication no' \
			-o "SetEnv NODE=$1"
		wait_until started_or_failed "$1" || fail "$(cat "$1.log")"
		[ ! -s "$1.pid" ] || break
		[ "$try" != 5 ] || fail "$(cat "$1.log")"
	done
	printf 'Host %s\nHostName 127.0.0.1\nPort %s\n' "$1" "$port" >>ssh_config
}

# hosts NAME...: each has its own disk, disks/NAME, as the working directory of ./program.
hosts() {
	needs_program clush ssh $SSHD
	[ "$(id -u)" != 0 ] || [ -d /run/sshd ] || skip 'an sshd started by root needs the directory /run/sshd'

	ssh-keygen -q -t ed25519 -N '' -f key
	echo "own $(cat key.pub)" >known_hosts
	printf '%s\n' "IdentityFile $PWD/key" "UserKnownHostsFile $PWD/known_hosts" 'HostKeyAlias own' 'BatchMode yes' >ssh_config
	mkdir -p config/clustershell
	printf '[Main]\nssh_options: -F %s/ssh_config\n' "$PWD" >config/clustershell/clush.conf
	export XDG_CONFIG_HOME=$PWD/config
	cat >program <<-SCRIPT
		#!/bin/sh
		cd "$PWD/disks/\$NODE" || exit
		[ ! -e slow ] || exec sleep 60
		[ ! -e cut ] || { "$BUILD/npuscope" "\$@" | head -c 9000; exit; }
		exec "$BUILD/npuscope" "\$@"
	SCRIPT
	chmod +x program
	for name; do
		mkdir -p "disks/$name/it's here"
		serve "$name"
	done
}

gather() { exits "$1" gather -w "$2" "/proc/self/cwd/it's here" --program "$PWD/program" -o digests "${@:3}"; }

test_each_host_digests_its_own_captures() {
	hosts node1 node2
	job
	cp -r job/rank[0-3]_ascend_pt "disks/node1/it's here"
	cp -r job/rank[4-7]_ascend_pt "disks/node2/it's here"
	gather 0 'node[1-2]'
	has err 'Digests saved: 2 of 2. Captures in them: 8.'
	same "$(echo digests/*)" 'digests/node1.npuscope digests/node2.npuscope'
	gives '[5]' '[.rows[] | select(.slow).rank]' show stragglers digests
	gather 0 'node[1-2]' --rank 3,4
	gives '[3,4]' '[.rows[].rank]' show ranks digests
}

test_dead_slow_empty_and_cut_hosts_are_named() {
	hosts good dead slow empty cut
	capture 0 50 30 20
	cp -r job "disks/good/it's here"
	cp -r job "disks/cut/it's here"
	touch disks/slow/slow disks/cut/cut
	kill "$(cat dead.pid)" && rm -f dead.pid
	mkdir digests
	echo old >digests/cut.npuscope
	gather 0 good,dead,slow,empty,cut --timeout 8
	has err 'No digest came from cut,dead,empty,slow.'
	has err 'empty: npuscope: Found no profiling data'
	has err 'digests/cut.npuscope is from an earlier run'
	same "$(cat digests/cut.npuscope) $(echo digests/*)" 'old digests/cut.npuscope digests/good.npuscope'
	gives '[0]' '[.rows[].rank]' show ranks digests
	gather 1 dead
}

test_shared_storage_counts_once() {
	hosts node1 node2
	job '.ranks = 2 | .groups = [] | .late = []'
	# By default the hosts run this very file, which under an emulator they cannot.
	exits 0 gather -w 'node[1-2]' job -o digests ${EMULATED:+--program "$BUILD/npuscope"}
	gives '[0,1]' '[.rows[].rank]' show ranks digests
}

test_wrong_usage_runs_nothing() {
	needs_real_spawn
	exits 2 gather job -o digests
	has err 'gather -w NODES PATH... -o DIR'

	local status=0
	PATH=$BUILD npuscope gather -w none job -o digests 2>err || status=$?
	same $status 1
	has err 'install the package clustershell'
	[ ! -e digests ]
}

run_tests
