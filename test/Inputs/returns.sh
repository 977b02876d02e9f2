# returns.sh NUMBER FILE: succeeds only if @main returns the i32 NUMBER when it
# is run checked at each level, and when stock tools lower what berth-opt writes.
set -euo pipefail
for level in -O0 -O1 -O2; do
  got=$(berth run "$2" $level --check)
  if [[ $got != "$1" ]]; then
    echo "at $level the program returns $got, not $1" >&2
    exit 1
  fi
done
berth-opt --berth-compile "$2" | bash "$(dirname "$0")/stock.sh" "$1"
