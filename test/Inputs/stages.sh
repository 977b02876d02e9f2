# stages.sh FILE ENTRY BYTES CLAIM...: succeeds only if ENTRY, staged through a
# scratchpad of BYTES, passes a checked run at -O0 and at -O1, fits, and has a plan
# at -O1 of which the claims are true. They may use `hits`, the entry's share.
set -euo pipefail
file=$1 entry=$2 bytes=$3
shift 3
plan=$(mktemp)
trap 'rm "$plan"' EXIT
for level in -O0 -O1; do
  berth run "$file" --entry "$entry" --scratchpad "$bytes" $level --check --json "$plan" >&2
done
python3 "$(dirname "$0")/plan.py" "scratchpad_bytes <= $bytes" \
  "${@//hits/scratchpad_hit_share.$entry}" < "$plan"
