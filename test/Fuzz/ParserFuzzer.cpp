// A libFuzzer target for the text and files that dwconv parses itself.
// `--parser=NAME` picks one. What a parser accepts must survive being written
// and read again.

#include "dwconv/Execution/Npy.h"
#include "dwconv/Execution/TensorSources.h"
#include "dwconv/Layers/Builder.h"
#include "dwconv/Layers/Csv.h"
#include "dwconv/Layers/Diagnostics.h"
#include "dwconv/Tuning/Database.h"
#include "mlir/AsmParser/AsmParser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::dwconv;

using Parser = void (*)(StringRef input);
static Parser parser;

static void require(bool condition) {
  if (!condition)
    std::abort();
}

static void rereadTensor(const HostTensor &tensor) {
  std::string file;
  llvm::raw_string_ostream os(file);
  printNpy(tensor, os);
  std::optional<HostTensor> again = expectedToOptional(parseNpy(file));
  require(again && again->getShape() == tensor.getShape() &&
          again->getBytes() == tensor.getBytes());
}

static void fuzzNpy(StringRef input) {
  if (std::optional<HostTensor> tensor = expectedToOptional(parseNpy(input)))
    rereadTensor(*tensor);
}

static void fuzzTensorFlag(StringRef input) {
  // Other flags name a file, or rightly take much memory.
  if (input.starts_with("@") || input == "-" ||
      llvm::count_if(input.split('=').first, llvm::isDigit) > 6)
    return;
  if (std::optional<HostTensor> tensor =
          expectedToOptional(parseTensorFlag(input)))
    rereadTensor(*tensor);
}

static void fuzzDatabase(StringRef input) {
  auto print = [](const TuningDatabase &database) {
    std::string text;
    llvm::raw_string_ostream os(text);
    database.print(os);
    return text;
  };
  if (auto database = expectedToOptional(TuningDatabase::parse(input)))
    require(expectedToOptional(TuningDatabase::parse(print(*database)))
                .has_value());
}

static void fuzzLayers(StringRef input) {
  auto layers = expectedToOptional(parseLayers(input, "layers.csv"));
  if (!layers || layers->empty())
    return;
  MLIRContext context(MLIRContext::Threading::DISABLED);
  llvm::consumeError(buildLayer(context, layers->front()).takeError());
}

static void fuzzAttribute(StringRef input) {
  static MLIRContext context(MLIRContext::Threading::DISABLED);
  context.getOrLoadDialect<DWConvDialect>();
  ErrorCollector errors(context);
  if (!input.starts_with("#dwconv.") && !input.starts_with("!dwconv."))
    return;
  if (Attribute attribute = parseAttribute(input, &context))
    require(parseAttribute(llvm::to_string(attribute), &context) == attribute);
}

extern "C" int LLVMFuzzerInitialize(int *argc, char ***argv) {
  for (StringRef flag : ArrayRef(*argv, *argc))
    if (flag.consume_front("--parser="))
      parser = llvm::StringSwitch<Parser>(flag)
                   .Case("npy", fuzzNpy)
                   .Case("flag", fuzzTensorFlag)
                   .Case("database", fuzzDatabase)
                   .Case("layers", fuzzLayers)
                   .Case("attribute", fuzzAttribute)
                   .Default(nullptr);
  if (!parser) {
    llvm::errs()
        << "expected --parser=npy, flag, database, layers or attribute\n";
    std::exit(1);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  parser(llvm::toStringRef(ArrayRef(data, size)));
  return 0;
}

// LLVM's allocators poison their slabs in the headers that are compiled here,
// and MLIR's archives, which have no sanitizer, never undo that.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0";
}
