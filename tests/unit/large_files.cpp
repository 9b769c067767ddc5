// What an editor is sent of a large file stays small.

#include "analysis/query/format.h"
#include "analysis/query/outline.h"
#include "server/lsp/token_delta.h"
#include "tests/support/client.h"
#include "tests/unit/testing.h"

namespace spvflow::testing {

TEST_CASE("token edits turn the old tokens into the new, and hold little but what changed") {
  Random random(1);
  const auto token = [&] { return SemanticToken{static_cast<uint32_t>(random.below(4))}; };
  for (int round = 0; round < 300; ++round) {
    std::vector<SemanticToken> before(random.below(200));
    std::ranges::generate(before, token);
    std::vector<SemanticToken> after = before;
    const size_t recoloured = after.empty() ? 0 : random.below(3);
    for (size_t i = 0; i < recoloured; ++i) after[random.below(after.size())] = token();
    const size_t place = random.below(after.size() + 1);
    const size_t count = random.below(4);
    const auto at = after.begin() + static_cast<ptrdiff_t>(place);
    if (random.one_in(2)) {
      after.insert(at, count, token());
    } else {
      after.erase(at, at + static_cast<ptrdiff_t>(std::min(count, after.size() - place)));
    }

    const std::vector<TokenEdit> edits = token_edits(before, after);
    size_t sent = 0;
    for (const TokenEdit& edit : edits | std::views::reverse) {
      const auto start = before.begin() + static_cast<ptrdiff_t>(edit.start);
      before.insert(before.erase(start, start + static_cast<ptrdiff_t>(edit.removed)), edit.added.begin(),
                    edit.added.end());
      sent += edit.added.size();
    }
    REQUIRE(before == after);
    REQUIRE(sent <= count + 4 * recoloured);
  }
}

TEST_CASE("after an edit, the tokens come as a delta") {
  Client client;
  client.initialize();
  client.open(loop_example());
  const Json first = client.ask("textDocument/semanticTokens/full", Json::object());
  client.edit(range(29, 0, 0), "OpNop\n");
  const Json previous{{"previousResultId", first["resultId"]}};
  const Json edits = client.ask("textDocument/semanticTokens/full/delta", previous)["edits"];
  REQUIRE(edits.size() == 1);
  CHECK(edits[0]["data"] == Json{1, 0, 5, 0, 0});
  std::vector<int> data = first["data"];
  const auto start = data.begin() + edits[0]["start"].get<int>();
  data.insert(data.erase(start, start + edits[0]["deleteCount"].get<int>()), {1, 0, 5, 0, 0});
  // That result is no longer the last, so all are sent.
  CHECK(client.ask("textDocument/semanticTokens/full/delta", previous)["data"] == Json(data));
}

TEST_CASE("formatting a large file takes few edits, to the same end") {
  const std::string tidy = large_module(Layout::Functions, 3000);
  const std::string untidy = replaced(tidy, "\n", " \n");
  Client client;
  client.initialize();
  client.open(untidy);
  const Json edits = client.ask("textDocument/formatting", Json::object());
  REQUIRE(edits.size() == 1);
  const Document document(untidy);
  FlowCache flows(document);
  Reader reader(flows);
  const Locator locator(document.file(), Encoding::Utf16);
  const auto offset = [&](const Json& place) { return locator.offset({place["line"], place["character"]}); };
  const Edit whole{{offset(edits[0]["range"]["start"]), offset(edits[0]["range"]["end"])}, edits[0]["newText"]};
  CHECK(edited(untidy, {&whole, 1}) == edited(untidy, format_edits(reader, Indent::Flat)));
}

TEST_CASE("an abridged outline still leads to every block") {
  constexpr size_t most = 60;
  for (const Layout layout : {Layout::Flat, Layout::Nested, Layout::Switch, Layout::Functions}) {
    const Document document(large_module(layout, 2000));
    FlowCache flows(document);
    Reader reader(flows);
    std::vector<Region> whole;
    for (const auto& section : document.modules().front()->sections())
      std::ranges::move(outline_of(reader, *section), std::back_inserter(whole));
    const std::vector<Region> kept = abridged(whole, most);
    const auto functions = static_cast<size_t>(std::ranges::count(whole, 0U, &Region::depth));
    CHECK(static_cast<size_t>(std::ranges::count(kept, 0U, &Region::depth)) == functions);
    CHECK(kept.size() > most / 2);
    CHECK(kept.size() <= 2 * std::max(most, functions));
    CHECK(std::ranges::is_sorted(kept, {}, [](const Region& region) { return region.range.begin; }));
    if (functions >= most) continue;
    CHECK(std::ranges::all_of(whole, [&](const Region& region) {
      return region.depth == 0 || std::ranges::any_of(kept, [&](const Region& one) {
               return one.depth > 0 && one.range.touches(region.name_range);
             });
    }));
  }
}

}  // namespace spvflow::testing
