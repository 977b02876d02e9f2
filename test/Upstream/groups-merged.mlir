// RUN: mlir-opt --cse %s | grep async.create_group | count 1
// RUN: berth compile %s | grep async.create_group | count 2

func.func @main(%t: tensor<4xi32>, %a: !async.token, %b: !async.token) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %first = async.create_group %c1 : !async.group
  %second = async.create_group %c1 : !async.group
  %x = async.add_to_group %a, %first : !async.token
  %y = async.add_to_group %b, %second : !async.token
  async.await_all %first
  async.await_all %second
  return %t : tensor<4xi32>
}
