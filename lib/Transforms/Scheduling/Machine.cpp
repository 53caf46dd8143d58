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
    .baseRegisters = 12.4,
    .registersPerValue = 1.02,
    .registersPerMatrixValue = 0.797,
    .spillCost = 0.0283,
    .unitSharedBytes = 5.07e+04,
    .arithmeticSlots = 0.661,
    .conversionSlots = 0.736,
    .indexSlots = 0.198,
    .loadSlots = 3.91,
    .storeSlots = 20.2,
    .selectSlots = 1.28,
    .skipSlots = 5.79,
    .sharedSlots = 3.03,
    .matrixSlots = 15.4,
    .startSlots = 4.45,
    .accessCycles = 0.313,
    .loadLineCycles = 0.196,
    .storeLineCycles = 4.57,
    .sharedLineCycles = 0.209,
    .workgroupCycles = 137,
    .memoryRate = 4.6e6,
    .cacheRate = 8e6,
    .runCost = 54.5,
    .rowCost = 0.0292,
    .refetchShare = 0.283,
    .lifeCycles = 1.1e+03,
    .slotCycles = 1.86,
    .lineCycles = 0.579,
    .passCycles = 84.8,
    .rowCycles = 279,
    .matrixRowCycles = 255,
    .copyCycles = 659,
    .cachedWait = 0.585,
    .cachedBytes = 9.57e+05,
    .roundingShare = 0.774,
    .tailShare = 0.291,
    .cachedInstructions = 1.35e+03,
    .fetchCycles = 0.808,
    .dispatchTime = 1.73,
    .coldFetchTime = 0.0012,
    .overlap = 3.65,
    .stagedFactor = 1.09,
    .matrixFactor = 1.11,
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
