// The load is written first, and its token puts it after the store.

// RUN: %stock_fails 7 %s
// RUN: berth run %s --check | grep -x 7
// RUN: berth-opt --berth-compile %s | %stock 7

ml_program.global private mutable @state(dense<1> : tensor<i32>) : tensor<i32>

ml_program.subgraph @main() -> i32 {
  %x = tensor.extract %loaded[] : tensor<i32>
  %loaded, %read = ml_program.global_load_graph @state ordering(%written -> !ml_program.token) : tensor<i32>
  %written = ml_program.global_store_graph @state = %seven ordering(() -> !ml_program.token) : tensor<i32>
  %seven = arith.constant dense<7> : tensor<i32>
  ml_program.output %x : i32
}

ml_program.func @reset(%x: tensor<i32>) {
  ml_program.global_store @state = %x : tensor<i32>
  ml_program.return
}
