#include "analysis/source/binary.h"

#include <fmt/format.h>

#include <map>
#include <unordered_set>

#include "analysis/source/friendly_names.h"

namespace spvflow {
namespace {

constexpr std::string_view little_endian_magic = "\x03\x02\x23\x07";
constexpr std::string_view big_endian_magic = "\x07\x23\x02\x03";
constexpr size_t header_words = 5;
constexpr uint32_t highest_bound = 0x3FFFFF;     // the specification's universal limit
constexpr size_t most_text = size_t{256} << 20;  // as much as a document holds

std::vector<uint32_t> words_of(std::string_view file) {
  const bool big_endian = file.starts_with(big_endian_magic);
  std::vector<uint32_t> words(file.size() / 4);
  for (size_t i = 0; i < 4 * words.size(); ++i)
    words[i / 4] |= uint32_t{static_cast<unsigned char>(file[i])} << 8 * (big_endian ? 3 - i % 4 : i % 4);
  return words;
}

std::string generator_name(uint32_t number) {
  static const std::map<uint32_t, std::string_view> registered = {
#include "generators.inc"
  };
  const auto found = registered.find(number);
  return found == registered.end() ? fmt::format("Unknown({})", number) : std::string(found->second);
}

class Disassembler {
 public:
  Disassembler(std::string_view file, IdNames names) : bytes_(file.size()), words_(words_of(file)), id_names_(names) {}

  Source run() {
    source_.why_unreadable = damage();
    if (source_.why_unreadable.empty()) print_module();
    if (text_.size() > most_text) source_.why_unreadable = "this binary's assembly is too large";
    source_.assembly = source_.why_unreadable.empty() ? std::move(text_) : "";
    return std::move(source_);
  }

 private:
  uint32_t bound() const { return words_[3]; }
  size_t word_count(size_t at) const { return words_[at] >> 16; }
  std::span<const uint32_t> instruction(size_t at) const { return std::span(words_).subspan(at, word_count(at)); }

  // Empty if there is none. Learns the ids on its way.
  std::string damage() {
    if (words_.size() < header_words)
      return fmt::format("this binary is cut short: its {} bytes are less than a header", bytes_);
    if (bound() > highest_bound)
      return fmt::format("this binary's header gives an id bound of {}; the limit is {}", bound(), highest_bound);
    if (const uint32_t version = words_[1]; (version & 0xFFFF00FFU) != 0x10000)
      return fmt::format("this binary's header gives {:#010x} as its version, which is no SPIR-V 1.x", version);
    BinaryDecoder decoder;
    for (size_t at = header_words; at < words_.size(); at += word_count(at)) {
      if (word_count(at) == 0)
        return fmt::format("this binary is damaged at word {}: an instruction has a word count of 0", at);
      if (word_count(at) > words_.size() - at)
        return fmt::format(
            "this binary is cut short: the instruction at word {} has {} words, and the file ends after {} of them", at,
            word_count(at), words_.size() - at);
      const Decoded& decoded = decoder.decode(instruction(at));
      if (const std::string fault = learn(decoded); !fault.empty())
        return fmt::format("this binary is damaged at word {}: {} {}", at, name_of(decoded.op), fault);
    }
    if (bytes_ % 4 != 0)
      return fmt::format("this binary is cut short: it ends in the middle of word {}", words_.size());
    return words_.size() == header_words ? "this binary is cut short: it has a header and no instructions" : "";
  }

  std::string learn(const Decoded& decoded) {
    if (decoded.has_open_string) return "has a string with no end";
    const auto stray = [&](uint32_t id) {
      return id > 0 && id < bound()
                 ? ""
                 : fmt::format("has the id {}, and ids run from 1 to below the bound of {}", id, bound());
    };
    if (decoded.result) {
      if (std::string fault = stray(*decoded.result); !fault.empty()) return fault;
      defined_.insert(*decoded.result);
    }
    for (const DecodedOperand& operand : decoded.operands) {
      if (operand.kind != DecodedOperand::Kind::Id) continue;
      if (std::string fault = stray(operand.word); !fault.empty()) return fault;
      if (!defined_.contains(operand.word)) used_early_.insert(operand.word);
    }
    if (id_names_ == IdNames::Friendly) names_.learn(decoded);
    return "";
  }

  void print_module() {
    text_ = fmt::format("; SPIR-V\n; Version: 1.{}\n; Generator: {}; {}\n; Bound: {}\n; Schema: {}\n",
                        words_[1] >> 8 & 0xFF, generator_name(words_[2] >> 16), words_[2] & 0xFFFF, bound(), words_[4]);
    BinaryDecoder decoder;
    for (size_t at = header_words; at < words_.size() && text_.size() <= most_text; at += word_count(at)) {
      source_.word_offsets.push_back({static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(at)});
      const Decoded& decoded = decoder.decode(instruction(at));
      constexpr size_t opcode_column = 15;
      fmt::format_to(std::back_inserter(text_), "{:>{}}", decoded.result ? "%" + names_[*decoded.result] + " = " : "",
                     opcode_column);
      text_ += has(decoded.op, trait::known) ? std::string(name_of(decoded.op))
                                             : fmt::format("OpUnknown({}, {})", words_[at] & 0xFFFF, word_count(at));
      for (const DecodedOperand& operand : decoded.operands) print(operand, decoded.op);
      text_ += '\n';
    }
  }

  void print(const DecodedOperand& operand, Op op) {
    using Kind = DecodedOperand::Kind;
    // An id that nothing else defines may be the result of an instruction that is newer than the grammar.
    const bool may_define = operand.kind == Kind::Word && !has(op, trait::known) &&
                            used_early_.contains(operand.word) && !defined_.contains(operand.word);
    if (operand.kind == Kind::Id || may_define) {
      text_.append(" %").append(names_[operand.word]);
    } else if (operand.kind == Kind::String) {
      text_ += " \"";
      for (const char c : operand.text) text_.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
      text_ += '"';
    } else {
      text_.append(operand.kind == Kind::Word ? " !" : " ").append(operand.text);
    }
  }

  size_t bytes_;
  std::vector<uint32_t> words_;
  IdNames id_names_;
  FriendlyNames names_;
  std::unordered_set<uint32_t> defined_;
  std::unordered_set<uint32_t> used_early_;
  std::string text_;
  Source source_{.form = Form::Disassembly, .why_read_only = "a binary is read-only"};
};

}  // namespace

bool is_spirv_binary(std::string_view file) {
  return file.starts_with(little_endian_magic) || file.starts_with(big_endian_magic);
}

Source read_binary(std::string_view file, IdNames names) { return Disassembler(file, names).run(); }

}  // namespace spvflow
