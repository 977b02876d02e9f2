// Adds raised ops to one fusion region, and turns their buffers into tensors
// that are written once.

#ifndef BERTH_SCHEDULE_RAISE_REGIONBUILDER_H
#define BERTH_SCHEDULE_RAISE_REGIONBUILDER_H

#include "Schedule/Raise/BufferContents.h"
#include "Schedule/Raise/FusionRegions.h"
#include "Schedule/Raise/RaiseOp.h"
#include "Support/Interval.h"
#include "llvm/ADT/MapVector.h"

namespace berth::schedule {

class RegionBuilder {
public:
  RegionBuilder(const FunctionModel &model, const BufferAliasAnalysis &aliases,
                const FunctionMemory &memory, const Target &target);

  bool empty() const { return region.ops.empty(); }
  /// Returns why the region cannot take `op`, if it cannot.
  RefusalText check(const RaisedOp &op) const;
  /// Adds `op`, which must pass `check`.
  void add(RaisedOp op);
  void addFree(mlir::Operation *op) { region.frees.push_back(op); }

  /// Returns the program points from the region's first op to its last.
  Interval points() const;
  /// Decides which tensors are needed afterwards, and returns the region.
  FusionRegion finish(RegionBarrier barrier);

private:
  RefusalText checkWrite(const RaisedOp &op, const TensorAccess &output) const;
  RefusalText checkOperandOverlap(const RaisedOp &op,
                                  const TensorAccess &output) const;
  bool mayOverlap(mlir::Value root, const OriginSet &others) const;
  bool holdsDataBefore(mlir::Value root, mlir::Operation *op) const;
  void noteConstantOutputs(const RaisedOp &op);
  GraphTensor tensorLike(mlir::Value root, GraphTensor::Role role) const;
  BufferContents &contentsOf(mlir::Value root);
  mlir::TypedAttr splatOf(mlir::Value root) const;
  int constantTensor(mlir::TypedAttr constant, mlir::Location location);
  int externalTensor(mlir::Value root);
  TensorAccess resolveRead(mlir::Value root, const TensorRead &read,
                           const GraphNode &node, bool takesSplats);

  const FunctionModel &model;
  const BufferAliasAnalysis &aliases;
  const FunctionMemory &memory;
  FusionRegion region;
  TensorGraph &graph = region.graph;
  llvm::MapVector<mlir::Value, std::unique_ptr<BufferContents>> written;
  /// The tensors of the values that come from outside, and of the constants.
  llvm::MapVector<mlir::Value, int> externals;
  llvm::DenseMap<mlir::Attribute, int> constants;
  /// The memory of the inputs, and of the buffers that are written.
  OriginSet readMemory, writtenMemory;
  /// The buffers that were last written from constants alone.
  llvm::DenseSet<mlir::Value> constantBuffers;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_RAISE_REGIONBUILDER_H
