// Turns a plan into a call: checks the caller's memory, allocates the rest, and
// binds each launch.

#include "Call.h"
#include "Plan.h"

#include <algorithm>

namespace mlir::dwconv::runtime {

using namespace artifact;

namespace {

class Binder {
public:
  Binder(Program &program, const dwconv_call_desc &desc, Plan &plan, Call &call)
      : program(program), device(program.device), desc(desc), plan(plan),
        call(call) {}

  Status run();

private:
  Status checkBuffer(const dwconv_buffer *buffer, uint64_t offset,
                     uint64_t size) const;
  Status checkOperand(const Operand &operand) const;
  Status checkOverlap(const Operand &written) const;
  Status checkScratch() const;
  Status allocate(const StorageSize &size, BoundResource &out);
  Status bindSlots();
  Status findMemory(const Resource &resource, BoundResource &out);
  Status bindResource(const Resource &resource, BoundResource &range);
  Status bindDispatch(PlannedDispatch &planned);
  Status bindDispatches(bool once);

  Program &program;
  Device &device;
  const dwconv_call_desc &desc;
  Plan &plan;
  Call &call;
  std::vector<BoundResource> slots;
};

} // namespace

Status Binder::run() {
  for (const Operand &operand : plan.sizes.operands)
    if (Status status = checkOperand(operand); status != DWCONV_OK)
      return within(status, operand.describe());
  DWCONV_TRY(bindSlots());
  DWCONV_TRY(bindDispatches(/*once=*/true));
  call.onceCount = call.order.size();
  DWCONV_TRY(bindDispatches(/*once=*/false));
  for (const PlannedDispatch &planned : plan.dispatches)
    call.variants.push_back(planned.variantIndex);
  return DWCONV_OK;
}

Status Binder::checkBuffer(const dwconv_buffer *buffer, uint64_t offset,
                           uint64_t size) const {
  const auto *self = static_cast<const Buffer *>(buffer);
  if (!self || self->owner != &device)
    return fail(DWCONV_INVALID_ARGUMENT, "expected a buffer of this device");
  if (offset % device.info.buffer_offset_alignment != 0)
    return fail(DWCONV_INVALID_ARGUMENT, "expected a byte offset aligned to ",
                device.info.buffer_offset_alignment, ", got ", offset);
  return checkRange(*self, offset, size);
}

Status Binder::checkOperand(const Operand &operand) const {
  const dwconv_value &given = *operand.given;
  const dwconv_texture_desc &needed = operand.size.texture;
  if (!operand.declared->storage)
    return DWCONV_OK;
  if (needed.storage == DWCONV_STORAGE_BUFFER) {
    DWCONV_TRY(checkBuffer(given.buffer, given.byte_offset, operand.spanBytes));
  } else {
    const auto *texture = static_cast<const Texture *>(given.texture);
    if (!texture || texture->owner != &device)
      return fail(DWCONV_INVALID_ARGUMENT, "expected a texture of this device");
    const dwconv_texture_desc &got = texture->desc;
    if (got.storage != needed.storage || got.format != needed.format ||
        !std::ranges::equal(got.extent, needed.extent, std::greater_equal()))
      return fail(DWCONV_INVALID_ARGUMENT, "expected a ", describe(needed),
                  " or larger, got a ", describe(got));
  }
  return operand.isResult ? checkOverlap(operand) : DWCONV_OK;
}

/// Views are left to the caller, since they may interleave without overlapping.
static bool overlap(const Operand &a, const Operand &b) {
  if (a.spanBytes == 0 || b.spanBytes == 0 || a.declared->view ||
      b.declared->view || a.size.texture.storage != b.size.texture.storage)
    return false;
  if (a.size.texture.storage != DWCONV_STORAGE_BUFFER)
    return a.given->texture == b.given->texture;
  return a.given->buffer == b.given->buffer &&
         a.given->byte_offset < b.given->byte_offset + b.spanBytes &&
         b.given->byte_offset < a.given->byte_offset + a.spanBytes;
}

Status Binder::checkOverlap(const Operand &written) const {
  for (const Operand &other : plan.sizes.operands)
    if (&other != &written && overlap(written, other))
      return fail(DWCONV_INVALID_ARGUMENT,
                  "expected memory of its own, got memory that overlaps ",
                  other.describe());
  return DWCONV_OK;
}

Status Binder::checkScratch() const {
  DWCONV_TRY(checkBuffer(desc.scratch, desc.scratch_offset, plan.scratchBytes));
  ValueT dense;
  dwconv_value given{.buffer = desc.scratch,
                     .byte_offset = desc.scratch_offset};
  return checkOverlap(
      {.declared = &dense, .given = &given, .spanBytes = plan.scratchBytes});
}

Status Binder::allocate(const StorageSize &size, BoundResource &out) {
  Allocation &memory = call.allocations.emplace_back();
  DWCONV_TRY(memory.allocate(device, size));
  out = memory.whole();
  return DWCONV_OK;
}

Status Binder::bindSlots() {
  if (desc.scratch)
    DWCONV_TRY(within(checkScratch(), "scratch"));
  for (const PlannedSlot &slot : plan.slots) {
    BoundResource &memory = slots.emplace_back();
    if (desc.scratch && slot.scratchOffset)
      memory = {.buffer = static_cast<Buffer *>(desc.scratch),
                .offset = desc.scratch_offset + *slot.scratchOffset};
    else
      DWCONV_TRY(allocate(slot.size, memory));
  }
  return DWCONV_OK;
}

Status Binder::findMemory(const Resource &resource, BoundResource &out) {
  if (resource.kind() == ResourceKind::Constant)
    return program.getConstant(resource.index(), out);
  if (resource.kind() == ResourceKind::Slot) {
    out = slots[resource.index()];
    return DWCONV_OK;
  }
  bool isResult = resource.kind() == ResourceKind::Result;
  const Operand &operand =
      plan.sizes
          .operands[(isResult ? desc.argument_count : 0) + resource.index()];
  if (operand.size.texture.storage == DWCONV_STORAGE_BUFFER)
    out = {.buffer = static_cast<Buffer *>(operand.given->buffer),
           .offset = operand.given->byte_offset};
  else
    out = {.texture = static_cast<Texture *>(operand.given->texture)};
  return DWCONV_OK;
}

Status Binder::bindResource(const Resource &resource, BoundResource &range) {
  BoundResource memory;
  DWCONV_TRY(findMemory(resource, memory));
  if (memory.texture) {
    range = memory;
    return DWCONV_OK;
  }
  // No API binds zero bytes. Each gets a buffer of its own, since WebGPU
  // forbids a writable binding to alias another.
  if (range.size == 0) {
    DWCONV_TRY(allocate({.bytes = kMinBufferBytes}, range));
    range.size = kMinBufferBytes;
    return DWCONV_OK;
  }
  range.buffer = memory.buffer;
  range.offset += memory.offset;
  return checkRange(*range.buffer, range.offset, range.size);
}

Status Binder::bindDispatch(PlannedDispatch &planned) {
  LaunchDesc &launch = planned.launch;
  for (size_t i = 0; i < launch.resources.size(); ++i)
    DWCONV_TRY(
        within(bindResource(planned.variant->resources[i], launch.resources[i]),
               "binding '", launch.kernel->bindings[i]->name, "'"));
  DWCONV_TRY(program.getPipeline(planned.variant->kernel, launch.pipeline));
  DWCONV_TRY(
      device.createLaunch(std::move(launch), call.launches.emplace_back()));
  call.order.push_back(call.launches.back().get());
  return DWCONV_OK;
}

Status Binder::bindDispatches(bool once) {
  for (size_t i = 0; i < plan.dispatches.size(); ++i)
    if (plan.function->dispatches[i]->once == once &&
        !plan.dispatches[i].isEmpty())
      DWCONV_TRY(within(bindDispatch(plan.dispatches[i]), "dispatch ", i));
  return DWCONV_OK;
}

} // namespace mlir::dwconv::runtime

using namespace mlir::dwconv::runtime;

dwconv_status dwconv_program_scratch_size(const dwconv_program *program,
                                          const dwconv_call_desc *desc,
                                          uint64_t *size) {
  *size = 0;
  DWCONV_TRY(checkStructSize(desc));
  Plan plan;
  DWCONV_TRY(plan.make(*static_cast<const Program *>(program), *desc));
  *size = plan.scratchBytes;
  return DWCONV_OK;
}

dwconv_status dwconv_call_prepare(dwconv_program *program,
                                  const dwconv_call_desc *desc,
                                  dwconv_call **out) {
  *out = nullptr;
  DWCONV_TRY(checkStructSize(desc));
  auto &self = *static_cast<Program *>(program);
  Plan plan;
  DWCONV_TRY(plan.make(self, *desc));
  auto call = std::make_unique<Call>(self.device);
  DWCONV_TRY(Binder(self, *desc, plan, *call).run());
  *out = call.release();
  return DWCONV_OK;
}
