# stock-fails.sh NUMBER FILE [TEXT]: succeeds only if FILE is valid MLIR, and stock
# tools alone refuse it, crash on it, or make its @main return other than the i32
# NUMBER. What they print must hold TEXT.
set -uo pipefail
lib=$(llvm-config --libdir)
export LLVM_DISABLE_SYMBOLIZATION=1
ulimit -c 0
# These fold and erase other ops too, which would hide some faults.
tosa="tosa-to-mlprogram,func.func(tosa-to-scf,tosa-to-linalg-named,tosa-to-linalg,
  tosa-to-arith{include-apply-rescale},tosa-to-tensor),"
grep -q '^[^/]*tosa\.' "$2" || tosa=
passes="${tosa}convert-elementwise-to-linalg,
  one-shot-bufferize{bufferize-function-boundaries allow-return-allocs-from-loops
    function-boundary-type-conversion=identity-layout-map},
  expand-realloc,convert-bufferization-to-memref,convert-linalg-to-loops,scf-forall-to-for,
  expand-strided-metadata,lower-affine,convert-vector-to-scf,lower-affine,convert-scf-to-cf,
  arith-expand,convert-complex-to-standard,convert-vector-to-llvm,convert-math-to-llvm,
  convert-math-to-libm,convert-to-llvm,reconcile-unrealized-casts"

mlir-opt "$2" -o /dev/null || exit
got=$({
  mlir-opt "$2" --pass-pipeline="builtin.module(${passes//$'\n'/})" |
    mlir-runner -O3 --entry-point-result=i32 \
      --shared-libs="$lib/libmlir_runner_utils.so,$lib/libmlir_c_runner_utils.so"
} 2>&1)
if [[ ${got##*$'\n'} == "$1" ]]; then
  echo "stock MLIR returns $1: the workaround can go" >&2
  exit 1
fi
[[ $got == *"${3-}"* ]] && exit
echo "stock MLIR fails, but not with '$3': $got" >&2
exit 1
