# called.sh NUMBER PLANNED CALLER: adds the functions of CALLER to the planned
# module, as a caller from outside, and succeeds only if its @main returns the
# i32 NUMBER under stock lowering, and when it is run checked.
set -euo pipefail
{ sed '/^}$/d' "$2"; cat "$3"; echo '}'; } > "$2.called"
bash "$(dirname "$0")/../../Inputs/stock.sh" "$1" < "$2.called"
[[ $(berth run --check "$2.called") == "$1" ]]
