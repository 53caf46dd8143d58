// Binds host tensors to a program's arguments, and runs it.

#include "dwconv/Execution/Bindings.h"
#include "DeviceTensor.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;

std::optional<int64_t>
mlir::dwconv::findPoisonedElement(const HostTensor &tensor, int64_t start) {
  StringRef bytes = llvm::toStringRef(tensor.getBytes());
  size_t width = getElementBytes(tensor.getType());
  std::string poison(width, static_cast<char>(getPoisonByte(tensor.getType())));
  for (size_t at = bytes.find(poison.front(), start * width);
       at != StringRef::npos; at = bytes.find(poison.front(), at + 1))
    if (at % width == 0 && bytes.substr(at, width) == poison)
      return at / width;
  return std::nullopt;
}

dwconv_value mlir::dwconv::describeHostTensor(const HostTensor &tensor) {
  dwconv_value value = {};
  value.shape = tensor.getShape().data();
  value.rank = tensor.getShape().size();
  if (value.rank == 0 && isFloatElement(tensor.getType()))
    value.real = static_cast<float>(tensor.get(0));
  else if (value.rank == 0 && tensor.getType() == DWCONV_INDEX)
    std::memcpy(&value.integer, tensor.getBytes().data(),
                sizeof(value.integer));
  else if (value.rank == 0)
    value.integer = static_cast<int64_t>(tensor.get(0));
  return value;
}

Bindings::Bindings() = default;
Bindings::Bindings(Bindings &&) noexcept = default;
Bindings &Bindings::operator=(Bindings &&) noexcept = default;
Bindings::~Bindings() = default;

static llvm::Error checkArguments(ArrayRef<dwconv_value_info> infos,
                                  ArrayRef<HostTensor> arguments) {
  if (arguments.size() != infos.size())
    return formatError("expected {0} inputs, got {1}", infos.size(),
                       arguments.size());
  for (auto [index, info, argument] : llvm::enumerate(infos, arguments))
    if (llvm::Error error =
            checkTensorType(ArrayRef(info.shape, info.rank), info.element_type,
                            argument.getShape(), argument.getType()))
      return withContext("input " + Twine(index), std::move(error));
  return llvm::Error::success();
}

llvm::Expected<Bindings> Bindings::create(const Program &program,
                                          ArrayRef<HostTensor> arguments,
                                          BindingOptions options) {
  const dwconv_function_info &function = program.getInfo();
  ArrayRef argumentInfos(function.arguments, function.argument_count);
  ArrayRef resultInfos(function.results, function.result_count);
  if (llvm::Error error = checkArguments(argumentInfos, arguments))
    return error;
  auto values = llvm::map_to_vector<4>(arguments, describeHostTensor);
  std::vector<dwconv_value_size> argumentSizes(argumentInfos.size());
  std::vector<dwconv_value_size> resultSizes(resultInfos.size());
  if (llvm::Error error = toError(dwconv_program_measure(
          program.get(), program.getFunctionIndex(), values.data(),
          values.size(), argumentSizes.data(), resultSizes.data())))
    return error;

  std::mt19937_64 random(options.viewSeed);
  auto allocate = [&](ArrayRef<dwconv_value_info> infos,
                      ArrayRef<dwconv_value_size> sizes,
                      std::vector<DeviceTensor> &tensors) -> llvm::Error {
    for (auto [info, size] : llvm::zip_equal(infos, sizes))
      if (llvm::Error error =
              DeviceTensor::create(program.getDevice(), info, size,
                                   options.viewSeed ? &random : nullptr)
                  .moveInto(tensors.emplace_back()))
        return error;
    return llvm::Error::success();
  };
  Bindings bindings;
  if (llvm::Error error =
          allocate(argumentInfos, argumentSizes, bindings.arguments))
    return error;
  if (llvm::Error error = allocate(resultInfos, resultSizes, bindings.results))
    return error;
  for (auto [tensor, argument] : llvm::zip_equal(bindings.arguments, arguments))
    if (llvm::Error error = tensor.write(argument))
      return error;
  if (llvm::Error error = bindings.poisonResults())
    return error;
  return bindings;
}

llvm::Expected<Handle<dwconv_call>>
Bindings::prepare(const Program &program, ArrayRef<uint32_t> variants) const {
  auto describe = [](const DeviceTensor &tensor) { return tensor.describe(); };
  auto argumentValues = llvm::map_to_vector<4>(arguments, describe);
  auto resultValues = llvm::map_to_vector<4>(results, describe);
  dwconv_call_desc desc = {.struct_size = sizeof(desc),
                           .function = program.getFunctionIndex(),
                           .arguments = argumentValues.data(),
                           .argument_count = argumentValues.size(),
                           .results = resultValues.data(),
                           .result_count = resultValues.size(),
                           .variants =
                               variants.empty() ? nullptr : variants.data()};
  dwconv_call *call = nullptr;
  if (llvm::Error error =
          toError(dwconv_call_prepare(program.get(), &desc, &call)))
    return error;
  return Handle<dwconv_call>(call);
}

llvm::Error Bindings::poisonResults() {
  for (DeviceTensor &result : results)
    if (llvm::Error error = result.poison())
      return error;
  return llvm::Error::success();
}

llvm::Expected<SmallVector<HostTensor>> Bindings::readResults() const {
  SmallVector<HostTensor> tensors;
  for (auto [index, result] : llvm::enumerate(results)) {
    llvm::Expected<HostTensor> tensor = result.read();
    if (!tensor)
      return withContext("result " + Twine(index), tensor.takeError());
    tensors.push_back(std::move(*tensor));
  }
  return tensors;
}

llvm::Expected<SmallVector<HostTensor>>
mlir::dwconv::runProgram(const Program &program, ArrayRef<HostTensor> arguments,
                         BindingOptions options) {
  llvm::Expected<Bindings> bindings =
      Bindings::create(program, arguments, options);
  if (!bindings)
    return bindings.takeError();
  llvm::Expected<Handle<dwconv_call>> call = bindings->prepare(program);
  if (!call)
    return call.takeError();
  if (llvm::Error error = program.getDevice().run(call->get()).takeError())
    return error;
  return bindings->readResults();
}
