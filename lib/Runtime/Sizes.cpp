// Binds a function's symbols, checks what its caller gave, and sizes tensors.

#include "Sizes.h"

#include "Support.h"

#include <algorithm>

namespace mlir::dwconv::runtime {

using namespace artifact;

Status getCount(Checked value, const char *what, uint64_t &out) {
  if (!value)
    return fail(DWCONV_INVALID_ARGUMENT, "cannot compute ", what,
                ": it overflows 64 bits or divides by zero");
  if (*value < 0)
    return fail(DWCONV_INVALID_ARGUMENT, "expected ", what,
                " of zero or more, got ", *value);
  out = *value;
  return DWCONV_OK;
}

Status measure(const StorageT &storage, const Values &values,
               StorageSize &out) {
  if (storage.kind == StorageKind::Buffer)
    return getCount(values[storage.byteSize], "a size", out.bytes);

  out.texture.storage = static_cast<dwconv_storage>(storage.kind);
  out.texture.format = static_cast<dwconv_texture_format>(storage.format);
  Checked bytes = byteWidth(storage.format);
  std::array ids = toArray(storage.extent);
  for (size_t axis = 0; axis < ids.size(); ++axis) {
    uint64_t texels = 0;
    DWCONV_TRY(getCount(values[ids[axis]], "a texture extent", texels));
    DWCONV_TRY(checkLimit(texels, UINT32_MAX, "texels along an axis"));
    out.texture.extent[axis] = texels;
    bytes = apply(ExprOp::Mul, bytes, values[ids[axis]]);
  }
  return getCount(bytes, "a size", out.bytes);
}

std::string Operand::describe() const {
  return concat(isResult ? "result " : "argument ", position);
}

Status Sizes::solve(const ArtifactT &contents, const FunctionT &function,
                    std::span<const dwconv_value> arguments,
                    std::span<const dwconv_value> results) {
  if (arguments.size() != function.arguments.size())
    return fail(DWCONV_INVALID_ARGUMENT, "expected ", function.arguments.size(),
                " arguments, got ", arguments.size());
  if (results.size() != function.results.size())
    return fail(DWCONV_INVALID_ARGUMENT, "expected ", function.results.size(),
                " results, got ", results.size());
  for (size_t i = 0; i < arguments.size(); ++i)
    operands.push_back({function.arguments[i].get(), &arguments[i], false, i});
  for (size_t i = 0; i < results.size(); ++i)
    operands.push_back({function.results[i].get(), &results[i], true, i});

  table = contents.expressions;
  symbols.resize(function.symbols.size());
  DWCONV_TRY(forEachOperand(&Sizes::bindGiven));
  // A view's default strides follow from its extents, so they take a second
  // pass.
  values = evaluate(table, symbols);
  DWCONV_TRY(forEachOperand(&Sizes::bindView));
  values = evaluate(table, symbols);

  DWCONV_TRY(forEachOperand(&Sizes::checkGiven));
  for (const auto &precondition : function.preconditions) {
    Checked holds = values[precondition->condition];
    if (holds.value_or(0) == 0)
      return fail(DWCONV_INVALID_ARGUMENT, precondition->message,
                  holds ? ""
                        : " (its arithmetic overflows or divides by zero)");
  }
  return forEachOperand(&Sizes::measureOperand);
}

Status Sizes::forEachOperand(Status (Sizes::*step)(Operand &)) {
  for (Operand &operand : operands)
    if (Status status = (this->*step)(operand); status != DWCONV_OK)
      return within(status, operand.describe());
  return DWCONV_OK;
}

/// The first value for a symbol wins; `checkGiven` refuses later ones that
/// differ.
void Sizes::bind(ExprId id, Checked value) {
  uint64_t index = table[id].value();
  if (table[id].op() == ExprOp::Symbol && index < symbols.size() &&
      !symbols[index])
    symbols[index] = value;
}

Status Sizes::bindGiven(Operand &operand) {
  const ValueT &declared = *operand.declared;
  const dwconv_value &given = *operand.given;
  if (!declared.storage) {
    if (declared.elementType == ElementType::I32 &&
        given.integer != static_cast<int32_t>(given.integer))
      return fail(DWCONV_INVALID_ARGUMENT, "expected an i32, got ",
                  given.integer);
    if (declared.symbol)
      bind(*declared.symbol, given.integer);
    return DWCONV_OK;
  }
  if (!given.shape)
    return DWCONV_OK;
  if (given.rank != declared.shape.size())
    return fail(DWCONV_INVALID_ARGUMENT, "expected rank ",
                declared.shape.size(), ", got ", given.rank);
  for (uint32_t axis = 0; axis < given.rank; ++axis) {
    uint64_t extent = 0;
    DWCONV_TRY(getCount(given.shape[axis], "an extent", extent));
    bind(declared.shape[axis], given.shape[axis]);
  }
  return DWCONV_OK;
}

Status Sizes::bindView(Operand &operand) {
  const ValueT &declared = *operand.declared;
  const dwconv_value &given = *operand.given;
  if (!declared.view && (given.element_offset != 0 || given.strides))
    return fail(DWCONV_INVALID_ARGUMENT,
                "expected no element offset or strides, since the function "
                "was not compiled to take a view here");
  if (!declared.view)
    return DWCONV_OK;
  bind(declared.view->offset, given.element_offset);
  Checked dense = 1;
  for (size_t axis = declared.physicalShape.size(); axis-- > 0;) {
    bind(declared.view->strides[axis],
         given.strides ? given.strides[axis] : dense);
    dense = apply(ExprOp::Mul, dense, values[declared.physicalShape[axis]]);
  }
  return DWCONV_OK;
}

Status Sizes::checkGiven(Operand &operand) {
  const ValueT &declared = *operand.declared;
  const dwconv_value &given = *operand.given;
  if (!declared.storage && declared.symbol)
    if (Checked bound = values[*declared.symbol];
        bound && bound != given.integer)
      return fail(DWCONV_INVALID_ARGUMENT, "expected ", *bound, ", got ",
                  given.integer);
  for (size_t axis = 0; axis < declared.shape.size(); ++axis) {
    ExprId id = declared.shape[axis];
    Checked extent = values[id];
    if (!extent && table[id].op() == ExprOp::Symbol)
      return fail(DWCONV_INVALID_ARGUMENT, "expected a shape, since dimension ",
                  axis, " is dynamic");
    if (extent && given.shape && extent != given.shape[axis])
      return fail(DWCONV_INVALID_ARGUMENT, "expected dimension ", axis,
                  " to be ", *extent, ", got ", given.shape[axis]);
  }
  return DWCONV_OK;
}

Status Sizes::getShape(const std::vector<ExprId> &ids, uint32_t &rank,
                       std::span<int64_t> extents) const {
  for (ExprId id : ids) {
    uint64_t extent = 0;
    DWCONV_TRY(getCount(values[id], "an extent", extent));
    extents[rank++] = static_cast<int64_t>(extent);
  }
  return DWCONV_OK;
}

Status Sizes::measureOperand(Operand &operand) {
  const ValueT &declared = *operand.declared;
  if (!declared.storage)
    return DWCONV_OK;
  dwconv_value_size &size = operand.size;
  DWCONV_TRY(getShape(declared.shape, size.rank, size.shape));
  DWCONV_TRY(getShape(declared.physicalShape, size.physical_rank,
                      size.physical_shape));
  StorageSize storage;
  DWCONV_TRY(measure(*declared.storage, values, storage));
  size.texture = storage.texture;
  operand.spanBytes = size.bytes = storage.bytes;
  return declared.view && size.bytes != 0 ? measureSpan(operand) : DWCONV_OK;
}

Status Sizes::measureSpan(Operand &operand) {
  const ViewT &view = *operand.declared->view;
  uint64_t count = 0;
  Checked last = values[view.offset];
  DWCONV_TRY(getCount(last, "an element offset", count));
  for (size_t axis = 0; axis < view.strides.size(); ++axis) {
    Checked stride = values[view.strides[axis]];
    DWCONV_TRY(getCount(stride, "a stride", count));
    int64_t steps = operand.size.physical_shape[axis] - 1;
    last = apply(ExprOp::Add, last, apply(ExprOp::Mul, stride, steps));
  }
  return getCount(apply(ExprOp::Mul, apply(ExprOp::Add, last, 1),
                        byteWidth(operand.declared->elementType)),
                  "a view's size", operand.spanBytes);
}

} // namespace mlir::dwconv::runtime
