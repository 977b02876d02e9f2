// Named linalg ops, vectors and scales compute on small floats. small-floats.test
// tries every number of every type.

// RUN: %stock_fails 74671 %s
// RUN: berth run %s --check | grep -x 74671
// RUN: berth-opt --berth-compile %s | %stock 74671

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %i3 = arith.constant 3 : i32
  // 1.5 * 3 lies halfway between 4 and 5, and goes to the even one. 1.5 * 2 is added.
  %x = arith.constant dense<1.5> : tensor<2xf8E5M2>
  %y = arith.constant dense<[2.0, 3.0]> : tensor<2xf8E5M2>
  %zero = arith.constant dense<0.0> : tensor<f8E5M2>
  %dot = linalg.dot ins(%x, %y : tensor<2xf8E5M2>, tensor<2xf8E5M2>) outs(%zero : tensor<f8E5M2>) -> tensor<f8E5M2>
  %sum = tensor.extract %dot[] : tensor<f8E5M2>
  %a = arith.fptosi %sum : f8E5M2 to i32

  // The largest of the first two, and a total that saturates.
  %t = arith.constant dense<[1.0, 4.0, 6.0]> : tensor<3xf4E2M1FN>
  %padding = arith.constant 0.0 : f4E2M1FN
  %v = vector.transfer_read %t[%c0], %padding : tensor<3xf4E2M1FN>, vector<3xf4E2M1FN>
  %mask = vector.constant_mask [2] : vector<3xi1>
  %most = vector.mask %mask { vector.reduction <maxnumf>, %v : vector<3xf4E2M1FN> into f4E2M1FN }
    : vector<3xi1> -> f4E2M1FN
  %b = arith.fptosi %most : f4E2M1FN to i32
  %total = vector.reduction <add>, %v : vector<3xf4E2M1FN> into f4E2M1FN
  %c = arith.fptosi %total : f4E2M1FN to i32

  %element = arith.constant 1.75 : f6E2M3FN
  %scale = arith.constant 4.0 : f8E8M0FNU
  %scaled = arith.scaling_extf %element, %scale : f6E2M3FN, f8E8M0FNU to f32
  %d = arith.fptosi %scaled : f32 to i32

  %three = arith.sitofp %i3 : i32 to f8E4M3FNUZ
  %root = math.sqrt %three : f8E4M3FNUZ
  %expected = arith.constant 1.75 : f8E4M3FNUZ
  %same = arith.cmpf oeq, %root, %expected : f8E4M3FNUZ
  %e = arith.extui %same : i1 to i32
  %digits = vector.from_elements %a, %b, %c, %d, %e : vector<5xi32>
  %places = arith.constant dense<[10000, 1000, 100, 10, 1]> : vector<5xi32>
  %terms = arith.muli %digits, %places : vector<5xi32>
  %number = vector.reduction <add>, %terms : vector<5xi32> into i32
  return %number : i32
}
