# prints.sh FILE WAY...: succeeds only if @main prints what the PRINTS comments of
# FILE say, in their order. A way is a level, which is run checked, or `stock`.
# A tensor from printMemref is one line: its sizes, then its elements.
set -euo pipefail
file=$1
shift
lib=$(llvm-config --libdir)
said=$(mktemp)
trap 'cat "$said" >&2; rm "$said"' EXIT

wanted() { sed -n 's|^ *// PRINTS: ||p' "$file" && echo 0; }
tidy() {
  sed -E 's/^Unranked .* sizes = (\[[^]]*\]).*/;\1:/; s/^-?[0-9]+$/;&/' | tr -d ' \n' |
    sed 's/^;//; s/[:,]/& /g; s/$/;/' | tr ';' '\n'
}

for way in "$@"; do
  echo "$way" >&2
  if [[ $way == stock ]]; then
    berth-opt --berth-compile "$file" |
      mlir-opt --convert-linalg-to-loops --expand-strided-metadata --lower-affine \
        --convert-scf-to-cf --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts |
      stdbuf -oL mlir-runner --entry-point-result=i32 \
        --shared-libs="$lib/libmlir_runner_utils.so,$lib/libmlir_c_runner_utils.so" |
      tidy | diff <(wanted) -
  else
    berth run "$file" "$way" --check 2> "$said" | tidy | diff <(wanted) -
  fi
done
