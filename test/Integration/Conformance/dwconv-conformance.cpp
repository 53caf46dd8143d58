// Compares compiled kernels with the reference, on listed layers and on seeded
// random functions. docs/testing.md says how to run it.

#include "Runner.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Transforms/Scheduling/Profiles.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/ThreadPool.h"

#include <chrono>
#include <map>
#include <mutex>

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::conformance;
namespace cl = llvm::cl;

static cl::OptionCategory flags("Conformance options");
static cl::opt<std::string>
    deviceName("device", cl::desc("The back end, as in dwconv-run"),
               cl::init("default"), cl::cat(flags));
static cl::opt<std::string>
    languageName("target",
                 cl::desc("The kernel language; by default the device's"),
                 cl::cat(flags));
static cl::opt<bool> portable(
    "portable",
    cl::desc(
        "Compile for the portable profile, and turn the device's features off"),
    cl::cat(flags));
static cl::list<std::string>
    layerFiles("layers",
               cl::desc("Run a CSV file's layers in every layout and type"),
               cl::cat(flags));
static cl::opt<uint64_t>
    scheduleSeed("draw-schedules",
                 cl::desc("Give those layers random schedules, from this seed"),
                 cl::cat(flags));
static cl::opt<uint64_t> firstSeed("seed", cl::desc("The first random case"),
                                   cl::init(1), cl::cat(flags));
static cl::opt<uint64_t>
    count("count", cl::desc("How many random cases to run"), cl::cat(flags));
static cl::opt<std::string>
    filter("filter",
           cl::desc("Run only the forms of layers whose names match this glob"),
           cl::init("*"), cl::cat(flags));
static cl::opt<unsigned> every("every",
                               cl::desc("Run only each Nth of those forms"),
                               cl::init(1), cl::cat(flags));
static cl::opt<int64_t>
    samples("samples",
            cl::desc("Compare this many elements of a result; 0 for all"),
            cl::cat(flags));
static cl::opt<unsigned> jobs("jobs",
                              cl::desc("Threads; 0 for one on each core"),
                              cl::init(1), cl::cat(flags));
static cl::opt<unsigned>
    seconds("seconds",
            cl::desc("Start no case after this long; 0 for no limit"),
            cl::cat(flags));
static cl::opt<unsigned>
    maxFailures("max-failures",
                cl::desc("Start no case after this many have failed"),
                cl::init(20), cl::cat(flags));
static cl::opt<bool> brief("brief", cl::desc("Leave the IR out of failures"),
                           cl::cat(flags));
static cl::opt<bool> verbose("verbose",
                             cl::desc("Report the cases that pass as well"),
                             cl::cat(flags));
static cl::opt<std::string>
    validatorName("spirv-val", cl::desc("The SPIR-V validator; empty for none"),
                  cl::init("spirv-val"), cl::cat(flags));
static cl::opt<std::string>
    inputsFolder("inputs",
                 cl::desc("The folder with epilogues.mlir and refusals.txt"),
                 cl::init(DWCONV_INPUTS_DIR), cl::cat(flags));

/// Tells CTest that the test could not run.
static constexpr int kUnsupported = 77;

static const llvm::ExitOnError exitOnError("dwconv-conformance: error: ");

namespace {

/// Prints outcomes as they arrive from any thread, and counts them.
class Report {
public:
  explicit Report(std::string command) : command(std::move(command)) {}

  void add(const Recipe &recipe, const Outcome &outcome);
  bool shouldStop();
  /// Prints the counts, and returns whether the run is a success.
  bool finish();

private:
  std::string command;
  std::chrono::steady_clock::time_point start =
      std::chrono::steady_clock::now();
  std::mutex mutex;
  std::map<Outcome::Kind, unsigned> kinds;
  std::map<std::string, unsigned> traits;
};

} // namespace

void Report::add(const Recipe &recipe, const Outcome &outcome) {
  std::scoped_lock lock(mutex);
  ++kinds[outcome.kind];
  if (outcome.kind == Outcome::Kind::Passed)
    for (const std::string &trait : outcome.traits)
      ++traits[trait];
  bool hasFailed = outcome.kind == Outcome::Kind::Failed;
  if (!hasFailed && !verbose)
    return;
  llvm::outs() << (hasFailed ? "FAIL " : "ok ") << recipe.name << ' '
               << outcome.message << '\n';
  if (!brief)
    llvm::outs() << outcome.ir << "repeat: " << command << ' ' << recipe.flags
                 << "\n\n";
  llvm::outs().flush();
}

bool Report::shouldStop() {
  std::scoped_lock lock(mutex);
  return kinds[Outcome::Kind::Failed] >= maxFailures ||
         (seconds && std::chrono::steady_clock::now() - start >
                         std::chrono::seconds(seconds));
}

bool Report::finish() {
  using enum Outcome::Kind;
  for (const auto &[trait, passed] : traits)
    llvm::outs() << llvm::formatv("{0,7}  {1}\n", passed, trait);
  llvm::outs() << llvm::formatv(
      "{0} passed, {1} refused as listed, {2} failed\n", kinds[Passed],
      kinds[Refused], kinds[Failed]);
  llvm::outs().flush();
  return kinds[Failed] == 0 && kinds[Passed] + kinds[Refused] > 0;
}

static std::string readInput(StringRef name) {
  std::string path = (inputsFolder + "/" + name).str();
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    exitOnError(llvm::createFileError(path, file.getError()));
  return (*file)->getBuffer().str();
}

static std::vector<Recipe> selectRecipes(StringRef epilogues) {
  std::vector<Recipe> recipes;
  for (const std::string &path : layerFiles)
    llvm::append_range(recipes,
                       exitOnError(getLayerRecipes(path, scheduleSeed)));
  llvm::GlobPattern pattern =
      exitOnError(llvm::GlobPattern::create(filter, kMaxAlternatives));
  unsigned matches = 0;
  llvm::erase_if(recipes, [&](const Recipe &recipe) {
    return !pattern.match(recipe.name) ||
           matches++ % std::max(every.getValue(), 1U) != 0;
  });
  for (uint64_t index = 0; index < count; ++index)
    recipes.push_back(getRandomRecipe(firstSeed + index, epilogues));
  return recipes;
}

static Device openDevice() {
  dwconv_device_options options = exitOnError(parseDeviceName(deviceName));
  options.disabled_features = portable ? UINT32_MAX : 0;
  if (llvm::Error error = listDevices(options.backend).takeError()) {
    llvm::errs() << "unsupported: " << toString(std::move(error)) << '\n';
    std::exit(StringRef(std::getenv("CI")) == "true" ? 1 : kUnsupported);
  }
  return exitOnError(Device::open(options));
}

static RunOptions getRunOptions(const Device &device) {
  RunOptions options{.target = getDeviceTarget(device.getInfo()),
                     .samples = samples};
  if (portable)
    options.target = {.language = options.target.language};
  if (!languageName.empty()) {
    std::optional<Language> language = symbolizeLanguage(languageName);
    if (!language)
      exitOnError(formatError("expected a kernel language, got '{0}'",
                              languageName.getValue()));
    options.target.language = *language;
  }
  if (!validatorName.empty() && options.target.language == Language::SPIRV) {
    llvm::ErrorOr<std::string> found =
        llvm::sys::findProgramByName(validatorName);
    if (!found)
      exitOnError(llvm::createFileError(validatorName, found.getError()));
    options.spirvValidator = *found;
  }
  return options;
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  cl::HideUnrelatedOptions(flags);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compares kernels with the reference\n");
  llvm::CrashRecoveryContext::Enable();
  std::string epilogues = readInput("epilogues.mlir");
  std::string refusalText = readInput("refusals.txt");
  Refusals refusals = exitOnError(Refusals::parse(refusalText));
  std::vector<Recipe> recipes = selectRecipes(epilogues);
  Device device = openDevice();
  RunOptions options = getRunOptions(device);

  std::string setting =
      llvm::formatv("--device={0} --target={1}{2}", deviceName.getValue(),
                    stringifyLanguage(options.target.language),
                    portable ? " --portable" : "");
  llvm::outs() << device.getInfo().name << " ("
               << device.getInfo().driver_version << ") " << setting << '\n';
  Report report(argv[0] + (" " + setting));
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  for (const Recipe &recipe : recipes)
    pool.async([&] {
      if (report.shouldStop())
        return;
      llvm::PrettyStackTraceString running(recipe.flags.c_str());
      Outcome outcome = runCase(recipe, device, options);
      refusals.judge(recipe.name + (portable ? "/portable" : ""), outcome);
      report.add(recipe, outcome);
    });
  pool.wait();
  return report.finish() ? 0 : 1;
}
