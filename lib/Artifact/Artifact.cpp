// The file around an artifact's FlatBuffer: magic, version, size and checksum.

#include "dwconv/Artifact/Artifact.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace mlir::dwconv::artifact {
namespace {

constexpr std::array<uint8_t, 4> kMagic = {0x89, 'D', 'W', 'K'};

struct FileHeader {
  std::array<uint8_t, 4> magic;
  uint32_t version;
  uint64_t contentBytes;
  uint64_t checksum;
};
static_assert(sizeof(FileHeader) == 24 &&
              std::endian::native == std::endian::little);

} // namespace

static uint64_t checksum(std::span<const uint8_t> contents) {
  return XXH64(contents.data(), contents.size(), /*seed=*/0);
}

std::vector<uint8_t> serialize(const ArtifactT &artifact) {
  flatbuffers::FlatBufferBuilder builder;
  builder.Finish(Artifact::Pack(builder, &artifact));
  std::span contents(builder.GetBufferPointer(), builder.GetSize());

  FileHeader header{kMagic, kFormatVersion, contents.size(),
                    checksum(contents)};
  std::vector<uint8_t> bytes(sizeof(header) + contents.size());
  std::memcpy(bytes.data(), &header, sizeof(header));
  std::memcpy(bytes.data() + sizeof(header), contents.data(), contents.size());
  return bytes;
}

bool hasMagic(std::span<const uint8_t> bytes) {
  return bytes.size() >= kMagic.size() &&
         std::equal(kMagic.begin(), kMagic.end(), bytes.begin());
}

static std::optional<std::string> checkHeader(std::span<const uint8_t> bytes) {
  using std::to_string;
  if (!hasMagic(bytes))
    return "expected a dwconv artifact, got other data";
  FileHeader header{};
  if (bytes.size() < sizeof(header))
    return "artifact is cut short: expected at least " +
           to_string(sizeof(header)) + " bytes, got " + to_string(bytes.size());
  std::memcpy(&header, bytes.data(), sizeof(header));
  if (header.version == 0 || header.version > kFormatVersion)
    return "expected artifact format version 1 to " +
           to_string(kFormatVersion) + ", got version " +
           to_string(header.version) + "; it may come from a newer dwconv";

  std::span contents = bytes.subspan(sizeof(header));
  if (header.contentBytes != contents.size())
    return "artifact is cut short or damaged: expected " +
           to_string(header.contentBytes) + " bytes after the header, got " +
           to_string(contents.size());
  if (contents.size() >= FLATBUFFERS_MAX_BUFFER_SIZE)
    return "expected an artifact under 2 GiB, got " + to_string(bytes.size()) +
           " bytes";
  if (header.checksum != checksum(contents))
    return "artifact is damaged: its checksum does not match";
  return std::nullopt;
}

std::unique_ptr<ArtifactT> deserialize(std::span<const uint8_t> bytes,
                                       std::string &error) {
  if (std::optional<std::string> fault = checkHeader(bytes)) {
    error = *fault;
    return nullptr;
  }
  // FlatBuffers reads in place, and the caller's bytes may not be aligned.
  std::vector<uint8_t> contents(bytes.begin() + sizeof(FileHeader),
                                bytes.end());
  flatbuffers::Verifier verifier(contents.data(), contents.size());
  if (!VerifyArtifactBuffer(verifier)) {
    error = "artifact is malformed: its tables do not fit the file";
    return nullptr;
  }
  std::unique_ptr<ArtifactT> artifact = UnPackArtifact(contents.data());
  if (std::optional<std::string> fault = verify(*artifact)) {
    error = "artifact is malformed: " + *fault;
    return nullptr;
  }
  return artifact;
}

uint32_t byteWidth(ElementType type) {
  switch (type) {
  case ElementType::I8:
    return 1;
  case ElementType::F16:
  case ElementType::BF16:
  case ElementType::I16:
    return 2;
  case ElementType::F32:
  case ElementType::I32:
    return 4;
  case ElementType::Index:
    break;
  }
  return 8;
}

uint32_t byteWidth(TextureFormat format) {
  return format == TextureFormat::RGBA16F ? 8 : 16;
}

uint32_t parameterBlockBytes(const KernelT &kernel) {
  if (kernel.parameterPassing == ParameterPassing::Arguments)
    return 0;
  uint32_t bytes = 0;
  for (const auto &parameter : kernel.parameters)
    bytes = std::max(bytes, (parameter->location / 16 + 1) * 16);
  return bytes;
}

} // namespace mlir::dwconv::artifact
