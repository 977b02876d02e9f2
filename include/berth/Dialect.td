// The `berth` dialect: sequences of tensors, and tapes. docs/sequences.md and
// docs/tapes.md are its manual.

#ifndef BERTH_DIALECT_TD
#define BERTH_DIALECT_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Berth_Dialect : Dialect {
  let name = "berth";
  let cppNamespace = "::berth";
  let summary = "Containers that `berth-bufferize` turns into buffers";
  let useDefaultTypePrinterParser = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let hasConstantMaterializer = 1;
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect"
  ];
}

class Berth_ContainerType<string name, string spelling>
    : TypeDef<Berth_Dialect, name> {
  let mnemonic = spelling;
  let parameters = (ins "::mlir::TensorType":$elementType);
  let assemblyFormat = "`<` $elementType `>`";
  let genVerifyDecl = 1;
}

def Berth_SeqType : Berth_ContainerType<"Seq", "seq"> {
  let summary = "sequence";
  let description = [{
    An ordered list of tensors. It is a value: no op changes it. Its elements
    may differ in what their type leaves open, which may be the rank.
  }];
}

def Berth_SlotsType : Berth_ContainerType<"Slots", "slots"> {
  let summary = "slots";
  let description = [{
    A reference to a fixed number of slots, each unset or holding a tensor.
  }];
}

def Berth_Container : AnyTypeOf<[Berth_SeqType, Berth_SlotsType]>;

// A memref operand stands for what it holds at that moment, and a memref result
// is a buffer of its own.
def Berth_Element : AnyTypeOf<[AnyRankedTensor, AnyMemRef]>;

class Berth_SeqOp<string mnemonic, list<Trait> traits = []>
    : Op<Berth_Dialect, "seq." # mnemonic, traits>;

// An op that may stop the program, or touch a memref.
class Berth_CheckedOp<string mnemonic, list<Trait> traits = []>
    : Berth_SeqOp<mnemonic,
                  traits # [DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]>;

def Berth_EmptyOp : Berth_SeqOp<"empty", [Pure]> {
  let summary = "A sequence with no elements";
  let results = (outs Berth_SeqType:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Berth_ConstructOp : Berth_CheckedOp<"construct"> {
  let summary = "A sequence of the given tensors";
  let arguments = (ins Variadic<AnyRankedTensor>:$elements);
  let results = (outs Berth_SeqType:$result);
  let assemblyFormat =
      "$elements attr-dict `:` functional-type($elements, $result)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

def Berth_InsertOp
    : Berth_CheckedOp<"insert", [AllTypesMatch<["seq", "result"]>]> {
  let summary = "A sequence with one more element";
  let description = [{
    With length n, the position is from -n to n, and n if it is left out. Given
    slots, it makes new ones and leaves the old as they are.
  }];
  let arguments = (ins Berth_Element:$element, Berth_Container:$seq,
                       Optional<Index>:$position);
  let results = (outs Berth_Container:$result);
  let assemblyFormat = [{
    $element `into` $seq (`[` $position^ `]`)? attr-dict
    `:` type($element) `into` type($seq)
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
}

def Berth_EraseOp
    : Berth_CheckedOp<"erase", [AllTypesMatch<["seq", "result"]>]> {
  let summary = "A sequence with one element fewer";
  let description = [{
    With length n, the position is from -n to n - 1, and -1 if it is left out.
  }];
  let arguments = (ins Berth_SeqType:$seq, Optional<Index>:$position);
  let results = (outs Berth_SeqType:$result);
  let assemblyFormat =
      "$seq (`[` $position^ `]`)? attr-dict `:` qualified(type($seq))";
  let hasFolder = 1;
}

def Berth_AtOp : Berth_CheckedOp<"at"> {
  let summary = "One element";
  let description = [{
    With length n, the position is from -n to n - 1. The program stops if the
    slot is unset, or if the element does not have the type of the result.
  }];
  let arguments = (ins Berth_Container:$seq, Index:$position);
  let results = (outs Berth_Element:$result);
  let assemblyFormat = [{
    $seq `[` $position `]` attr-dict `:` type($seq) `->` type($result)
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
}

def Berth_LengthOp : Berth_SeqOp<"length", [Pure]> {
  let summary = "The number of elements or slots";
  let arguments = (ins Berth_Container:$seq);
  let results = (outs Index:$result);
  let assemblyFormat = "$seq attr-dict `:` type($seq)";
  let hasFolder = 1;
}

def Berth_ConcatOp : Berth_CheckedOp<"concat"> {
  let summary = "All elements, joined along an axis";
  let description = [{
    With `stack`, the axis is a new one. The elements must agree in all other
    sizes. If there are none, each size that no type gives is 0.
  }];
  let arguments = (ins Berth_Container:$seq, I64Attr:$axis, UnitAttr:$stack);
  let results = (outs Berth_Element:$result);
  let assemblyFormat = [{
    $seq `axis` $axis (`stack` $stack^)? attr-dict
    `:` type($seq) `->` type($result)
  }];
  let extraClassDeclaration = [{
    /// The axis of the result, counted from the first.
    int64_t getDimension();
    /// What the types say of each element's shape.
    ::llvm::SmallVector<int64_t> getElementShape();
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
}

def Berth_SplitOp : Berth_CheckedOp<"split"> {
  let summary = "The pieces of a tensor along an axis";
  let description = [{
    `by` is the size of each piece, of which the last may be short, or a list of
    sizes that add up to the axis. Without it each piece has size 1, and
    `squeeze` drops that dimension.
  }];
  let arguments = (ins AnyRankedTensor:$source,
      Optional<AnyTypeOf<[Index, 1DTensorOf<[AnySignlessInteger, Index]>]>>:$by,
      I64Attr:$axis, UnitAttr:$squeeze);
  let results = (outs Berth_SeqType:$result);
  let assemblyFormat = [{
    $source (`by` $by^)? `axis` $axis (`squeeze` $squeeze^)? attr-dict
    `:` functional-type(operands, $result)
  }];
  let extraClassDeclaration = [{
    /// The axis, counted from the first.
    int64_t getDimension();
    /// What the operands say of each piece's type.
    ::mlir::RankedTensorType getPieceType();
  }];
  let hasVerifier = 1;
  let hasFolder = 1;
}

def Berth_SlotsOp : Berth_CheckedOp<"slots"> {
  let summary = "New slots, all unset";
  let arguments = (ins Index:$length);
  let results = (outs Berth_SlotsType:$result);
  let assemblyFormat = "$length attr-dict `:` qualified(type($result))";
}

def Berth_StoreOp : Berth_CheckedOp<"store"> {
  let summary = "Sets a slot, in place";
  let arguments = (ins Berth_Element:$element, Berth_SlotsType:$seq,
                       Index:$position);
  let assemblyFormat = [{
    $element `into` $seq `[` $position `]` attr-dict
    `:` type($element) `into` qualified(type($seq))
  }];
  let hasVerifier = 1;
}

def Berth_UnsetOp : Berth_CheckedOp<"unset"> {
  let summary = "Unsets a slot, in place";
  let arguments = (ins Berth_SlotsType:$seq, Index:$position);
  let assemblyFormat =
      "$seq `[` $position `]` attr-dict `:` qualified(type($seq))";
}

// `berth-bufferize` makes these two where a container meets C, and lowers them in the
// same run. They are no part of what Berth reads.

def Berth_FromTableOp : Berth_SeqOp<"from_table"> {
  let summary = "Borrows the buffers of a table, or with `adopt` takes them over";
  let arguments = (ins AnyMemRef:$table, UnitAttr:$adopt);
  let results = (outs Berth_Container:$result);
}

def Berth_ToTableOp : Berth_SeqOp<"to_table"> {
  let summary = "A table of buffers of their own, or with `lend` of views";
  let arguments = (ins Berth_Container:$seq, UnitAttr:$lend);
  let results = (outs AnyMemRef:$table);
}

def Berth_TapeType : TypeDef<Berth_Dialect, "Tape", [MemRefElementTypeInterface]> {
  let mnemonic = "tape";
  let summary = "tape";
  let description = [{
    A reference to a stack. A memref on it is a reference too: a push neither
    copies its buffer nor takes it over.
  }];
  let parameters = (ins "::mlir::Type":$valueType);
  let assemblyFormat = "`<` $valueType `>`";
}

class Berth_TapeOp<string mnemonic, list<Trait> traits = []>
    : Op<Berth_Dialect, "tape." # mnemonic, traits>;

class Berth_IsOnTape<string value> : TypesMatchWith<
    "the value has the type of the tape's", "tape", value,
    "::llvm::cast<::berth::TapeType>($_self).getValueType()">;

def Berth_CreateOp : Berth_TapeOp<"create"> {
  let summary = "A new, empty tape";
  let results = (outs Res<Berth_TapeType, "", [MemAlloc]>:$result);
  let assemblyFormat = "attr-dict `:` qualified(type($result))";
}

def Berth_PushOp : Berth_TapeOp<"push", [Berth_IsOnTape<"value">]> {
  let summary = "Puts a value on top";
  let arguments = (ins Arg<Berth_TapeType, "", [MemWrite]>:$tape, AnyType:$value);
  let assemblyFormat =
      "$tape `,` $value attr-dict `:` qualified(type($tape))";
}

def Berth_PopOp : Berth_TapeOp<"pop", [Berth_IsOnTape<"result">]> {
  let summary = "Takes the top value off, or stops the program if there is none";
  let arguments = (ins Arg<Berth_TapeType, "", [MemRead, MemWrite]>:$tape);
  let results = (outs AnyType:$result);
  let assemblyFormat = "$tape attr-dict `:` qualified(type($tape))";
}

#endif // BERTH_DIALECT_TD
