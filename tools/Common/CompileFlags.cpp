// The flags that dwconv-compile, dwconv-run and dwconv-bench share.

#include "CompileFlags.h"
#include "dwconv/Compiler/Pipeline.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Support/Timing.h"

using namespace mlir;
using namespace mlir::dwconv;
namespace cl = llvm::cl;

namespace {

struct Flags {
  cl::OptionCategory category{"Compile flags"};
  cl::opt<Language> language{
      "target",
      cl::desc("The kernels' language (default: the device's, else spirv)"),
      getLanguageChoices(), cl::cat(category)};
  cl::opt<std::string> profile{
      "profile", cl::value_desc("name"),
      cl::desc("The GPUs to compile for, or 'all' for a variant for each "
               "profile (default: the device, else portable)"),
      cl::cat(category)};
  cl::opt<Packing> packing{"packing", cl::desc("The layouts inside a function"),
                           getPackingChoices(), cl::init(Packing::Auto),
                           cl::cat(category)};
  cl::opt<std::string> tuning{"tuning", cl::value_desc("db.json"),
                              cl::desc("The tuning database"),
                              cl::cat(category)};
  cl::opt<bool> views{
      "views", cl::desc("Bind every buffer with a run-time offset and strides"),
      cl::cat(category)};
  cl::opt<bool> remarks{
      "remarks", cl::desc("Explain the compiler's choices and fallbacks"),
      cl::cat(category)};
  cl::opt<bool> verifyEach{"verify-each",
                           cl::desc("Verify the IR after each pass"),
                           cl::cat(category)};
};

} // namespace

static Flags &getFlags() {
  static Flags flags;
  return flags;
}

void dwconv::parseCommandLine(int argc, char **argv, StringRef overview,
                              cl::OptionCategory &toolFlags) {
  registerAsmPrinterCLOptions();
  registerPassManagerCLOptions();
  registerDefaultTimingManagerCLOptions();
  for (StringRef name : {"mlir-print-ir-after-all", "mlir-timing"})
    cl::getRegisteredOptions()[name]->addCategory(getFlags().category);
  cl::HideUnrelatedOptions({&toolFlags, &getFlags().category});
  cl::SetVersionPrinter(
      [](raw_ostream &os) { os << "dwconv " DWCONV_VERSION "\n"; });
  cl::ParseCommandLineOptions(argc, argv, overview);
}

CompileOptions dwconv::getCompileFlags() {
  const Flags &flags = getFlags();
  CompileOptions options;
  options.profile = flags.profile;
  if (flags.language.getNumOccurrences() > 0)
    options.language = flags.language;
  options.packing = flags.packing;
  options.tuningDatabase = flags.tuning;
  options.views = flags.views;
  options.explainSchedules = flags.remarks;
  options.verifyEach = flags.verifyEach;
  options.configurePasses = [](PassManager &passes) {
    applyDefaultTimingPassManagerCLOptions(passes);
    return applyPassManagerCLOptions(passes);
  };
  return options;
}

DiagnosticPrinter::DiagnosticPrinter(llvm::SourceMgr &sources,
                                     MLIRContext &context)
    : printer(sources, &context),
      remarkFilter(&context, [](Diagnostic &diagnostic) {
        return success(diagnostic.getSeverity() == DiagnosticSeverity::Remark &&
                       !getFlags().remarks);
      }) {}
