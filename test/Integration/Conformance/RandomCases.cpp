// Draws a whole case: a function, its calls, a target and the compile options.

#include "RandomFunction.h"
#include "dwconv/Reference/Errors.h"
#include "dwconv/Transforms/Scheduling/Profiles.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::dwconv;
using namespace mlir::dwconv::conformance;

/// Returns a target that a device of `device`'s limits can run. Low limits
/// bring the paths for huge tensors within reach of small ones.
static TargetSpec drawTarget(TargetSpec target, Dice &dice) {
  if (dice.percent(30))
    target.family = dice.pick<TargetSpec>(getProfiles()).family;
  if (dice.percent(25)) {
    target.features = target.features &
                      dice.pick({Feature::None, Feature::PreserveNaN,
                                 Feature::PreserveNaN | Feature::Storage16});
    target.matrix.reset();
  }
  if (dice.percent(15)) {
    target.maxThreads = std::min(target.maxThreads, TargetSpec().maxThreads);
    target.maxSharedBytes =
        std::min(target.maxSharedBytes, TargetSpec().maxSharedBytes);
    target.maxPushBytes =
        std::min(target.maxPushBytes, TargetSpec().maxPushBytes);
  }
  if (dice.percent(10))
    target.maxGrid = dice.pick({61, 64, 255});
  return target;
}

/// Adds calls at other sizes, where the same function takes them.
static void addCalls(Case &drawn, ModuleOp epilogues, uint64_t formSeed) {
  constexpr unsigned kRounds = 6;
  auto haveSameSizes = [](const HostTensor &a, const HostTensor &b) {
    return a.getShape() == b.getShape() &&
           (a.getType() != DWCONV_INDEX || a.get(0) == b.get(0));
  };
  for (unsigned round = 1; round < kRounds; ++round) {
    OwningOpRef<ModuleOp> other = ModuleOp::create(epilogues.getLoc());
    Arguments arguments =
        RandomFunction(*other, epilogues, formSeed, round).draw();
    if (OperationEquivalence::isEquivalentTo(
            *other, *drawn.module, OperationEquivalence::IgnoreLocations) &&
        !std::ranges::equal(arguments, drawn.calls.back(), haveSameSizes))
      drawn.calls.push_back(std::move(arguments));
  }
}

static llvm::Expected<Case> drawCase(uint64_t seed, StringRef epilogueText,
                                     MLIRContext &context,
                                     const TargetSpec &target) {
  context.loadDialect<DWConvDialect, func::FuncDialect, math::MathDialect>();
  auto epilogues = parseSourceString<ModuleOp>(epilogueText, &context);
  if (!epilogues)
    return formatError("expected the epilogues to parse");
  Dice dice(seed);
  uint64_t formSeed = dice.drawSeed();
  Case drawn{.module = ModuleOp::create(UnknownLoc::get(&context))};
  drawn.calls.push_back(
      RandomFunction(*drawn.module, *epilogues, formSeed, 0).draw());
  addCalls(drawn, *epilogues, formSeed);

  drawn.options.target = drawTarget(target, dice);
  if (dice.percent(10))
    drawn.options.target->maxBindingBytes = std::max<int64_t>(
        std::ssize(drawn.calls.front().front().getBytes()) * 3 / 4, 2048);
  drawn.options.packing =
      dice.percent(70)
          ? Packing::None
          : dice.pick({Packing::Auto, Packing::C4, Packing::Texture});
  drawn.options.verifyEach = dice.percent(20);
  drawn.scheduleSeed = dice.percent(80) ? dice.drawSeed() : 0;
  drawn.viewSeed = dice.percent(85) ? dice.drawSeed() : 0;
  return drawn;
}

Recipe conformance::getRandomRecipe(uint64_t seed, StringRef epilogues) {
  return {llvm::formatv("random/{0}", seed),
          llvm::formatv("--seed={0} --count=1", seed),
          [=](MLIRContext &context, const TargetSpec &target) {
            return drawCase(seed, epilogues, context, target);
          }};
}
