// berth/Compiler.h, as another program uses it.

#include "berth/Compiler.h"

#include <gtest/gtest.h>

#include <csignal>
#include <latch>
#include <mutex>
#include <sstream>
#include <sys/resource.h>
#include <thread>

namespace berth {
namespace {

using enum CompilerOutput;

/// A program with one buffer of `count` floats.
std::string programWith(int count) {
  std::string type = "memref<" + std::to_string(count) + "xf32>";
  return "func.func @f(%i: index, %x: f32) -> f32 {\n"
         "  %m = memref.alloc() : " +
         type + "\n  linalg.fill ins(%x : f32) outs(%m : " + type +
         ")\n  %y = memref.load %m[%i] : " + type + "\n  return %y : f32\n}\n";
}

bool contains(const std::string &text, const std::string &part) {
  return text.find(part) != std::string::npos;
}

TEST(Compile, GivesEachOutputAskedForAndNoOther) {
  std::string program = programWith(256);
  Compilation done = compile(
      {program}, {{"-O1"}, {Mlir, LlvmIr, Object, Header, Json, Summary}});
  ASSERT_EQ(done.status(), CompileStatus::Done);
  EXPECT_TRUE(done.diagnostics().empty());
  EXPECT_PRED2(contains, done.bytesOf(Mlir), "berth.arena");
  EXPECT_PRED2(contains, done.bytesOf(LlvmIr), "@f_run(");
  EXPECT_PRED2(contains, done.bytesOf(Object), "f_run");
  EXPECT_PRED2(contains, done.bytesOf(Header), "F_WORKSPACE_BYTES 1024");
  EXPECT_PRED2(contains, done.bytesOf(Json), "\"arena_bytes\": 1024");
  EXPECT_PRED2(contains, done.bytesOf(Summary), "checked 1 buffer");
  std::ostringstream none;
  EXPECT_FALSE(done.write(Html, none));
  EXPECT_EQ(none.str(), "");
}

TEST(Compile, ReadsItsOwnBytecodeAtAnyAddress) {
  std::string program = programWith(256);
  std::string shifted =
      " " + compile({program}, {{"-O1"}, {Bytecode}}).bytesOf(Bytecode);
  Compilation again =
      compile({std::string_view(shifted).substr(1)}, {{"-O1"}, {Json}});
  EXPECT_PRED2(contains, again.bytesOf(Json), "\"arena_bytes\": 1024");
}

TEST(Compile, ReadsNoByteBeyondItsInput) {
  std::string text = "module {}junk";
  EXPECT_EQ(compile({std::string_view(text).substr(0, 9)}, {}).status(),
            CompileStatus::Done);
  EXPECT_EQ(compile({}, {}).status(), CompileStatus::BadInput);
}

TEST(Compile, LocatesBadInput) {
  std::vector<std::string> observed;
  Compilation failed = compile(
      {"func.func @f() -> i32 {\n  return %y : i32\n}", "bad.mlir"},
      {{}, {Mlir}}, {.onDiagnostic = [&](const CompilerDiagnostic &said) {
        observed.push_back(said.message);
      }});
  EXPECT_EQ(failed.status(), CompileStatus::BadInput);
  EXPECT_EQ(failed.bytesOf(Mlir), "");
  ASSERT_EQ(failed.diagnostics().size(), 1U);
  const CompilerDiagnostic &error = failed.diagnostics().front();
  EXPECT_EQ(observed, std::vector{error.message});
  EXPECT_EQ(error.severity, CompilerSeverity::Error);
  EXPECT_EQ(std::tie(error.file, error.line, error.column),
            std::tuple("bad.mlir", 2U, 10U));
  ASSERT_TRUE(error.excerpt);
  EXPECT_EQ(error.excerpt->text.substr(error.excerpt->caret), "%y : i32");
}

TEST(Compile, TellsWrongOptionsFromAMissedBudget) {
  std::string program = programWith(256);
  auto errorOf = [&](const CompileRequest &request, CompileStatus status) {
    Compilation failed = compile({program}, request);
    EXPECT_EQ(failed.status(), status);
    return failed.diagnostics().at(0).message;
  };
  using enum CompileStatus;
  EXPECT_PRED2(contains, errorOf({{"--budgte=1"}}, WrongOptions), "'--budget'");
  EXPECT_PRED2(contains, errorOf({{"--json", "x"}}, WrongOptions), "unknown");
  EXPECT_PRED2(contains, errorOf({{"x.mlir"}}, WrongOptions), "is no option");
  EXPECT_PRED2(contains, errorOf({{}, {Header}}, WrongOptions), "--header");
  EXPECT_PRED2(contains, errorOf({{"-O1", "--budget", "64"}}, DoesNotFit),
               "does not fit in 64 bytes");
}

TEST(Compile, PrintsNothingAndLeavesTheProcessAsItWas) {
  auto processState = [] {
    struct sigaction action = {};
    sigaction(SIGSEGV, nullptr, &action);
    rlimit stack{};
    getrlimit(RLIMIT_STACK, &stack);
    return std::pair(action.sa_handler, stack.rlim_cur);
  };
  auto before = processState();
  std::string program = programWith(256);
  std::ostringstream trace;
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  compile({"nonsense"}, {});
  compile({program},
          {{"--mlir-timing", "--mlir-print-ir-after-all"}, {Object, Summary}},
          {.trace = &trace});
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_PRED2(contains, trace.str(), "IR Dump After");
  EXPECT_PRED2(contains, trace.str(), "Execution time report");
  EXPECT_EQ(processState(), before);
}

// The parser alone takes megabytes for this, far more than such a thread has.
TEST(Compile, TakesADeepProgramFromAThreadWithASmallStack) {
  static constexpr int depth = 4000;
  auto compileDeep = [](void *status) -> void * {
    std::string program =
        "module attributes {a.a = " + std::string(depth, '[') +
        std::string(depth, ']') + "} {}";
    Compilation done = compile({program}, {{}, {Mlir}});
    if (contains(done.bytesOf(Mlir), std::string(depth, '[')))
      *static_cast<CompileStatus *>(status) = done.status();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 256 << 10);
  pthread_t thread;
  CompileStatus status = CompileStatus::BadInput;
  ASSERT_EQ(pthread_create(&thread, &attributes, compileDeep, &status), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_EQ(status, CompileStatus::Done);
}

TEST(Compile, RunsOnTwoThreadsAtOnce) {
  // Each warns of its own weight, and has its own target and arena.
  auto compileNumber = [](int number, const std::function<void()> &meet) {
    std::string name = "w" + std::to_string(number);
    std::string program = programWith(256 * number) +
                          "memref.global constant @" + name +
                          " : memref<4096xf32> = dense_resource<__elided__>\n";
    std::once_flag once;
    auto meetOnce = [&] { std::call_once(once, meet); };
    Compilation done = compile(
        {program, name},
        {{"-O1", "--target",
          number == 1 ? "thumbv7em-none-eabihf" : "riscv32-none-elf"},
         {Object, Json}},
        {.onDiagnostic = [&](const CompilerDiagnostic &) { meetOnce(); }});
    meetOnce(); // A compile that fails early must not leave the other waiting.
    EXPECT_EQ(done.status(), CompileStatus::Done);
    EXPECT_EQ(done.diagnostics().size(), 1U);
    EXPECT_EQ(done.diagnostics().at(0).file, name);
    return done.bytesOf(Json) + done.bytesOf(Object);
  };

  // Neither passes its warning before the other has reached its own, so the two
  // overlap however they are scheduled.
  std::latch bothAtWork(2);
  auto meet = [&] { bothAtWork.arrive_and_wait(); };
  std::string second;
  std::thread other([&] { second = compileNumber(2, meet); });
  std::string first = compileNumber(1, meet);
  other.join();
  EXPECT_EQ(first, compileNumber(1, [] {}));
  EXPECT_EQ(second, compileNumber(2, [] {}));
  EXPECT_NE(first, second);
}

} // namespace
} // namespace berth
