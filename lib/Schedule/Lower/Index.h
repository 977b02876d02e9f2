// Sums of multiples of index values. They stay symbolic until an op needs one,
// so that a position in a window that slides with it comes out as a constant.

#ifndef BERTH_SCHEDULE_LOWER_INDEX_H
#define BERTH_SCHEDULE_LOWER_INDEX_H

#include "mlir/IR/Builders.h"

namespace berth::schedule {

class Index {
public:
  Index(int64_t constant = 0) : constant(constant) {}
  explicit Index(mlir::Value value) : terms{{value, 1}} {}

  Index operator+(const Index &other) const;
  Index operator-(const Index &other) const { return *this + other * -1; }
  Index operator*(int64_t factor) const;
  bool operator==(const Index &other) const {
    return (*this - other).asConstant() == 0;
  }

  std::optional<int64_t> asConstant() const {
    return terms.empty() ? std::optional(constant) : std::nullopt;
  }
  mlir::Value write(mlir::ImplicitLocOpBuilder &builder) const;
  /// An attribute if it is constant.
  mlir::OpFoldResult fold(mlir::ImplicitLocOpBuilder &builder) const;

private:
  int64_t constant = 0;
  llvm::SmallVector<std::pair<mlir::Value, int64_t>, 2> terms;
};

} // namespace berth::schedule

#endif // BERTH_SCHEDULE_LOWER_INDEX_H
