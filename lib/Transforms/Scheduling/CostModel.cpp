// Turns counted work into time on a family of GPUs.

#include "CostModel.h"

using namespace mlir;
using namespace mlir::dwconv;

Cost mlir::dwconv::estimateTime(const Workload &work,
                                    const Schedule &schedule,
                                    TargetAttr target) {
  double units = 132, clock = 1900;
  double maxRegisters = target.getFamily() == Family::NVIDIA ? 250 : 64;
  double warps = std::ceil(double(schedule.threads) / 32);
  double registers = std::min(work.registers, maxRegisters);
  double spilled = work.registers - registers;
  double instructions = work.arithmetic + work.conversions + work.indexing +
                        work.loads * 2.5 + work.maskedWords + work.stores * 3 +
                        work.sharedAccesses + work.matrixProducts * 2;
  instructions *= 1 + spilled / 32;
  double resident = std::max(
      1.0, std::floor(std::min({65536 / (registers * 32 * warps), 64 / warps,
                                32.0, 228e3 / (work.sharedBytes + 1024)})));
  double perUnit = std::ceil(work.workgroups / units);
  double issue = perUnit * warps * instructions / 4 / clock;
  double lines = perUnit * warps *
                 (work.loadLines + work.storeLines * 2 + work.sharedLines) /
                 clock;
  double matrix = perUnit * warps * work.matrixProducts * 3.2 / clock;
  double memory = work.memoryBytes / 4.2e6;
  double cache = work.cacheBytes / 5.5e6;
  double latency = std::max(1.0, perUnit / resident) *
                   (work.waits * 300 + 500 + instructions * 1.5) / clock;
  double total = 0;
  for (double time : {issue, lines, matrix, memory, cache, latency})
    total += time * time * time;
  return {1.5 + std::cbrt(total) + work.codeSize / 4000, "time"};
}
