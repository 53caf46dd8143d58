// Refuses a module that needs a host compiler: one with an op or a type that an
// artifact cannot hold.

#include "Shapes.h"
#include "dwconv/Compiler/Writer.h"
#include "dwconv/Dialect/Ops.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::writer;

static bool isTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return isa<PackedType>(type) ||
         (tensor && isElementType(tensor.getElementType()) &&
          !tensor.getEncoding() &&
          tensor.getShape().size() <= artifact::kMaxRank);
}

static constexpr StringLiteral kTensors =
    "a tensor of f32, f16, bf16, i32, i16 or i8, of rank 8 at most";

static LogicalResult verifySignature(func::FuncOp function) {
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
    if (!isTensor(type) && !type.isIndex() && !type.isF32() &&
        !type.isSignlessInteger(32))
      return emitError(function.getArgument(index).getLoc())
             << "expected argument " << index << " to be index, i32, f32 or "
             << kTensors << ", got " << type;
  for (auto [index, type] : llvm::enumerate(function.getResultTypes()))
    if (!isTensor(type))
      return emitError(function.getLoc())
             << "expected result " << index << " to be " << kTensors << ", got "
             << type;
  return success();
}

static bool isSupported(Operation *op) {
  if (isa<ConvOp, PackOp, UnpackOp, func::ReturnOp>(op))
    return true;
  // A constant may be of any element type, as a reshape's shape is.
  bool isConstant = isa<arith::ConstantOp>(op);
  return Shapes::canFollow(op) &&
         llvm::all_of(op->getResultTypes(), [&](Type type) {
           auto tensor = dyn_cast<RankedTensorType>(type);
           return isTensor(type) || type.isIndex() ||
                  (type.isIntOrFloat() && type.getIntOrFloatBitWidth() <= 64) ||
                  (isConstant && tensor &&
                   tensor.getElementType().isIntOrIndexOrFloat());
         });
}

static LogicalResult verifyBody(Block &body, const Remarks &remarks) {
  auto unsupported =
      llvm::filter_to_vector(llvm::make_pointer_range(body),
                             [](Operation *op) { return !isSupported(op); });
  if (unsupported.empty())
    return success();
  // An op that import remarked on is the cause, and the rest its surroundings.
  auto *explained = llvm::find_if(unsupported, [&](Operation *op) {
    return remarks.contains(op->getLoc());
  });
  Operation *op = explained == unsupported.end() ? unsupported[0] : *explained;
  InFlightDiagnostic error =
      emitError(op->getLoc())
      << "expected only convolutions, reshapes, constants and sizes, got '"
      << op->getName() << "'";
  if (Shapes::canFollow(op))
    error << " of " << op->getResultTypes();
  for (const std::string &remark : remarks.lookup(op->getLoc()))
    error.attachNote() << remark;
  error.attachNote() << "'dwconv-opt --dwconv-pipeline' leaves other ops in "
                        "place, for a host compiler";
  return error;
}

LogicalResult dwconv::verifyStandalone(ModuleOp module,
                                       const Remarks &remarks) {
  bool hasFunction = false;
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    if (function.isDeclaration())
      continue;
    hasFunction = true;
    if (!function.getBody().hasOneBlock())
      return emitError(function.getLoc())
             << "expected a function of one block, got "
             << function.getBlocks().size();
    if (failed(verifyBody(function.front(), remarks)) ||
        failed(verifySignature(function)))
      return failure();
  }
  if (!hasFunction)
    return emitError(module.getLoc())
           << "expected a 'func.func' with a body, got none";
  return success();
}
