// Takes one case through the compiler, the validator, a device and the
// reference.

#include "Runner.h"
#include "dwconv/Artifact/Artifact.h"
#include "dwconv/Dialect/Ops.h"
#include "dwconv/Execution/Bindings.h"
#include "dwconv/Execution/Compare.h"
#include "dwconv/Execution/TensorSources.h"
#include "dwconv/Layers/Diagnostics.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::conformance;

static StringRef classifyLayout(LayoutAttr layout) {
  if (layout.isTexture())
    return layout.getCoordinateRanks().size() == 2 ? "2D texture"
                                                   : "3D texture";
  if (!layout.isPlain())
    return "blocked";
  return layout.getContiguousAxis() == Axis::Channel ? "channels last"
                                                     : "channels first";
}

static void noteProblem(const Problem &problem, std::set<std::string> &traits) {
  auto noteIf = [&](bool holds, StringRef form) {
    if (holds)
      traits.insert(("form: " + form).str());
  };
  traits.insert(("layout: " + classifyLayout(problem.input.layout)).str());
  traits.insert(llvm::formatv("type: {0}", problem.input.elementType));
  noteIf(!problem.filter, "pack or unpack");
  noteIf(problem.filter && problem.getTaps()[Axis::GroupInput] > 1, "groups");
  noteIf(problem.multiplier > 1, "multiplier");
  noteIf(problem.state.has_value(), "state");
  noteIf(problem.padMode != PadMode::Constant, "edge or reflect");
  noteIf(!problem.isStatic(), "run-time sizes");
  noteIf(problem.input.layout.has(Axis::Depth), "3D");
  noteIf(llvm::is_contained(problem.output.extents, 0), "empty");
  noteIf(llvm::any_of(
             problem.window,
             [](const Window &window) { return window.inputDilation > 1; }),
         "transposed");
  noteIf(llvm::any_of(problem.getOperands(),
                      [](const Operand *operand) { return operand->isView; }),
         "views");
}

/// Few problems can take the matrix strategy, so those that can usually do.
static ScheduleAttr drawPreferringMatrices(const Problem &problem,
                                           TargetAttr target,
                                           std::mt19937_64 &random) {
  constexpr int kDraws = 5;
  ScheduleAttr first = drawSchedule(problem, target, random);
  for (int draw = 0; first && target.has(Feature::Matrix) && draw < kDraws;
       ++draw)
    if (ScheduleAttr other = drawSchedule(problem, target, random);
        other.getStrategy() == Strategy::Matrix)
      return other;
  return first;
}

/// Gives each op its schedule here, so that a failure's IR shows it.
static void attachSchedules(const Case &drawn, std::set<std::string> &traits) {
  std::mt19937_64 random(drawn.scheduleSeed);
  drawn.module.get().walk([&](Operation *op) {
    std::optional<Problem> problem = Problem::describe(op);
    if (!problem)
      return;
    noteProblem(*problem, traits);
    ScheduleAttr schedule;
    if (drawn.scheduleSeed)
      schedule = drawPreferringMatrices(*problem, getTarget(op), random);
    else
      for (const Candidate &best : rankSchedules(*problem, getTarget(op), 1))
        schedule = best.schedule;
    if (!schedule)
      return;
    op->setAttr("schedule", schedule);
    traits.insert(
        ("strategy: " + stringifyStrategy(schedule.getStrategy())).str());
  });
}

static llvm::Error validateKernel(const artifact::KernelT &kernel,
                                  StringRef validator) {
  SmallString<128> path;
  if (std::error_code status =
          llvm::sys::fs::createTemporaryFile("kernel", "spv", path))
    return llvm::errorCodeToError(status);
  llvm::FileRemover remover(path);
  if (llvm::Error error = llvm::writeToOutput(path, [&](raw_ostream &os) {
        os << llvm::toStringRef(kernel.code);
        return llvm::Error::success();
      }))
    return error;
  StringRef environment =
      kernel.languageVersion <= "1.3" ? "vulkan1.1" : "vulkan1.3";
  if (llvm::sys::ExecuteAndWait(
          validator, {validator, "--target-env", environment, path}) != 0)
    return formatError("expected spirv-val to accept the kernel '{0}'",
                       kernel.entry);
  return llvm::Error::success();
}

static llvm::Error validateArtifact(ArrayRef<uint8_t> bytes,
                                    StringRef validator) {
  std::string fault;
  std::unique_ptr<artifact::ArtifactT> contents =
      artifact::deserialize({bytes.data(), bytes.size()}, fault);
  if (!contents)
    return llvm::createStringError(fault);
  for (const auto &kernel : contents->kernels)
    if (kernel->language == artifact::Language::SPIRV && !validator.empty())
      if (llvm::Error error = validateKernel(*kernel, validator))
        return error;
  return llvm::Error::success();
}

static llvm::Error runCall(const Program &program, func::FuncOp reference,
                           ArrayRef<HostTensor> arguments,
                           BindingOptions binding, int64_t samples,
                           Outcome &outcome) {
  auto results = runProgram(program, arguments, binding);
  if (results)
    return checkResults(reference, arguments, *results, samples).takeError();
  return handleErrors(results.takeError(),
                      [&](std::unique_ptr<RuntimeError> error) {
                        if (error->getStatus() == DWCONV_INVALID_ARGUMENT)
                          outcome.kind = Outcome::Kind::Refused;
                        return llvm::Error(std::move(error));
                      });
}

static std::string spellArguments(ArrayRef<HostTensor> arguments) {
  auto spell = [](const HostTensor &tensor) {
    return tensor.getShape().empty() ? spellTensorFlag(tensor)
                                     : tensor.getTypeName();
  };
  return llvm::join(llvm::map_to_vector(arguments, spell), " ");
}

/// Returns nothing if the compiler refuses the case, and `outcome` says why.
static std::optional<std::vector<uint8_t>> compileCase(Case &drawn,
                                                       Outcome &outcome) {
  ErrorCollector errors(*drawn.module->getContext());
  FailureOr<std::vector<uint8_t>> artifact = failure();
  LogicalResult prepared = prepare(*drawn.module, drawn.options);
  if (succeeded(prepared))
    attachSchedules(drawn, outcome.traits);
  llvm::raw_string_ostream os(outcome.ir);
  drawn.module->print(os);
  if (succeeded(prepared))
    artifact = compile(*drawn.module, drawn.options);
  if (succeeded(artifact))
    return artifact;
  outcome.kind = Outcome::Kind::Refused;
  outcome.message = toString(errors.takeError());
  return std::nullopt;
}

static llvm::Error tryCase(const Recipe &recipe, const Device &device,
                           const RunOptions &options, Outcome &outcome) {
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::Expected<Case> drawn = recipe.build(*context, options.target);
  if (!drawn)
    return drawn.takeError();
  if (ErrorCollector errors(*context); failed(verify(*drawn->module)))
    return withContext("the case itself is malformed", errors.takeError());
  OwningOpRef<ModuleOp> original = drawn->module->clone();

  std::optional<std::vector<uint8_t>> artifact;
  if (!llvm::CrashRecoveryContext().RunSafely(
          [&] { artifact = compileCase(*drawn, outcome); })) {
    // Nothing that the compiler touched can safely be destroyed.
    drawn->module.release();
    original.release();
    llvm::BuryPointer(std::move(context));
    return formatError("the compiler crashed");
  }
  if (!artifact)
    return llvm::Error::success();
  if (llvm::Error error = validateArtifact(*artifact, options.spirvValidator))
    return error;
  llvm::Expected<Program> program = Program::load(device, *artifact);
  if (!program)
    return program.takeError();
  func::FuncOp reference = *original->getOps<func::FuncOp>().begin();
  for (auto [index, arguments] : llvm::enumerate(drawn->calls))
    if (llvm::Error error =
            runCall(*program, reference, arguments,
                    {drawn->viewSeed * (index + 1)}, options.samples, outcome))
      return withContext("on " + spellArguments(arguments), std::move(error));
  outcome.kind = Outcome::Kind::Passed;
  return llvm::Error::success();
}

Outcome conformance::runCase(const Recipe &recipe, const Device &device,
                             const RunOptions &options) {
  Outcome outcome;
  if (llvm::Error error = tryCase(recipe, device, options, outcome))
    outcome.message = toString(std::move(error));
  return outcome;
}
