// Draws the arguments of a layer's function.

#include "dwconv/Layers/Arguments.h"
#include "dwconv/Execution/TensorSources.h"

#include <random>

using namespace mlir;
using namespace mlir::dwconv;

llvm::Expected<SmallVector<HostTensor>>
dwconv::makeLayerArguments(ArrayRef<LayerArgument> arguments, uint64_t seed) {
  std::mt19937_64 random(seed);
  SmallVector<HostTensor> tensors;
  for (const LayerArgument &argument : arguments) {
    llvm::Expected<HostTensor> tensor = HostTensor::create(
        argument.shape, *toElementType(argument.elementType));
    if (!tensor)
      return tensor.takeError();
    if (argument.range) {
      auto [low, high] = *argument.range;
      for (int64_t index = 0; index < tensor->size(); ++index) {
        auto step = static_cast<int64_t>(random() % (high - low + 1));
        tensor->set(index, static_cast<double>(low + step));
      }
    } else {
      fillRandom(*tensor, random());
    }
    tensors.push_back(std::move(*tensor));
  }
  return tensors;
}
