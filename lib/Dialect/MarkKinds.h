// Typed access to marks: the `berth.*` attributes that Marks.h lists.

#ifndef BERTH_DIALECT_MARKKINDS_H
#define BERTH_DIALECT_MARKKINDS_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace berth {

/// Something that can carry a mark: an op, or an argument or a result of a
/// function. A null site carries none.
class MarkSite {
public:
  enum class Kind { Op, Argument, Result };

  MarkSite(mlir::Operation *op) : op(op) {}
  MarkSite(mlir::OpState op) : op(op) {}
  /// The op that defines `value`, or the function argument that it is. Null for
  /// any other block argument.
  MarkSite(mlir::Value value);
  static MarkSite argument(mlir::FunctionOpInterface function,
                           unsigned number) {
    return {function, Kind::Argument, number};
  }
  static MarkSite result(mlir::FunctionOpInterface function, unsigned number) {
    return {function, Kind::Result, number};
  }

  mlir::MLIRContext *context() const { return op->getContext(); }
  mlir::Attribute get(llvm::StringRef name) const;
  void set(llvm::StringRef name, mlir::Attribute value) const;
  /// Returns the attribute that was removed, if any.
  mlir::Attribute remove(llvm::StringRef name) const;

private:
  MarkSite(mlir::Operation *op, Kind kind, unsigned number)
      : op(op), kind(kind), number(number) {}

  mlir::Operation *op = nullptr;
  Kind kind = Kind::Op;
  unsigned number = 0;
};

/// What marks of every type have in common.
struct Mark {
  bool isOn(MarkSite site) const { return bool(site.get(name)); }
  /// Returns whether the mark was there.
  bool remove(MarkSite site) const { return bool(site.remove(name)); }
  /// Gives `to` the mark of `from`, if that has it.
  void copy(MarkSite from, MarkSite to) const {
    if (mlir::Attribute value = from.get(name))
      to.set(name, value);
  }

  llvm::StringLiteral name;
};

/// A mark with no value.
struct UnitMark : Mark {
  void set(MarkSite site) const {
    site.set(name, mlir::UnitAttr::get(site.context()));
  }
};

struct IntegerMark : Mark {
  std::optional<int64_t> get(MarkSite site) const;
  void set(MarkSite site, int64_t value) const;
};

/// A mark that may have an integer. `get` returns none where it has not.
struct OptionalIntegerMark : IntegerMark {
  using IntegerMark::set;
  void set(MarkSite site) const { UnitMark{{name}}.set(site); }
};

struct StringMark : Mark {
  /// Returns the text, which lasts as long as the context.
  std::optional<llvm::StringRef> get(MarkSite site) const;
  void set(MarkSite site, const llvm::Twine &value) const {
    site.set(name, mlir::StringAttr::get(site.context(), value));
  }
};

struct TypeMark : Mark {
  /// Returns null if the mark is absent.
  mlir::Type get(MarkSite site) const;
  void set(MarkSite site, mlir::Type value) const {
    site.set(name, mlir::TypeAttr::get(value));
  }
};

/// A mark whose value is one of a few words, in the order of `Enum`.
template <typename Enum>
struct EnumMark : Mark {
  llvm::StringRef wordFor(Enum value) const { return words[size_t(value)]; }
  std::optional<Enum> get(MarkSite site) const {
    std::optional<llvm::StringRef> word = StringMark{{name}}.get(site);
    const auto *found = word ? llvm::find(words, *word) : words.end();
    if (found == words.end())
      return std::nullopt;
    return Enum(found - words.begin());
  }
  void set(MarkSite site, Enum value) const {
    StringMark{{name}}.set(site, wordFor(value));
  }

  llvm::ArrayRef<llvm::StringLiteral> words;
};

} // namespace berth

#endif // BERTH_DIALECT_MARKKINDS_H
