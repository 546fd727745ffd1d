#include "sim/trace/byte_stream.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <lzma.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <new>
#include <utility>

#include "sim/core/error.hpp"
#include "sim/core/lines.hpp"
#include "sim/core/text_file.hpp"
#include "sim/trace/bytes.hpp"

namespace warpsim::trace {

class ByteStream::Source {
 public:
  virtual ~Source() = default;
  /// Returns 0 only at the end. Throws Damaged.
  virtual std::size_t read(char* to, std::size_t count) = 0;
};

namespace {

using namespace std::string_view_literals;
using SourcePointer = std::unique_ptr<ByteStream::Source>;

constexpr std::size_t kDecoderInput = 64 * kKiB;

/// Moves the front of `from` to `to`.
std::size_t take_front(std::string& from, char* to, std::size_t count) {
  count = from.copy(to, count);
  from.erase(0, count);
  return count;
}

class FileSource : public ByteStream::Source {
 public:
  explicit FileSource(const std::string& path)
      : descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) throw InputError({path}, fmt::format("cannot open it: {}", std::strerror(errno)));
  }
  ~FileSource() override { close(descriptor_); }

  std::size_t read(char* to, std::size_t count) override {
    for (;;) {
      const ssize_t got = ::read(descriptor_, to, count);
      if (got >= 0) return static_cast<std::size_t>(got);
      if (errno != EINTR) throw Damaged(fmt::format("cannot read it: {}", std::strerror(errno)));
    }
  }

 private:
  int descriptor_;
};

class PrefixedSource : public ByteStream::Source {
 public:
  PrefixedSource(std::string prefix, SourcePointer rest) : prefix_(std::move(prefix)), rest_(std::move(rest)) {}

  std::size_t read(char* to, std::size_t count) override {
    return prefix_.empty() ? rest_->read(to, count) : take_front(prefix_, to, count);
  }

 private:
  std::string prefix_;
  SourcePointer rest_;
};

class XzSource : public ByteStream::Source {
 public:
  explicit XzSource(SourcePointer packed) : packed_(std::move(packed)) {
    constexpr std::uint64_t kMemoryLimit = 256 * kMiB;  // xz -9 needs 65 MiB
    status_ = lzma_stream_decoder(&stream_, kMemoryLimit, LZMA_CONCATENATED);
  }
  ~XzSource() override { lzma_end(&stream_); }

  std::size_t read(char* to, std::size_t count) override {
    stream_.next_out = reinterpret_cast<std::uint8_t*>(to);
    stream_.avail_out = count;
    while (status_ == LZMA_OK && stream_.avail_out > 0) {
      if (stream_.avail_in == 0 && !drained_) {
        stream_.next_in = reinterpret_cast<const std::uint8_t*>(input_.data());
        stream_.avail_in = packed_->read(input_.data(), input_.size());
        drained_ = stream_.avail_in == 0;
      }
      status_ = lzma_code(&stream_, drained_ ? LZMA_FINISH : LZMA_RUN);
    }
    if (stream_.avail_out < count || status_ == LZMA_STREAM_END) return count - stream_.avail_out;
    if (status_ == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (status_ == LZMA_BUF_ERROR) throw Damaged("the xz data is truncated");
    if (status_ == LZMA_MEMLIMIT_ERROR) throw Damaged("the xz data needs over 256 MiB to unpack; pipe it from xzcat");
    throw Damaged("the xz data is damaged");
  }

 private:
  SourcePointer packed_;
  std::array<char, kDecoderInput> input_{};
  lzma_stream stream_{};
  lzma_ret status_;
  bool drained_ = false;
};

/// PowerShell redirects a program's output as UTF-16.
class Utf16Source : public ByteStream::Source {
 public:
  Utf16Source(SourcePointer wide, bool big_endian) : wide_(std::move(wide)), big_endian_(big_endian) {}

  std::size_t read(char* to, std::size_t count) override {
    while (text_.empty() && !drained_) decode_more();
    return take_front(text_, to, count);
  }

 private:
  void decode_more() {
    std::array<char, kDecoderInput> input{};
    const std::size_t got = wide_->read(input.data(), input.size());
    drained_ = got == 0;
    undecoded_.append(input.data(), got);
    std::size_t whole = undecoded_.size() / 2 * 2;
    if (!drained_ && whole > 0 && starts_a_pair(whole - 2)) whole -= 2;
    try {
      text_ = decode_text((big_endian_ ? "\xfe\xff" : "\xff\xfe") + undecoded_.substr(0, whole), {});
    } catch (const InputError& error) {
      throw Damaged(error.message());
    }
    if (text_.starts_with("\xef\xbb\xbf")) text_.erase(0, 3);
    undecoded_.erase(0, whole);
  }

  /// A carriage return or a high surrogate, whose meaning depends on the next unit.
  [[nodiscard]] bool starts_a_pair(std::size_t at) const {
    const auto high = static_cast<unsigned char>(undecoded_[big_endian_ ? at : at + 1]);
    return high >> 2 == 0x36 || (high == 0 && undecoded_[big_endian_ ? at + 1 : at] == '\r');
  }

  SourcePointer wide_;
  std::string undecoded_, text_;
  bool big_endian_, drained_ = false;
};

void refuse_other_compression(std::string_view start, const std::string& name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kUnpackers = {
      {{"\x1f\x8b", "zcat"}, {"\x28\xb5\x2f\xfd", "zstdcat"}, {"BZh91AY", "bzcat"}}};
  for (const auto& [magic, unpacker] : kUnpackers) {
    if (!start.starts_with(magic)) continue;
    throw InputError(
        {name, 1},
        fmt::format("of compressed files only .xz is read; pipe this one: {} FILE | warpsim run -", unpacker));
  }
}

}  // namespace

ByteStream::ByteStream(const std::string& path)
    : name_(path == "-" ? "standard input" : path), source_(std::make_unique<FileSource>(path)) {
  constexpr std::size_t kMagicBytes = 16;
  std::error_code ignored;
  plain_file_ = path != "-" && std::filesystem::is_regular_file(path, ignored);
  refuse_other_compression(peek(kMagicBytes), name_);
  if (peek(kMagicBytes).starts_with("\xfd\x37zXZ\0"sv)) source_ = std::make_unique<XzSource>(rewound());

  const std::string_view start = peek(kMagicBytes);
  if (const auto order = utf16_order(start)) {
    source_ = std::make_unique<Utf16Source>(rewound(), order == std::endian::big);
  } else if (start.starts_with("\xef\xbb\xbf")) {
    consumed_ = 3;
    plain_file_ = false;
  }
}

ByteStream::ByteStream(ByteStream&&) noexcept = default;
ByteStream::~ByteStream() = default;

std::unique_ptr<ByteStream::Source> ByteStream::rewound() {
  plain_file_ = false;
  return std::make_unique<PrefixedSource>(std::exchange(ahead_, {}), std::move(source_));
}

std::size_t ByteStream::pull(char* to, std::size_t count) {
  try {
    return failure_.empty() ? source_->read(to, count) : 0;
  } catch (const Damaged& damage) {
    failure_ = damage.what();
    return 0;
  }
}

std::string_view ByteStream::peek(std::size_t count) {
  for (std::size_t got = 1; got > 0 && ahead_.size() - consumed_ < count;) {
    const std::size_t had = ahead_.size();
    ahead_.resize(had + std::min(consumed_ + count - had, kDecoderInput));
    got = pull(&ahead_[had], ahead_.size() - had);
    ahead_.resize(had + got);
  }
  return std::string_view(ahead_).substr(consumed_, count);
}

std::size_t ByteStream::read(char* to, std::size_t count) {
  if (consumed_ == ahead_.size()) return pull(to, count);
  count = ahead_.copy(to, count, consumed_);
  consumed_ += count;
  if (consumed_ == ahead_.size()) {
    std::string().swap(ahead_);
    consumed_ = 0;
  }
  return count;
}

}  // namespace warpsim::trace
