// Where each option lies in `CompileOptions`. The command's flags and the
// passes' options both go through these descriptions.

#ifndef BERTH_OPTIONS_FIELDS_H
#define BERTH_OPTIONS_FIELDS_H

#include "berth/PassOptions.h"

namespace berth {

/// An option that has one value.
template <typename T>
struct ScalarField {
  using Value = T;
  void apply(CompileOptions &options, const T &value) const {
    options.*member = value;
  }

  llvm::StringLiteral name;
  /// The form of a valid text, as messages show it.
  llvm::StringLiteral syntax;
  T CompileOptions::*member;
};

/// An option that may be given many times.
template <typename T>
struct ListField {
  using Value = T;

  llvm::StringLiteral name;
  /// The form of a valid text, as messages show it.
  llvm::StringLiteral syntax;
  void (*apply)(CompileOptions &, const T &);
  /// Returns the values that `apply` would need to give these options.
  std::vector<T> (*valuesIn)(const CompileOptions &);
};

namespace fields {

void addBound(CompileOptions &options, const Bound &bound);
std::vector<Bound> boundsIn(const CompileOptions &options);
void addDonated(CompileOptions &options, const DonatedArgument &argument);
std::vector<DonatedArgument> donatedIn(const CompileOptions &options);

/// Returns the field for a member of `SpacePolicy`. `Convert` makes that member
/// from the option's value.
template <typename T, auto Member, auto Convert = std::identity{}>
constexpr ListField<InSpace<T>> ofEachSpace(llvm::StringLiteral name,
                                            llvm::StringLiteral syntax) {
  auto apply = [](CompileOptions &options, const InSpace<T> &setting) {
    Policy &policy = options.policy;
    SpacePolicy &space =
        setting.space ? policy.spaces[*setting.space] : policy.everywhere;
    space.*Member = Convert(setting.value);
  };
  auto valuesIn = [](const CompileOptions &options) {
    std::vector<InSpace<T>> settings;
    auto add = [&](const std::optional<std::string> &space,
                   const auto &member) {
      if constexpr (requires { member.cFunction; }) {
        if (!member.cFunction.empty())
          settings.push_back({space, member.cFunction});
      } else if (member) {
        settings.push_back({space, *member});
      }
    };
    add(std::nullopt, options.policy.everywhere.*Member);
    for (const auto &[space, policy] : options.policy.spaces)
      add(space, policy.*Member);
    return settings;
  };
  return {name, syntax, apply, valuesIn};
}

inline constexpr auto align = ofEachSpace<int64_t, &SpacePolicy::alignment>(
    "align", "[SPACE=]POWER-OF-2");
inline constexpr auto workspace =
    ofEachSpace<Workspace, &SpacePolicy::workspace>("workspace",
                                                    "[SPACE=]heap|arg|static");
inline constexpr auto allocFn =
    ofEachSpace<std::string, &SpacePolicy::allocate, allocateByCalling>(
        "alloc-fn", "[SPACE=]C-NAME");
inline constexpr auto freeFn =
    ofEachSpace<std::string, &SpacePolicy::free, freeByCalling>(
        "free-fn", "[SPACE=]C-NAME");
inline constexpr auto copyFn =
    ofEachSpace<std::string, &SpacePolicy::copy, copyByCalling>(
        "copy-fn", "[SPACE=]C-NAME");
inline constexpr ListField<Bound> bound{"bound", "ARG:DIM=N|ARG=N", addBound,
                                        boundsIn};
inline constexpr ListField<DonatedArgument> donate{"donate", "ARG,...|all",
                                                   addDonated, donatedIn};

inline constexpr ScalarField<OptLevel> optLevel{"opt-level", "0|1|2|z",
                                                &CompileOptions::level};
inline constexpr ScalarField<std::string> entry{"entry", "NAME",
                                                &CompileOptions::entry};
inline constexpr ScalarField<std::optional<int64_t>> budget{
    "budget", "SIZE", &CompileOptions::budget};
inline constexpr ScalarField<std::optional<int64_t>> scratchpad{
    "scratchpad", "SIZE", &CompileOptions::scratchpad};
inline constexpr ScalarField<Results> results{"results", "heap|arg",
                                              &CompileOptions::results};
inline constexpr ScalarField<Io> io{"io", "arg|arena", &CompileOptions::io};
inline constexpr ScalarField<Dma> dma{"dma", "ops|calls|copy",
                                      &CompileOptions::dma};
inline constexpr ScalarField<std::string> target{"target", "TRIPLE",
                                                 &CompileOptions::target};
inline constexpr ScalarField<std::string> cpu{"cpu", "NAME",
                                              &CompileOptions::cpu};

} // namespace fields

/// Returns the message for a text that does not have an option's syntax.
std::string invalidValueMessage(llvm::StringRef name, llvm::StringRef syntax,
                                llvm::StringRef text);

} // namespace berth

#endif // BERTH_OPTIONS_FIELDS_H
