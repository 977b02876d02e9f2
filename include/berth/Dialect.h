// The `berth` dialect: sequences and tapes. Dialect.td describes each op.

#ifndef BERTH_DIALECT_H
#define BERTH_DIALECT_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#include "berth/Dialect.h.inc"

#define GET_TYPEDEF_CLASSES
#include "berth/Types.h.inc"

#define GET_OP_CLASSES
#include "berth/Ops.h.inc"

#endif // BERTH_DIALECT_H
