// Reads layouts by name, and places elements by them.

#include "dwconv/Reference/Placement.h"
#include "dwconv/Reference/Errors.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;

llvm::Expected<StorageOrder> StorageOrder::parse(StringRef name,
                                                 unsigned rank) {
  StorageOrder order;
  std::string letters;
  if (StringRef list = name; list.consume_front("texture(")) {
    order.block = 4;
    for (StringRef coordinate : llvm::split(list.rtrim(')'), ',')) {
      coordinate = coordinate.trim(" _");
      letters.insert(0, coordinate.str());
      order.coordinateRanks.push_back(coordinate.size());
    }
  } else if (name.ends_with("4") || name.ends_with("8")) {
    order.block = name.back() - '0';
    letters = name.drop_back();
  } else {
    order.dims = llvm::to_vector(llvm::seq(rank));
    return order;
  }

  std::string logical;
  llvm::copy_if(StringRef("ncidhw"), std::back_inserter(logical),
                [&](char axis) { return llvm::is_contained(letters, axis); });
  if (letters.size() != rank || logical.size() != rank ||
      !llvm::is_contained(logical, 'c'))
    return formatError("expected a layout of {0} axes, got '{1}'", rank, name);
  for (char axis : letters)
    order.dims.push_back(logical.find(axis));
  order.blockedDim = logical.find('c');
  return order;
}

SmallVector<int64_t>
StorageOrder::getPhysicalShape(ArrayRef<int64_t> shape) const {
  SmallVector<int64_t> physical;
  for (unsigned dim : dims)
    physical.push_back(dim == blockedDim ? (shape[dim] + block - 1) / block
                                         : shape[dim]);
  if (blockedDim)
    physical.push_back(block);
  return physical;
}

Placement::Placement(const StorageOrder &order, ArrayRef<int64_t> shape,
                     ArrayRef<int64_t> strides, int64_t start)
    : start(start), steps(shape.size()) {
  if (llvm::is_contained(shape, 0))
    return;
  for (auto [dim, stride] : llvm::zip(order.dims, strides))
    for (int64_t at = 0; at < shape[dim]; ++at)
      steps[dim].push_back(dim == order.blockedDim
                               ? (at / order.block * stride) +
                                     (at % order.block * strides.back())
                               : at * stride);
}

SmallVector<int64_t> mlir::dwconv::getRowMajorStrides(ArrayRef<int64_t> shape) {
  SmallVector<int64_t> strides(shape.size());
  int64_t stride = 1;
  for (size_t dim = shape.size(); dim-- > 0; stride *= shape[dim])
    strides[dim] = stride;
  return strides;
}

SmallVector<int64_t> mlir::dwconv::getRowMajorPosition(ArrayRef<int64_t> shape,
                                                       int64_t index) {
  SmallVector<int64_t> position(shape.size());
  for (size_t dim = shape.size(); dim-- > 0; index /= shape[dim])
    position[dim] = index % shape[dim];
  return position;
}
