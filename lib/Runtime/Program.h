// A loaded artifact, with the pipelines and constants that its calls share.

#ifndef DWCONV_RUNTIME_PROGRAM_H
#define DWCONV_RUNTIME_PROGRAM_H

#include "Backend.h"
#include "Sizes.h"

#include <mutex>

struct dwconv_program {};

namespace mlir::dwconv::runtime {

/// The memory behind a constant or a slot: one of the two.
struct Allocation {
  Status allocate(Device &device, const StorageSize &size);
  BoundResource whole() const { return {texture.get(), buffer.get()}; }

  std::unique_ptr<Buffer> buffer;
  std::unique_ptr<Texture> texture;
};

class Program : public Object, public dwconv_program {
public:
  Program(Device &device, std::unique_ptr<artifact::ArtifactT> verified);

  /// Fails if there is no function at `index`.
  Status getFunction(size_t index, const artifact::FunctionT *&out) const;
  const dwconv_function_info &getInfo(size_t function) const {
    return descriptions[function].info;
  }

  /// These compile and upload on first use.
  Status getPipeline(uint32_t kernel, Pipeline *&out);
  Status getConstant(uint32_t constant, BoundResource &out);

  Device &device;
  const std::unique_ptr<const artifact::ArtifactT> contents;

private:
  /// A function's description in the C API, and the arrays that it points to.
  struct Description {
    dwconv_function_info info{};
    std::vector<dwconv_value_info> arguments;
    std::vector<dwconv_value_info> results;
    std::vector<dwconv_dispatch_info> dispatches;
    std::vector<std::vector<dwconv_variant_info>> variants;
  };

  dwconv_value_info describe(const artifact::ValueT &value) const;
  dwconv_variant_info describe(const artifact::VariantT &variant) const;
  Description describe(const artifact::FunctionT &function) const;

  /// The values of the expressions that use no symbol.
  const Values staticValues;
  std::vector<Description> descriptions;

  std::mutex mutex;
  std::vector<std::unique_ptr<Pipeline>> pipelines;
  std::vector<Allocation> constants;
};

} // namespace mlir::dwconv::runtime

#endif // DWCONV_RUNTIME_PROGRAM_H
