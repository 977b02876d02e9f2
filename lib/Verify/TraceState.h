// What a trace knows at one point on one path.

#ifndef BERTH_VERIFY_TRACESTATE_H
#define BERTH_VERIFY_TRACESTATE_H

#include "Verify/TaskModel.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <compare>

namespace berth::verify {

/// What a value is to the traced instance.
enum class ValueRole : uint8_t {
  None,
  /// A memref that refers to it, with its base pointer.
  View,
  /// A memref that refers to it, with a base pointer that may be offset.
  OffsetView,
  /// Its address, exactly.
  Address,
  /// Another value by which it may be reached: a derived address, or a tag.
  Handle,
  /// A condition of known outcome.
  True,
  False,
};

inline bool isView(ValueRole role) {
  return role == ValueRole::View || role == ValueRole::OffsetView;
}
inline bool reaches(ValueRole role) {
  return role != ValueRole::None && role != ValueRole::True &&
         role != ValueRole::False;
}
inline ValueRole roleOf(bool outcome) {
  return outcome ? ValueRole::True : ValueRole::False;
}

/// The role of each value, and what has happened to the traced instance.
class TraceState {
public:
  ValueRole operator[](mlir::Value value) const {
    if (isImplied(value))
      return isView((*this)[arena]) ? ValueRole::OffsetView : ValueRole::None;
    const auto *entry = llvm::partition_point(roles, Before{value});
    return entry != roles.end() && entry->first == value.getAsOpaquePointer()
               ? entry->second
               : ValueRole::None;
  }

  void set(mlir::Value value, ValueRole role) {
    if (isImplied(value))
      return;
    auto *entry = llvm::partition_point(roles, Before{value});
    if (entry != roles.end() && entry->first == value.getAsOpaquePointer())
      entry = roles.erase(entry);
    if (role != ValueRole::None)
      roles.insert(entry, {value.getAsOpaquePointer(), role});
  }

  /// Resets the roles of `values`, which are being defined anew.
  void forget(mlir::ValueRange values) {
    for (mlir::Value value : values)
      set(value, ValueRole::None);
  }

  void keepIf(llvm::function_ref<bool(mlir::Value)> keep) {
    llvm::erase_if(roles, [&](Entry entry) {
      return !keep(mlir::Value::getFromOpaquePointer(entry.first));
    });
  }

  bool any(llvm::function_ref<bool(ValueRole)> test) const {
    return llvm::any_of(llvm::make_second_range(roles), test);
  }

  /// Whether a value or a task may still get at the instance.
  bool isReached() const { return any(reaches) || !tasks.empty(); }
  /// Returns a task that may be at work on it at this very time, if there is
  /// one.
  const RunningTask *activeTask() const {
    const auto *found = llvm::find_if(
        tasks, [](const RunningTask &running) { return !running.pausedIn; });
    return found == tasks.end() ? nullptr : found;
  }

  bool operator<(const TraceState &other) const {
    return std::tie(freed, written, isReused, roles, tasks) <
           std::tie(other.freed, other.written, other.isReused, other.roles,
                    other.tasks);
  }

  /// The arena, if that is what is traced. The roles of its buffers then follow
  /// from its own, and are not stored: thousands may be live at once.
  mlir::Value arena;
  bool freed = false;
  /// Whether an op has worked on its bytes.
  bool written = false;
  /// Whether its op has made the next instance.
  bool isReused = false;
  /// The tasks that have been given the instance, and not been waited for.
  RunningTasks tasks;

private:
  bool isImplied(mlir::Value value) const {
    auto view = arena ? value.getDefiningOp<mlir::memref::ViewOp>() : nullptr;
    return view && view.getSource() == arena;
  }

  using Entry = std::pair<const void *, ValueRole>;
  struct Before {
    mlir::Value value;
    bool operator()(Entry entry) const {
      return std::less<const void *>()(entry.first, value.getAsOpaquePointer());
    }
  };

  llvm::SmallVector<Entry, 3> roles;
};

} // namespace berth::verify

#endif // BERTH_VERIFY_TRACESTATE_H
