#!/bin/sh
# Checks that a compiled example gives what the reference makes of its source:
# agree.sh SOURCE ARTIFACT DEVICE INPUT...
set -e
source=$1 artifact=$2 device=$3
shift 3
for input; do
  set -- "$@" "--input=$input"
  shift
done
dwconv-run "$source" --device=reference "$@" "--output=@$artifact.npy"
dwconv-run "$artifact" "--device=$device" "$@" "--expected-output=@$artifact.npy"
