// Keeps what the CUDA tools produced, in files named by a digest of everything that went in.
//
// The folder is $WARPSIM_CACHE, else $XDG_CACHE_HOME/warpsim, else ~/.cache/warpsim. It is only ever a short cut: if it
// cannot be written, or an entry is damaged, the tools run again.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpsim::ptx {

std::string digest(std::string_view bytes);
/// Enough to notice that one file was edited, and quick enough for the megabytes of CUDA's headers.
std::string checksum(std::string_view bytes);

/// A key for running `program`, as it is now on disk, on these inputs.
std::string cache_key(const std::string& program, const std::vector<std::string>& inputs);

std::optional<std::string> read_cache(const std::string& key);
void write_cache(const std::string& key, const std::string& value);

}  // namespace warpsim::ptx
