// Runs a function on a device or on the reference, and checks its results.

#include "CompileFlags.h"
#include "dwconv/Artifact/Artifact.h"
#include "dwconv/Conversion/Import/Passes.h"
#include "dwconv/Execution/Bindings.h"
#include "dwconv/Execution/Compare.h"
#include "dwconv/Execution/Npy.h"
#include "dwconv/Execution/TensorSources.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;
using namespace mlir::dwconv;
namespace cl = llvm::cl;

static cl::OptionCategory runFlags("Run options");
static cl::opt<std::string>
    path(cl::Positional, cl::desc("<FILE.mlir|FILE.dwk>"), cl::cat(runFlags));
static cl::opt<std::string>
    functionName("function",
                 cl::desc("The function to run, if there are several"),
                 cl::value_desc("name"), cl::cat(runFlags));
static cl::list<std::string> inputs(
    "input",
    cl::desc(
        "The next argument: @x.npy, 1x8x8x4xf32=0.5 or 1x8x8x4xf32=random"),
    cl::value_desc("tensor"), cl::cat(runFlags));
static cl::list<std::string> outputs("output",
                                     cl::desc("Where to save the next result"),
                                     cl::value_desc("@y.npy"),
                                     cl::cat(runFlags));
static cl::list<std::string>
    expectedOutputs("expected-output",
                    cl::desc("What the next result should be"),
                    cl::value_desc("tensor"), cl::cat(runFlags));
static cl::opt<double>
    tolerance("tolerance",
              cl::desc("The relative error that --expected-output allows"),
              cl::cat(runFlags));
static cl::opt<bool>
    checkFlag("check",
              cl::desc("Compare with the reference, and report device, "
                       "schedule, error and time; inputs default to random"),
              cl::cat(runFlags));
static cl::opt<std::string>
    deviceName("device",
               cl::desc("vulkan, metal, msl-host, opencl, webgpu or reference; "
                        "NAME:INDEX picks among several"),
               cl::value_desc("name"), cl::init("default"), cl::cat(runFlags));
static cl::opt<bool> listDevicesFlag("list-devices",
                                     cl::desc("List each back end's devices"),
                                     cl::cat(runFlags));

static constexpr StringLiteral kReferenceDevice = "reference";

/// Returns the value, or exits with status 1. An error with no message is one
/// that diagnostics have reported.
static void exitOnError(llvm::Error error) {
  if (!error)
    return;
  if (std::string message = toString(std::move(error)); !message.empty())
    llvm::WithColor::error(llvm::errs(), "dwconv-run") << message << '\n';
  std::exit(1);
}

template <typename T>
static T exitOnError(llvm::Expected<T> value) {
  exitOnError(value.takeError());
  return std::move(*value);
}

static void exitOnFailure(LogicalResult result) {
  if (failed(result))
    exitOnError(llvm::createStringError(""));
}

static void printDevices() {
  for (int index = DWCONV_BACKEND_DEFAULT + 1; index < DWCONV_BACKEND_COUNT;
       ++index) {
    auto backend = static_cast<dwconv_backend>(index);
    StringRef name = dwconv_backend_name(backend);
    auto devices = listDevices(backend);
    if (!devices) {
      llvm::errs() << name << ": " << toString(devices.takeError()) << '\n';
      continue;
    }
    for (auto [position, device] : llvm::enumerate(*devices))
      llvm::outs() << name << ':' << position << "  " << device.name << " ("
                   << device.driver_version << ")\n";
  }
}

static llvm::Expected<func::FuncOp> findFunction(ModuleOp module) {
  SmallVector<func::FuncOp> candidates;
  for (auto function : module.getOps<func::FuncOp>())
    if (functionName.empty() ? function.isPublic() && !function.isExternal()
                             : function.getName() == functionName)
      candidates.push_back(function);
  if (candidates.size() == 1)
    return candidates.front();
  if (functionName.empty())
    return formatError(
        "expected one public function or --function, got {0} functions",
        candidates.size());
  return formatError("expected a function named '{0}', got none",
                     functionName.getValue());
}

/// Returns a copy of `module` with its convolutions as dwconv ops.
static OwningOpRef<ModuleOp> importCopy(ModuleOp module) {
  OwningOpRef<ModuleOp> copy = module.clone();
  PassManager passes(module.getContext());
  passes.addPass(createImport());
  exitOnFailure(passes.run(*copy));
  return copy;
}

static SmallVector<HostTensor>
parseTensors(const cl::list<std::string> &flags) {
  SmallVector<HostTensor> tensors;
  for (auto [index, flag] : llvm::enumerate(flags)) {
    llvm::Expected<HostTensor> tensor = parseTensorFlag(flag, index + 1);
    if (!tensor)
      exitOnError(withContext("--" + flags.ArgStr, tensor.takeError()));
    tensors.push_back(std::move(*tensor));
  }
  return tensors;
}

/// Prints the schedules of a call that has run, and its best time.
static void printReport(const Program &program, dwconv_call *call,
                        const Agreement &agreement) {
  const dwconv_device_info &device = program.getDevice().getInfo();
  llvm::outs() << "device    " << device.name << " ("
               << dwconv_backend_name(device.backend) << ")\n";
  const dwconv_function_info &function = program.getInfo();
  for (const dwconv_dispatch_info &dispatch :
       ArrayRef(function.dispatches, function.dispatch_count))
    llvm::outs() << "schedule  " << dispatch.name << '\n';
  llvm::outs() << llvm::formatv(
      "error     at most {0:e1} in {1} elements, {2:p0} of the bound\n",
      agreement.largestError, agreement.elementsCompared,
      agreement.largestShareOfBound);
  constexpr int kRuns = 5;
  uint64_t best = std::numeric_limits<uint64_t>::max();
  for (int run = 0; run < kRuns; ++run)
    best = std::min(best, exitOnError(program.getDevice().run(call)));
  llvm::outs() << llvm::formatv("time      {0:f1} us (best of {1})\n",
                                static_cast<double>(best) / 1e3, kRuns);
}

/// Checks the results against `reference`, unless that is null.
static SmallVector<HostTensor> runOnDevice(const Program &program,
                                           ArrayRef<HostTensor> arguments,
                                           func::FuncOp reference) {
  Bindings bindings = exitOnError(Bindings::create(program, arguments));
  Handle<dwconv_call> call = exitOnError(bindings.prepare(program));
  exitOnError(program.getDevice().run(call.get()));
  SmallVector<HostTensor> results = exitOnError(bindings.readResults());
  if (reference)
    printReport(program, call.get(),
                exitOnError(checkResults(reference, arguments, results)));
  return results;
}

static SmallVector<HostTensor> runArtifact(ArrayRef<uint8_t> artifact) {
  if (checkFlag || deviceName == kReferenceDevice)
    exitOnError(formatError(
        "expected MLIR for the reference to interpret, got the artifact '{0}'",
        path.getValue()));
  SmallVector<HostTensor> arguments = parseTensors(inputs);
  Device device =
      exitOnError(Device::open(exitOnError(parseDeviceName(deviceName))));
  return runOnDevice(exitOnError(Program::load(device, artifact, functionName)),
                     arguments, nullptr);
}

static SmallVector<HostTensor> runModule(ModuleOp module) {
  func::FuncOp function = exitOnError(findFunction(module));
  std::string name = function.getName().str();
  SmallVector<HostTensor> arguments =
      checkFlag && inputs.empty() ? exitOnError(makeRandomArguments(function))
                                  : parseTensors(inputs);
  OwningOpRef<ModuleOp> imported;
  func::FuncOp reference;
  if (checkFlag || deviceName == kReferenceDevice) {
    imported = importCopy(module);
    reference = imported->lookupSymbol<func::FuncOp>(name);
  }
  if (deviceName == kReferenceDevice) {
    SmallVector<HostTensor> results;
    for (const LazyTensorPtr &result :
         exitOnError(interpret(reference, arguments)))
      results.push_back(exitOnError(result->materialize()));
    return results;
  }

  // The other functions need not be ones that dwconv can compile.
  for (auto other : llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    if (other != function && SymbolTable::symbolKnownUseEmpty(other, module))
      other.erase();
  Device device =
      exitOnError(Device::open(exitOnError(parseDeviceName(deviceName))));
  CompileOptions options = getCompileFlags();
  options.target = getDeviceTarget(device.getInfo());
  FailureOr<std::vector<uint8_t>> artifact = compile(module, options);
  exitOnFailure(artifact);
  return runOnDevice(exitOnError(Program::load(device, *artifact, name)),
                     arguments, reference);
}

static SmallVector<HostTensor> runFile() {
  if (path.empty())
    exitOnError(
        formatError("expected a .mlir or .dwk file, got none; see --help"));
  if (checkFlag && deviceName == kReferenceDevice)
    exitOnError(formatError("expected a device for --check to compare with the "
                            "reference, got the reference"));
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    exitOnError(llvm::createFileError(path, file.getError()));
  ArrayRef<uint8_t> bytes = llvm::arrayRefFromStringRef((*file)->getBuffer());
  if (artifact::hasMagic(bytes) || StringRef(path).ends_with(".dwk"))
    return runArtifact(bytes);

  std::unique_ptr<MLIRContext> context = createContext();
  llvm::SourceMgr sources;
  DiagnosticPrinter printer(sources, *context);
  OwningOpRef<ModuleOp> module =
      parseBuffer(std::move(*file), sources, *context);
  exitOnFailure(success(static_cast<bool>(module)));
  return runModule(*module);
}

static void deliverResults(ArrayRef<HostTensor> results) {
  for (const cl::list<std::string> *flags :
       {std::addressof(outputs), std::addressof(expectedOutputs)})
    if (!flags->empty() && flags->size() != results.size())
      exitOnError(
          formatError("expected --{0} once for each of {1} results, got {2}",
                      flags->ArgStr, results.size(), flags->size()));
  // An output may replace the file that it is expected to match.
  SmallVector<LazyTensorPtr> expected;
  for (HostTensor &values : parseTensors(expectedOutputs))
    expected.push_back(
        expectNear(std::move(values), tolerance.getNumOccurrences()
                                          ? std::optional<double>(tolerance)
                                          : std::nullopt));
  for (auto [result, output] : llvm::zip(results, outputs))
    exitOnError(writeNpyFile(
        result, StringRef(output).drop_front(output.starts_with('@') ? 1 : 0)));
  if (!expected.empty())
    exitOnError(compareResults(results, expected));
  else if (outputs.empty() && !checkFlag)
    for (const HostTensor &result : results)
      llvm::outs() << spellTensorFlag(result) << '\n';
}

int main(int argc, char **argv) {
  parseCommandLine(argc, argv, "Runs a function and checks its results\n",
                   runFlags);
  if (listDevicesFlag)
    printDevices();
  else
    deliverResults(runFile());
  llvm::outs().flush();
  std::error_code status = llvm::outs().error();
  llvm::outs().clear_error();
  exitOnError(llvm::errorCodeToError(status));
}
