#include "Options/Fields.h"

using namespace berth;

void fields::addBound(CompileOptions &options, const Bound &bound) {
  options.bounds.push_back(bound);
}

std::vector<Bound> fields::boundsIn(const CompileOptions &options) {
  return options.bounds;
}

void fields::addDonated(CompileOptions &options,
                        const DonatedArgument &argument) {
  if (argument.number)
    options.donated.push_back(*argument.number);
  else
    options.donateAll = true;
}

std::vector<DonatedArgument> fields::donatedIn(const CompileOptions &options) {
  std::vector<DonatedArgument> arguments;
  if (options.donateAll)
    arguments.push_back({std::nullopt});
  for (unsigned number : options.donated)
    arguments.push_back({number});
  return arguments;
}

std::string berth::invalidValueMessage(llvm::StringRef name,
                                       llvm::StringRef syntax,
                                       llvm::StringRef text) {
  return ("'" + name + "' takes " + syntax + ", not '" + text + "'").str();
}
