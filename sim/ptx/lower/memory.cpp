// Loads, stores, atomics and asynchronous copies.
#include <algorithm>
#include <bit>

#include "sim/ptx/lower/lowering.hpp"

namespace warpsim::ptx {
namespace {

bool names_parameter_space(const Lowering& out) {
  return out.has("param") || out.has("param::entry") || out.has("param::func");
}

bool is_ordered(const Lowering& out) {
  return out.has("volatile") || out.has("relaxed") || out.has("acquire") || out.has("release") || out.has("acq_rel");
}

/// Such an atomic must return before later accesses go ahead, so it never becomes a reduction.
bool acquires(const Lowering& out) { return out.has("acquire") || out.has("acq_rel"); }

CacheOperator cache_operator(const Lowering& out) {
  // Only a scope wider than the block has to look past the SM's own L1.
  if (out.has("cg") || (is_ordered(out) && !out.has("cta"))) return CacheOperator::kGlobal;
  if (out.has("cv") || out.has("wt")) return CacheOperator::kVolatile;
  if (out.has("cs") || out.has("lu") || out.has("L1::evict_first") || out.has("L1::no_allocate")) {
    return CacheOperator::kStreaming;
  }
  if (out.has("nc")) return CacheOperator::kReadOnly;
  return out.has("ca") ? CacheOperator::kAll : CacheOperator::kDefault;
}

/// For a read of global memory.
CacheHints hints_of(const Lowering& out) {
  CacheHints hints;
  if (out.has("L2::128B")) hints.l2_fetch = 128;
  if (out.has("L2::256B")) hints.l2_fetch = 256;
  if (out.has("L1::evict_last")) hints.l1 = L1Priority::kEvictLast;
  if (out.has("L1::no_allocate") || out.has("lu")) hints.l1 = L1Priority::kNoAllocate;
  return hints;
}

unsigned checked_width(const Lowering& out, std::uint64_t bytes) {
  if (bytes > 32 || !std::has_single_bit(bytes)) out.fail("an access moves 1, 2, 4, 8, 16 or 32 bytes");
  return bytes;
}

void lower_load_or_store(Lowering& out) {
  if (out.has("async")) throw Unsupported{"clusters are not modelled"};
  if (out.has("bulk")) throw Unsupported{"bulk fills of shared memory are not modelled"};
  if (names_parameter_space(out) && access_parameter(out)) return;

  const bool load = out.opcode() != "st";
  const Type type = out.packed().count == 1 ? out.type() : unsigned_type(2 * ir::bytes_of(out.type()));
  const Place place = place_of(out, out.operand(load ? 1 : 0));
  const std::vector<Operand> elements = out.elements(out.operand(load ? 0 : 1));
  if (elements.size() > 8) out.fail("a vector has up to 8 elements");
  std::vector<ir::Register> results;
  std::vector<ir::Operand> values;
  for (const Operand& element : elements) {
    if (load) {
      results.push_back(out.target(element));
    } else {
      values.push_back(out.read(element, type));
    }
  }
  if (!load && place.access.space == Space::kConstant) out.fail("constant memory cannot be written");
  const unsigned width = checked_width(out, elements.size() * ir::bytes_of(type));
  Step& step = emit_access(out, load ? Op::kLoad : Op::kStore, type, place, results, values);
  step.fixed = is_ordered(out) || out.has("cv");
  if (names_parameter_space(out) && place.access.space == Space::kLocal) return;
  const bool cached = place.access.space == Space::kGlobal || place.access.space == Space::kLocal;
  step.counted = {load ? Operation::kLoad : Operation::kStore, width,
                  cached ? cache_operator(out) : CacheOperator::kDefault};
  if (load && place.access.space == Space::kGlobal) step.counted->hints = hints_of(out);
}

/// Hopper takes one for L1 no further than one for L2. Its address need not be valid.
void lower_prefetch(Lowering& out) {
  if (out.has("tensormap") || out.has("const") || out.has("param") || out.has("local"))
    return out.note(std::string(kHintsAreIgnored));
  Place place = global_place_of(out, out.operand(0));
  place.access.unchecked = true;
  const ir::Operand address = whole_address(out, place, Type::kU64);
  const ir::Operand global = out.compare(Type::kU64, address, ir::kLess, immediate(kGlobalAddressLimit));
  const ir::Operand guard = out.and_guard(global);
  Step& step = emit_access(out, Op::kLoad, Type::kU8, place, {}, {});
  step.code.guard = guard;
  step.code.guard_negated = false;
  step.counted = {.width = 1, .hints = {.prefetch = true}};
  step.fixed = true;
}

/// A vector or a packed pair is one request, but an update for each element.
void lower_elementwise_atomic(Lowering& out, Place place, const std::vector<Operand>& values, bool returns) {
  const auto [type, count] = out.packed();
  const unsigned bytes = ir::bytes_of(type), width = checked_width(out, values.size() * count * bytes);
  const Place whole = place;
  for (const Operand& value : values) {
    ir::Operand element = out.read(value, count == 1 ? type : Type::kU32);
    for (unsigned half = 0; half < count; ++half, place.access.offset += bytes) {
      if (half == 1) element = out.compute(Op::kShiftRight, Type::kU32, {element, immediate(16)});
      emit_access(out, Op::kAtomic, type, place, {}, {element}).code.combine = combine_of(out);
    }
  }
  std::vector<ir::Register> old;
  if (returns) old.push_back(out.kernel().new_register());
  Step& request = emit_access(out, Op::kAtomic, Type::kF32, whole, old, {immediate(0)});
  request.code.combine = ir::Combine::kOr;
  request.counted = {returns ? Operation::kAtomic : Operation::kReduction, width};
  request.fixed = acquires(out);
  if (!returns) return;
  out.write_opaque(out.operand(0));
  out.last().operands.emplace_back(old[0]);
}

void lower_atomic(Lowering& out) {
  if (out.has("async")) throw Unsupported{"clusters are not modelled"};
  const bool returns = out.opcode() == "atom";
  const std::size_t first = returns ? 1 : 0;
  const Place place = place_of(out, out.operand(first));
  if (place.access.space != Space::kGlobal && place.access.space != Space::kShared) {
    out.fail("an atomic works on global or shared memory");
  }
  const std::vector<Operand> values = out.elements(out.operand(first + 1));
  if (values.size() > 1 || out.packed().count > 1) return lower_elementwise_atomic(out, place, values, returns);

  const Type type = out.type();
  std::vector<ir::Operand> operands{out.read(values[0], type)};
  if (out.has("cas")) operands.push_back(out.read(first + 2, type));
  std::vector<ir::Register> results;
  if (returns) results.push_back(out.target(out.operand(0)));
  Step& step = emit_access(out, Op::kAtomic, type, place, results, operands);
  step.code.combine = combine_of(out);
  step.counted = {returns ? Operation::kAtomic : Operation::kReduction, ir::bytes_of(type)};
  step.fixed = acquires(out);
}

void lower_async_copy(Lowering& out) {
  const Place to = shared_place_of(out, out.operand(0));
  const Place from = global_place_of(out, out.operand(1));
  const unsigned width = checked_width(out, out.operand(2).value);

  ir::Operand bytes_read = immediate(width);
  if (out.operand_count() > (out.has("L2::cache_hint") ? 4U : 3U)) {
    bytes_read = out.is_predicate(out.operand(3))
                     ? out.compute(Op::kSelect, Type::kU32, {out.read(3, Type::kPred), immediate(0), bytes_read})
                     : out.read(3, Type::kU32);
  }
  const ir::Operand shared = whole_address(out, to, Type::kU32);
  emit_access(out, Op::kAsyncCopy, Type::kU32, from, {}, {shared, bytes_read}).counted = {
      Operation::kAsyncCopy, width, cache_operator(out), hints_of(out)};
}

void lower_copy(Lowering& out) {
  if (out.has("commit_group") || out.has("wait_all")) out.emit(Op::kAsyncCommit, Type::kU32);
  if (out.has("wait_group") || out.has("wait_all")) {
    out.emit(Op::kAsyncWait, Type::kU32, {}, {immediate(out.has("wait_all") ? 0 : out.operand(0).value)});
  } else if (!out.has("commit_group")) {
    lower_async_copy(out);
  }
}

}  // namespace

void note_ignored_hints(Lowering& out) {
  const auto has = [&](std::string_view modifier) { return out.has(modifier); };
  if (std::ranges::any_of(std::array{"L2::cache_hint", "L2::evict_first", "L2::evict_last", "L1::evict_unchanged"},
                          has))
    out.note(std::string(kHintsAreIgnored));
}

ir::Combine combine_of(const Lowering& out) {
  using enum ir::Combine;
  static const std::map<std::string_view, ir::Combine> kNames = {
      {"add", kAdd}, {"min", kMinimum},   {"max", kMaximum},   {"and", kAnd},       {"or", kOr},
      {"xor", kXor}, {"inc", kIncrement}, {"dec", kDecrement}, {"exch", kExchange}, {"cas", kCompareAndSwap}};
  for (const auto& [name, combine] : kNames) {
    if (out.has(name)) return combine;
  }
  out.fail("expected an operation such as .add");
}

Place place_of(Lowering& out, const Operand& address) {
  if (address.kind != Operand::Kind::kAddress || address.parts.size() != 1) out.fail("expected an address in brackets");
  const Operand& inside = address.parts[0];
  Place place;
  if (inside.kind == Operand::Kind::kName) {
    place = {out.read_name(inside.name), {.offset = static_cast<std::int64_t>(inside.value)}};
  } else {
    place.base = out.read(inside, Type::kU64);
  }

  Space& space = place.access.space;
  if (out.has("shared") || out.has("shared::cta") || out.has("shared::cluster")) {
    space = Space::kShared;
  } else if (out.has("local") || (names_parameter_space(out) && out.frame().caller != nullptr)) {
    space = Space::kLocal;
  } else if (out.has("const") || names_parameter_space(out)) {
    space = Space::kConstant;
  } else if (place.base.kind == ir::Operand::Kind::kBuffer) {
    space = out.kernel().buffers[place.base.value].allocation.space;
  } else {
    place.access.generic = !out.has("global");
  }
  return place;
}

Place shared_place_of(Lowering& out, const Operand& address) {
  Place place = place_of(out, address);
  if (place.access.generic) {
    place.base = out.compute(Op::kSubtract, Type::kU64, {place.base, immediate(ir::window_of(Space::kShared))});
  }
  place.access = {.space = Space::kShared, .offset = place.access.offset};
  return place;
}

Place global_place_of(Lowering& out, const Operand& address) {
  Place place = place_of(out, address);
  place.access = {.offset = place.access.offset};
  return place;
}

ir::Operand whole_address(Lowering& out, const Place& place, Type type) {
  return out.compute(Op::kAdd, type, {place.base, immediate(place.access.offset)});
}

Step& emit_access(Lowering& out, Op op, Type type, const Place& place, std::vector<ir::Register> results,
                  std::vector<ir::Operand> operands) {
  operands.insert(operands.begin(), place.base);
  Step& step = out.emit(op, type, std::move(results), std::move(operands));
  step.code.access = place.access;
  step.code.text = out.statement().mnemonic();
  return step;
}

bool lower_memory(Lowering& out) {
  const std::string& opcode = out.opcode();
  if (opcode == "ld" || opcode == "ldu" || opcode == "st") {
    lower_load_or_store(out);
  } else if (opcode == "atom" || opcode == "red") {
    lower_atomic(out);
  } else if (opcode == "cp") {
    lower_copy(out);
  } else if (opcode == "prefetch") {
    lower_prefetch(out);
  } else if (opcode == "prefetchu" || opcode == "applypriority" || opcode == "discard") {
    out.note(std::string(kHintsAreIgnored));
  } else if (opcode == "tensormap" || opcode == "tcgen05") {
    throw Unsupported{"tensor maps and tensor memory are not modelled"};
  } else if (opcode == "mapa" || opcode == "getctarank" || opcode == "multimem" || opcode == "clusterlaunchcontrol") {
    throw Unsupported{"clusters and multi-GPU memory are not modelled"};
  } else {
    return false;
  }
  note_ignored_hints(out);
  return true;
}

}  // namespace warpsim::ptx
