#include "tools/cupti_trace/record_file.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <utility>

#include "sim/core/bulk_copy.hpp"
#include "tools/cupti_trace/capture_folder.hpp"

namespace warpsim::record {
namespace {

template <class Value>
void append(std::string& bytes, const Value& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

RecordFile::RecordFile(std::string name, std::string kernel) : name_(std::move(name)), kernel_(std::move(kernel)) {}

void RecordFile::add(const Slot& slot) {
  empty_ = false;
  if (pending_.size() >= kMiB) flush();
  if (!whole_) return;
  if (slot.record.event == Event::kBulk) return put_bulk(slot);
  Record record = slot.record;
  if (record.event == Event::kCopy) {
    Lanes destinations{};
    std::ranges::copy(slot.destinations, destinations.begin());
    put(record, destinations.data());
    // A lane that only fills with zeros has a null source.
    for_each_bit(record.mask, [&](unsigned lane) { record.mask ^= LaneMask{slot.addresses[lane] == 0} << lane; });
  }
  put(record, slot.addresses);
}

void RecordFile::put_bulk(const Slot& slot) {
  Record record = slot.record;
  const unsigned leader = std::countr_zero(record.mask), sides = slot.destinations[leader];
  const BulkCopy copy(slot.addresses[leader], sides >> kBulkLengthBits,
                      sides % (1U << kBulkLengthBits) * kBulkUnitBytes);
  for (unsigned index = 0; index < copy.requests(); ++index) {
    const Request request = copy.request(index);
    record.mask = request.mask;
    put(record, request.addresses().data());
  }
}

void RecordFile::put(Record record, const std::uint64_t* addresses) {
  if (!has_addresses(record.event) || record.mask == 0) return append(pending_, record);
  const unsigned first = std::countr_zero(record.mask);
  const std::uint64_t stride = (record.mask >> first & 2) != 0 ? addresses[first + 1] - addresses[first] : 0;
  const std::uint64_t base = addresses[first] - first * stride;
  record.strided = 1;
  for_each_bit(record.mask, [&](unsigned lane) { record.strided &= addresses[lane] == base + lane * stride ? 1 : 0; });

  append(pending_, record);
  if (record.strided != 0) {
    append(pending_, base);
    append(pending_, stride);
  } else {
    for_each_bit(record.mask, [&](unsigned lane) { append(pending_, addresses[lane]); });
  }
}

bool RecordFile::flush() {
  if (pending_.empty()) return whole_;
  try {
    const std::string bytes = std::exchange(pending_, {});
    if (!claim_bytes(bytes.size())) throw Failure(kOverSize, kernel_);
    append_to_file(name_, bytes);
  } catch (const Failure& failure) {
    whole_ = false;
    std::remove(capture_path(name_).c_str());
    report_problem(failure.word, failure.what());
  }
  return whole_;
}

}  // namespace warpsim::record
