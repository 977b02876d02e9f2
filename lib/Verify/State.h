// What a trace knows at one place on one path.

#ifndef BERTH_VERIFY_STATE_H
#define BERTH_VERIFY_STATE_H

#include "Verify/Tasks.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <compare>

namespace berth::verify {

/// What a value is to the traced instance.
enum class Role : uint8_t {
  None,
  /// A memref that refers to it, with its address.
  View,
  /// One whose address may be another.
  MovedView,
  /// Its address, exactly.
  Address,
  /// Something by which it may be reached.
  Handle,
  /// A condition of known outcome.
  True,
  False,
};

inline bool isView(Role role) {
  return role == Role::View || role == Role::MovedView;
}
inline bool reaches(Role role) {
  return role != Role::None && role != Role::True && role != Role::False;
}
inline Role roleOf(bool outcome) { return outcome ? Role::True : Role::False; }

class State {
public:
  Role operator[](mlir::Value value) const {
    if (isImplied(value))
      return isView((*this)[arena]) ? Role::MovedView : Role::None;
    const auto *entry = llvm::partition_point(roles, Before{value});
    return entry != roles.end() && entry->first == value.getAsOpaquePointer()
               ? entry->second
               : Role::None;
  }

  void set(mlir::Value value, Role role) {
    if (isImplied(value))
      return;
    auto *entry = llvm::partition_point(roles, Before{value});
    if (entry != roles.end() && entry->first == value.getAsOpaquePointer())
      entry = roles.erase(entry);
    if (role != Role::None)
      roles.insert(entry, {value.getAsOpaquePointer(), role});
  }

  void forget(mlir::ValueRange values) {
    for (mlir::Value value : values)
      set(value, Role::None);
  }

  void keepIf(llvm::function_ref<bool(mlir::Value)> keep) {
    llvm::erase_if(roles, [&](Entry entry) {
      return !keep(mlir::Value::getFromOpaquePointer(entry.first));
    });
  }

  bool any(llvm::function_ref<bool(Role)> test) const {
    return llvm::any_of(llvm::make_second_range(roles), test);
  }

  /// Whether a value or a task may still get at the instance.
  bool isReached() const { return any(reaches) || !tasks.empty(); }
  /// A task that may be at work on it at this very time, if there is one.
  const Running *activeTask() const {
    const auto *found = llvm::find_if(
        tasks, [](const Running &running) { return !running.pausedIn; });
    return found == tasks.end() ? nullptr : found;
  }

  bool operator<(const State &other) const {
    return std::tie(freed, written, renewed, roles, tasks) <
           std::tie(other.freed, other.written, other.renewed, other.roles,
                    other.tasks);
  }

  /// Set if the instance is an arena's. The roles of its buffers then follow
  /// from its own, and are not stored: thousands may be live at once.
  mlir::Value arena;
  bool freed = false;
  /// Whether an op has worked on its bytes.
  bool written = false;
  /// Whether its op has made the next instance.
  bool renewed = false;
  /// Those that have been given it, and not been waited for.
  RunningTasks tasks;

private:
  bool isImplied(mlir::Value value) const {
    auto view = arena ? value.getDefiningOp<mlir::memref::ViewOp>() : nullptr;
    return view && view.getSource() == arena;
  }

  using Entry = std::pair<const void *, Role>;
  struct Before {
    mlir::Value value;
    bool operator()(Entry entry) const {
      return std::less<const void *>()(entry.first, value.getAsOpaquePointer());
    }
  };

  llvm::SmallVector<Entry, 3> roles;
};

} // namespace berth::verify

#endif // BERTH_VERIFY_STATE_H
