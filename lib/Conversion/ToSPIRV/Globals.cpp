// The variables, capabilities and entry point of one kernel's SPIR-V module.

#include "Globals.h"
#include "dwconv/Dialect/LegalOps.h"
#include "dwconv/Transforms/Legalize/Identifiers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::dwconv;
using spirv::Capability;
using spirv::Decoration;
using spirv::Extension;
using spirv::StorageClass;

static spirv::FuncOp createFunction(spirv::ModuleOp module, StringRef name) {
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  return spirv::FuncOp::create(builder, module.getLoc(), name,
                               builder.getFunctionType({}, {}));
}

Globals::Globals(gpu::GPUFuncOp kernel, KernelInterface interface,
                 spirv::ModuleOp module)
    : kernel(kernel), interface(std::move(interface)), module(module),
      function(createFunction(module, this->interface.entry)), symbols(module),
      prologue(OpBuilder::atBlockEnd(function.addEntryBlock())),
      hasMatrices(dwconv::usesMatrices(kernel)) {
  capabilities.insert(Capability::Shader);
}

spirv::GlobalVariableOp Globals::declare(const Twine &name, Type type,
                                         StorageClass storage) {
  OpBuilder builder(module.getContext());
  auto variable = spirv::GlobalVariableOp::create(
      builder, kernel.getLoc(), spirv::PointerType::get(type, storage),
      toIdentifier(name.str()));
  symbols.insert(variable, function->getIterator());
  return variable;
}

Value Globals::addressOf(spirv::GlobalVariableOp variable) {
  return spirv::AddressOfOp::create(prologue, kernel.getLoc(), variable);
}

void Globals::bind(spirv::GlobalVariableOp variable, uint32_t number) {
  variable.setDescriptorSet(0);
  variable.setBinding(number);
}

const KernelBinding &Globals::getBinding(Value argument) const {
  return *llvm::find_if(interface.bindings, [&](const KernelBinding &binding) {
    return binding.argument == cast<BlockArgument>(argument).getArgNumber();
  });
}

Value Globals::getConstant(TypedAttr value) {
  Value &cached = constants[value];
  if (!cached)
    cached = spirv::ConstantOp::create(prologue, kernel.getLoc(),
                                       value.getType(), value);
  return cached;
}

Value Globals::getConstant(int32_t value) {
  return getConstant(prologue.getI32IntegerAttr(value));
}

Value Globals::getBuiltIn(spirv::BuiltIn builtIn, Type type) {
  Value &cached = builtIns[builtIn];
  if (cached)
    return cached;
  if (builtIn == spirv::BuiltIn::SubgroupId ||
      builtIn == spirv::BuiltIn::SubgroupLocalInvocationId)
    capabilities.insert(Capability::GroupNonUniform);
  StringRef name = spirv::stringifyBuiltIn(builtIn);
  spirv::GlobalVariableOp variable = declare(name, type, StorageClass::Input);
  variable.setBuiltIn(name);
  inputs.push_back(SymbolRefAttr::get(variable));
  return cached = spirv::LoadOp::create(prologue, kernel.getLoc(),
                                        addressOf(variable));
}

/// Returns an interface block whose members all have `decorations`.
static Type getBlockType(ArrayRef<Type> members, ArrayRef<uint32_t> offsets,
                         ArrayRef<Decoration> decorations = {}) {
  auto unit = UnitAttr::get(members.front().getContext());
  SmallVector<spirv::StructType::MemberDecorationInfo> onMembers;
  for (uint32_t member = 0; member < members.size(); ++member)
    for (Decoration decoration : decorations)
      onMembers.emplace_back(member, decoration, unit);
  return spirv::StructType::get(members, offsets, onMembers,
                                {{Decoration::Block, unit}});
}

Value Globals::declareParameters() {
  SmallVector<Type> members;
  SmallVector<uint32_t> offsets;
  for (const KernelParameter &parameter : interface.parameters) {
    members.push_back(parameter.isFloat ? Type(prologue.getF32Type())
                                        : prologue.getI32Type());
    offsets.push_back(parameter.location);
  }
  bool isUniform = interface.parameterMode == ParameterMode::Uniform;
  spirv::GlobalVariableOp variable =
      declare("parameters", getBlockType(members, offsets),
              isUniform ? StorageClass::Uniform : StorageClass::PushConstant);
  if (isUniform)
    bind(variable, interface.parameterNumber);
  return addressOf(variable);
}

Value Globals::getParameter(BlockArgument parameter) {
  if (!parameters)
    parameters = declareParameters();
  auto found =
      llvm::find_if(interface.parameters, [&](const KernelParameter &each) {
        return each.argument == parameter.getArgNumber();
      });
  Value member =
      getConstant(static_cast<int32_t>(found - interface.parameters.begin()));
  Location location = parameter.getLoc();
  return spirv::LoadOp::create(
      prologue, location,
      spirv::AccessChainOp::create(prologue, location, parameters, member));
}

Value Globals::getImage(Value texture) {
  Value &cached = images[texture];
  if (cached)
    return cached;
  const KernelBinding &binding = getBinding(texture);
  bool isRead = binding.access == KernelAccess::Read;
  spirv::ImageFormat format = binding.texture.getElementType().isF16()
                                  ? spirv::ImageFormat::Rgba16f
                                  : spirv::ImageFormat::Rgba32f;
  Type type = spirv::ImageType::get(
      prologue.getF32Type(),
      binding.texture.getRank() == 2 ? spirv::Dim::Dim2D : spirv::Dim::Dim3D,
      spirv::ImageDepthInfo::NoDepth, spirv::ImageArrayedInfo::NonArrayed,
      spirv::ImageSamplingInfo::SingleSampled,
      isRead ? spirv::ImageSamplerUseInfo::NeedSampler
             : spirv::ImageSamplerUseInfo::NoSampler,
      isRead ? spirv::ImageFormat::Unknown : format);
  spirv::GlobalVariableOp variable =
      declare(binding.name, type, StorageClass::UniformConstant);
  bind(variable, binding.number);
  if (!isRead)
    variable->setAttr("non_readable", prologue.getUnitAttr());
  return cached = spirv::LoadOp::create(prologue, kernel.getLoc(),
                                        addressOf(variable));
}

Value Globals::declareBuffer(Value buffer, Type unit) {
  auto unitBytes = static_cast<unsigned>(getByteSize(unit));
  if (unitBytes == 2)
    capabilities.insert(Capability::StorageBuffer16BitAccess);
  if (unitBytes == 1) {
    capabilities.insert(Capability::StorageBuffer8BitAccess);
    extensions.insert(Extension::SPV_KHR_8bit_storage);
  }

  const KernelBinding &binding = getBinding(buffer);
  SmallVector<Decoration, 1> decorations;
  if (binding.access == KernelAccess::Read)
    decorations.push_back(Decoration::NonWritable);
  else if (binding.access == KernelAccess::Write &&
           llvm::none_of(buffer.getUsers(), llvm::IsaPred<WriteBitsOp>))
    decorations.push_back(Decoration::NonReadable);
  spirv::GlobalVariableOp variable =
      declare(binding.name,
              getBlockType(spirv::RuntimeArrayType::get(unit, unitBytes), 0,
                           decorations),
              StorageClass::StorageBuffer);
  bind(variable, binding.number);
  // Views of one buffer share bytes only if they are both read.
  variable->setAttr("restrict", prologue.getUnitAttr());
  if (binding.access == KernelAccess::Read)
    variable->setAttr("non_writable", prologue.getUnitAttr());
  return addressOf(variable);
}

Value Globals::declareSharedArray(Value buffer, Type unit) {
  if (unit.isF16())
    capabilities.insert(Capability::Float16);
  auto named = dyn_cast<NameLoc>(buffer.getLoc());
  return addressOf(
      declare(named ? named.getName().getValue() : "shared",
              spirv::ArrayType::get(unit, getUnitCount(buffer, unit)),
              StorageClass::Workgroup));
}

Value Globals::getPointer(ImplicitLocOpBuilder &builder, Value buffer,
                          Type unit, Value index) {
  Value &view = views[{buffer, unit}];
  if (!view)
    view = isShared(buffer) ? declareSharedArray(buffer, unit)
                            : declareBuffer(buffer, unit);
  if (isShared(buffer))
    return spirv::AccessChainOp::create(builder, view, index);
  return spirv::AccessChainOp::create(builder, view,
                                      ValueRange{getConstant(0), index});
}

void Globals::finish() {
  auto builder =
      ImplicitLocOpBuilder::atBlockEnd(kernel.getLoc(), module.getBody());
  spirv::EntryPointOp::create(builder, spirv::ExecutionModel::GLCompute,
                              function, inputs);
  spirv::ExecutionModeOp::create(
      builder, function, spirv::ExecutionMode::LocalSize,
      llvm::to_vector_of<int32_t>(interface.workgroupSize));
  if (getTarget(kernel).has(Feature::PreserveNaN)) {
    capabilities.insert(Capability::SignedZeroInfNanPreserve);
    extensions.insert(Extension::SPV_KHR_float_controls);
    spirv::ExecutionModeOp::create(
        builder, function, spirv::ExecutionMode::SignedZeroInfNanPreserve,
        ArrayRef<int32_t>{32});
  }
  if (hasMatrices) {
    module.setMemoryModel(spirv::MemoryModel::Vulkan);
    capabilities.insert_range(std::array{Capability::CooperativeMatrixKHR,
                                         Capability::Float16,
                                         Capability::VulkanMemoryModel});
    extensions.insert(Extension::SPV_KHR_cooperative_matrix);
    extensions.insert(Extension::SPV_KHR_vulkan_memory_model);
  }
  module.setVceTripleAttr(spirv::VerCapExtAttr::get(
      spirv::Version::V_1_3, capabilities.getArrayRef(),
      extensions.getArrayRef(), module.getContext()));
}
