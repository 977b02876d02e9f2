# replays.sh PROGRAM PIPELINE BASELINE: succeeds only if the dump of PIPELINE turns PROGRAM
# into the same text as PIPELINE itself does, and BASELINE into another. So the options in
# which the two differ have an effect, and the dump keeps it.
set -euo pipefail
out=$(mktemp -d)
trap 'rm -r "$out"' EXIT
berth-opt "$1" --pass-pipeline="builtin.module($2)" --dump-pass-pipeline -o "$out/first" 2> "$out/said" ||
  { cat "$out/said" >&2 && exit 1; }
dump=$(sed -n '/^builtin.module($/,/^)$/p' "$out/said")
berth-opt "$1" --pass-pipeline="$dump" | cmp - "$out/first"
berth-opt "$1" --pass-pipeline="builtin.module($3)" -o "$out/baseline"
not cmp -s "$out/first" "$out/baseline"
