// Chooses variants, and evaluates their grids, ranges, parameters and slots.

#include "Plan.h"

#include "Support.h"

#include <bit>

namespace mlir::dwconv::runtime {

using namespace artifact;

Status Plan::make(const Program &program, const dwconv_call_desc &desc) {
  DWCONV_TRY(program.getFunction(desc.function, function));
  DWCONV_TRY(sizes.solve(*program.contents, *function,
                         {desc.arguments, desc.argument_count},
                         {desc.results, desc.result_count}));
  for (size_t i = 0; i < function->dispatches.size(); ++i) {
    uint32_t forced = desc.variants ? desc.variants[i] : DWCONV_ANY_VARIANT;
    DWCONV_TRY(within(planDispatch(program, *function->dispatches[i], forced),
                      "dispatch ", i));
  }
  return planSlots(program);
}

Status Plan::planDispatch(const Program &program, const DispatchT &dispatch,
                          uint32_t forced) {
  uint32_t count = dispatch.variants.size();
  auto attempt = [&](uint32_t index) {
    PlannedDispatch planned{index, dispatch.variants[index].get()};
    DWCONV_TRY(planVariant(program, planned));
    dispatches.push_back(std::move(planned));
    return DWCONV_OK;
  };
  if (forced < count)
    return attempt(forced);
  if (forced != DWCONV_ANY_VARIANT)
    return fail(DWCONV_INVALID_ARGUMENT, "expected a variant below ", count,
                ", got ", forced);

  for (bool wantForeign : {false, true}) {
    for (uint32_t i = 0; i < count; ++i) {
      uint32_t vendor = dispatch.variants[i]->vendorId;
      bool isForeign = vendor != 0 && vendor != program.device.info.vendor_id;
      if (isForeign == wantForeign && attempt(i) == DWCONV_OK)
        return DWCONV_OK;
    }
  }
  // The last variant is the most general, so its reason is the one to give.
  return attempt(count - 1);
}

Status Plan::planVariant(const Program &program,
                         PlannedDispatch &planned) const {
  const VariantT &variant = *planned.variant;
  const dwconv_device_info &info = program.device.info;
  planned.launch.kernel = program.contents->kernels[variant.kernel].get();
  DWCONV_TRY(checkSupport(program.device, *planned.launch.kernel));
  if (sizes.values[variant.guard].value_or(0) == 0)
    return fail(DWCONV_UNSUPPORTED, "variant ", planned.variantIndex,
                " does not apply to these sizes, strides and offsets");

  std::array<uint64_t, 3> grid{};
  for (size_t axis = 0; axis < grid.size(); ++axis) {
    DWCONV_TRY(getCount(sizes.values[toArray(variant.grid)[axis]],
                        "a grid extent", grid[axis]));
    if (grid[axis] == 0)
      return DWCONV_OK;
  }
  for (size_t axis = 0; axis < grid.size(); ++axis) {
    DWCONV_TRY(checkLimit(grid[axis], info.max_grid[axis],
                          "workgroups along an axis"));
    planned.launch.grid[axis] = grid[axis];
  }
  if (variant.loopIterations && info.max_loop_iterations != 0) {
    uint64_t count = 0;
    DWCONV_TRY(
        getCount(sizes.values[*variant.loopIterations], "a loop count", count));
    DWCONV_TRY(checkLimit(count, info.max_loop_iterations,
                          "loop iterations in an invocation"));
  }
  DWCONV_TRY(planRanges(info, planned));
  return planParameters(planned);
}

Status Plan::planRanges(const dwconv_device_info &info,
                        PlannedDispatch &planned) const {
  const auto &bindings = planned.launch.kernel->bindings;
  for (size_t i = 0; i < bindings.size(); ++i) {
    BoundResource &range = planned.launch.resources.emplace_back();
    if (bindings[i]->kind != StorageKind::Buffer)
      continue;
    const Resource &resource = planned.variant->resources[i];
    DWCONV_TRY(getCount(sizes.values[resource.offset()], "a binding offset",
                        range.offset));
    DWCONV_TRY(
        getCount(sizes.values[resource.size()], "a binding size", range.size));
    range.size = alignUp(range.size, 4);
    DWCONV_TRY(
        checkLimit(range.size, info.max_binding_bytes, "bytes in a binding"));
    if (range.size != 0 && range.offset % info.buffer_offset_alignment != 0)
      return fail(DWCONV_UNSUPPORTED, "expected a binding offset aligned to ",
                  info.buffer_offset_alignment, " bytes, got ", range.offset);
  }
  return DWCONV_OK;
}

Status Plan::planParameters(PlannedDispatch &planned) const {
  LaunchDesc &launch = planned.launch;
  launch.parameterBlock.resize(parameterBlockBytes(*launch.kernel) / 4);
  for (size_t i = 0; i < launch.kernel->parameters.size(); ++i) {
    const ParameterT &parameter = *launch.kernel->parameters[i];
    const ParameterValue &source = planned.variant->parameters[i];
    Checked value;
    if (source.source() == ParameterSource::Expression)
      value = sizes.values[source.index()];
    else if (parameter.type == ParameterType::F32)
      value =
          std::bit_cast<int32_t>(sizes.operands[source.index()].given->real);
    else
      value = sizes.operands[source.index()].given->integer;

    if (!value || *value != static_cast<int32_t>(*value))
      return fail(DWCONV_UNSUPPORTED, "expected parameter '", parameter.name,
                  "' to fit in 32 bits, got ",
                  value ? concat(*value) : "an overflow or a division by zero");
    launch.parameters.push_back(*value);
    if (!launch.parameterBlock.empty())
      launch.parameterBlock[parameter.location / 4] = *value;
  }
  return DWCONV_OK;
}

Status Plan::planSlots(const Program &program) {
  std::vector<bool> mustLast(function->slots.size());
  for (size_t i = 0; i < dispatches.size(); ++i)
    for (const Resource &resource : dispatches[i].variant->resources)
      if (function->dispatches[i]->once &&
          resource.kind() == ResourceKind::Slot)
        mustLast[resource.index()] = true;

  const dwconv_device_info &info = program.device.info;
  for (size_t i = 0; i < function->slots.size(); ++i) {
    PlannedSlot &slot = slots.emplace_back();
    DWCONV_TRY(measure(*function->slots[i], sizes.values, slot.size));
    DWCONV_TRY(checkLimit(slot.size.bytes, info.max_buffer_bytes,
                          "bytes in an intermediate tensor"));
    if (mustLast[i] || !slot.size.isBuffer() ||
        !program.device.canReadAndWriteOneBuffer())
      continue;
    slot.scratchOffset = alignUp(scratchBytes, info.buffer_offset_alignment);
    scratchBytes = *slot.scratchOffset + alignUp(slot.size.bytes, 4);
  }
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime
