#!/usr/bin/env bash
# run.sh OUT_DIR [NETWORK.mlir]: builds firmware for a Cortex-M4, runs it in QEMU,
# and requires the scores that the same program gives on this machine.
# The network's entry must be @forward, from one int8 array to another.
set -euo pipefail
here=$(dirname "$0")
out=$1
network=${2:-$here/../keyword_int8.mlir}
clang=$(command -v clang-22 || command -v clang)
mkdir -p "$out/board" "$out/host"

berth compile "$network" --io arena --budget 40KiB --emit obj \
  --target thumbv7em-none-eabihf --cpu cortex-m4 --section weights=.weights \
  -o "$out/board/network.o" --header "$out/board/network.h"
"$clang" --target=thumbv7em-none-eabihf -mcpu=cortex-m4 -Os -ffreestanding -nostdlib \
  -Wall -Werror -I "$out/board" "$here/main.c" "$here/cortex_m.c" "$out/board/network.o" \
  -fuse-ld=lld -Wl,--gc-sections -T "$here/cortex_m.ld" -o "$out/firmware.elf"
timeout 60 qemu-system-arm -machine mps2-an386 -display none -serial none -monitor none \
  -chardev "file,id=log,path=$out/board/log" -semihosting-config enable=on,chardev=log \
  -kernel "$out/firmware.elf"
cat "$out/board/log"

berth compile "$network" --io arena -O1 --emit obj \
  -o "$out/host/network.o" --header "$out/host/network.h" 2> "$out/host/summary"
"$clang" -I "$out/host" "$here/main.c" "$here/host.c" "$out/host/network.o" -lm -o "$out/host/program"
"$out/host/program" | diff - <(grep scores "$out/board/log")
echo "the scores are those of this machine"
