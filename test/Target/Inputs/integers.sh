#!/bin/sh
# Checks each width of integer, alone and in vectors: integers.sh TEMPLATE FLAG...
set -e
template=$1
shift
# A cast from i32 to i32 has to be a bitcast.
for edit in 's/WIDTH/8/; s/LANES/1/' 's/WIDTH/16/; s/LANES/4/' \
    's/WIDTH/32/; s/LANES/2/; /!int to\|to !int/s/arith\.[a-z]*/arith.bitcast/'; do
  sed "$edit" "$template" | dwconv-run - --check "$@"
done
