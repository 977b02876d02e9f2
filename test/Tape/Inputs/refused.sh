# refused.sh COMMON CASE NUMBER: succeeds only if the program of both files returns
# NUMBER with no budget, and under one exits with status 3 and says what its CHECKs do.
set -euo pipefail
program=$2.mlir
cat "$1" "$2" > "$program"
berth run "$program" --check 2> "$2.said" | diff <(echo "$3") - || { cat "$2.said" >&2 && exit 1; }
not grep "the program leaves" "$2.said"
bash "$(dirname "$0")/../../Inputs/exits.sh" 3 berth compile "$program" --budget 512 2>&1 |
  FileCheck "$program" -DREFUSED="error: this loop cannot be replayed from checkpoints, so its tape stays whole"
