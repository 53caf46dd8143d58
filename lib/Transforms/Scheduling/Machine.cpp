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
    .cacheRate = 6e6,
    .mostOutputs = 192,
    .mostProducts = 9000,
    .predicatesLoads = true,
    .hasMatrixUnits = true,
    .baseRegisters = 20.2,
    .registersPerValue = 0.796,
    .registersPerMatrixValue = 1.17,
    .spillCost = 0.0114,
    .unitSharedBytes = 4.97e+04,
    .arithmeticSlots = 1,
    .conversionSlots = 1,
    .indexSlots = 0.305,
    .loadSlots = 3.2,
    .weightSlots = 3.7,
    .storeSlots = 15.8,
    .selectSlots = 5.16,
    .skipSlots = 7.4,
    .sharedSlots = 1.21,
    .matrixSlots = 8.04,
    .startSlots = 3.32,
    .accessCycles = 0.0534,
    .loadLineCycles = 0.124,
    .storeLineCycles = 6.15,
    .sharedLineCycles = 0.135,
    .workgroupCycles = 167,
    .memoryRate = 5.18e+06,
    .runCost = 29.7,
    .rowCost = 0.0355,
    .refetchShare = 0.11,
    .lifeCycles = 1.79e+03,
    .slotCycles = 1.12,
    .lineCycles = 0.239,
    .passCycles = 274,
    .rowCycles = 156,
    .matrixRowCycles = 14.7,
    .copyCycles = 373,
    .loadCycles = 36.4,
    .weightCycles = 0.662,
    .wordCycles = 3.75,
    .maskCycles = 1,
    .hiddenCycles = 0.117,
    .prefetchedShare = 0.7,
    .prefetchSlots = 90,
    .cachedWait = 0.151,
    .cachedBytes = 3.56e+06,
    .roundingShare = 0.0816,
    .tailShare = 0.712,
    .cachedInstructions = 5.94e+03,
    .fetchCycles = 1.95,
    .inStepShare = 0.468,
    .dispatchTime = 1.6,
    .coldFetchTime = 0.000595,
    .overlap = 6.33,
    .stagedFactor = 1.2,
    .matrixFactor = 1.15,
};

/// Unmeasured: a desktop card, with many registers and fast workgroup memory.
static constexpr Machine kAmd = {
    .units = 60,
    .cyclesPerMicrosecond = 2200,
    .unitRegisters = 65536,
    .threadRegisters = 128,
    .cacheRate = 2e6,
    .mostOutputs = 64,
    .mostProducts = 2048,
    .unitSharedBytes = 65536,
    .sharedLineCycles = 1,
    .memoryRate = 600e3,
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
    .cacheRate = 400e3,
    .memoryRate = 100e3,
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
