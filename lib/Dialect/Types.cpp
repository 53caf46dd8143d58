// The packed and texture types.

#include "dwconv/Dialect/Dialect.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::dwconv;

#define GET_TYPEDEF_CLASSES
#include "dwconv/Dialect/Types.cpp.inc"

using ErrorFn = function_ref<InFlightDiagnostic()>;

void DWConvDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "dwconv/Dialect/Types.cpp.inc"
      >();
}

bool mlir::dwconv::isElementType(Type type) {
  return type.isF32() || type.isF16() || type.isBF16() ||
         type.isSignlessInteger(32) || type.isSignlessInteger(16) ||
         type.isSignlessInteger(8);
}

Type mlir::dwconv::getWideType(Type elementType) {
  Builder builder(elementType.getContext());
  return elementType.isFloat() ? Type(builder.getF32Type())
                               : builder.getI32Type();
}

RankedTensorType mlir::dwconv::getLogicalType(Type type) {
  if (auto packed = dyn_cast<PackedType>(type))
    return packed.getLogicalType();
  return cast<RankedTensorType>(type);
}

static LogicalResult verifyTexelElement(ErrorFn emitError, Type type) {
  if (type.isF16() || type.isF32())
    return success();
  return emitError() << "expected a texture to hold f16 or f32, got " << type;
}

LogicalResult PackedType::verify(ErrorFn emitError, ArrayRef<int64_t> shape,
                                 Type elementType, LayoutAttr layout) {
  // packed R1: plain layouts belong to the builtin tensor type.
  if (layout.isPlain())
    return emitError() << "expected a blocked or texture layout, got "
                       << layout.getName();
  // packed R2: one extent for each axis.
  if (shape.size() != layout.getOrder().size())
    return emitError() << "expected " << layout.getOrder().size()
                       << " extents for " << layout.getName() << ", got "
                       << shape.size();
  // packed R3: an element type that the storage can hold.
  if (!isElementType(elementType))
    return emitError()
           << "expected elements of f32, f16, bf16, i32, i16 or i8, got "
           << elementType;
  return layout.isTexture() ? verifyTexelElement(emitError, elementType)
                            : success();
}

Type PackedType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<int64_t> shape;
  Type elementType;
  if (parser.parseLess() || parser.parseDimensionList(shape) ||
      parser.parseType(elementType) || parser.parseComma())
    return {};
  LayoutAttr layout = LayoutAttr::parseName(parser);
  if (!layout || parser.parseGreater())
    return {};
  return parser.getChecked<PackedType>(loc, parser.getContext(),
                                       ArrayRef(shape), elementType, layout);
}

void PackedType::print(AsmPrinter &printer) const {
  printer << '<';
  printer.printDimensionList(getShape());
  printer << 'x' << getElementType() << ", " << getLayout().getName() << '>';
}

LogicalResult TextureType::verify(ErrorFn emitError, unsigned rank,
                                  Type elementType) {
  if (rank != 2 && rank != 3)
    return emitError() << "expected 2 or 3 texture coordinates, got " << rank;
  return verifyTexelElement(emitError, elementType);
}
