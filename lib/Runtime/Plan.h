// Chooses each dispatch's variant and evaluates it, without touching memory.

#ifndef DWCONV_RUNTIME_PLAN_H
#define DWCONV_RUNTIME_PLAN_H

#include "Program.h"

namespace mlir::dwconv::runtime {

struct PlannedDispatch {
  bool isEmpty() const {
    return launch.grid[0] == 0 || launch.grid[1] == 0 || launch.grid[2] == 0;
  }

  uint32_t variantIndex = 0;
  const artifact::VariantT *variant = nullptr;
  /// Lacks its pipeline and memory; offsets count from each resource's start.
  LaunchDesc launch;
};

struct PlannedSlot {
  StorageSize size;
  /// Its place in the caller's scratch memory, unless it needs memory of its
  /// own: it is a texture, or must last between runs.
  std::optional<uint64_t> scratchOffset;
};

class Plan {
public:
  Status make(const Program &program, const dwconv_call_desc &desc);

  const artifact::FunctionT *function = nullptr;
  Sizes sizes;
  std::vector<PlannedDispatch> dispatches;
  std::vector<PlannedSlot> slots;
  uint64_t scratchBytes = 0;

private:
  Status planDispatch(const Program &program,
                      const artifact::DispatchT &dispatch, uint32_t forced);
  Status planVariant(const Program &program, PlannedDispatch &planned) const;
  Status planRanges(const dwconv_device_info &info,
                    PlannedDispatch &planned) const;
  Status planParameters(PlannedDispatch &planned) const;
  Status planSlots(const Program &program);
};

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_PLAN_H
