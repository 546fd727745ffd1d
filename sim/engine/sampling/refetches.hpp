// Arrays that an estimate fetches again and again, though too little passes through L2 to push them out.
#pragma once

#include <vector>

#include "sim/engine/sampling/census/census.hpp"

namespace warpsim::sampling {

double bytes_through_l2(const KernelResult& estimate);

/// By allocation: how many times over it is fetched, if less than this `share` of a partition passes through L2 from
/// one time to the next. Otherwise 1.
std::vector<double> count_refetches(const Gpu& gpu, const Census& census, const KernelResult& estimate, double share);

/// Has such arrays fetched and written back once, and their other reads hit. For a sample of a few rounds, which cannot
/// see that the rounds left out, or other warps long before, would have brought the data in; and for arrays
/// that change places in a shortened loop.
void fetch_once_what_fits(const Gpu& gpu, const Census& census, KernelResult& estimate);

}  // namespace warpsim::sampling
