#include "Terminal/VerifyArguments.h"

#include "Support/Quantities.h"

namespace berth::terminal {

constexpr const char *verifyPurpose =
    R"(Checks a planned program for buffers that overlap while live, views that are
misaligned or out of bounds, leaks, double frees and uses after a free.

Of a solved CSV file, checks that every buffer has an aligned offset, that no two
share a byte while both are live, and that all lie within the capacity.
)";

constexpr const char *verifyExamples = R"(Examples:
  berth verify planned.mlir
  berth verify solved.csv --capacity 64KiB
)";

CommandOption capacityOption(std::string help,
                             std::optional<int64_t> &capacity) {
  return parsedOption("--capacity", "SIZE", std::move(help), capacity,
                      parseSize, "a size like 4096, 64KiB or 1.5MB");
}

CommandSyntax verifySyntax(VerifyArguments &arguments) {
  return {"verify",
          "FILE [OPTION]...",
          verifyPurpose,
          verifyExamples,
          {{capacityOption("for CSV: the bytes that all must lie within",
                           arguments.capacity),
            switchOption("--allow-unregistered-dialect",
                         "for a program: take unknown ops in generic form",
                         arguments.allowsUnregistered)},
           /*takesAbseilSpellings=*/true}};
}

} // namespace berth::terminal
