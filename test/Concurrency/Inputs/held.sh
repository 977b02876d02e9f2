# held.sh FILE WAITS: checks each public function of FILE. In each, a task works
# on the buffer `held`; `during` is used before its wait, and `after` after it.
# The plan must keep the first two apart, and give the third the bytes of the
# first. Without the lines that match WAITS, the verifier must refuse that plan.
set -euo pipefail
inputs=$(dirname "$0")/../../Inputs
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
names=$(sed -n 's/^func.func @\([a-z_]*\).*/\1/p' "$1")
for name in $names; do
  echo "@$name" >&2
  berth compile -O1 "$1" --entry "$name" -o "$work/planned.mlir" --json - 2> "$work/said" |
    python3 "$inputs/plan.py" 'not share(held, during)' 'share(held, after)'
done
not grep -E 'remark|unproven' "$work/said"
sed -E "/$2/d" "$work/planned.mlir" > "$work/hasty.mlir"
not berth verify "$work/hasty.mlir" 2> "$work/said"
refused=$(grep -c "error: buffer 'after'.* overlaps buffer 'held'" "$work/said")
[[ $refused == $(wc -w <<< "$names") ]] && exit
cat "$work/said" >&2
exit 1
