#!/usr/bin/env bash
# Runs one job as N shards with GNU parallel, then merges them.
#
#     shards_parallel.sh N OUT SOURCE [RENDER...] [ASSEMBLE OPTIONS]
#
# To spread the shards over machines that share this folder, set PARALLEL='--sshloginfile hosts --workdir .'.
# After an interruption, run it again: finished shards are skipped and the others go on from where they were.
set -euo pipefail
count=${1:?the number of shards} out=${2:?the output}
shift 2

parts=() missing=()
for ((index = 1; index <= count; index++)); do
  parts+=("${out%.*}.part$index.${out##*.}")
  [[ -e ${parts[-1]} ]] || missing+=("$(printf '%q ' tweenpick assemble "$@" --quiet --shard "$index/$count" -o "${parts[-1]}")")
done
if ((${#missing[@]})); then
  printf '%s\0' "${missing[@]}" | PARALLEL_SHELL=bash parallel --null --halt soon,fail=1
fi
tweenpick merge -o "$out" -- "${parts[@]}"
rm -- "${parts[@]}"
