// Names all that a kernel declares ahead of its body.

#include "Signature.h"
#include "dwconv/Dialect/LegalOps.h"
#include "dwconv/Transforms/Legalize/Identifiers.h"
#include "llvm/ADT/SetVector.h"

namespace mlir::dwconv::source {

std::string NameTable::claim(const Twine &hint) {
  std::string stem = toIdentifier(hint.str());
  auto [entry, isNew] = counts.try_emplace(stem);
  if (isNew && !isReservedWord(stem))
    return stem;
  // A number does not make `gl_position` or `texture_size` safe.
  if (entry->second == 0 && isReservedWord(stem + "_1"))
    return claim("v_" + stem);
  unsigned &count = entry->second;
  while (true) {
    std::string name = stem + "_" + std::to_string(++count);
    if (counts.try_emplace(name).second)
      return name;
  }
}

/// Returns the units that `buffer` is accessed as, widest first.
static SmallVector<Type> getUnits(Value buffer) {
  SetVector<Type> used;
  for (Operation *user : buffer.getUsers())
    if (Type unit = getAccessUnit(user))
      used.insert(unit);
  // A binding is declared even if nothing reads it.
  if (used.empty())
    used.insert(IntegerType::get(buffer.getContext(), 32));
  SmallVector<Type> units(used.begin(), used.end());
  llvm::sort(units, [](Type a, Type b) {
    return std::pair(getByteSize(a), SourceType::get(a, Kind::Uint).kind) >
           std::pair(getByteSize(b), SourceType::get(b, Kind::Uint).kind);
  });
  return units;
}

static Resource describeBuffer(Value buffer, const KernelBinding *binding,
                               const Twine &hint, NameTable &names) {
  Resource resource{buffer, binding, names.claim(hint)};
  resource.hasAtomics =
      llvm::any_of(buffer.getUsers(), llvm::IsaPred<WriteBitsOp>);
  for (Type unit : getUnits(buffer))
    resource.views.push_back(
        {resource.views.empty()
             ? resource.name
             : names.claim(resource.name + "_by" + Twine(getByteSize(unit))),
         unit, SourceType::get(unit, Kind::Uint)});
  return resource;
}

Signature::Signature(gpu::GPUFuncOp kernel, const KernelInterface &interface,
                     NameTable &names)
    : interface(interface), target(getTarget(kernel)) {
  names.claim(interface.entry);
  for (const KernelBinding &binding : interface.bindings) {
    Value value = kernel.getArgument(binding.argument);
    resources.push_back(
        binding.texture
            ? Resource{value, &binding, names.claim(binding.name + "_image")}
            : describeBuffer(value, &binding, binding.name + "_data", names));
  }
  for (Value array : kernel.getWorkgroupAttributions()) {
    auto named = dyn_cast<NameLoc>(array.getLoc());
    resources.push_back(describeBuffer(
        array, nullptr, named ? named.getName().getValue() : "staged", names));
  }
  for (const KernelParameter &slot : interface.parameters)
    parameters.push_back({&slot,
                          names.claim(slot.name),
                          {slot.isFloat ? Kind::Float : Kind::Int}});
}

const Resource &Signature::getResource(Value value) const {
  return *llvm::find_if(
      resources, [&](const Resource &each) { return each.value == value; });
}

const View &Signature::getView(Operation *access) const {
  Type unit = getAccessUnit(access);
  return *llvm::find_if(getResource(access->getOperand(0)).views,
                        [&](const View &view) { return view.unit == unit; });
}

} // namespace mlir::dwconv::source
