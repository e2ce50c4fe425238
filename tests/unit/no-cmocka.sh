#!/bin/bash
# make check runs this in place of the unit tests when it cannot build them, so that they count as skipped.
echo 1..1
echo 'ok 1 - unit tests # SKIP cmocka is not installed'
