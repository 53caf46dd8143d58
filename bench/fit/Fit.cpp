// Fits a machine's constants by a pattern search on their logarithms.

#include "Fit.h"
#include "llvm/Support/Format.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

struct Constant {
  const char *name;
  double Machine::*member;
  /// The values that have a meaning.
  double least = 0;
  double most = std::numeric_limits<double>::max();
};

} // namespace

#define CONSTANT(name, ...)                                                    \
  Constant { #name, &Machine::name, __VA_ARGS__ }
static constexpr std::array kConstants = {
    CONSTANT(baseRegisters),
    CONSTANT(registersPerValue),
    CONSTANT(registersPerMatrixValue),
    CONSTANT(spillCost),
    CONSTANT(unitSharedBytes),
    CONSTANT(arithmeticSlots, 1),
    CONSTANT(conversionSlots, 1),
    CONSTANT(indexSlots),
    CONSTANT(loadSlots, 1),
    CONSTANT(weightSlots, 1),
    CONSTANT(storeSlots, 1),
    CONSTANT(selectSlots),
    CONSTANT(skipSlots),
    CONSTANT(sharedSlots, 1),
    CONSTANT(matrixSlots, 1),
    CONSTANT(startSlots, 1),
    CONSTANT(accessCycles),
    CONSTANT(loadLineCycles),
    CONSTANT(storeLineCycles),
    CONSTANT(sharedLineCycles),
    CONSTANT(workgroupCycles),
    CONSTANT(memoryRate),
    CONSTANT(runCost),
    CONSTANT(rowCost),
    CONSTANT(refetchShare, 0, 1),
    CONSTANT(lifeCycles),
    CONSTANT(slotCycles),
    CONSTANT(lineCycles),
    CONSTANT(passCycles),
    CONSTANT(rowCycles),
    CONSTANT(matrixRowCycles),
    CONSTANT(copyCycles),
    CONSTANT(loadCycles),
    CONSTANT(weightCycles),
    CONSTANT(wordCycles),
    CONSTANT(maskCycles),
    CONSTANT(hiddenCycles),
    CONSTANT(prefetchedShare, 0, 1),
    CONSTANT(prefetchSlots, 1),
    CONSTANT(cachedWait, 0, 1),
    CONSTANT(cachedBytes),
    CONSTANT(roundingShare, 0, 1),
    CONSTANT(tailShare, 0, 1),
    CONSTANT(cachedInstructions),
    CONSTANT(fetchCycles),
    CONSTANT(inStepShare, 0, 1),
    CONSTANT(dispatchTime),
    CONSTANT(coldFetchTime),
    CONSTANT(overlap),
    CONSTANT(stagedFactor),
    CONSTANT(matrixFactor),
};
#undef CONSTANT

/// Regret alone would fit noise, and say nothing of schedules that were not
/// timed. So the loss adds the errors among a layer's schedules, and less so
/// the error that they share. All are in logarithms.
static double getLoss(const Machine &machine, const TimedLayer &layer) {
  // The choice is soft, to give the loss a slope: a schedule that is estimated
  // this much slower is chosen 1/e as often.
  constexpr double kSoftness = 0.03;
  constexpr double kSpreadWeight = 2;
  constexpr double kBiasWeight = 0.5;
  double fastest = layer.timings.front().microseconds;
  SmallVector<double, 256> estimates;
  for (const Timing &timing : layer.timings)
    estimates.push_back(std::log(
        estimateTime(timing.work, timing.schedule, machine).microseconds /
        fastest));
  double least = *llvm::min_element(estimates);

  double chances = 0, regret = 0, weights = 0, errors = 0, squares = 0;
  for (auto [timing, estimate] : llvm::zip_equal(layer.timings, estimates)) {
    double actual = std::log(timing.microseconds / fastest);
    double chance = std::exp((least - estimate) / kSoftness);
    chances += chance;
    regret += chance * actual;
    // How slow a slow schedule is matters little.
    double weight = fastest / timing.microseconds;
    weights += weight;
    errors += weight * (estimate - actual);
    squares += weight * (estimate - actual) * (estimate - actual);
  }
  double bias = errors / weights;
  return regret / chances + kSpreadWeight * (squares / weights - bias * bias) +
         kBiasWeight * bias * bias;
}

Machine dwconv::fitMachine(const Machine &start, ArrayRef<TimedLayer> layers,
                           unsigned sweeps) {
  // Keeps a constant on which the timings are silent from drifting.
  constexpr double kDriftWeight = 1e-4;
  Machine best = start;
  double leastLoss = std::numeric_limits<double>::infinity();
  auto keepIfBetter = [&](Machine machine) {
    double loss = 0;
    for (const Constant &constant : kConstants) {
      double &value = machine.*constant.member;
      value = std::clamp(value, constant.least, constant.most);
      loss +=
          kDriftWeight * std::pow(std::log(value / start.*constant.member), 2);
    }
    for (const TimedLayer &layer : layers)
      loss += getLoss(machine, layer) / double(layers.size());
    if (!(loss < leastLoss))
      return false;
    best = machine;
    leastLoss = loss;
    return true;
  };
  keepIfBetter(start);

  std::vector<double> steps(kConstants.size(), 0.3);
  for (unsigned sweep = 0; sweep < sweeps; ++sweep) {
    Machine before = best;
    for (auto [constant, step] : llvm::zip_equal(kConstants, steps)) {
      Machine moved = best;
      moved.*constant.member *= std::exp(step);
      step *= keepIfBetter(moved) ? 1.5 : -0.7;
      step = std::copysign(std::clamp(std::abs(step), 0.02, 1.0), step);
    }
    // Going on as the whole sweep went follows a valley that no one constant
    // lies along.
    Machine onward = best;
    for (const Constant &constant : kConstants)
      onward.*constant.member *=
          best.*constant.member / before.*constant.member;
    keepIfBetter(onward);
  }
  return best;
}

void dwconv::printConstants(raw_ostream &os, const Machine &machine) {
  for (const Constant &constant : kConstants)
    os << llvm::format("    .%s = %.3g,\n", constant.name,
                       machine.*constant.member);
}
