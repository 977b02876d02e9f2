#include "InputFiles.h"

#include "Terminal/Messages.h"

using namespace berth;

std::unique_ptr<llvm::MemoryBuffer> berth::readFile(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(
      path, /*IsText=*/false, /*RequiresNullTerminator=*/true,
      llvm::Align(CompilerInput::bytecodeAlignment));
  if (file)
    return std::move(*file);
  terminal::printError("cannot read this file: " + file.getError().message() +
                           "; check the path",
                       terminal::inputName(path));
  return nullptr;
}

std::optional<CompilerInput> berth::readProgram(const std::string &path) {
  std::unique_ptr<llvm::MemoryBuffer> file = readFile(path);
  if (!file)
    return std::nullopt;
  return CompilerInput{keepUntilExit(std::move(file)).getBuffer(),
                       terminal::inputName(path), /*isNullTerminated=*/true};
}
