"""shared_empty.py N: prints a chain of N additions of 1 that all write to one tensor.empty."""

import sys

count = int(sys.argv[1])
print("!t = tensor<16xi32>")
print("func.func @main() -> i32 {")
print("  %c0 = arith.constant 0 : index")
print("  %ones = arith.constant dense<1> : !t")
print("  %x0 = arith.constant dense<0> : !t")
print("  %empty = tensor.empty() : !t")
for i in range(count):
    print(f"  %x{i + 1} = linalg.add ins(%x{i}, %ones : !t, !t) outs(%empty : !t) -> !t")
print(f"  %result = tensor.extract %x{count}[%c0] : !t")
print("  return %result : i32")
print("}")
