#include "sim/trace/text_request.hpp"

#include <fmt/core.h>

#include <cmath>

#include "sim/core/quantity.hpp"
#include "sim/core/text.hpp"
#include "sim/trace/text_input.hpp"

namespace warpsim::trace {
namespace {

std::vector<std::string> comma_separated(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  return {parts.begin(), parts.end()};
}

std::int64_t parse_stride(std::string_view text) {
  const bool down = text.starts_with('-');
  const auto size = static_cast<std::int64_t>(parse_number(text.substr(down ? 1 : 0), "stride", INT64_MAX));
  return down ? -size : size;
}

std::uint64_t parse_coordinate(std::string_view text) {
  constexpr double kFarthest = 0x1p44;
  const std::optional<double> texels = text == "-" ? 0.0 : parse_real(text);
  if (!texels || std::abs(*texels) > kFarthest) throw BadLine(fmt::format("'{}' is not a coordinate", text));
  return static_cast<std::uint64_t>(std::llround(*texels * (1 << kTexelFractionBits)));
}

Space usual_space(Operation op) {
  const bool shared = op == Operation::kIncrement || op == Operation::kMatrixLoad || op == Operation::kMatrixStore;
  return shared ? Space::kShared : Space::kGlobal;
}

}  // namespace

Address RequestParser::parse_address(std::string_view text) {
  if (!text.empty() && text.front() >= '0' && text.front() <= '9') return parse_number(text, "an address");
  const std::size_t plus = text.find('+');
  const Allocation& array = description_.array(std::string(text.substr(0, plus)));
  if (array_ == nullptr) array_ = &array;
  return array.base + (plus == std::string_view::npos ? 0 : parse_number(text.substr(plus + 1), "an offset"));
}

LaneMask RequestParser::parse_addresses(const std::vector<std::string>& words, Lanes& row) {
  if (words.size() > kWarpSize) throw BadLine(fmt::format("{} addresses are too many for 32 lanes", words.size()));
  LaneMask given = 0;
  for (unsigned lane = 0; lane < words.size(); ++lane) {
    if (words[lane] == "-") continue;
    row[lane] = parse_address(words[lane]);
    given |= LaneMask{1} << lane;
  }
  return given;
}

bool RequestParser::parse(Statement& statement, LaneMask lanes, const Location& where) {
  const std::optional<Operation> op = parse_operation(statement.keyword());
  if (!op && !statement.keyword().starts_with('@')) return false;

  const std::optional<Space> space = op ? take_space(statement) : std::nullopt;
  std::vector<std::string> words = {statement.required_word("an address or an array")};
  while (std::optional<std::string> word = statement.word()) words.push_back(std::move(*word));
  array_ = nullptr;
  const LaneMask given = parse_addresses(words, lanes_);
  request_ = {.site = op ? site_of(statement, *op, space, where) : description_.site(statement.keyword().substr(1))};

  if (words.size() > 1 || given == 0) {
    request_.mask = given;
    request_.lanes = &lanes_;
  } else {
    // A labelled request is as a program wrote it; a typed one defaults to the lanes that the block's size leaves.
    request_.mask = static_cast<LaneMask>(statement.number("mask", op ? lanes : kAllLanes, kAllLanes));
    request_.base = lanes_[0];
  }
  if (has_coordinates(site().space)) {
    parse_coordinates(statement);
  } else {
    if (request_.lanes == nullptr) {
      const std::optional<std::string> stride = statement.option("stride");
      request_.stride = stride ? parse_stride(*stride) : site().width;
    }
    check_addresses(request_, site().space);
  }
  if (site().op == Operation::kAsyncCopy) parse_destination(statement);
  return true;
}

std::uint32_t RequestParser::site_of(Statement& statement, Operation op, std::optional<Space> space,
                                     const Location& where) {
  if (space && array_ != nullptr && *space != array_->space) {
    throw BadLine(fmt::format("'{}' is in {} memory", array_->name, name_of(array_->space)));
  }
  Site site = take_access(statement, op, array_ != nullptr ? array_->space : space.value_or(usual_space(op)));
  site.text = fmt::format("{} {}", name_of(op), array_ != nullptr ? array_->name : name_of(site.space));
  site.file = where.file;
  site.line = static_cast<std::uint32_t>(where.line);

  // Typed requests that differ only in their addresses are one site, as if one instruction had made them.
  std::vector<Site>& sites = description_.launch().sites;
  const auto [found, fresh] =
      unlabelled_sites_.try_emplace(fmt::format("{} {} {} {}{}", site.text, name_of(site.space), site.width,
                                                name_of(site.cache), describe_hints(site.hints)),
                                    sites.size());
  if (fresh) sites.push_back(std::move(site));
  return found->second;
}

void RequestParser::parse_destination(Statement& statement) {
  const std::optional<std::string> to = statement.option("to");
  if (!to) throw BadLine("a copy needs its shared address: to=ADDRESS, or one for each lane with commas");
  const std::vector<std::string> words = comma_separated(*to);
  Lanes& row = extra_[0];
  request_.extra = &row;
  request_.extra_mask = parse_addresses(words, row);
  if (words.size() == 1 && request_.extra_mask != 0) {
    for (unsigned lane = 1; lane < kWarpSize; ++lane) row[lane] = row[lane - 1] + site().width;
    request_.extra_mask = request_.mask;
  }
  check_addresses({.mask = request_.extra_mask, .lanes = &row}, Space::kShared);
}

void RequestParser::parse_coordinates(Statement& statement) {
  if (request_.lanes != nullptr || (extra_rows() == 0 && request_.mask != 0)) {
    throw BadLine("a texture or surface access names its array, then the coordinates: x=0,1,2 y=0,0,0");
  }
  request_.extra = extra_.data();
  for (unsigned row = 0; row < extra_rows(); ++row) {
    const std::string_view key = std::string_view("xyz").substr(row, 1);
    const std::optional<std::string> list = statement.option(key);
    if (!list) throw BadLine(fmt::format("the image has {} dimensions, so this needs {}=", extra_rows(), key));
    const std::vector<std::string> words = comma_separated(*list);
    if (words.size() > kWarpSize) throw BadLine(fmt::format("{} coordinates are too many for 32 lanes", words.size()));
    const bool same_for_all = words.size() == 1;
    if (!same_for_all) request_.mask &= first_lanes(static_cast<unsigned>(words.size()));
    for_each_bit(request_.mask,
                 [&](unsigned lane) { extra_[row][lane] = parse_coordinate(words[same_for_all ? 0 : lane]); });
  }
}

void RequestParser::check_addresses(const Request& request, Space space) const {
  const unsigned width = site().width;
  if (fits(request, address_bits(space, width))) return;
  for_each_bit(request.mask, [&](unsigned lane) {
    const Address address = request.address(lane);
    if (address % width != 0) {
      throw BadLine(fmt::format("lane {}'s address {:#x} is not a multiple of the width, {}", lane, address, width));
    }
    if (address > address_bits(space, 1)) {
      throw BadLine(fmt::format("lane {}'s address {:#x} is outside {} memory", lane, address, name_of(space)));
    }
  });
}

}  // namespace warpsim::trace
