#include "analysis/query/outline.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/base/spelling.h"
#include "analysis/flow/wording.h"
#include "analysis/query/operands.h"

namespace spvflow {
namespace {

// `members` are siblings, each followed by all its descendants.
Region run_of(std::span<const Region> members) {
  const auto is_block = [](const Region& region) { return region.kind == Region::Kind::Block; };
  // A construct's first and last regions without children are blocks.
  const Region& first = *std::ranges::find_if(members, is_block);
  const Region& last = members.back();
  return {Region::Kind::Run,
          members.front().depth,
          fmt::format("{} … {}", first.name, last.name),
          counted(static_cast<size_t>(std::ranges::count_if(members, is_block)), "block"),
          {first.range.begin, last.range.end},
          first.name_range};
}

}  // namespace

std::vector<Region> outline_of(Reader& reader, const Section& section) {
  // Clients walk the tree by recursion, and nobody reads one deeper than this.
  constexpr size_t deepest = 40;
  if (!section.is_function()) return {};
  const Function& function = reader.function(section);
  const Flow& flow = function.flow();
  const Inst declaration = function.declaration();
  std::vector<Region> regions{{Region::Kind::Function, 0, function.name(),
                               describe_type(function.model(), FunctionHeader{declaration}.function_type().id()),
                               reader.range(declaration, section.previous({})), reader.range(head_span(declaration))}};
  struct Level {
    ConstructId shown;  // the construct itself, or its deepest ancestor that is shown
    size_t depth;
  };
  Table<ConstructId, Level> levels;
  for (const ConstructId id : flow.constructs().indices()) {
    const ConstructId parent = flow.construct(id).parent;
    const Level above = parent ? levels[parent] : Level{{}, 0};
    levels.push_back(above.depth < deepest ? Level{id, above.depth + 1} : above);
  }

  std::vector<std::pair<ConstructId, size_t>> open;  // with its place in `regions`
  for (const BlockId block : function.blocks()) {
    const Range range = reader.range(function.block(block).label, function.last(block));
    const Range label = reader.range(function.label_span(block));
    const auto is_open = [&](ConstructId id) {
      return levels[id].depth <= open.size() && open[levels[id].depth - 1].first == id;
    };
    std::vector<ConstructId> entered;
    ConstructId id = flow.innermost(block) ? levels[flow.innermost(block)].shown : ConstructId();
    for (; id && !is_open(id); id = flow.construct(id).parent) entered.push_back(id);
    open.resize(id ? levels[id].depth : 0);
    for (; !entered.empty(); entered.pop_back()) {
      open.emplace_back(entered.back(), regions.size());
      const Construct& construct = flow.construct(entered.back());
      const std::string detail =
          construct.first == construct.header ? "merge " + function.name(flow.node(construct.header).merge) : "";
      regions.push_back({Region::Kind::Construct, static_cast<uint32_t>(open.size()),
                         describe_construct(function, entered.back()), detail, range, label});
    }
    for (const auto& [construct, place] : open) regions[place].range.end = range.end;
    std::vector<std::string> roles = describe_roles(function, block);
    if (!flow.reachable(block)) roles.emplace_back("unreachable");
    regions.push_back({Region::Kind::Block, static_cast<uint32_t>(open.size() + 1), function.name(block),
                       fmt::format("{}", fmt::join(roles, ", ")), range, label});
  }
  return regions;
}

std::vector<Region> abridged(std::vector<Region> regions, size_t most) {
  if (regions.size() <= most) return regions;
  std::vector<size_t> at_depth;
  for (const Region& region : regions) {
    if (region.depth >= at_depth.size()) at_depth.resize(region.depth + 1);
    ++at_depth[region.depth];
  }
  size_t whole = at_depth[0];
  uint32_t cut = 1;
  while (cut < at_depth.size() && whole + at_depth[cut] <= most) whole += at_depth[cut++];
  const size_t room = most - std::min(most, whole);
  const size_t run_length = room > 0 ? (at_depth[cut] + room - 1) / room : 0;

  std::vector<Region> kept;
  for (size_t i = 0; i < regions.size();) {
    if (regions[i].depth < cut || room == 0) {
      if (regions[i].depth < cut) kept.push_back(std::move(regions[i]));
      ++i;
      continue;
    }
    size_t end = i;
    size_t neighbours = 0;
    for (; end < regions.size() && regions[end].depth >= cut; ++end) {
      if (regions[end].depth > cut) continue;
      if (neighbours == run_length) break;
      ++neighbours;
    }
    kept.push_back(neighbours == 1 ? std::move(regions[i]) : run_of(std::span(regions).subspan(i, end - i)));
    i = end;
  }
  return kept;
}

std::vector<Range> selection_ranges_at(Reader& reader, uint32_t offset) {
  std::vector<Range> ranges;
  const auto narrow_to = [&](Range range) {
    const bool fits = ranges.empty() ||
                      (range != ranges.back() && ranges.back().begin <= range.begin && range.end <= ranges.back().end);
    if (fits && range.touches({offset, offset})) ranges.push_back(range);
  };
  for (const Region& region : outline_of(reader, reader.document.section_at(offset))) narrow_to(region.range);
  if (const CursorContext cursor = reader.cursor_at(offset); cursor.inst) {
    narrow_to(reader.range(cursor.inst));
    narrow_to(reader.range(cursor.token ? cursor.token->span() : opcode_span(cursor.inst)));
  }
  if (ranges.empty()) ranges.push_back({offset, offset});
  std::ranges::reverse(ranges);
  return ranges;
}

}  // namespace spvflow
