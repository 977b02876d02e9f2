"""many_calls.py N: prints N functions, each of which reads a tensor that another makes."""

import sys

for i in range(int(sys.argv[1])):
    print(f"func.func private @make{i}() -> tensor<4xi32>")
    print(f"func.func @read{i}(%i: index) -> i32 {{")
    print(f"  %t = call @make{i}() : () -> tensor<4xi32>")
    print("  %x = tensor.extract %t[%i] : tensor<4xi32>")
    print("  return %x : i32")
    print("}")
