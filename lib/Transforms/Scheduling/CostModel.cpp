// Turns counted work into time: a soft maximum of the times that the work holds
// each resource for, plus what starting and ending a dispatch costs.

#include "CostModel.h"

using namespace mlir;
using namespace mlir::dwconv;

namespace {

struct Resource {
  StringRef name;
  double microseconds;
};

class Estimator {
public:
  Estimator(const Workload &work, const Schedule &schedule,
            const Machine &machine)
      : work(work), schedule(schedule), machine(machine) {}

  Cost run() const;

private:
  bool isMatrix() const { return schedule.strategy == Strategy::Matrix; }
  double toTime(double cycles) const {
    return cycles / machine.cyclesPerMicrosecond;
  }

  double countRegisters() const;
  double countSlots() const;
  double countCacheCycles() const;
  double countLifeCycles() const;
  double countResident() const;
  double countRounds() const;
  double countFetchCycles() const;
  double getMemoryTime() const;
  double getSharedCacheTime() const;
  double getStrategyFactor() const;

  const Workload &work;
  const Schedule &schedule;
  const Machine &machine;
  /// The warps of a workgroup, and the workgroups of the busiest unit.
  double warps = std::ceil(double(schedule.threads) / kWarp);
  double workgroups = std::ceil(work.workgroups / machine.units);
  double registers = countRegisters();
  double slots = countSlots();
  double resident = countResident();
};

} // namespace

double Estimator::countRegisters() const {
  return machine.baseRegisters +
         work.liveValues * (isMatrix() ? machine.registersPerMatrixValue
                                       : machine.registersPerValue);
}

/// The issue slots that one warp takes.
double Estimator::countSlots() const {
  double maskSlots = schedule.borders == Borders::Skip ? machine.skipSlots
                                                       : machine.selectSlots;
  double unspilled =
      machine.startSlots + work.arithmetic * machine.arithmeticSlots +
      work.conversions * machine.conversionSlots +
      work.indexing * machine.indexSlots + work.loads * machine.loadSlots +
      work.weightLoads * machine.weightSlots +
      work.stores * machine.storeSlots + work.maskedWords * maskSlots +
      work.sharedAccesses * machine.sharedSlots +
      work.matrixProducts * machine.matrixSlots +
      (schedule.prefetch ? machine.prefetchSlots : 0);
  double available =
      std::min(machine.threadRegisters, machine.unitRegisters / warps / kWarp);
  return unspilled *
         (1 + std::max(registers - available, 0.0) * machine.spillCost);
}

/// The cycles for which one warp holds its unit's cache.
double Estimator::countCacheCycles() const {
  return (work.loads + work.weightLoads + work.stores) * machine.accessCycles +
         work.loadLines * machine.loadLineCycles +
         work.storeLines * machine.storeLineCycles +
         work.sharedLines * machine.sharedLineCycles;
}

/// The cycles that a warp takes when it has its unit to itself.
double Estimator::countLifeCycles() const {
  double rowWaits =
      work.rows * (isMatrix() ? machine.matrixRowCycles : machine.rowCycles);
  double hidden = slots * machine.hiddenCycles;
  double loadWaits = rowWaits * rowWaits / (rowWaits + hidden) +
                     work.loads * machine.loadCycles +
                     work.weightLoads * machine.weightCycles +
                     work.loadedWords * machine.wordCycles +
                     work.maskedWords * machine.maskCycles;
  double waits = machine.lifeCycles + work.passes * machine.passCycles +
                 work.copies * machine.copyCycles +
                 loadWaits * (schedule.prefetch ? machine.prefetchedShare : 1);
  double cached =
      machine.cachedBytes / (machine.cachedBytes + work.memoryBytes);
  return waits * std::lerp(1.0, machine.cachedWait, cached) +
         slots * machine.slotCycles +
         (work.loadLines + work.storeLines) * machine.lineCycles;
}

/// The workgroups that a unit runs at once.
double Estimator::countResident() const {
  double held = std::min(registers, machine.threadRegisters) * warps * kWarp;
  double room = std::min(
      {machine.unitWorkgroups, machine.unitWarps / warps,
       machine.unitRegisters / held,
       machine.unitSharedBytes / std::max(work.sharedBytes, 1.0), workgroups});
  return std::max(std::floor(room), 1.0);
}

/// How many times over a unit fills with workgroups.
double Estimator::countRounds() const {
  double rounds = workgroups / resident;
  return std::lerp(rounds, std::ceil(rounds), machine.roundingShare);
}

/// The cycles that a unit spends on instructions that miss its cache. A
/// workgroup's warps run close enough together to share a miss.
double Estimator::countFetchCycles() const {
  double size = work.codeSize / machine.cachedInstructions;
  double missShare = size * size / (1 + size * size);
  double streams = workgroups - (resident - 1) * machine.inStepShare;
  return streams * slots * missShare * machine.fetchCycles;
}

double Estimator::getMemoryTime() const {
  return work.memoryBytes / machine.memoryRate *
         (1 + machine.runCost / work.runBytes + machine.rowCost * work.rows);
}

double Estimator::getSharedCacheTime() const {
  return std::lerp(work.workgroupBytes, work.warpBytes, machine.refetchShare) /
         machine.cacheRate;
}

double Estimator::getStrategyFactor() const {
  if (schedule.strategy == Strategy::Staged)
    return machine.stagedFactor;
  return isMatrix() ? machine.matrixFactor : 1;
}

Cost Estimator::run() const {
  double life = toTime(countLifeCycles());
  double turns = std::ceil(workgroups * warps / machine.schedulers);
  std::array resources = {
      Resource{"memory", getMemoryTime()},
      Resource{"arithmetic", toTime(turns * slots)},
      Resource{"latency", countRounds() * life},
      Resource{"loads and stores",
               toTime(workgroups * warps * countCacheCycles())},
      Resource{"cache bandwidth", getSharedCacheTime()},
      Resource{"instruction fetch", toTime(countFetchCycles())},
      Resource{"starting workgroups",
               toTime(workgroups * machine.workgroupCycles)}};

  Resource longest = {"dispatch", machine.dispatchTime};
  double sum = 0;
  for (const Resource &resource : resources) {
    sum += std::pow(resource.microseconds, machine.overlap);
    if (resource.microseconds > longest.microseconds)
      longest = resource;
  }
  double running =
      std::pow(sum, 1 / machine.overlap) + life * machine.tailShare;
  return {machine.dispatchTime + work.codeSize * machine.coldFetchTime +
              running * getStrategyFactor(),
          longest.name, registers};
}

Cost mlir::dwconv::estimateTime(const Workload &work, const Schedule &schedule,
                                const Machine &machine) {
  return Estimator(work, schedule, machine).run();
}
