// The dialect checks each mark's name, its value, and what it is on.
// RUN: berth-opt %s -split-input-file -verify-diagnostics -o /dev/null

func.func private @sound(memref<4xf32> {berth.donated}, memref<4xf32> {berth.result},
                         memref<4xf32> {berth.result = 1}) -> (memref<4xf32> {berth.lent})
    attributes {berth.allocator = "copy"}

// -----

// expected-error @below {{'berth.lend' is not one of Berth's marks}}
func.func private @misspelled() -> (memref<4xf32> {berth.lend})

// -----

// expected-error @below {{'berth.lent' belongs on a function's result, not on a function's argument}}
func.func private @on_an_argument(memref<4xf32> {berth.lent})

// -----

// expected-error @below {{'berth.lent' belongs on a function's result, not on an op}}
func.func private @on_the_function() -> memref<4xf32> attributes {berth.lent}

// -----

// expected-error @below {{'berth.lent' takes no value, but has false}}
func.func private @with_a_value() -> (memref<4xf32> {berth.lent = false})

// -----

func.func @name_is_a_number() {
  // expected-error @below {{'berth.buffer' takes a string, but has 1}}
  %a = memref.alloc() {berth.buffer = 1} : memref<4xf32>
  return
}

// -----

// expected-error @below {{'berth.alignment' takes an integer, but has "64"}}
func.func private @alignment_is_text(memref<64xi8> {berth.alignment = "64"})

// -----

// expected-error @below {{'berth.io' takes one of "fills", "reads", but has "writes"}}
func.func private @unknown_role() attributes {berth.io = "writes"}
