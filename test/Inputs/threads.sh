# threads.sh NUMBER FILE: succeeds only if @main returns the i32 NUMBER on real
# async and OpenMP threads, when it is planned at each level and stock tools
# lower it. Freed memory is overwritten.
set -euo pipefail
lib=$(llvm-config --libdir)
for level in -O0 -O1 -O2; do
  got=$(berth compile "$2" $level |
    mlir-opt --convert-linalg-to-loops --async-func-to-async-runtime --async-to-async-runtime \
      --async-runtime-ref-counting --convert-async-to-llvm --expand-strided-metadata --lower-affine \
      --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts |
    env OMP_NUM_THREADS=4 MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 \
      mlir-runner -O0 --entry-point-result=i32 \
      --shared-libs="$lib/libmlir_async_runtime.so,$lib/libomp.so,$lib/libmlir_c_runner_utils.so")
  if [[ $got != "$1" ]]; then
    echo "at $level the program returns $got, not $1" >&2
    exit 1
  fi
done
