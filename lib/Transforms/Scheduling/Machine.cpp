// Each family's constants. Only NVIDIA's were measured; the others are guesses
// that lead to the tiles which mobile inference libraries use on those GPUs.

#include "Machine.h"

using namespace mlir;
using namespace mlir::dwconv;

/// An H200. From `baseRegisters` on, this is the output of bench/fit.
static constexpr Machine kNvidia = {
    .units = 132,
    .schedulers = 4,
    .cyclesPerMicrosecond = 1900,
    .unitWarps = 64,
    .unitWorkgroups = 32,
    .unitRegisters = 65536,
    .threadRegisters = 255,
    .mostOutputs = 192,
    .mostProducts = 9000,
    .predicatesLoads = true,
    .hasMatrixUnits = true,
    .baseRegisters = 20.2,
    .registersPerValue = 0.796,
    .registersPerMatrixValue = 1.17,
    .spillCost = 0.0117,
    .unitSharedBytes = 4.97e+04,
    .arithmeticSlots = 1,
    .conversionSlots = 1,
    .indexSlots = 0.381,
    .loadSlots = 3.38,
    .weightSlots = 3.63,
    .storeSlots = 14.7,
    .selectSlots = 4.79,
    .skipSlots = 7.11,
    .sharedSlots = 1.33,
    .matrixSlots = 8.2,
    .startSlots = 4.05,
    .accessCycles = 0.0657,
    .loadLineCycles = 0.0997,
    .storeLineCycles = 6.03,
    .sharedLineCycles = 0.161,
    .workgroupCycles = 158,
    .memoryRate = 5.18e+06,
    .cacheRate = 1.53e+07,
    .runCost = 29.1,
    .rowCost = 0.0364,
    .refetchShare = 0.256,
    .lifeCycles = 1.66e+03,
    .slotCycles = 1.08,
    .lineCycles = 0.315,
    .passCycles = 274,
    .rowCycles = 153,
    .matrixRowCycles = 17.9,
    .copyCycles = 413,
    .loadCycles = 36.4,
    .weightCycles = 0.812,
    .wordCycles = 4.67,
    .maskCycles = 1.29,
    .hiddenCycles = 0.14,
    .prefetchedShare = 0.7,
    .prefetchSlots = 60,
    .cachedWait = 0.162,
    .cachedBytes = 3.19e+06,
    .roundingShare = 0.0864,
    .tailShare = 0.698,
    .cachedInstructions = 5.94e+03,
    .fetchCycles = 1.95,
    .inStepShare = 0.502,
    .dispatchTime = 1.6,
    .coldFetchTime = 0.000582,
    .overlap = 5.51,
    .stagedFactor = 1.2,
    .matrixFactor = 1.15,
};

/// Unmeasured: a desktop card, with many registers and fast workgroup memory.
static constexpr Machine kAmd = {
    .units = 60,
    .cyclesPerMicrosecond = 2200,
    .unitRegisters = 65536,
    .threadRegisters = 128,
    .mostOutputs = 64,
    .mostProducts = 2048,
    .unitSharedBytes = 65536,
    .sharedLineCycles = 1,
    .memoryRate = 600e3,
    .cacheRate = 2e6,
    .dispatchTime = 4,
    .stagedFactor = 1.1,
};

/// Unmeasured: a laptop's chip, where tiles of a few vectors do well.
static constexpr Machine kApple = {
    .units = 10,
    .schedulers = 4,
    .cyclesPerMicrosecond = 1300,
    .unitRegisters = 53248,
    .threadRegisters = 128,
    .memoryRate = 100e3,
    .cacheRate = 400e3,
};

/// Unmeasured: tiles of up to 2x2 vectors, dear accesses and slow barriers.
static constexpr Machine kAdreno = {
    .units = 4,
    .schedulers = 4,
    .cyclesPerMicrosecond = 700,
    .unitWarps = 64,
    .unitRegisters = 65536,
    .mostOutputs = 16,
    .accessCycles = 8,
    .memoryRate = 40e3,
    .stagedFactor = 1.5,
};

/// Unmeasured: 64 registers a thread, half the threads past 32 of them, and
/// workgroup memory that is ordinary memory. Three vectors are a large tile.
static constexpr Machine kMali = {
    .units = 10,
    .cyclesPerMicrosecond = 800,
    .threadRegisters = 64,
    .mostOutputs = 12,
    .mostProducts = 512,
    .hasWorkgroupMemory = false,
    .spillCost = 0.06,
    .accessCycles = 8,
    .memoryRate = 30e3,
};

/// Unmeasured: a driver that runs on the host, where compiling a kernel often
/// takes longer than running it.
static constexpr Machine kCpu = {
    .schedulers = 0.25,
    .cyclesPerMicrosecond = 3000,
    .threadRegisters = 64,
    .mostOutputs = 8,
    .mostProducts = 256,
    .hasWorkgroupMemory = false,
    .memoryRate = 20e3,
    .coldFetchTime = 1,
};

static constexpr Machine kGeneric;

const Machine &mlir::dwconv::getMachine(Family family) {
  switch (family) {
  case Family::NVIDIA:
    return kNvidia;
  case Family::AMD:
    return kAmd;
  case Family::Apple:
    return kApple;
  case Family::Adreno:
    return kAdreno;
  case Family::Mali:
    return kMali;
  case Family::CPU:
    return kCpu;
  case Family::Generic:
    return kGeneric;
  }
  llvm_unreachable("unknown family");
}
