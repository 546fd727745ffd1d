#include "sim/trace/frames.hpp"

#include <fmt/core.h>
#include <lzma.h>
#include <zstd.h>

#include <new>

#include "sim/core/error.hpp"
#include "sim/trace/bytes.hpp"

namespace warpsim::trace {
namespace {

constexpr std::size_t kFrameHeaderBytes = 8;
constexpr int kZstdLevel = 3;

/// zstd gives a null context if it has no memory.
template <class Context>
Context* allocated(Context* context) {
  if (context == nullptr) throw std::bad_alloc();
  return context;
}

std::string_view compress(std::string_view content, std::string& packed) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(allocated(ZSTD_createCCtx()),
                                                                                  ZSTD_freeCCtx);
  packed.resize(ZSTD_compressBound(content.size()));
  const std::size_t size =
      ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), content.data(), content.size(), kZstdLevel);
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  return {packed.data(), size};
}

/// Exactly `size`, where resize() alone would double the capacity of thousands of warps' buffers.
void resize_tightly(std::vector<char>& content, std::size_t size) {
  content.clear();
  content.reserve(size);
  content.resize(size);
}

void decompress(std::string_view packed, std::size_t limit, std::vector<char>& content) {
  thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(allocated(ZSTD_createDCtx()),
                                                                                  ZSTD_freeDCtx);
  const unsigned long long size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size > limit) throw Damaged("a frame is larger than the format allows");
  resize_tightly(content, size);
  if (ZSTD_decompressDCtx(context.get(), content.data(), size, packed.data(), packed.size()) != size) {
    throw Damaged("a frame cannot be decompressed");
  }
}

}  // namespace

std::uint32_t checksum(std::string_view bytes) {
  return lzma_crc32(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), 0);
}

std::uint64_t FrameWriter::write(std::string_view content) {
  const std::string_view stored = packing_ == Packing::kZstd ? compress(content, packed_) : content;
  std::string header;
  put_word(header, static_cast<std::uint32_t>(stored.size()));
  put_word(header, packing_ == Packing::kZstd ? checksum(stored) : 0U);
  sink_(header);
  sink_(stored);
  const std::uint64_t start = offset_;
  offset_ += header.size() + stored.size();
  return start;
}

std::uint64_t FrameReader::read(std::uint64_t offset, std::size_t limit, std::vector<char>& content) const {
  const std::string header = bytes->read(offset, kFrameHeaderBytes);
  ByteReader fields(header);
  const auto size = fields.word<std::uint32_t>();
  const std::uint64_t start = offset + kFrameHeaderBytes;
  if (size > ZSTD_compressBound(limit) || size > bytes->size() - start) {
    throw Damaged(fmt::format("the frame at byte {} has an impossible size", offset));
  }
  if (packing == Packing::kPlain) {
    resize_tightly(content, size);
    bytes->read(start, content.data(), size);
  } else {
    const std::string packed = bytes->read(start, size);
    if (checksum(packed) != fields.word<std::uint32_t>()) {
      throw Damaged(fmt::format("the frame at byte {} fails its checksum", offset));
    }
    decompress(packed, limit, content);
  }
  return start + size;
}

void FrameReader::report(const std::exception& damage) const {
  throw InputError({name}, fmt::format("the trace is damaged: {}", damage.what()));
}

}  // namespace warpsim::trace
