// A pipeline that --dump-pass-pipeline prints parses, and repeats the compile. Each line
// gives a pipeline, and one with fewer options that must give another program.

// RUN: split-file %s %t
// DEFINE: %{replays} = bash %S/Inputs/replays.sh
// DEFINE: %{net} = %S/../Budget/Inputs/convolutions.mlir
// DEFINE: %{o1} = 'berth-compile{opt-level=1}'

// RUN: %{replays} %inputs/chain.mlir 'berth-compile{opt-level=0}' %{o1}
// RUN: %{replays} %inputs/chain.mlir 'berth-compile{opt-level=1 align=256 workspace=static}' %{o1}
// RUN: %{replays} %inputs/chain.mlir 'berth-compile{opt-level=1 alloc-fn=take free-fn=give}' %{o1}
// RUN: %{replays} %inputs/square.mlir 'berth-compile{opt-level=1 results=arg donate=all}' %{o1}
// RUN: %{replays} %inputs/square.mlir 'berth-compile{opt-level=1 io=arena}' %{o1}
// RUN: %{replays} %{net} 'berth-compile{budget=32KiB}' 'berth-compile{budget=1MiB}'
// RUN: %{replays} %inputs/square.mlir 'berth-compile{opt-level=z}' %{o1}
// RUN: %{replays} %inputs/square.mlir 'berth-compile{scratchpad=1KiB dma=calls align=1=16}' berth-compile
// RUN: %{replays} %inputs/square.mlir 'berth-compile{scratchpad=1KiB dma=copy copy-fn=move}' \
// RUN:   'berth-compile{scratchpad=1KiB dma=copy}'

// The lowering replays too, for this machine and for one of 32 bits.
// RUN: %{replays} %inputs/chain.mlir 'berth-compile,berth-lower-to-llvm' berth-compile
// RUN: %{replays} %inputs/chain.mlir \
// RUN:   'berth-compile{target=thumbv7em-none-eabihf cpu=cortex-m4},berth-lower-to-llvm' \
// RUN:   'berth-compile{target=thumbv7em-none-eabihf cpu=cortex-m55},berth-lower-to-llvm'

// In an option, %XX stands for a byte, so any name can be given.
// RUN: %{replays} %t/names.mlir 'berth-compile{entry=a%%7D%%20b%%2C%%22 bound=0:0=16,1=4 donate=0}' berth-compile
// RUN: %{replays} %t/names.mlir 'berth-compile{align=128,"near"=256}' 'berth-compile{align=128}'

//--- names.mlir
func.func private @use(memref<?xf32>, memref<8xf32, "near">)

func.func @"a} b,\22"(%x: memref<?xf32>, %unused: index) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %a = memref.alloc(%n) : memref<?xf32>
  %b = memref.alloc() : memref<8xf32, "near">
  call @use(%a, %b) : (memref<?xf32>, memref<8xf32, "near">) -> ()
  return
}

func.func @other() {
  return
}
