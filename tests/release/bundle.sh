#!/bin/bash
# Usage: BUNDLE=TARBALL tests/release/bundle.sh
# Runs a bundle in a root that has nothing else: no shell, no /proc, no /dev. A foreign one has qemu-user beside it.
# shellcheck source=tests/screens/lib.sh
. "$(dirname "$0")/../screens/lib.sh"

is_native() { [[ $BUNDLE = *-$(uname -m).tar.gz ]]; }
needs_native_bundle() { is_native || skip 'the bundle is for another architecture'; }

# Leaves the command that runs it in ./bundled, which becomes npuscope for the helpers of lib.sh.
unpack() {
	local top='moved 目录' emulator=() as_root=() library
	mkdir -p "root/$top" bundled
	tar -C "root/$top" --strip-components=1 -xzf "$BUNDLE"
	ln -s "/$top/bin/npuscope" root/link
	if ! is_native; then
		cp "$(command -v qemu-aarch64)" root/qemu
		for library in $(ldd root/qemu | grep -oE '/[^ ]+\.so[^ ]*'); do cp -L --parents "$library" root; done
		mv "root/$top/lib/ld.so" root/real-loader
		cc -static -o "root/$top/lib/ld.so" "$SOURCE/tests/release/emulate.c"
		emulator=(/qemu)
	fi
	[ "$(id -u)" = 0 ] || as_root=(unshare -r)
	printf '#!/bin/bash\nexec %s "$@"\n' "${as_root[*]} /usr/sbin/chroot '$PWD/root' ${emulator[*]} /link" >bundled/npuscope
	chmod +x bundled/npuscope
	PATH=$PWD/bundled:$PATH
}

unpack_with_job() {
	unpack
	job '.ranks = 2'
	cp -a job root
}

test_it_gives_what_the_plain_build_gives() {
	unpack_with_job
	local command
	for command in 'report job --analysis all' 'show kernels job --format csv' 'check job --lang zh'; do
		# shellcheck disable=SC2086 # several words
		exits 0 $command && "$BUILD/npuscope" $command 2>/dev/null | cmp - out
	done
	gives '[2]' '[.rows[].n]' sql 'select count(*) n from ranks' job
}

test_it_makes_and_opens_a_digest() {
	unpack_with_job
	exits 0 digest job -o host.npuscope
	gives '[0,1]' '[.rows[].rank]' show ranks host.npuscope
}

test_it_converts_chinese_encodings() {
	unpack
	kernels plain.csv '1,算子,算子,AI_CORE,10,5,'
	iconv -t GB18030 plain.csv >root/kernel_details.csv
	local encoding
	for encoding in GB18030 gbk GB2312; do
		gives '["算子"]' '[.rows[].type]' show operators kernel_details.csv --encoding "$encoding"
	done
}

test_it_has_the_manual_and_the_notices() {
	unpack
	exits 0 help exit-status
	has out 'Wrong usage'
	has root/*/licenses/libcsv3 LGPL
	has root/*/licenses/SOURCES 'apt-get source glibc='
	has root/*/licenses/LGPL-2.1 'LESSER GENERAL PUBLIC'
}

test_the_explorer_runs_in_chinese_with_a_forwarded_locale() {
	unpack_with_job
	open_shell
	local type
	for type in putty xterm screen tmux-256color; do
		type_line "clear; LC_ALL=zh_CN.UTF-8 TERM=$type npuscope job; echo $type=\$?"
		see MatMulV3 算子 ─
		press Q
		see "$type=0"
	done
}

test_programs_that_it_starts_get_the_hosts_environment() {
	needs_native_bundle
	unpack
	mkdir -p raw_ascend_pt tools
	echo '{}' >raw_ascend_pt/profiler_info.json
	printf '#!/bin/sh\nenv >"%s/seen"\n' "$PWD" >tools/python3
	chmod +x tools/python3

	# The stand-in parses nothing, so the capture stays unparsed.
	LD_PRELOAD=libm.so.6 LOCPATH=/own PATH="$PWD/tools:$PWD/root/moved 目录/bin:$PATH" exits 4 parse raw_ascend_pt --yes
	same "$(grep -E '^(LD_PRELOAD|LOCPATH|GCONV_PATH|NPUSCOPE_(HOST|LAUNCHER))' seen | sort | xargs)" 'LD_PRELOAD=libm.so.6 LOCPATH=/own'
}

test_gather_runs_the_launcher_on_the_hosts() {
	needs_native_bundle
	unpack
	mkdir tools
	printf '#!/bin/sh\necho one\n' >tools/nodeset
	printf '#!/bin/sh\necho "$@" >"%s/seen"\n' "$PWD" >tools/clush
	chmod +x tools/*

	PATH="$PWD/tools:$PWD/root/moved 目录/bin:$PATH" exits 1 gather -w one job -o digests
	has err 'No digest came from one'
	has seen 'moved 目录/bin/npuscope'
}

test_a_path_that_the_loader_would_split_is_refused() {
	needs_native_bundle
	mkdir a:b && tar -C a:b --strip-components=1 -xzf "$BUNDLE"
	a:b/bin/npuscope --version 2>err && fail 'it ran'
	has err colon
}

run_tests
