// Translates legal kernel IR to the spirv dialect. Legalization has left each
// op an instruction of its own, so one walk does it, with no pattern driver.

#include "Globals.h"
#include "Instructions.h"
#include "dwconv/Conversion/ToSPIRV/Passes.h"
#include "dwconv/Dialect/LegalOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace mlir::dwconv {
#define GEN_PASS_DEF_CONVERTTOSPIRVPASS
#include "dwconv/Conversion/ToSPIRV/Passes.h.inc"
} // namespace mlir::dwconv

using namespace mlir;
using namespace mlir::dwconv;
using spirv::BuiltIn;
using spirv::MemorySemantics;
using spirv::Scope;

static Type convertType(Type type) {
  if (type.isIndex())
    return IntegerType::get(type.getContext(), 32);
  auto matrix = dyn_cast<gpu::MMAMatrixType>(type);
  if (!matrix)
    return type;
  using Use = spirv::CooperativeMatrixUseKHR;
  return spirv::CooperativeMatrixType::get(
      matrix.getElementType(), matrix.getShape()[0], matrix.getShape()[1],
      Scope::Subgroup,
      llvm::StringSwitch<Use>(matrix.getOperand())
          .Case("AOp", Use::MatrixA)
          .Case("BOp", Use::MatrixB)
          .Default(Use::MatrixAcc));
}

namespace {

/// The values that stand for an op's results.
using Results = SmallVector<Value, 2>;

class Translator {
public:
  Translator(gpu::GPUFuncOp kernel, Globals &globals)
      : kernel(kernel), globals(globals),
        builder(kernel.getLoc(), kernel.getContext()) {}

  LogicalResult run();

private:
  Value get(Value value) { return values.lookup(value); }
  Results get(ValueRange range) {
    return llvm::map_to_vector<2>(range, [&](Value each) { return get(each); });
  }
  void map(ValueRange from, ValueRange to) {
    for (auto [source, target] : llvm::zip_equal(from, to))
      values[source] = target;
  }
  /// Translates a block, and returns what its terminator yields.
  Results translate(Block &block);
  Results translate(Operation *op);
  Results refuse(Operation *op);

  Value splat(Type type, Value scalar);
  Value extract(Value composite, int64_t index);
  Value convertWidth(Value value, Type type);
  Value getId(BuiltIn builtIn, gpu::Dimension dimension);
  Value getPointer(Operation *access, Value index);

  Value createVariable(Type type);

  Results visit(arith::ConstantOp op);
  Results visit(arith::IndexCastOp op) { return {get(op.getIn())}; }
  Results visit(arith::IndexCastUIOp op) { return {get(op.getIn())}; }
  Results visit(arith::SelectOp op);
  Results visit(arith::MulSIExtendedOp op) {
    return multiplyWide<spirv::SMulExtendedOp>(op);
  }
  Results visit(arith::MulUIExtendedOp op) {
    return multiplyWide<spirv::UMulExtendedOp>(op);
  }
  Results visit(vector::ExtractOp op);
  Results visit(vector::BroadcastOp op) {
    return {splat(op.getType(), get(op.getSource()))};
  }
  Results visit(scf::ForOp op);
  Results visit(scf::IfOp op);
  Results visit(gpu::ThreadIdOp op) {
    return {getId(BuiltIn::LocalInvocationId, op.getDimension())};
  }
  Results visit(gpu::BlockIdOp op) {
    return {getId(BuiltIn::WorkgroupId, op.getDimension())};
  }
  Results visit(gpu::SubgroupIdOp) {
    return {globals.getBuiltIn(BuiltIn::SubgroupId, builder.getI32Type())};
  }
  Results visit(gpu::LaneIdOp) {
    return {globals.getBuiltIn(BuiltIn::SubgroupLocalInvocationId,
                               builder.getI32Type())};
  }
  Results visit(gpu::BarrierOp op);

  Results visit(ReadOp op);
  Results visit(PrefetchOp op);
  Results visit(WriteOp op);
  Results visit(WriteBitsOp op);
  Results visit(UnpackHalvesOp op);
  Results visit(PackHalvesOp op);
  Results visit(LoadTexelOp op);
  Results visit(StoreTexelOp op);
  Results visit(MakeMatrixOp op);
  Results visit(gpu::SubgroupMmaExtractThreadLocalOp op);

  template <typename OpT>
  Results multiplyWide(Operation *op) {
    Value product =
        OpT::create(builder, get(op->getOperand(0)), get(op->getOperand(1)));
    return {extract(product, 0), extract(product, 1)};
  }
  Value construct(ValueRange lanes) {
    return spirv::CompositeConstructOp::create(
        builder, VectorType::get(std::ssize(lanes), lanes.front().getType()),
        lanes);
  }

  gpu::GPUFuncOp kernel;
  Globals &globals;
  ImplicitLocOpBuilder builder;
  DenseMap<Value, Value> values;
  bool hasFailed = false;
};

struct ConvertToSPIRVPass
    : dwconv::impl::ConvertToSPIRVPassBase<ConvertToSPIRVPass> {
  void runOnOperation() override;
};

} // namespace

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

Value Translator::splat(Type type, Value scalar) {
  if (getLaneCount(type) == getLaneCount(scalar.getType()))
    return scalar;
  return construct(SmallVector<Value, 4>(getLaneCount(type), scalar));
}

Value Translator::extract(Value composite, int64_t index) {
  return spirv::CompositeExtractOp::create(
      builder, composite, ArrayRef{static_cast<int32_t>(index)});
}

Value Translator::convertWidth(Value value, Type type) {
  if (value.getType() == type)
    return value;
  // NVIDIA's narrow loads extend by sign, so that costs no further instruction.
  if (type.isInteger())
    return spirv::SConvertOp::create(builder, type, value);
  // A copy of an f16 is never converted.
  if (auto widened = value.getDefiningOp<spirv::FConvertOp>())
    return widened.getOperand();
  return spirv::FConvertOp::create(builder, type, value);
}

Value Translator::getId(BuiltIn builtIn, gpu::Dimension dimension) {
  Type type = VectorType::get(3, builder.getI32Type());
  return extract(globals.getBuiltIn(builtIn, type),
                 llvm::to_underlying(dimension));
}

Results Translator::visit(arith::ConstantOp op) {
  if (auto index = dyn_cast<IntegerAttr>(op.getValue()); op.getType().isIndex())
    return {globals.getConstant(static_cast<int32_t>(index.getInt()))};
  return {globals.getConstant(op.getValue())};
}

// Before SPIR-V 1.4, a condition has as many lanes as its choices.
Results Translator::visit(arith::SelectOp op) {
  return {spirv::SelectOp::create(
      builder, splat(op.getType(), get(op.getCondition())),
      get(op.getTrueValue()), get(op.getFalseValue()))};
}

Results Translator::visit(vector::ExtractOp op) {
  ArrayRef<int64_t> position = op.getStaticPosition();
  if (position.size() != 1 || position.front() < 0)
    return refuse(op);
  return {extract(get(op.getSource()), position.front())};
}

Results Translator::visit(UnpackHalvesOp op) {
  Type pair = VectorType::get(2, builder.getF32Type());
  Results pairs;
  for (Value word : get(op.getWords()))
    pairs.push_back(spirv::GLUnpackHalf2x16Op::create(builder, pair, word));
  if (pairs.size() == 1)
    return pairs;
  return {spirv::CompositeConstructOp::create(builder, op.getType(), pairs)};
}

Results Translator::visit(PackHalvesOp op) {
  return {spirv::GLPackHalf2x16Op::create(builder, op.getType(),
                                          construct(get(op->getOperands())))};
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

Value Translator::getPointer(Operation *access, Value index) {
  return globals.getPointer(builder, access->getOperand(0),
                            getAccessUnit(access), index);
}

Results Translator::visit(ReadOp op) {
  Value unit =
      spirv::LoadOp::create(builder, getPointer(op, get(op.getIndex())));
  return {convertWidth(unit, op.getType())};
}

// Vulkan has no prefetch, and drivers drop a load that nothing uses, even a
// volatile one. So the words decide a branch that is never taken, since grids
// are flat along z.
Results Translator::visit(PrefetchOp op) {
  Type word = builder.getI32Type();
  Value perWord = globals.getConstant(static_cast<int32_t>(
      getByteSize(word) /
      getByteSize(op.getBuffer().getType().getElementType())));
  Value words = globals.getConstant(0);
  for (Value offset : get(op.getOffsets())) {
    Value index = spirv::UDivOp::create(builder, offset, perWord);
    Value loaded = spirv::LoadOp::create(
        builder, globals.getPointer(builder, op.getBuffer(), word, index));
    words = spirv::BitwiseOrOp::create(builder, words, loaded);
  }
  words = spirv::BitwiseAndOp::create(
      builder, words, getId(BuiltIn::WorkgroupId, gpu::Dimension::z));
  Value never =
      spirv::INotEqualOp::create(builder, words, globals.getConstant(0));
  spirv::SelectionOp::createIfThen(
      builder.getLoc(), never,
      [&](OpBuilder &then) {
        spirv::MemoryBarrierOp::create(then, builder.getLoc(), Scope::Workgroup,
                                       MemorySemantics::AcquireRelease |
                                           MemorySemantics::UniformMemory);
      },
      builder);
  return {};
}

Results Translator::visit(WriteOp op) {
  Value pointer = getPointer(op, get(op.getIndex()));
  spirv::StoreOp::create(builder, pointer,
                         convertWidth(get(op.getValue()), op.getUnit()));
  return {};
}

Results Translator::visit(WriteBitsOp op) {
  Value pointer = getPointer(op, get(op.getIndex()));
  // Under Vulkan's memory model, device scope is an optional feature.
  Scope scope = globals.usesMatrices() ? Scope::QueueFamily : Scope::Device;
  if (isShared(op.getBuffer()))
    scope = Scope::Workgroup;
  spirv::AtomicAndOp::create(builder, pointer, scope, MemorySemantics::None,
                             get(op.getKeep()));
  spirv::AtomicOrOp::create(builder, pointer, scope, MemorySemantics::None,
                            get(op.getValue()));
  return {};
}

// MLIR 22 rejects a fetch with a level of detail, and level 0 is the default.
Results Translator::visit(LoadTexelOp op) {
  return {spirv::ImageFetchOp::create(
      builder, op.getType(), globals.getImage(op.getTexture()),
      construct(get(op.getCoordinates())), spirv::ImageOperandsAttr(),
      ValueRange())};
}

Results Translator::visit(StoreTexelOp op) {
  spirv::ImageWriteOp::create(builder, globals.getImage(op.getTexture()),
                              construct(get(op.getCoordinates())),
                              get(op.getValue()), spirv::ImageOperandsAttr(),
                              ValueRange());
  return {};
}

Results Translator::visit(gpu::BarrierOp) {
  MemorySemantics semantics =
      MemorySemantics::AcquireRelease | MemorySemantics::WorkgroupMemory;
  spirv::ControlBarrierOp::create(builder, Scope::Workgroup, Scope::Workgroup,
                                  semantics);
  return {};
}

//===----------------------------------------------------------------------===//
// Matrices
//===----------------------------------------------------------------------===//

Results Translator::visit(MakeMatrixOp op) {
  Results elements;
  for (Value operand : get(op.getElements())) {
    if (operand.getType().isFloat()) {
      elements.push_back(operand);
      continue;
    }
    Value pair = spirv::BitcastOp::create(
        builder, VectorType::get(2, builder.getF16Type()), operand);
    elements.append({extract(pair, 0), extract(pair, 1)});
  }
  Value matrix = spirv::CompositeConstructOp::create(
      builder, convertType(op.getType()), elements.front());
  for (auto [index, element] : llvm::drop_begin(llvm::enumerate(elements)))
    matrix = spirv::CompositeInsertOp::create(
        builder, element, matrix, ArrayRef{static_cast<int32_t>(index)});
  return {matrix};
}

Results Translator::visit(gpu::SubgroupMmaExtractThreadLocalOp op) {
  std::optional<SmallVector<int64_t>> index =
      getConstantIntValues(getAsOpFoldResult(op.getIndices()));
  if (!index || index->size() != 1)
    return refuse(op);
  return {extract(get(op.getMatrix()), index->front())};
}

//===----------------------------------------------------------------------===//
// Control flow
//===----------------------------------------------------------------------===//

Value Translator::createVariable(Type type) {
  constexpr auto kStorage = spirv::StorageClass::Function;
  return spirv::VariableOp::create(globals.getPrologue(), builder.getLoc(),
                                   spirv::PointerType::get(type, kStorage),
                                   kStorage, Value());
}

static Block *addBlock(Region &region, TypeRange types = {}) {
  Block &block = region.emplaceBlock();
  for (Type type : types)
    block.addArgument(type, region.getLoc());
  return &block;
}

Results Translator::visit(scf::ForOp op) {
  auto loop =
      spirv::LoopOp::create(builder, TypeRange(), spirv::LoopControl::None);
  Results state = {get(op.getLowerBound())};
  llvm::append_range(state, get(op.getInitArgs()));
  Block *entry = addBlock(loop.getBody());
  Block *header = addBlock(loop.getBody(), ValueRange(state).getTypes());
  Block *body = addBlock(loop.getBody());
  Block *latch = addBlock(loop.getBody());
  Block *exit = addBlock(loop.getBody());
  Value counter = header->getArgument(0);

  builder.setInsertionPointToEnd(entry);
  spirv::BranchOp::create(builder, header, state);
  builder.setInsertionPointToEnd(header);
  Value end = get(op.getUpperBound());
  Value more = op.getUnsignedCmp()
                   ? Value(spirv::ULessThanOp::create(builder, counter, end))
                   : spirv::SLessThanOp::create(builder, counter, end);
  spirv::BranchConditionalOp::create(builder, more, body, ValueRange(), exit,
                                     ValueRange());
  builder.setInsertionPointToEnd(body);
  map(op.getBody()->getArguments(), header->getArguments());
  state = translate(*op.getBody());
  spirv::BranchOp::create(builder, latch);
  builder.setInsertionPointToEnd(latch);
  state.insert(state.begin(),
               spirv::IAddOp::create(builder, counter, get(op.getStep())));
  spirv::BranchOp::create(builder, header, state);
  builder.setInsertionPointToEnd(exit);
  spirv::MergeOp::create(builder);

  // MLIR 22's serializer loses a loop's results, so they leave by variables.
  builder.setInsertionPointToStart(header);
  Results variables;
  for (Value carried : header->getArguments().drop_front()) {
    variables.push_back(createVariable(carried.getType()));
    spirv::StoreOp::create(builder, variables.back(), carried);
  }
  builder.setInsertionPointAfter(loop);
  return llvm::map_to_vector<2>(variables, [&](Value variable) -> Value {
    return spirv::LoadOp::create(builder, variable);
  });
}

Results Translator::visit(scf::IfOp op) {
  SmallVector<Type> types =
      llvm::map_to_vector(op.getResultTypes(), convertType);
  auto selection =
      spirv::SelectionOp::create(builder, types, spirv::SelectionControl::None);
  Block *header = addBlock(selection.getBody());
  Block *yes = addBlock(selection.getBody());
  Block *no = op.elseBlock() ? addBlock(selection.getBody()) : nullptr;
  Block *exit = addBlock(selection.getBody(), types);

  builder.setInsertionPointToEnd(header);
  spirv::BranchConditionalOp::create(builder, get(op.getCondition()), yes,
                                     ValueRange(), no ? no : exit,
                                     ValueRange());
  auto buildBranch = [&](Block *source, Block *target) {
    builder.setInsertionPointToEnd(target);
    Results yielded = translate(*source);
    spirv::BranchOp::create(builder, exit, yielded);
  };
  buildBranch(op.thenBlock(), yes);
  if (no)
    buildBranch(op.elseBlock(), no);
  builder.setInsertionPointToEnd(exit);
  spirv::MergeOp::create(builder, exit->getArguments());
  builder.setInsertionPointAfter(selection);
  return selection.getResults();
}

//===----------------------------------------------------------------------===//
// The walk
//===----------------------------------------------------------------------===//

/// Reports the first such op, and stands in for its results.
Results Translator::refuse(Operation *op) {
  if (!std::exchange(hasFailed, true))
    emitIllegalOp(op);
  return llvm::map_to_vector<2>(op->getResultTypes(), [&](Type type) -> Value {
    return spirv::UndefOp::create(builder, convertType(type));
  });
}

Results Translator::translate(Operation *op) {
  builder.setLoc(op->getLoc());
  if (std::optional<StringRef> name = getInstructionName(op)) {
    OperationState state(op->getLoc(), *name);
    state.addOperands(get(op->getOperands()));
    state.addTypes(convertType(op->getResult(0).getType()));
    return builder.create(state)->getResults();
  }
  return TypeSwitch<Operation *, Results>(op)
      .Case<arith::ConstantOp, arith::IndexCastOp, arith::IndexCastUIOp,
            arith::SelectOp, arith::MulSIExtendedOp, arith::MulUIExtendedOp,
            vector::ExtractOp, vector::BroadcastOp, scf::ForOp, scf::IfOp,
            gpu::ThreadIdOp, gpu::BlockIdOp, gpu::SubgroupIdOp, gpu::LaneIdOp,
            gpu::BarrierOp, gpu::SubgroupMmaExtractThreadLocalOp, ReadOp,
            WriteOp, WriteBitsOp, UnpackHalvesOp, PackHalvesOp, LoadTexelOp,
            StoreTexelOp, MakeMatrixOp, PrefetchOp>(
          [&](auto known) { return visit(known); })
      .Default([&](Operation *other) { return refuse(other); });
}

Results Translator::translate(Block &block) {
  for (Operation &op : block.without_terminator())
    map(op.getResults(), translate(&op));
  return get(block.getTerminator()->getOperands());
}

LogicalResult Translator::run() {
  for (BlockArgument argument : kernel.getArguments())
    if (argument.getType().isIntOrFloat() && !argument.use_empty())
      values[argument] = globals.getParameter(argument);

  // The prologue grows while the body is built, so the two are joined last.
  Block *prologue = globals.getPrologue().getBlock();
  Block *body = addBlock(*prologue->getParent());
  builder.setInsertionPointToEnd(body);
  translate(kernel.front());
  spirv::ReturnOp::create(builder);
  prologue->getOperations().splice(prologue->end(), body->getOperations());
  body->erase();
  globals.finish();
  return failure(hasFailed);
}

static std::string getModuleName(gpu::GPUFuncOp kernel) {
  return (kernel.getName() + ".spirv").str();
}

spirv::ModuleOp dwconv::getSPIRVModule(gpu::GPUFuncOp kernel) {
  return dyn_cast_if_present<spirv::ModuleOp>(SymbolTable::lookupSymbolIn(
      kernel->getParentOp(), getModuleName(kernel)));
}

static LogicalResult convertKernel(gpu::GPUFuncOp kernel) {
  FailureOr<KernelInterface> interface = getKernelInterface(kernel);
  if (failed(interface))
    return failure();
  ImplicitLocOpBuilder builder(kernel.getLoc(), kernel.getContext());
  builder.setInsertionPointAfter(kernel);
  auto module = spirv::ModuleOp::create(
      builder, spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450,
      std::nullopt, StringRef(getModuleName(kernel)));
  Globals globals(kernel, std::move(*interface), module);
  if (failed(Translator(kernel, globals).run()))
    return failure();

  kernel.front().clear();
  builder.setInsertionPointToEnd(&kernel.front());
  gpu::ReturnOp::create(builder);
  return success();
}

void ConvertToSPIRVPass::runOnOperation() {
  if (getTarget(getOperation()).getLanguage() != Language::SPIRV)
    return markAllAnalysesPreserved();
  for (auto kernel : llvm::to_vector(getOperation().getOps<gpu::GPUFuncOp>()))
    if (!getSPIRVModule(kernel) && failed(convertKernel(kernel)))
      return signalPassFailure();
}
