// Text in UTF-16, and binaries that are written out as numbers.

#include <bit>

#include "tests/unit/hosts.h"

namespace spvflow::testing {
namespace {

// `text` is ASCII, with `~` for a character of two units.
std::string as_utf16(const std::string& text, std::endian order) {
  std::u16string units = u"\uFEFF";
  for (const char c : text) units += c == '~' ? u"\U0001F600" : std::u16string(1, static_cast<char16_t>(c));
  std::string bytes;
  for (const char16_t unit : units)
    for (const int shift : order == std::endian::little ? std::array{0, 8} : std::array{8, 0})
      bytes += static_cast<char>(unit >> shift);
  return bytes;
}

// A long name of one letter gives a dump lines that repeat. The fault is in the fifth word from the end.
std::string binary_to_write_out() {
  const std::string name = "OpName %f \"" + std::string(80, 'a') + "\"\n%void = ";
  const std::string module =
      replaced(host_declarations, "%void = ", name) + replaced(sound_function, "OpBranch %end", "OpBranch %c");
  return spvflow({"as", "--target-env", "spv1.3", "-o", "-", "-"}, module).output;
}

struct NumberStyle {
  size_t bytes;        // in a number
  std::string number;  // formats
  std::string offset = "";
  std::string ending = "\n";

  // 16 bytes to a line.
  std::string of(const std::string& binary) const {
    std::string text;
    for (size_t at = 0; at < binary.size(); at += bytes) {
      uint32_t value = 0;
      for (size_t i = bytes; i-- > 0;) value = value << 8 | static_cast<uint8_t>(binary[at + i]);
      if (at % 16 == 0) text += fmt::format(fmt::runtime(offset), at);
      text += fmt::format(fmt::runtime(number), value);
      if ((at + bytes) % 16 == 0 || at + bytes == binary.size()) text += ending;
    }
    return text;
  }
};

std::string fault_below(size_t lines, const std::string& binary) {
  constexpr size_t bytes_from_end = 20;
  const Document document(binary);
  Linter linter(document, {});
  return fmt::format("{} {};", lines + (binary.size() - bytes_from_end) / 16 + 1,
                     linter.diagnostics().at(0).rule().name);
}

}  // namespace

TEST_CASE("UTF-16 with a byte order mark is checked like any text, and not edited") {
  for (const std::endian order : {std::endian::little, std::endian::big})
    for (const HostKind& host : {HostKind{"a.spvasm"}, host_kinds[1], host_kinds[7]}) {
      const std::string text = host.around(replaced(faulty_module, "OpBranch %ned", "OpNop ; ~\nOpBranch %ned"));
      const Folder folder;
      const std::string path = folder.write(host.name, replaced(text, "~", "😀"));
      const std::string report = spvflow({"check", "--format=concise", path}).output;
      folder.write(host.name, as_utf16(text, order));
      CHECK(report == Containing{"error[undefined-id]"});
      for (const std::string& given : {path, folder.path.string()})
        CHECK(spvflow({"check", "--all", "--fix", "--unsafe-fixes", "--format=concise", given}).output == report);
      spvflow({"fmt", path});
      CHECK(read_file(path) == as_utf16(text, order));
    }
  const std::string wide = as_utf16(faulty_module, std::endian::little);
  for (const std::string& broken : {wide.substr(2), wide + "\n", wide + "\x3D\xD8"})
    CHECK(rules_in(broken) == "not-text");
}

TEST_CASE("an array of words or bytes has its findings on the file's own lines") {
  const std::string binary = binary_to_write_out();
  for (const NumberStyle& style :
       std::vector<NumberStyle>{{4, "{:#010x},"}, {4, "{}u, "}, {1, "{:#04x}, ", "  "}, {1, "{:#x},"}}) {
    const std::string list = style.of(binary);
    CAPTURE(list);
    const std::string array = "#pragma once\nconst T code[] = {\n" + list + "};\n";
    for (const char* name : {"a.h", "a.spv", "-"}) CHECK(lines_and_rules(array, name) == fault_below(2, binary));
    CHECK(lines_and_rules("// 1.0\n" + list.substr(0, list.rfind(',')), "a.inc") == fault_below(1, binary));
    CHECK(lines_and_rules("CODE = [\n" + list + "]\n", "a.py") == fault_below(1, binary));
    CHECK(lines_and_rules("```c\n" + array + "```\n", "a.md") == fault_below(3, binary));
    CHECK(lines_and_rules(
              "// spvflow: allow(" + split(replaced(fault_below(0, binary), ";", ""), ' ')[1] + ")\n" + array + array,
              "a.h") == fault_below(split(array + ".", '\n').size() + 2, binary));
    CHECK(fixed_as(array, "a.h") == array);
    const Folder folder;
    folder.write("a.h", array);
    CHECK(spvflow({"check", "--all", folder.path}).errors.ends_with("Checked 1 file: 1 error.\n"));
  }
}

TEST_CASE("an array is a module only if it is written out in full") {
  const std::string header = "0x07230203, 0x10000, 0, 9, 0";
  for (const std::string& list : {header, header + ", 0x20011, Shader", header + ", 2 << 16 | 17, 1",
                                  "1, " + header + ", 1", std::string("0x07230203, 0x03022307, 1, 2, 3, 4")})
    CHECK_MESSAGE(lines_and_rules("int a[] = {" + list + "};", "a.c") == "1 no-module;", list);
  CHECK(lines_and_rules("\nint a[] = {" + header + ", 0x20011};", "a.c") == "2 damaged-binary;");
}

TEST_CASE("a hex dump has its findings on the file's own lines") {
  const std::string binary = binary_to_write_out();
  for (const NumberStyle& style : std::vector<NumberStyle>{{1, "{:02x}"},
                                                           {4, "{:08X} "},
                                                           {1, "{:#04x} "},
                                                           {1, " {:02x}", "{:08x} ", "    |..#. ab cd|\n"},
                                                           {4, " {:08x}", "{:08x}:", "    ..#. ab\r\n"},
                                                           {2, " {:04x}", "{:07o}"}}) {
    const std::string dump = style.of(binary);
    CAPTURE(dump);
    CHECK(lines_and_rules(dump, "a.hex") == fault_below(0, binary));
    CHECK(lines_and_rules("```\n$ dump a.spv\n" + dump + "$ exit\n```\n", "a.md") == fault_below(2, binary));
    CHECK(lines_and_rules("SHADER compute a SPIRV-HEX\n" + dump + "END\n", "a.amber") == fault_below(1, binary));
    const std::vector<std::string> lines = split(dump, '\n');
    for (size_t count = 2; count + 2 < lines.size(); ++count)
      CHECK(lines_and_rules(fmt::format("```\n{}\n```\n", fmt::join(std::span(lines).first(count), "\n")), "a.md") ==
            "2 module-cut-short;");
  }
}

TEST_CASE("a star in a dump repeats the line above it, and any other gap is damage") {
  const std::string binary = binary_to_write_out();
  std::vector<std::string> lines = split(NumberStyle{4, " {:08x}", "{:07o}"}.of(binary), '\n');
  lines.erase(lines.begin() + 5, lines.begin() + 7);
  CHECK(lines_and_rules(fmt::format("{}\n", fmt::join(lines, "\n")), "a.hex") == "1 damaged-binary;");
  lines.insert(lines.begin() + 5, {"*", ""});
  CHECK(lines_and_rules(fmt::format("{}\n", fmt::join(lines, "\n")), "a.hex") == fault_below(0, binary));
  const std::string bare = NumberStyle{4, " {:08x}"}.of(binary);
  CHECK(findings_in(replaced(bare, " 61616161 61616161 61616161 61616161\n", "*\n")) == Containing{"has no offsets"});
  lines[7].replace(0, 7, "77777777777");
  CHECK(lines_and_rules(fmt::format("{}\n", fmt::join(lines, "\n")), "a.hex") == "1 damaged-binary;");
}

}  // namespace spvflow::testing
