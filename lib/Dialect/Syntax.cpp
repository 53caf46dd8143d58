// The custom syntax of the ops on tensors, and their generated definitions.

#include "dwconv/Dialect/Ops.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace mlir::dwconv;

using UnresolvedOperand = OpAsmParser::UnresolvedOperand;

/// Parses `tensor<...> as layout`, or a type that implies its layout.
static ParseResult parseLaid(OpAsmParser &parser, Type &type,
                             LayoutAttr &layout) {
  if (parser.parseType(type))
    return failure();
  if (auto packed = dyn_cast<PackedType>(type))
    layout = packed.getLayout();
  else if (!isa<TensorType>(type))
    layout = LayoutAttr::getPlain(parser.getContext(), {});
  else if (succeeded(parser.parseKeyword("as", " and the tensor's axes")))
    layout = LayoutAttr::parseName(parser);
  return success(static_cast<bool>(layout));
}

static void printLaid(OpAsmPrinter &printer, Operation *, Type type,
                      LayoutAttr layout) {
  printer << type;
  if (isa<TensorType>(type))
    printer << " as " << layout.getName();
}

static ParseResult parseExtras(OpAsmParser &parser,
                               SmallVectorImpl<UnresolvedOperand> &values,
                               SmallVectorImpl<Type> &types,
                               ArrayAttr &layoutsAttr) {
  SmallVector<Attribute> layouts;
  if (parser.parseCommaSeparatedList([&]() -> ParseResult {
        LayoutAttr layout;
        if (parser.parseOperand(values.emplace_back()) || parser.parseColon() ||
            parseLaid(parser, types.emplace_back(), layout))
          return failure();
        layouts.push_back(layout);
        return success();
      }))
    return failure();
  layoutsAttr = parser.getBuilder().getArrayAttr(layouts);
  return success();
}

static void printExtras(OpAsmPrinter &printer, Operation *op,
                        OperandRange values, TypeRange, ArrayAttr layouts) {
  llvm::interleaveComma(llvm::zip(values, layouts), printer, [&](auto extra) {
    auto [value, layout] = extra;
    printer << value << " : ";
    printLaid(printer, op, value.getType(), cast<LayoutAttr>(layout));
  });
}

static ParseResult parseWindowList(OpAsmParser &parser,
                                   SmallVectorImpl<UnresolvedOperand> &values,
                                   DenseI64ArrayAttr &integers) {
  return parseDynamicIndexList(parser, values, integers);
}

static void printWindowList(OpAsmPrinter &printer, Operation *op,
                            OperandRange values, DenseI64ArrayAttr integers) {
  printDynamicIndexList(printer, op, values, integers);
}

#define GET_OP_CLASSES
#include "dwconv/Dialect/Ops.cpp.inc"

void DWConvDialect::registerTensorOps() {
  addOperations<
#define GET_OP_LIST
#include "dwconv/Dialect/Ops.cpp.inc"
      >();
}
