#include "sim/ptx/tools/cache.hpp"

#include <fmt/core.h>
#include <lzma.h>

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <cstdlib>
#include <filesystem>

#include "sim/core/error.hpp"
#include "sim/core/output_file.hpp"
#include "sim/core/text_file.hpp"

namespace warpsim::ptx {
namespace {

/// Empty if there is none, or WARPSIM_CACHE is set to nothing.
std::filesystem::path cache_folder() {
  if (const char* chosen = std::getenv("WARPSIM_CACHE")) return chosen;
  if (const char* caches = std::getenv("XDG_CACHE_HOME"); caches != nullptr && *caches != 0) {
    return std::filesystem::path(caches) / "warpsim";
  }
  if (const char* home = std::getenv("HOME")) return std::filesystem::path(home) / ".cache" / "warpsim";
  return {};
}

}  // namespace

std::string digest(std::string_view bytes) {
  const boost::uuids::name_generator_sha1 generator(boost::uuids::ns::oid());
  return boost::uuids::to_string(generator(bytes.data(), bytes.size()));
}

std::string checksum(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return fmt::format("{}:{:016x}", bytes.size(), lzma_crc64(data, bytes.size(), 0));
}

std::string cache_key(const std::string& program, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  std::string all = fmt::format("{} {} {}", program, std::filesystem::file_size(program, ignored),
                                std::filesystem::last_write_time(program, ignored).time_since_epoch().count());
  for (const std::string& input : inputs) all += digest(input);
  return digest(all);
}

// An entry is the digest of its value, a line end, and the value.
std::optional<std::string> read_cache(const std::string& key) {
  const std::filesystem::path folder = cache_folder();
  if (folder.empty()) return std::nullopt;
  try {
    const std::string entry = read_file(folder / key);
    std::string value = entry.substr(entry.find('\n') + 1);
    if (entry.starts_with(digest(value))) return value;
  } catch (const InputError&) {
    // Absent or unreadable: a miss.
  }
  return std::nullopt;
}

void write_cache(const std::string& key, const std::string& value) {
  const std::filesystem::path folder = cache_folder();
  if (folder.empty()) return;
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  try {
    write_file(folder / key, digest(value) + '\n' + value);
  } catch (const InputError&) {
    // A read-only or full disk costs time, nothing else.
  }
}

}  // namespace warpsim::ptx
