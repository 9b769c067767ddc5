#include "analysis/source/file_names.h"

#include <array>
#include <string>

#include "analysis/source/lines.h"

namespace spvflow {

NamedKind kind_by_name(std::string_view path) {
  constexpr std::array<std::pair<NamedKind, std::string_view>, 9> extensions = {
      {{NamedKind::Assembly, " .spvasm "},
       {NamedKind::Amber, " .amber .vkscript .shader_test .vk_shader_test "},
       {NamedKind::Cpp, " .c .cc .cpp .cxx .c++ .cppm .cu .cuh .h .hh .hpp .hxx .inl .inc .ipp .tpp .m .mm "},
       {NamedKind::Markdown, " .md .markdown .mdx "},
       {NamedKind::Log, " .log .eml .mbox .qpa "},
       {NamedKind::Text,
        " .txt .out .err .asm .dis .spv .spirv .spvtxt .spvdis .expected .golden .vert .frag .comp .geom .tesc .tese .mesh "
        ".task .rgen .rint .rahit .rchit .rmiss .rcall "},
       {NamedKind::Python, " .py "},
       {NamedKind::Rust, " .rs "},
       {NamedKind::Foreign,
        " .sh .bash .zsh .ps1 .bat .go .js .mjs .ts .java .kt .cs .swift .zig .lua .rb .pl .jl .hs .cmake .yml .yaml "
        ".toml .rst .adoc .org .tex .html .xml "}}};
  if (path.empty() || path == "-") return NamedKind::None;
  const std::string name = in_lower_case(path.substr(path.rfind('/') + 1));
  if (name == "cmakelists.txt") return NamedKind::Foreign;
  const std::string extension = " " + name.substr(std::min(name.size(), name.rfind('.'))) + " ";
  const auto found =
      std::ranges::find_if(extensions, [&](const auto& some) { return contains(some.second, extension); });
  if (found != extensions.end()) return found->first;
  return contains(name, ".asm.") || contains(name, ".spvasm.") ? NamedKind::Text : NamedKind::Unknown;
}

}  // namespace spvflow
