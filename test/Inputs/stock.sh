# stock.sh NUMBER: lowers the program on standard input with stock tools alone,
# and succeeds only if its @main returns the i32 NUMBER.
set -euo pipefail
got=$(mlir-opt --convert-linalg-to-loops --expand-strided-metadata \
  --convert-vector-to-scf --lower-affine --convert-scf-to-cf \
  --convert-vector-to-llvm --convert-to-llvm \
  --reconcile-unrealized-casts |
  mlir-runner -O3 --entry-point-result=i32 \
    --shared-libs="$(llvm-config --libdir)/libmlir_c_runner_utils.so")
[[ $got == "$1" ]] && exit
echo "under stock lowering the program returns $got, not $1" >&2
exit 1
