// The types of the passes' options. Each has the text that the flag of the same
// name takes in `berth compile`.

#ifndef BERTH_PASSOPTIONS_H
#define BERTH_PASSOPTIONS_H

#include "berth/Options.h"

namespace berth {

/// A setting of one memory space, or of all: `1=128` or `128`.
template <typename T>
struct InSpace {
  /// A key of `Policy::spaces`, or none for `Policy::everywhere`.
  std::optional<std::string> space;
  T value = {};
};

/// An argument that the entry function may overwrite: `2` or `all`.
struct DonatedArgument {
  /// The argument's number, or none for all arguments.
  std::optional<unsigned> number;
};

/// How much time the rewrites may add to the entry function and its callees.
enum class EntrySlowdown {
  /// As much as to any other function.
  ByLevel,
  /// As much as at -O2.
  Negligible,
  /// As much as at -Oz.
  Moderate,
  /// Whatever the target load takes.
  Any,
};

/// The value of a pass option, given either as a `T` or as its text.
template <typename T>
struct PassOptionValue {
  PassOptionValue(T value = {}) : value(std::move(value)) {}
  template <std::convertible_to<llvm::StringRef> Text>
  PassOptionValue(const Text &text) : PassOptionValue(parse(text)) {}

  static PassOptionValue parse(llvm::StringRef text);
  /// Returns the text that `parse` turns back into this value.
  std::string text() const;

  T value;
  /// The text that was given, if it is no valid `T`. The pass then fails.
  std::optional<std::string> invalidText;
};

using AlignOption = PassOptionValue<InSpace<int64_t>>;
using BoundOption = PassOptionValue<Bound>;
using CFunctionOption = PassOptionValue<InSpace<std::string>>;
using DmaOption = PassOptionValue<Dma>;
using DonateOption = PassOptionValue<DonatedArgument>;
using IoOption = PassOptionValue<Io>;
using LevelOption = PassOptionValue<OptLevel>;
using NameOption = PassOptionValue<std::string>;
using ResultsOption = PassOptionValue<Results>;
/// A number of bytes. The text of none is empty.
using SizeOption = PassOptionValue<std::optional<int64_t>>;
using SlowdownOption = PassOptionValue<EntrySlowdown>;
using WorkspaceOption = PassOptionValue<InSpace<Workspace>>;

} // namespace berth

#endif // BERTH_PASSOPTIONS_H
