// Checks, times and tunes layers on a device.

#include "CompileFlags.h"
#include "Report.h"
#include "dwconv/Layers/Csv.h"
#include "dwconv/Reference/Errors.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"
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

/// Splits at the commas that are outside a texture layout's parentheses.
static std::vector<std::string> getLayouts() {
  std::vector<std::string> names;
  for (const std::string &list : layouts) {
    names.emplace_back();
    for (char c : list) {
      if (c == ',' &&
          llvm::count(names.back(), '(') == llvm::count(names.back(), ')'))
        names.emplace_back();
      else
        names.back() += c;
    }
  }
  return names.empty() ? std::vector<std::string>{"nhwc"} : names;
}

/// Returns what a row starts as, for each type and layout that the flags name.
static llvm::Expected<std::vector<Layer>> getDefaults() {
  Layer layer;
  if (llvm::Error error = parseRunTimeValues(runTime).moveInto(layer.runTime))
    return withContext("--run-time", std::move(error));
  std::vector<Layer> defaults;
  for (const std::string &type :
       types.empty() ? std::vector<std::string>{"f16"} : *&types) {
    if (llvm::Error error = parseLayerType(type).moveInto(layer.inputType))
      return withContext("--dtype", std::move(error));
    for (const std::string &layout : getLayouts()) {
      layer.inputLayout = layout;
      if (llvm::Error error = buildLayer(*createContext(), layer).takeError())
        return withContext("--layout", std::move(error));
      defaults.push_back(layer);
    }
  }
  return defaults;
}

static llvm::Expected<std::vector<Layer>> withEachBatch(Layer layer) {
  if (batches.empty())
    return std::vector{layer};
  std::vector<Layer> layers;
  for (StringRef text : batches) {
    int32_t batch = 0;
    if (text != "large" && (text.getAsInteger(10, batch) || batch < 1))
      return formatError(
          "--batch: expected 'large' or a positive number, got '{0}'", text);
    layer.batch = text == "large" ? layer.largeBatch : batch;
    layers.push_back(layer);
  }
  return layers;
}

/// Layers that differ only in their given schedule share their tensors.
static std::vector<Workload> mergeLayers(std::vector<Layer> layers) {
  std::vector<Layer> distinct;
  std::vector<Workload> workloads;
  for (Layer &layer : layers) {
    Workload workload = getLayerWorkload(layer);
    std::string schedule = layer.schedule;
    layer.schedule = schedule.empty() ? "" : "given";
    size_t index = llvm::find(distinct, layer) - distinct.begin();
    if (index == distinct.size()) {
      distinct.push_back(layer);
      workloads.push_back(std::move(workload));
    } else if (!schedule.empty() &&
               !llvm::is_contained(workloads[index].schedules, schedule)) {
      workloads[index].schedules.push_back(schedule);
    }
  }
  return workloads;
}

static llvm::Expected<std::vector<Workload>> readCsvWorkloads(StringRef text) {
  llvm::Expected<std::vector<Layer>> defaults = getDefaults();
  if (!defaults)
    return defaults.takeError();
  std::vector<Layer> layers;
  for (const Layer &start : *defaults) {
    llvm::Expected<std::vector<Layer>> rows =
        parseLayers(text, inputPath, start);
    if (!rows)
      return rows.takeError();
    for (const Layer &row : *rows) {
      llvm::Expected<std::vector<Layer>> sized = withEachBatch(row);
      if (!sized)
        return sized.takeError();
      llvm::append_range(layers, *sized);
    }
  }
  return mergeLayers(std::move(layers));
}

static llvm::Expected<std::vector<Workload>>
readModuleWorkloads(std::unique_ptr<llvm::MemoryBuffer> file,
                    const CompileOptions &options) {
  for (cl::Option *flag : std::initializer_list<cl::Option *>{
           std::addressof(types), std::addressof(layouts),
           std::addressof(batches), &runTime})
    if (flag->getNumOccurrences() > 0)
      return formatError("expected --{0} with a CSV file, got MLIR",
                         flag->ArgStr);
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  DiagnosticPrinter printer(sources, *context);
  OwningOpRef<ModuleOp> module =
      parseBuffer(std::move(file), sources, *context);
  if (!module || failed(prepare(*module, options)))
    return formatError("cannot time '{0}'", inputPath.getValue());
  return getModuleWorkloads(*module);
}

static llvm::Expected<std::vector<Workload>>
readWorkloads(const CompileOptions &options) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(inputPath);
  if (!file)
    return llvm::createFileError(inputPath, file.getError());
  StringRef text = (*file)->getBuffer();
  bool isModule = StringRef(inputPath).ends_with_insensitive(".mlir") ||
                  isBytecode(**file) || text.contains("func.func");
  return isModule ? readModuleWorkloads(std::move(*file), options)
                  : readCsvWorkloads(text);
}

/// Applies --filter and --schedule.
static llvm::Error selectWorkloads(std::vector<Workload> &workloads) {
  llvm::Regex pattern(filter.empty() ? "^" : filter.getValue());
  if (std::string why; !pattern.isValid(why))
    return formatError(
        "--filter: expected a regular expression, got '{0}': {1}",
        filter.getValue(), why);
  llvm::erase_if(workloads, [&](const Workload &workload) {
    return !pattern.match(workload.name) &&
           (workload.family.empty() || !pattern.match(workload.family));
  });
  if (workloads.empty())
    return formatError("expected something to time in '{0}', got nothing{1}",
                       inputPath.getValue(),
                       filter.empty() ? "" : " that matches --filter");
  for (Workload &workload : workloads)
    if (!schedules.empty())
      workload.schedules = schedules;
  return llvm::Error::success();
}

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
  llvm::Expected<dwconv_device_options> choice = parseDeviceName(deviceName);
  if (!choice)
    return choice.takeError();
  choice->kernel_statistics = true;
  llvm::Expected<Device> device = Device::open(*choice);
  if (!device)
    return device.takeError();
  options.compile.target = getDeviceTarget(device->getInfo());

  llvm::Expected<std::vector<Workload>> workloads =
      readWorkloads(options.compile);
  if (!workloads)
    return workloads.takeError();
  if (llvm::Error error = selectWorkloads(*workloads))
    return error;
  size_t rows = 0;
  for (const Workload &workload : *workloads)
    rows += std::max<size_t>(workload.schedules.size(), 1);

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
