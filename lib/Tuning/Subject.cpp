// Prepares a workload on the host, and compiles it under given schedules.

#include "Subject.h"
#include "dwconv/Layers/Arguments.h"
#include "dwconv/Layers/Diagnostics.h"
#include "dwconv/Transforms/Scheduling/Schedules.h"
#include "dwconv/Tuning/Passes.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CrashRecoveryContext.h"

using namespace mlir;
using namespace mlir::dwconv;

std::string dwconv::toBytecode(ModuleOp module) {
  std::string bytecode;
  llvm::raw_string_ostream os(bytecode);
  // Only a request for an older version of the format can fail.
  (void)writeBytecodeToFile(module, os);
  return bytecode;
}

llvm::Expected<OwningOpRef<ModuleOp>> dwconv::fromBytecode(MLIRContext &context,
                                                           StringRef bytecode) {
  ErrorCollector errors(context);
  OwningOpRef<ModuleOp> module =
      parseSourceString<ModuleOp>(bytecode, &context);
  if (!module)
    return errors.takeError();
  return module;
}

SmallVector<Operation *> dwconv::getScheduledOps(Operation *root) {
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (isa<ConvOp, PackOp, UnpackOp>(op))
      ops.push_back(op);
  });
  return ops;
}

static StorageOrder getStorageOrder(Type type, size_t rank) {
  auto packed = dyn_cast<PackedType>(type);
  return cantFail(
      StorageOrder::parse(packed ? packed.getLayout().getName() : "", rank));
}

static StoredArgument store(const HostTensor &tensor, Type type) {
  StoredArgument stored{&tensor};
  if (!isa<PackedType>(type))
    return stored;
  StorageOrder order = getStorageOrder(type, tensor.getShape().size());
  SmallVector<int64_t> physical = order.getPhysicalShape(tensor.getShape());
  int64_t width = getElementBytes(tensor.getType());
  stored.packed.resize(llvm::product_of(physical) * width);
  const uint8_t *next = tensor.getBytes().data();
  Placement(order, tensor.getShape(), getRowMajorStrides(physical))
      .forEachOffset([&](int64_t offset) {
        std::copy_n(next, width, &stored.packed[offset * width]);
        next += width;
      });
  return stored;
}

/// Draws the arguments, and asks the reference what they give.
static llvm::Error makeTensors(Subject &subject, LayerFunction &built) {
  if (llvm::Error error =
          makeLayerArguments(built.arguments).moveInto(subject.arguments))
    return error;
  for (auto [tensor, type] :
       llvm::zip_equal(subject.arguments, built.function.getArgumentTypes())) {
    subject.stored.push_back(store(tensor, type));
    subject.bytes += std::ssize(tensor.getBytes());
  }

  llvm::Expected<SmallVector<LazyTensorPtr>> values =
      interpret(built.function, subject.arguments);
  if (!values)
    return values.takeError();
  std::vector<ExpectedResult> results;
  for (auto [tensor, type] :
       llvm::zip_equal(*values, built.function.getResultTypes())) {
    results.push_back(
        {tensor, getStorageOrder(type, tensor->getShape().size())});
    subject.bytes += tensor->size() * getElementBytes(tensor->getType());
  }
  subject.quickCheck = SpotCheck(results, /*spans=*/3, /*samples=*/768);
  subject.fullCheck = SpotCheck(results, /*spans=*/12, /*samples=*/3072);
  return llvm::Error::success();
}

/// Prepares the module, and gives it the database's schedules unless tuning.
static llvm::Error prepareModule(ModuleOp module,
                                 const BenchmarkOptions &options) {
  ErrorCollector errors(*module.getContext());
  auto passes = PassManager::on<ModuleOp>(module.getContext());
  if (!options.tune)
    passes.addPass(
        createApplyTuning({.database = options.compile.tuningDatabase}));
  if (failed(prepare(module, options.compile)) || failed(passes.run(module)))
    return errors.takeError();
  return llvm::Error::success();
}

llvm::Expected<std::shared_ptr<const Subject>>
Subject::create(const Workload &workload, const BenchmarkOptions &options) {
  std::unique_ptr<MLIRContext> context = createContext();
  llvm::Expected<LayerFunction> built = workload.build(*context);
  if (!built)
    return built.takeError();
  if (llvm::Error error = prepareModule(*built->module, options))
    return error;

  auto subject = std::make_shared<Subject>();
  subject->bytecode = toBytecode(*built->module);
  subject->options = options.compile;
  subject->options.tuningDatabase.clear();
  subject->targetName = getTarget(built->function).getName();
  if (llvm::Error error = planContests(built->function, workload, options)
                              .moveInto(subject->contests))
    return error;
  if (llvm::Error error = makeTensors(*subject, *built))
    return error;
  return subject;
}

static llvm::Expected<std::vector<uint8_t>>
compileUnder(const Subject &subject, const Assignment &assignment) {
  std::unique_ptr<MLIRContext> context = createContext();
  auto module = fromBytecode(*context, subject.bytecode);
  if (!module)
    return module.takeError();
  for (auto [op, text] : llvm::zip(getScheduledOps(**module), assignment)) {
    if (text.empty())
      continue;
    llvm::Expected<ScheduleAttr> schedule = parseSchedule(*context, text);
    if (!schedule)
      return schedule.takeError();
    setSchedule(op, *schedule);
  }
  ErrorCollector errors(*context);
  FailureOr<std::vector<uint8_t>> artifact = compile(**module, subject.options);
  if (failed(artifact))
    return errors.takeError();
  return std::move(*artifact);
}

llvm::Expected<Program> Subject::build(const Device &device,
                                       const Assignment &assignment) const {
  // This recovers only in a program that has enabled LLVM's crash recovery.
  std::optional<llvm::Expected<std::vector<uint8_t>>> artifact;
  if (!llvm::CrashRecoveryContext().RunSafely(
          [&] { artifact.emplace(compileUnder(*this, assignment)); }))
    return llvm::createStringError("the compiler crashed");
  if (!*artifact)
    return artifact->takeError();
  llvm::Expected<Program> program = Program::load(device, **artifact);
  if (program)
    if (llvm::Error error = toError(dwconv_program_build(program->get())))
      return error;
  return program;
}
