// Numbers a kernel's bindings and lays out its parameters.

#include "dwconv/Transforms/Legalize/KernelInterface.h"
#include "dwconv/Transforms/Legalize/Identifiers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <set>

using namespace mlir;
using namespace mlir::dwconv;

/// The key in an ABI's `bindings` that places the uniform block.
static constexpr StringLiteral kBlockKey = "parameters";
static constexpr uint32_t kParameterBytes = 4;

namespace {

/// Builds a `KernelInterface`, one rule of the ABI at a time.
class InterfaceBuilder {
public:
  explicit InterfaceBuilder(gpu::GPUFuncOp kernel)
      : kernel(kernel), target(getTarget(kernel)),
        abi(kernel->getAttrOfType<AbiAttr>(
            DWConvDialect::AbiAttrHelper::getNameStr())) {
    if (!abi)
      abi = AbiAttr::get(kernel.getContext(), {}, {}, {}, std::nullopt, {});
  }

  FailureOr<KernelInterface> build() {
    if (failed(readSignature()) || failed(nameEntry()) ||
        failed(widenAccess()) || failed(orderParameters()) ||
        failed(chooseParameterMode()) || failed(reserveNumbers()) ||
        failed(assignNumbers()))
      return failure();
    return std::move(result);
  }

private:
  LogicalResult readSignature();
  LogicalResult nameEntry();
  LogicalResult widenAccess();
  LogicalResult orderParameters();
  LogicalResult chooseParameterMode();
  LogicalResult reserveNumbers();
  LogicalResult assignNumbers();

  InFlightDiagnostic error() { return emitError(kernel.getLoc()); }

  KernelBinding *findBinding(StringRef name) {
    auto found = llvm::find_if(result.bindings, [&](const KernelBinding &each) {
      return each.name == name;
    });
    return found == result.bindings.end() ? nullptr : &*found;
  }

  /// The numbers in use by a binding's kind. Only MSL counts textures apart.
  std::set<uint32_t> &getTaken(const KernelBinding *binding) {
    bool isApart =
        binding && binding->texture && target.getLanguage() == Language::MSL;
    return isApart ? takenByTextures : taken;
  }

  /// Returns the number that the ABI gives `name`, or takes the lowest free
  /// one.
  uint32_t takeNumber(StringRef name, std::set<uint32_t> &numbers) {
    if (auto chosen = chosenNumbers.find(name); chosen != chosenNumbers.end())
      return chosen->second;
    uint32_t number = 0;
    while (!numbers.insert(number).second)
      ++number;
    return number;
  }

  gpu::GPUFuncOp kernel;
  TargetAttr target;
  AbiAttr abi;
  KernelInterface result;
  llvm::StringMap<uint32_t> chosenNumbers;
  std::set<uint32_t> taken;
  std::set<uint32_t> takenByTextures;
};

} // namespace

LogicalResult InterfaceBuilder::readSignature() {
  std::optional<ArrayRef<int32_t>> size = kernel.getKnownBlockSize();
  if (!size)
    return error() << "expected a kernel with known_block_size";
  llvm::copy(*size, result.workgroupSize.begin());

  for (auto [index, type] : llvm::enumerate(kernel.getArgumentTypes())) {
    auto position = static_cast<unsigned>(index);
    auto name = kernel.getArgAttrOfType<StringAttr>(
        position, DWConvDialect::kNameAttrName);
    if (!name)
      return error() << "expected argument " << index << " to have "
                     << DWConvDialect::kNameAttrName;
    if (type.isF32() || type.isInteger(32)) {
      result.parameters.push_back({name.str(), position, type.isF32()});
    } else if (isa<MemRefType, TextureType>(type)) {
      bool isWritten =
          !!kernel.getArgAttr(position, DWConvDialect::kWrittenAttrName);
      result.bindings.push_back(
          {name.str(), position, 0, dyn_cast<TextureType>(type),
           isWritten ? KernelAccess::Write : KernelAccess::Read});
    } else {
      return error() << "expected argument " << index
                     << " to be a buffer, a texture, i32 or f32, got " << type;
    }
  }
  return success();
}

static bool isEntryName(StringRef name, Language language) {
  if (language == Language::GLSL)
    return name == "main";
  if (name == "main")
    return language == Language::SPIRV || language == Language::WGSL;
  return !name.empty() && llvm::isAlpha(name.front()) && !name.contains("__") &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; }) &&
         (language == Language::SPIRV || !isReservedWord(name));
}

LogicalResult InterfaceBuilder::nameEntry() {
  Language language = target.getLanguage();
  if (!abi.getEntry()) {
    // The prefix keeps a user's name clear of every built-in function.
    result.entry = language == Language::GLSL
                       ? "main"
                       : toIdentifier("dwconv_" + kernel.getName().str());
    return success();
  }
  result.entry = abi.getEntry().str();
  if (!isEntryName(result.entry, language))
    return error() << "expected an entry name that "
                   << stringifyLanguage(language) << " allows, got "
                   << abi.getEntry();
  return success();
}

LogicalResult InterfaceBuilder::widenAccess() {
  if (!abi.getReadWrite())
    return success();
  for (Attribute entry : abi.getReadWrite()) {
    auto name = dyn_cast<StringAttr>(entry);
    KernelBinding *binding = name ? findBinding(name) : nullptr;
    if (!binding || binding->texture)
      return error() << "expected read_write to name a buffer, got " << entry;
    binding->access = KernelAccess::ReadWrite;
  }
  return success();
}

LogicalResult InterfaceBuilder::orderParameters() {
  if (!abi.getOrder())
    return success();
  std::vector<KernelParameter> own = std::exchange(result.parameters, {});
  llvm::StringSet<> listed;
  for (Attribute entry : abi.getOrder()) {
    auto name = dyn_cast<StringAttr>(entry);
    if (!name || !listed.insert(name).second)
      return error() << "expected order to hold distinct names, got " << entry;
    auto found = llvm::find_if(own, [&](const KernelParameter &parameter) {
      return parameter.name == name.getValue();
    });
    result.parameters.push_back(found == own.end() ? KernelParameter{name.str()}
                                                   : *found);
  }
  for (const KernelParameter &parameter : own)
    if (parameter.argument && !listed.contains(parameter.name) &&
        !kernel.getArgument(*parameter.argument).use_empty())
      return error() << "expected order to list \"" << parameter.name
                     << "\", which the kernel uses";
  return success();
}

/// Returns the ways in which a language takes parameters, its usual one first.
static SmallVector<ParameterMode, 2> getParameterModes(Language language) {
  switch (language) {
  case Language::SPIRV:
  case Language::GLSL:
    return {ParameterMode::PushConstants, ParameterMode::Uniform};
  case Language::MSL:
    return {ParameterMode::Uniform, ParameterMode::Arguments};
  case Language::WGSL:
    return {ParameterMode::Uniform};
  case Language::OpenCL:
    return {ParameterMode::Arguments, ParameterMode::Uniform};
  }
  llvm_unreachable("unknown language");
}

LogicalResult InterfaceBuilder::chooseParameterMode() {
  SmallVector<ParameterMode, 2> modes = getParameterModes(target.getLanguage());
  result.parameterMode = abi.getParameters().value_or(modes.front());
  if (!llvm::is_contained(modes, result.parameterMode))
    return error() << "expected parameters to arrive in a way that "
                   << stringifyLanguage(target.getLanguage()) << " has, got "
                   << stringifyParameterMode(result.parameterMode);

  int64_t bytes = std::ssize(result.parameters) * kParameterBytes;
  if (result.parameterMode != ParameterMode::PushConstants ||
      bytes <= target.getMaxPushBytes())
    return success();
  if (abi.getParameters())
    return error() << "expected at most " << target.getMaxPushBytes()
                   << " bytes of push constants, got " << bytes;
  result.parameterMode = ParameterMode::Uniform;
  return success();
}

/// Returns how many numbers a language has for bindings.
static uint32_t getNumberLimit(Language language) {
  // Metal has 31 buffer slots, and WebGPU 1000 bindings in a group.
  return language == Language::MSL ? 31 : 1000;
}

LogicalResult InterfaceBuilder::reserveNumbers() {
  if (!abi.getBindings())
    return success();
  uint32_t limit = getNumberLimit(target.getLanguage());
  for (NamedAttribute entry : abi.getBindings()) {
    const KernelBinding *binding = findBinding(entry.getName());
    bool isBlock = entry.getName() == kBlockKey &&
                   result.parameterMode == ParameterMode::Uniform;
    if (!binding && !isBlock)
      return error()
             << "expected the name of one of the kernel's bindings, got "
             << entry.getName();
    auto attr = dyn_cast<IntegerAttr>(entry.getValue());
    auto number = static_cast<uint32_t>(
        attr ? attr.getValue().getLimitedValue(limit) : limit);
    if (number == limit || !getTaken(binding).insert(number).second)
      return error() << "expected a number of its own below " << limit
                     << " for " << entry.getName() << ", got "
                     << entry.getValue();
    chosenNumbers[entry.getName()] = number;
  }
  return success();
}

LogicalResult InterfaceBuilder::assignNumbers() {
  for (KernelBinding &binding : result.bindings)
    binding.number = takeNumber(binding.name, getTaken(&binding));
  if (result.parameterMode == ParameterMode::Uniform &&
      !result.parameters.empty())
    result.parameterNumber = takeNumber(kBlockKey, taken);

  uint32_t offset = 0;
  for (KernelParameter &parameter : result.parameters) {
    parameter.location = result.parameterMode == ParameterMode::Arguments
                             ? takeNumber(/*name=*/{}, taken)
                             : offset;
    offset += kParameterBytes;
  }

  // OpenCL's numbers are positions in a list of arguments, which has no gaps.
  size_t limit = target.getLanguage() == Language::OpenCL
                     ? taken.size()
                     : getNumberLimit(target.getLanguage());
  if (!taken.empty() && *taken.rbegin() >= limit)
    return error() << "expected argument numbers below " << limit << ", got "
                   << *taken.rbegin();
  return success();
}

FailureOr<KernelInterface> dwconv::getKernelInterface(gpu::GPUFuncOp kernel) {
  return InterfaceBuilder(kernel).build();
}
