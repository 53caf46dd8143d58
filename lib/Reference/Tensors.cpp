// Lazy tensors that hold elements, or take them from other tensors.

#include "Tensors.h"
#include "dwconv/Reference/Placement.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::reference;

namespace {

/// Computes each element by a function of its index.
template <typename Function>
class DerivedTensor final : public LazyTensor {
public:
  DerivedTensor(ArrayRef<int64_t> shape, dwconv_element_type type,
                Function function, const HostTensor *exact)
      : LazyTensor(shape, type), function(std::move(function)), exact(exact) {}

  Estimate get(int64_t index) override { return function(index); }
  const HostTensor *getExact() const override { return exact; }

private:
  Function function;
  const HostTensor *exact;
};

} // namespace

template <typename Function>
static LazyTensorPtr derive(ArrayRef<int64_t> shape, dwconv_element_type type,
                            Function function,
                            const HostTensor *exact = nullptr) {
  return std::make_shared<DerivedTensor<Function>>(shape, type,
                                                   std::move(function), exact);
}

template <typename Pointer>
static LazyTensorPtr holdTensor(const Pointer &tensor) {
  return derive(
      tensor->getShape(), tensor->getType(),
      [tensor](int64_t index) { return Estimate::exactly(tensor->get(index)); },
      &*tensor);
}

LazyTensorPtr reference::borrowTensor(const HostTensor &tensor) {
  return holdTensor(&tensor);
}

LazyTensorPtr reference::ownTensor(HostTensor tensor) {
  return holdTensor(std::make_shared<HostTensor>(std::move(tensor)));
}

LazyTensorPtr reference::makeSplat(ArrayRef<int64_t> shape,
                                   dwconv_element_type type, Estimate element) {
  return derive(shape, type, [element](int64_t) { return element; });
}

LazyTensorPtr reference::reshape(const LazyTensorPtr &source,
                                 ArrayRef<int64_t> shape) {
  return derive(
      shape, source->getType(),
      [source](int64_t index) { return source->get(index); },
      source->getExact());
}

LazyTensorPtr reference::makeStrided(const LazyTensorPtr &source,
                                     ArrayRef<int64_t> shape,
                                     ArrayRef<int64_t> strides, int64_t start) {
  return derive(shape, source->getType(),
                [source, start, shape = llvm::to_vector(shape),
                 strides = llvm::to_vector(strides)](int64_t index) {
                  int64_t from = start;
                  for (auto [at, stride] : llvm::zip_equal(
                           getRowMajorPosition(shape, index), strides))
                    from += at * stride;
                  return source->get(from);
                });
}

LazyTensorPtr reference::concatenate(const LazyTensorPtr &first,
                                     const LazyTensorPtr &second,
                                     unsigned dim) {
  auto shape = llvm::to_vector(first->getShape());
  shape[dim] += second->getShape()[dim];
  int64_t firstRun = llvm::product_of(first->getShape().drop_front(dim));
  int64_t secondRun = llvm::product_of(second->getShape().drop_front(dim));
  return derive(shape, first->getType(), [=](int64_t index) {
    int64_t outer = index / (firstRun + secondRun);
    int64_t inner = index % (firstRun + secondRun);
    return inner < firstRun
               ? first->get((outer * firstRun) + inner)
               : second->get((outer * secondRun) + inner - firstRun);
  });
}

LazyTensorPtr reference::memoize(const LazyTensorPtr &source) {
  if (source->getExact())
    return source;
  constexpr int64_t kPageSize = 16;
  using Page = std::array<std::optional<Estimate>, kPageSize>;
  std::vector<std::unique_ptr<Page>> pages((source->size() / kPageSize) + 1);
  return derive(source->getShape(), source->getType(),
                [source, pages = std::move(pages)](int64_t index) mutable {
                  std::unique_ptr<Page> &page = pages[index / kPageSize];
                  if (!page)
                    page = std::make_unique<Page>();
                  std::optional<Estimate> &element = (*page)[index % kPageSize];
                  if (!element)
                    element = source->get(index);
                  return *element;
                });
}

llvm::Expected<HostTensor> LazyTensor::materialize() {
  llvm::Expected<HostTensor> tensor = HostTensor::create(shape, type);
  if (!tensor)
    return tensor.takeError();
  for (int64_t index = 0; index < tensor->size(); ++index)
    tensor->set(index, get(index).value);
  return tensor;
}

SmallVector<Axis> reference::getDimensionAxes(LayoutAttr layout) {
  if (layout.isPlain())
    return llvm::to_vector(layout.getOrder());
  return llvm::filter_to_vector(ArrayRef(kAxes),
                                [&](Axis axis) { return layout.has(axis); });
}

AxisView::AxisView(LazyTensorPtr source, LayoutAttr layout)
    : tensor(std::move(source)) {
  for (auto [axis, extent, stride] :
       llvm::zip_equal(getDimensionAxes(layout), tensor->getShape(),
                       getRowMajorStrides(tensor->getShape()))) {
    extents[axis] = extent;
    strides[axis] = stride;
  }
}

int64_t AxisView::getIndex(const PerAxis<int64_t> &position) const {
  int64_t index = 0;
  for (Axis axis : kAxes)
    index += position[axis] * strides[axis];
  return index;
}
