# Sourced by the comparisons, after the build: a scratch folder, a display, and ways to measure.

b800=${B800:-${CARGO_TARGET_DIR:-$root/target}/release/b800}

work=$(mktemp -d)
cd "$work"
# The runs must neither use nor change the settings in the user's library.
export XDG_DATA_HOME=$work/data
Xvfb -displayfd 3 -screen 0 1920x1080x24 -nolisten tcp -noreset 3>display 2>/dev/null &
xvfb=$!
trap 'kill $xvfb; rm -rf "$work"' EXIT

# The median wall time of a command, in milliseconds.
millis() {
  hyperfine --shell=none --warmup 2 --min-runs 10 --export-csv times.csv "$1" >/dev/null 2>&1 ||
    { say "failed: $1"; kill $$; }
  awk -F, 'NR == 2 { printf "%.2f", $(NF - 4) * 1000 }' times.csv
}
# Its peak resident memory, in megabytes.
megabytes() {
  eval "/usr/bin/time -o memory -f %M $1" >/dev/null 2>&1
  awk '{ printf "%.1f", $1 / 1024 }' memory
}
# The share of a core, in percent, that all its threads use in ten seconds once it has settled.
idle_percent() {
  DISPLAY=:$(cat display) "$@" >/dev/null 2>&1 &
  local pid=$! before
  nanoseconds() { cat /proc/$pid/task/*/schedstat | awk '{ sum += $1 } END { printf "%.0f", sum }'; }
  sleep 3
  before=$(nanoseconds)
  sleep 10
  awk -v used=$(($(nanoseconds) - before)) 'BEGIN { printf "%.3f", used / 1e8 }'
  kill -9 $pid
}
row() { awk -v what="$1" -v a="$2" -v b="$3" 'BEGIN { printf "%-52s %10s %10s %9.2f\n", what, a, b, a / b }'; }
