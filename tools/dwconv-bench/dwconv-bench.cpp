// Checks, times and tunes layers on a device.

#include "CompileFlags.h"
#include "Report.h"
#include "Selection.h"
#include "dwconv/Layers/Csv.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::dwconv;
namespace cl = llvm::cl;

static cl::OptionCategory category("Benchmark flags");
static cl::opt<std::string> inputPath(cl::Positional, cl::Required,
                                      cl::desc("<layers.csv | file.mlir>"),
                                      cl::cat(category));
static cl::list<std::string>
    types("dtype", cl::CommaSeparated, cl::value_desc("f16,..."),
          cl::desc("f32, f16 (default), bf16, i8 or u8"), cl::cat(category));
static cl::list<std::string> layouts(
    "layout", cl::value_desc("nhwc,..."),
    cl::desc("nhwc (default), nchw, c4, texture2d, texture3d or any other"),
    cl::cat(category));
static cl::list<std::string>
    batches("batch", cl::CommaSeparated, cl::value_desc("1,large,..."),
            cl::desc("A number, or 'large' (default: each layer's own, or 1)"),
            cl::cat(category));
static cl::opt<std::string> runTime(
    "run-time", cl::value_desc("nhw,..."),
    cl::desc("Leave these to run time: axes, taps, strides, dilations, pads"),
    cl::cat(category));
static cl::opt<std::string>
    filter("filter", cl::value_desc("regex"),
           cl::desc("Take only the layers whose name or family matches"),
           cl::cat(category));
static cl::list<std::string>
    schedules("schedule", cl::value_desc("text"),
              cl::desc("Time this schedule; may be repeated"),
              cl::cat(category));
static cl::opt<bool>
    tune("tune", cl::desc("Search for schedules, and add them to --tuning"),
         cl::cat(category));
static cl::opt<unsigned>
    candidates("candidates", cl::init(BenchmarkOptions().candidates),
               cl::desc("The most schedules to try for a layer"),
               cl::cat(category));
static cl::opt<unsigned> finalists("finalists",
                                   cl::init(BenchmarkOptions().finalists),
                                   cl::desc("How many of them to time in full"),
                                   cl::cat(category));
static cl::opt<double> seconds("seconds", cl::init(BenchmarkOptions().seconds),
                               cl::desc("How long to tune a layer"),
                               cl::cat(category));
static cl::opt<unsigned>
    jobs("jobs", cl::desc("Threads that compile (default: all cores)"),
         cl::cat(category));
static cl::opt<bool>
    list("list", cl::desc("Time nothing: print the layers with every column"),
         cl::cat(category));
static cl::opt<bool> keepWarm(
    "keep-warm",
    cl::desc("Keep the device busy between timings (default: on a GPU)"),
    cl::cat(category));
static cl::opt<std::string> resultsPath("csv", cl::value_desc("out.csv"),
                                        cl::desc("Write a row for each layer"),
                                        cl::cat(category));
static cl::opt<std::string>
    trialsPath("trials", cl::value_desc("out.csv"),
               cl::desc("Write a row for each schedule that is tried"),
               cl::cat(category));
static cl::opt<std::string>
    deviceName("device", cl::init("default"), cl::value_desc("name"),
               cl::desc("vulkan, metal, msl-host, opencl or webgpu; NAME:INDEX "
                        "picks among several"),
               cl::cat(category));

static llvm::Error checkFlags(const CompileOptions &options) {
  if (tune && !schedules.empty())
    return formatError("expected --tune or --schedule, got both");
  if (!(seconds > 0) || candidates == 0 || finalists == 0)
    return formatError("expected --seconds, --candidates and --finalists to be "
                       "positive, got another value");
  for (const std::string &text : schedules)
    if (llvm::Error error = parseSchedule(*createContext(), text).takeError())
      return withContext("--schedule", std::move(error));
  // The CSV files replace what is there.
  StringRef paths[] = {resultsPath, trialsPath, inputPath,
                       options.tuningDatabase};
  for (size_t output : {0, 1})
    for (StringRef other : ArrayRef(paths).drop_front(output + 1))
      if (!other.empty() && other != "-" &&
          (other == paths[output] ||
           llvm::sys::fs::equivalent(other, paths[output])))
        return formatError(
            "expected each file to serve one purpose, got '{0}' twice", other);
  return llvm::Error::success();
}

static llvm::Error run() {
  BenchmarkOptions options{.compile = getCompileFlags(),
                           .tune = tune,
                           .candidates = candidates,
                           .finalists = finalists,
                           .seconds = seconds,
                           .jobs = jobs};
  if (keepWarm.getNumOccurrences() > 0)
    options.keepWarm = keepWarm;
  if (llvm::Error error = checkFlags(options.compile))
    return error;
  Selection selection{inputPath, types, layouts, batches, runTime, filter};
  if (list) {
    llvm::Expected<std::vector<Layer>> layers = selection.getLayers();
    if (layers)
      printLayers(llvm::outs(), *layers);
    return layers.takeError();
  }

  llvm::Expected<dwconv_device_options> choice = parseDeviceName(deviceName);
  if (!choice)
    return choice.takeError();
  choice->kernel_statistics = true;
  llvm::Expected<Device> device = Device::open(*choice);
  if (!device)
    return device.takeError();
  options.compile.target = getDeviceTarget(device->getInfo());

  llvm::Expected<std::vector<Workload>> workloads =
      selection.getWorkloads(options.compile);
  if (!workloads)
    return workloads.takeError();
  size_t rows = 0;
  for (Workload &workload : *workloads) {
    if (!schedules.empty())
      workload.schedules = schedules;
    rows += std::max<size_t>(workload.schedules.size(), 1);
  }

  // The report replaces its files, so every other refusal comes first.
  if (llvm::Error error = checkDatabase(options))
    return error;
  Report report(device->getInfo().name, rows);
  llvm::Error error = report.open(resultsPath, trialsPath);
  if (!error)
    error = runBenchmark(*device, *workloads, options, report);
  return llvm::joinErrors(std::move(error), report.close());
}

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  parseCommandLine(argc, argv, "Checks, times and tunes layers on a device\n",
                   category);
  // One schedule that crashes the compiler must not cost a long search.
  if (tune)
    llvm::CrashRecoveryContext::Enable();
  if (llvm::Error error = run()) {
    llvm::WithColor::defaultErrorHandler(std::move(error));
    return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
