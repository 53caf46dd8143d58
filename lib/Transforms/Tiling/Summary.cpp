// Says in words what a kernel computes.

#include "Signature.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::tiling;

static std::string spell(int64_t size) {
  return ShapedType::isDynamic(size) ? "?" : std::to_string(size);
}

static StringRef nameOperation(const Problem &problem) {
  if (!problem.filter)
    return "Copy between layouts";
  if (llvm::any_of(problem.window, [](const Window &window) {
        return window.inputDilation > 1;
      }))
    return "Transposed convolution";
  return problem.getTaps()[Axis::GroupInput] > 1 ? "Grouped convolution"
                                                 : "Depthwise convolution";
}

SmallVector<std::string> tiling::summarize(const Problem &problem,
                                           ScheduleAttr schedule,
                                           AffineMap grid) {
  SmallVector<Axis> axes =
      llvm::filter_to_vector(ArrayRef(kSpatialAxes), [&](Axis axis) {
        return problem.input.layout.has(axis);
      });
  auto spellWindow = [&](int64_t Window::*field) {
    return llvm::join(llvm::map_to_vector(axes,
                                          [&](Axis axis) {
                                            return spell(problem.window[axis].*
                                                         field);
                                          }),
                      "x");
  };
  SmallVector<std::string> lines = {nameOperation(problem).str()};
  if (problem.filter)
    lines.back() += ": stride " + spellWindow(&Window::stride) + ", dilation " +
                    spellWindow(&Window::dilation) + ", leading pad " +
                    spellWindow(&Window::low);

  for (auto [operand, name] :
       llvm::zip_equal(problem.getOperands(), getBindingNames(problem))) {
    llvm::raw_string_ostream line(lines.emplace_back());
    line << name << ": " << operand->elementType << " in "
         << operand->layout.getName();
    for (Axis axis : operand->layout.getTypeAxes())
      line << ", " << stringifyAxis(axis) << " = "
           << spell(operand->extents[axis]);
  }
  if (!problem.epilogue.empty())
    lines.push_back("epilogue: " +
                    llvm::join(llvm::map_range(problem.epilogue,
                                               [](OperationName op) {
                                                 return op.stripDialect();
                                               }),
                               ", "));
  if (grid.isConstant())
    lines.push_back(
        "grid: " +
        llvm::join(llvm::map_to_vector(grid.getConstantResults(), spell),
                   " x ") +
        " workgroups");
  else
    lines.emplace_back("grid: a function of the sizes, given in the manifest");
  llvm::raw_string_ostream(lines.emplace_back()) << schedule;
  return lines;
}
