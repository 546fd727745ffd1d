#include "sim/core/scratch_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <set>

#include "sim/core/error.hpp"

namespace warpsim {
namespace {

std::mutex scratch_mutex;
std::set<std::string> scratch_paths;

}  // namespace

ScratchFolder::ScratchFolder() {
  const char* const variable = std::getenv("TMPDIR");
  const std::string parent = variable != nullptr && *variable != 0 ? variable : "/tmp";
  path_ = parent + "/warpsim-XXXXXX";
  const std::lock_guard lock(scratch_mutex);
  if (mkdtemp(path_.data()) == nullptr) {
    throw InputError({parent},
                     fmt::format("cannot make a temporary folder here: {}; set TMPDIR", std::strerror(errno)));
  }
  scratch_paths.insert(path_);
}

ScratchFolder::~ScratchFolder() {
  // Two threads removing one folder would each give up at a file that the other had taken.
  const std::lock_guard lock(scratch_mutex);
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  scratch_paths.erase(path_);
}

void remove_scratch_folders() {
  scratch_mutex.lock();  // for good, so that no other thread makes a new one before the process ends
  // Other threads and child processes still run, and a file that one of them adds makes an attempt fail.
  constexpr int kMostAttempts = 100;
  for (const std::string& path : scratch_paths) {
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
      std::error_code error;
      std::filesystem::remove_all(path, error);
      if (!error) break;
    }
  }
}

}  // namespace warpsim
