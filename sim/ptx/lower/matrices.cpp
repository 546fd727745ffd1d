// Tensor-core instructions. Products are not computed, but the accesses that fetch their operands count.
#include <algorithm>

#include "sim/core/quantity.hpp"
#include "sim/ptx/lower/lowering.hpp"

namespace warpsim::ptx {
namespace {

/// The hardware moves matrices in tiles of 8 rows of 16 bytes, up to four tiles an instruction.
constexpr unsigned kTileRows = 8, kRowBytes = 16;

struct MatrixShape {
  unsigned m = 0, n = 0, k = 0;
};

MatrixShape matrix_shape(const Lowering& out) {
  for (const std::string_view modifier : out.statement().modifiers) {
    const std::size_t n = modifier.find('n'), k = modifier.find('k');
    if (!modifier.starts_with('m') || k == std::string_view::npos || n > k) continue;
    const auto side = [&](std::size_t from, std::size_t to) {
      const std::uint64_t size = parse_unsigned(modifier.substr(from, to - from)).value_or(0);
      if (size < 4 || size > 256 || size % 4 != 0) out.fail("no tensor core has this shape");
      return static_cast<unsigned>(size);
    };
    return {side(1, n), side(n + 1, k), side(k + 1, modifier.size())};
  }
  out.fail("expected a shape such as .m16n16k16");
}

void lower_matrix_move(Lowering& out) {
  if (!out.has("m8n8")) throw Unsupported{"only 8 x 8 matrices are modelled"};
  const bool load = out.opcode() == "ldmatrix";
  const Place place = shared_place_of(out, out.operand(load ? 1 : 0));
  std::vector<ir::Register> results;
  std::vector<ir::Operand> values;
  for (const Operand& element : out.elements(out.operand(load ? 0 : 1))) {
    if (load) {
      results.push_back(out.target(element));
    } else {
      values.push_back(out.read(element, Type::kU32));
    }
  }
  const std::size_t count = results.size() + values.size();
  if (count > 4 || count == 3) out.fail("expected 1, 2 or 4 registers");
  Step& step = emit_access(out, load ? Op::kMatrixLoad : Op::kMatrixStore, Type::kU32, place, results, values);
  step.code.access.transposed = out.has("trans");
  step.counted = {load ? Operation::kMatrixLoad : Operation::kMatrixStore, kRowBytes};
}

/// wmma.load and wmma.store, as the several ordinary accesses that ptxas makes of them.
///
/// Memory holds the matrix as `lines_` rows or columns of `line_bytes_`, a stride apart. Lane 4g + t holds a run of
/// neighbouring elements: run t along k (for an accumulator, along n) at position g of the other side.
class Fragment {
 public:
  explicit Fragment(Lowering& out) : out_(out), load_(out.has("load")), accumulator_(!out.has("a") && !out.has("b")) {
    const MatrixShape shape = matrix_shape(out);
    element_bits_ = out.has("b1") ? 1 : out.has("s4") || out.has("u4") ? 4 : ir::bits_of(out.type());
    const unsigned rows = out.has("b") ? shape.k : shape.m, columns = out.has("a") ? shape.k : shape.n;
    const bool by_rows = out.has("row");
    lines_ = by_rows ? rows : columns;
    line_bytes_ = (by_rows ? columns : rows) * element_bits_ / 8;
    // An 8 x 32 product is computed as the transpose of a 32 x 8 one.
    const bool runs_along_rows = accumulator_ ? shape.n <= shape.m : out.has("a");
    // Halves are always fetched along their lines, and transposed in registers if need be.
    contiguous_ = runs_along_rows == by_rows || element_bits_ == 16;
    run_bytes_ = std::max(4U, element_bits_ / 8 * (accumulator_ ? 2 : 1));

    place_ = place_of(out, out.operand(load_ ? 1 : 0));
    const ir::Operand stride = out.operand_count() > 2 ? out.read(2, Type::kU32) : immediate(by_rows ? columns : rows);
    stride_ =
        out.convert(out.compute(Op::kMultiply, Type::kU32, {stride, immediate(element_bits_)}), Type::kU32, Type::kU64);
    stride_ = out.compute(Op::kShiftRight, Type::kU64, {stride_, immediate(3)});
  }

  void lower() {
    out_.weigh(place_.access.space == Space::kShared ? 0 : 4);
    if (place_.access.space == Space::kShared && !accumulator_ && contiguous_ && element_bits_ <= 16) {
      load_tiles();
    } else if (contiguous_) {
      access_runs();
    } else {
      access_elements();
    }
    out_.write_opaque(load_ ? out_.operand(0) : Operand{});
  }

 private:
  ir::Operand lane_field(unsigned divisor, unsigned modulus, unsigned scale) {
    const ir::Operand field = out_.compute(
        Op::kAnd, Type::kU32,
        {out_.compute(Op::kShiftRight, Type::kU32, {ir::Special::kLane, immediate(std::countr_zero(divisor))}),
         immediate(modulus - 1)});
    return out_.compute(Op::kMultiply, Type::kU64, {field, immediate(scale)});
  }

  /// `line` and `byte` differ by lane; the other two are the same for all.
  Place at(ir::Operand line, ir::Operand byte, unsigned more_lines, unsigned more_bytes) {
    line = out_.compute(Op::kAdd, Type::kU64, {line, immediate(more_lines)});
    Place place = place_;
    place.base = out_.compute(Op::kAdd, Type::kU64,
                              {place.base, out_.compute(Op::kMultiplyAdd, Type::kU64, {line, stride_, byte})});
    place.access.offset += more_bytes;
    return place;
  }

  void count(Step& step, Operation op, unsigned width) {
    step.counted = {op, width};
    step.fixed = true;
    step.code.weight = 1;
  }

  void access(const Place& place, unsigned width) {
    count(emit_access(out_, load_ ? Op::kLoad : Op::kStore, unsigned_type(width), place),
          load_ ? Operation::kLoad : Operation::kStore, width);
  }

  void access_runs() {
    const ir::Operand line = lane_field(4, 8, 1), byte = lane_field(1, 4, run_bytes_);
    for (unsigned bytes = 0; bytes < line_bytes_; bytes += 4 * run_bytes_) {
      for (unsigned lines = 0; lines < lines_; lines += kTileRows) access(at(line, byte, lines, bytes), run_bytes_);
    }
  }

  /// A run crosses lines, so each of its elements is an access.
  void access_elements() {
    const unsigned size = std::max(element_bits_ / 8, 1U), run = run_bytes_ / size;
    const ir::Operand line = lane_field(1, 4, run), byte = lane_field(4, 8, size);
    for (unsigned lines = 0; lines < lines_; lines += 4 * run) {
      for (unsigned bytes = 0; bytes < line_bytes_; bytes += 8 * size) {
        for (unsigned i = 0; i < run; ++i) access(at(line, byte, lines + i, bytes), size);
      }
    }
  }

  void load_tiles() {
    const unsigned across = std::clamp(line_bytes_ / kRowBytes, 1U, 2U), down = std::clamp(lines_ / kTileRows, 1U, 2U);
    const ir::Operand line = lane_field(1, down * kTileRows, 1), byte = lane_field(down * kTileRows, across, kRowBytes);
    for (unsigned lines = 0; lines < lines_; lines += down * kTileRows) {
      for (unsigned bytes = 0; bytes < line_bytes_; bytes += across * kRowBytes) {
        std::vector<ir::Register> tiles(across * down);
        for (ir::Register& tile : tiles) tile = out_.kernel().new_register();
        count(emit_access(out_, Op::kMatrixLoad, Type::kU32, at(line, byte, lines, bytes), tiles),
              Operation::kMatrixLoad, kRowBytes);
      }
    }
  }

  Lowering& out_;
  bool load_, accumulator_, contiguous_ = true;
  unsigned element_bits_ = 0, lines_ = 0, line_bytes_ = 0, run_bytes_ = 0;
  Place place_;
  ir::Operand stride_;
};

/// The four warps of a group read an operand of wgmma once between them, and every layout that a descriptor can name
/// is free of bank conflicts. So each warp reads a quarter of the bytes from the descriptor's address.
void read_warpgroup_operand(Lowering& out, const Operand& descriptor, unsigned bytes) {
  constexpr unsigned kWarpsInGroup = 4, kAddressBits = 14;
  const unsigned rows = bytes / kRowBytes / kWarpsInGroup;
  const auto word = [&](Op op, std::vector<ir::Operand> operands) {
    return out.compute(op, Type::kU32, std::move(operands));
  };
  const ir::Operand first = word(Op::kAnd, {out.read(descriptor, Type::kU64), immediate((1U << kAddressBits) - 1)});
  const ir::Operand warp = word(Op::kAnd, {ir::Special::kWarp, immediate(kWarpsInGroup - 1)});
  const ir::Operand row = word(Op::kAdd, {word(Op::kMultiplyAdd, {warp, immediate(rows), first}), ir::Special::kLane});
  Place place{word(Op::kMultiply, {row, immediate(kRowBytes)}), {.space = Space::kShared, .unchecked = true}};
  for (unsigned done = 0; done < rows; done += kWarpSize, place.access.offset += kWarpSize * kRowBytes) {
    std::optional<ir::Operand> guard;
    if (rows - done < kWarpSize) guard = out.compare(Type::kU32, ir::Special::kLane, ir::kLess, immediate(rows - done));
    Step& step = emit_access(out, Op::kMatrixLoad, Type::kU32, place);
    step.counted = {.op = Operation::kMatrixLoad, .width = kRowBytes, .warpgroup = true};
    step.fixed = true;
    if (guard) step.code.guard = guard, step.code.guard_negated = false;
  }
}

void lower_warpgroup_product(Lowering& out) {
  // Whatever the type, k spans 32 bytes; a sparse product covers twice as much of B.
  constexpr unsigned kDepthBytes = 32;
  const MatrixShape shape = matrix_shape(out);
  if (out.operand(1).kind != Operand::Kind::kList) read_warpgroup_operand(out, out.operand(1), shape.m * kDepthBytes);
  read_warpgroup_operand(out, out.operand(2), shape.n * kDepthBytes * (out.has("sp") ? 2 : 1));
  out.write_opaque(out.operand(0));
}

}  // namespace

bool lower_matrix(Lowering& out) {
  const std::string& opcode = out.opcode();
  if (opcode == "ldmatrix" || opcode == "stmatrix") {
    lower_matrix_move(out);
  } else if (opcode == "wmma" && !out.has("mma")) {
    Fragment(out).lower();
  } else if (opcode == "wgmma") {
    if (out.has("mma_async")) lower_warpgroup_product(out);
  } else if (opcode == "wmma" || opcode == "mma" || opcode == "movmatrix") {
    out.write_opaque(out.operand(0));
    out.weigh(opcode == "wmma" ? 2 : 1);
  } else {
    return false;
  }
  return true;
}

}  // namespace warpsim::ptx
