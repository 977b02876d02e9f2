# allocates.sh COUNT FILE [OPTION]...: succeeds only if the planned program passes
# its check, with nothing unproven, in COUNT allocations.
set -euo pipefail
said=$(berth run "${@:2}" --check 2>&1 > /dev/null && berth compile "${@:2}" -o /dev/null 2>&1)
grep -Eq "^planned .* in $1 allocations?\b" <<< "$said" && ! grep -q unproven <<< "$said" && exit
echo "wanted $1 allocations and a proof:" >&2
echo "$said" >&2
exit 1
