#!/usr/bin/env bash
# Runs each named target under libFuzzer. Usage: run.sh FUZZER WORK_FOLDER SECONDS JOBS TARGET...
set -euo pipefail
fuzzer=$1 work=$2 seconds=$3 jobs=$4
shift 4

seed() {
  case $1 in
    script) split --lines=4 <(cat examples/sessions/*.jsonl) "$2/seed-" ;;
    json) split --lines=1 <(grep -h '^{' examples/sessions/*.jsonl) "$2/seed-" ;;
    mcp | hook) split --lines=1 "Tests/Fuzz/$1.jsonl" "$2/seed-" ;;
    framing) printf 'Content-Type: x\r\nContent-Length: 2\r\n\r\n{}Content-Length: 300\r\n\r\n' >"$2/seed" ;;
    key) printf 'Shift+ctrl+alt+cmd+left' >"$2/seed" ;;
    file) printf '\xff\xfea\x00\x3d\xd8\xb2\xde' >"$2/seed" ;;
    *) for number in $(seq 64); do head -c 1000 /dev/urandom >"$2/seed-$number"; done ;;
  esac
}

fuzz() {
  local corpus=$work/corpus/$1 log=$work/$1.log edges
  [[ -d $corpus ]] || { mkdir -p "$corpus" && seed "$1" "$corpus"; }
  if SWIFT_BACKTRACE=enable=no FUZZ_TARGET=$1 "$fuzzer" -max_total_time="$seconds" -max_len=2048 -timeout=120 \
    -artifact_prefix="$work/$1-" "$corpus" >"$log" 2>&1 &&
    # A build without coverage also runs to its end, but blindly.
    edges=$(grep -oP 'DONE +cov: \K\d{3,}' "$log"); then
    echo "$1: $(grep '^Done' "$log"), $edges edges covered"
  else
    echo "$1: FAILED, see $log"
    return 1
  fi
}

export fuzzer work seconds
export -f seed fuzz
# shellcheck disable=SC2016  # $1 is the inner shell's.
printf '%s\n' "$@" | xargs -n1 -P"$jobs" bash -c 'fuzz "$1"' fuzz
