// Names the SPIR-V instruction that each simple op becomes.

#include "Instructions.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

using NameTable = DenseMap<TypeID, StringRef>;

template <typename From, typename To>
static NameTable::value_type rule() {
  return {TypeID::get<From>(), To::getOperationName()};
}

static StringRef getComparison(arith::CmpIPredicate predicate) {
  using enum arith::CmpIPredicate;
  switch (predicate) {
  case eq:
    return spirv::IEqualOp::getOperationName();
  case ne:
    return spirv::INotEqualOp::getOperationName();
  case slt:
    return spirv::SLessThanOp::getOperationName();
  case sle:
    return spirv::SLessThanEqualOp::getOperationName();
  case sgt:
    return spirv::SGreaterThanOp::getOperationName();
  case sge:
    return spirv::SGreaterThanEqualOp::getOperationName();
  case ult:
    return spirv::ULessThanOp::getOperationName();
  case ule:
    return spirv::ULessThanEqualOp::getOperationName();
  case ugt:
    return spirv::UGreaterThanOp::getOperationName();
  case uge:
    return spirv::UGreaterThanEqualOp::getOperationName();
  }
  llvm_unreachable("unknown predicate");
}

static std::optional<StringRef> getComparison(arith::CmpFPredicate predicate) {
  using enum arith::CmpFPredicate;
  switch (predicate) {
  case OEQ:
    return spirv::FOrdEqualOp::getOperationName();
  case UNE:
    return spirv::FUnordNotEqualOp::getOperationName();
  case OLT:
    return spirv::FOrdLessThanOp::getOperationName();
  case OLE:
    return spirv::FOrdLessThanEqualOp::getOperationName();
  case OGT:
    return spirv::FOrdGreaterThanOp::getOperationName();
  case OGE:
    return spirv::FOrdGreaterThanEqualOp::getOperationName();
  default:
    return std::nullopt;
  }
}

std::optional<StringRef> dwconv::getInstructionName(Operation *op) {
  static const NameTable names = {
      rule<arith::AddIOp, spirv::IAddOp>(),
      rule<arith::SubIOp, spirv::ISubOp>(),
      rule<arith::MulIOp, spirv::IMulOp>(),
      rule<arith::DivSIOp, spirv::SDivOp>(),
      rule<arith::DivUIOp, spirv::UDivOp>(),
      rule<arith::RemUIOp, spirv::UModOp>(),
      rule<arith::MinSIOp, spirv::GLSMinOp>(),
      rule<arith::MaxSIOp, spirv::GLSMaxOp>(),
      rule<arith::MinUIOp, spirv::GLUMinOp>(),
      rule<arith::MaxUIOp, spirv::GLUMaxOp>(),
      rule<arith::AndIOp, spirv::BitwiseAndOp>(),
      rule<arith::OrIOp, spirv::BitwiseOrOp>(),
      rule<arith::XOrIOp, spirv::BitwiseXorOp>(),
      rule<arith::ShLIOp, spirv::ShiftLeftLogicalOp>(),
      rule<arith::ShRUIOp, spirv::ShiftRightLogicalOp>(),
      rule<arith::ShRSIOp, spirv::ShiftRightArithmeticOp>(),
      rule<arith::AddFOp, spirv::FAddOp>(),
      rule<arith::SubFOp, spirv::FSubOp>(),
      rule<arith::MulFOp, spirv::FMulOp>(),
      rule<arith::DivFOp, spirv::FDivOp>(),
      rule<arith::NegFOp, spirv::FNegateOp>(),
      rule<arith::BitcastOp, spirv::BitcastOp>(),
      rule<arith::SIToFPOp, spirv::ConvertSToFOp>(),
      rule<arith::UIToFPOp, spirv::ConvertUToFOp>(),
      rule<arith::FPToSIOp, spirv::ConvertFToSOp>(),
      rule<arith::FPToUIOp, spirv::ConvertFToUOp>(),
      rule<math::AbsFOp, spirv::GLFAbsOp>(),
      rule<math::CtPopOp, spirv::BitCountOp>(),
      rule<math::Exp2Op, spirv::GLExp2Op>(),
      rule<math::FloorOp, spirv::GLFloorOp>(),
      rule<math::FmaOp, spirv::GLFmaOp>(),
      rule<math::Log2Op, spirv::GLLog2Op>(),
      rule<math::RoundEvenOp, spirv::GLRoundEvenOp>(),
      rule<math::RsqrtOp, spirv::GLInverseSqrtOp>(),
      rule<math::SqrtOp, spirv::GLSqrtOp>(),
      rule<vector::FromElementsOp, spirv::CompositeConstructOp>(),
      rule<gpu::SubgroupMmaComputeOp, spirv::KHRCooperativeMatrixMulAddOp>(),
  };
  static const NameTable logicNames = {
      rule<arith::AndIOp, spirv::LogicalAndOp>(),
      rule<arith::OrIOp, spirv::LogicalOrOp>(),
      rule<arith::XOrIOp, spirv::LogicalNotEqualOp>(),
      rule<vector::FromElementsOp, spirv::CompositeConstructOp>(),
  };

  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return getComparison(compare.getPredicate());
  if (auto compare = dyn_cast<arith::CmpFOp>(op))
    return getComparison(compare.getPredicate());
  if (op->getNumResults() != 1)
    return std::nullopt;
  const NameTable &table =
      getElementTypeOrSelf(op->getResult(0)).isInteger(1) ? logicNames : names;
  auto found = table.find(op->getName().getTypeID());
  return found == table.end() ? std::nullopt : std::optional(found->second);
}
