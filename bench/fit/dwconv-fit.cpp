// Fits the cost model to timings, and judges it on layers that it has not seen.

#include "Fit.h"
#include "dwconv/Layers/Csv.h"
#include "dwconv/Transforms/Scheduling/Profiles.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"

using namespace mlir;
using namespace mlir::dwconv;
namespace cl = llvm::cl;

namespace {

struct Options {
  cl::OptionCategory category{"Options"};
  cl::list<std::string> trials{cl::Positional, cl::OneOrMore,
                               cl::desc("<trials.csv>..."), cl::cat(category)};
  cl::list<std::string> layers{"layers", cl::OneOrMore, cl::CommaSeparated,
                               cl::desc("Files of the layers that were timed"),
                               cl::cat(category)};
  cl::opt<std::string> profile{"target", cl::init("nvidia"),
                               cl::desc("The profile that was timed"),
                               cl::cat(category)};
  cl::opt<std::string> prefix{
      "fit", cl::init("fit-"),
      cl::desc("Fit the layers whose names start so, and hold out the rest"),
      cl::cat(category)};
  cl::opt<unsigned> sweeps{
      "sweeps", cl::init(40),
      cl::desc("Passes over the constants; 0 judges them as they are"),
      cl::cat(category)};
  cl::opt<bool> verbose{"verbose", cl::desc("Show each layer's choice"),
                        cl::cat(category)};
};

} // namespace

/// Prints how much slower the model's choice among each layer's timed schedules
/// is than the fastest of them.
static void reportRegret(StringRef title, ArrayRef<TimedLayer> layers,
                         const Machine &machine, bool verbose) {
  if (layers.empty())
    return;
  auto estimate = [&](const Timing &timing) {
    return estimateTime(timing.work, timing.schedule, machine).microseconds;
  };
  double logarithms = 0;
  double worst = 1;
  for (const TimedLayer &layer : layers) {
    // From the slow end, so that a tie does not flatter the model.
    const Timing &chosen = *std::ranges::min_element(
        layer.timings.rbegin(), layer.timings.rend(), {}, estimate);
    const Timing &fastest = layer.timings.front();
    double regret = chosen.microseconds / fastest.microseconds;
    logarithms += std::log(regret);
    worst = std::max(worst, regret);
    if (!verbose)
      continue;
    llvm::outs() << llvm::formatv("{0:f2} {1} {2}\n", regret, layer.name,
                                  layer.variant);
    for (const Timing *timing : {&chosen, &fastest})
      llvm::outs() << llvm::formatv("  {0:f1} us, estimated {1:f1}: {2}\n",
                                    timing->microseconds, estimate(*timing),
                                    timing->spelling);
  }
  llvm::outs() << llvm::formatv(
      "{0}: {1} cases, regret {2:f3} in the geometric mean, {3:f2} at worst\n",
      title, layers.size(), std::exp(logarithms / double(layers.size())),
      worst);
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, "Fits the cost model to timings\n");
  llvm::ExitOnError check("error: ");

  MLIRContext context(MLIRContext::Threading::DISABLED);
  context.loadDialect<DWConvDialect>();
  std::optional<TargetSpec> profile = getProfile(options.profile);
  if (!profile)
    check(llvm::createStringError("expected a profile, got '" +
                                  options.profile + "'"));
  TargetAttr target = profile->toAttr(&context);

  std::vector<Layer> layers;
  for (const std::string &path : options.layers)
    llvm::append_range(layers, check(readLayers(path)));
  std::vector<TimedLayer> fitted;
  std::vector<TimedLayer> heldOut;
  for (const std::string &path : options.trials)
    for (TimedLayer &layer : check(readTimings(path, layers, target)))
      (layer.name.starts_with(options.prefix) ? fitted : heldOut)
          .push_back(std::move(layer));

  Machine machine =
      fitMachine(getMachine(target.getFamily()), fitted, options.sweeps);
  printConstants(llvm::outs(), machine);
  reportRegret("fitted", fitted, machine, options.verbose);
  reportRegret("held out", heldOut, machine, options.verbose);
}
