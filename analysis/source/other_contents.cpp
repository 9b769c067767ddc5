#include "analysis/source/other_contents.h"

#include <fmt/format.h>

#include <array>

#include "analysis/base/spelling.h"
#include "analysis/source/file_names.h"
#include "analysis/source/lines.h"

namespace spvflow {
namespace {

struct Marker {
  std::string_view bytes;
  std::string_view content;
};

constexpr std::array<Marker, 12> magic_numbers = {{{"DXBC", "Direct3D bytecode (DXBC)"},
                                                   {"BC\xC0\xDE", "LLVM bitcode, such as SPIR or bare DXIL"},
                                                   {"\xDE\xC0\x17\x0B", "LLVM bitcode"},
                                                   {"MTLB", "a Metal library"},
                                                   {"LOMS", "compressed with SMOL-V"},
                                                   {"\177ELF", "an ELF object"},
                                                   {{"\0asm", 4}, "WebAssembly"},
                                                   {"\x1F\x8B", "compressed with gzip"},
                                                   {"\x28\xB5\x2F\xFD", "compressed with zstd"},
                                                   {"\3757zXZ", "compressed with xz"},
                                                   {"PK\3\4", "a zip archive"},
                                                   {"\x89PNG", "a PNG image"}}};

// Anywhere in a text. The first that is found decides.
constexpr std::array<Marker, 19> languages = {{{"0x07230203", "a few of a binary's words written out as text"},
                                               {"!dx.version", "DXIL as text"},
                                               {"target triple", "LLVM IR"},
                                               {"<html", "a web page"},
                                               {"#version", "GLSL source"},
                                               {"metal_stdlib", "Metal source"},
                                               {"@vertex", "WGSL source"},
                                               {"@fragment", "WGSL source"},
                                               {"@compute", "WGSL source"},
                                               {"[shader(", "HLSL or Slang source"},
                                               {"[numthreads", "HLSL or Slang source"},
                                               {"SV_", "HLSL or Slang source"},
                                               {"float4 ", "shader source"},
                                               {"kernel void", "OpenCL C source"},
                                               {"gl_Position", "GLSL source"},
                                               {"gl_Frag", "GLSL source"},
                                               {"layout(", "GLSL source"},
                                               {"layout (", "GLSL source"},
                                               {" main(", "shader source"}}};

// Empty if it starts with no known magic number.
std::string format_by_magic_number(std::string_view file) {
  // The two compilers of Direct3D share a container, whose parts have names.
  if (file.starts_with("DXBC") && contains(file, "DXIL"))
    return "this file is DXIL, not SPIR-V; dxc and slangc write SPIR-V under -spirv and -target spirv";
  for (const auto& [bytes, content] : magic_numbers)
    if (file.starts_with(bytes)) return fmt::format("this file is {}, not SPIR-V", content);
  return "";
}

bool starts_with_glsl_version(std::string_view text) {
  for (std::string_view rest = without_byte_order_mark(text); !rest.empty();)
    if (const std::string_view line = trimmed(take_line(rest));
        !line.empty() && !line.starts_with("//") && !line.starts_with("/*") && !line.starts_with('*'))
      return line.starts_with("#version");
  return false;
}

std::string source_message(std::string_view content) {
  return fmt::format("this file is {}, not a SPIR-V module{}", content,
                     content.ends_with("source") ? "; compile it, and check the result" : "");
}

}  // namespace

bool is_named_as_binary(std::string_view path) {
  const std::string extension = in_lower_case(path.substr(std::min(path.size(), path.rfind('.'))));
  return extension == ".spv" || extension == ".spirv";
}

std::string describe_other_binary(std::string_view file) {
  if (std::string format = format_by_magic_number(file); !format.empty()) return format;
  if (file.find_first_not_of('\0') == std::string_view::npos) return "this file holds only zeros, and no SPIR-V";
  if (const size_t start = std::min(file.find("\x03\x02\x23\x07"), file.find("\x07\x23\x02\x03"));
      start != std::string_view::npos)
    return fmt::format("this file has {} of other data before a SPIR-V binary", counted(start, "byte"));
  return "this file is binary data, but neither a SPIR-V binary nor text in UTF-8, or in UTF-16 with a byte order mark";
}

std::string describe_missing_module(std::string_view file, std::string_view path) {
  if (file.starts_with("version https://git-lfs"))
    return "this file is a Git LFS pointer, not the module itself; `git lfs pull` fetches that";
  if (file.starts_with("/annex/objects/"))
    return "this file is a git-annex pointer, not the module itself; `git annex get` fetches that";
  if (!is_named_as_binary(path)) {
    const NamedKind named = kind_by_name(path);
    const bool is_host = named == NamedKind::Amber || named == NamedKind::Cpp || named == NamedKind::Markdown;
    return !is_host && starts_with_glsl_version(file) ? source_message("GLSL source") : "";
  }
  if (file.empty()) return "this file is empty, and so no SPIR-V binary; the tool that was to write it may have failed";
  if (std::string format = format_by_magic_number(file); !format.empty()) return format;
  if (file.size() < 4)
    return fmt::format("this file has only {}, and so is no SPIR-V binary", counted(file.size(), "byte"));
  for (const auto& [bytes, content] : languages)
    if (contains(file, bytes)) return source_message(content);
  return "this file is not a SPIR-V binary: it lacks the magic number, and holds no assembly either";
}

}  // namespace spvflow
