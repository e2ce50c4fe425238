#!/bin/bash
# Installs as the README says, removes the source, and runs the result from elsewhere.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

install_and_use() {
	(cd source && ./configure --prefix="$PWD/../home" CFLAGS=-O0 && make -j"$(nproc)" && make install) >log 2>&1 ||
		fail "$(tail -n 20 log)"
	rm -rf source
	PATH=$PWD/home/bin:$PATH
	exits 0 report --demo
	has out COMMUNICATION-BOUND
	exits 0 check --demo --lang zh
	has out 【状态】
	exits 0 help keys
	has out 'Next row'
	ls home/share/{man/man1/npuscope.1,man/man7/npuscope-{capturing,views}.7,bash-completion/completions/npuscope,zsh/site-functions/_npuscope}
}

test_from_the_tarball() {
	make -s -C "$BUILD" dist >log 2>&1 || fail "$(tail -n 20 log)"
	mkdir source
	tar -C source --strip-components=1 -xzf "$BUILD/$(npuscope --version | tr ' ' -).tar.gz"
	install_and_use
}

test_from_a_git_url() {
	[ -e "$SOURCE/.git" ] || skip 'the source is not a git repository'
	git -c safe.directory='*' clone -q "file://$SOURCE" source
	(cd source && autoreconf -i) >log 2>&1
	install_and_use
}

run_tests
