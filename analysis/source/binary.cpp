#include "analysis/source/binary.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <map>

#include "analysis/source/friendly_names.h"

namespace spvflow {
namespace {

constexpr std::string_view little_endian_magic = "\x03\x02\x23\x07";
constexpr std::string_view big_endian_magic = "\x07\x23\x02\x03";
constexpr uint32_t magic_number = 0x07230203;
constexpr uint32_t highest_version = 0x10600;
constexpr uint32_t function_end = 1U << 16 | 56;  // the one word of OpFunctionEnd
constexpr size_t header_words = 5;
constexpr uint32_t highest_bound = 0x3FFFFF;     // the specification's universal limit
constexpr size_t most_text = size_t{256} << 20;  // as much as a document holds

std::vector<uint32_t> words_of(std::string_view file) {
  std::vector<uint32_t> words(file.size() / 4);
  std::memcpy(words.data(), file.data(), 4 * words.size());
  if (file.starts_with(big_endian_magic) != (std::endian::native == std::endian::big))
    for (uint32_t& word : words) word = std::rotl(word & 0xFF00FF00U, 8) | std::rotr(word & 0x00FF00FFU, 8);
  return words;
}

std::string generator_name(uint32_t number) {
  static const std::map<uint32_t, std::string_view> registered = {
#include "generators.inc"
  };
  const auto found = registered.find(number);
  return found == registered.end() ? fmt::format("Unknown({})", number) : std::string(found->second);
}

bool is_padding(std::string_view bytes) {
  return !bytes.empty() && (bytes.find_first_not_of('\0') == std::string_view::npos ||
                            bytes.find_first_not_of("\r\n") == std::string_view::npos);
}

class Disassembler {
 public:
  Disassembler(std::string_view file, IdNames names)
      : file_(file),
        words_(words_of(file)),
        id_names_(names),
        dense_ids_(words_.size() < header_words ? 0 : std::min<size_t>(bound(), words_.size())) {}

  Source run() {
    source_.why_unreadable = damage();
    if (source_.why_unreadable.empty()) print_module();
    if (text_.size() > most_text) source_.why_unreadable = "this binary's assembly is too large";
    source_.assembly = source_.why_unreadable.empty() ? std::move(text_) : "";
    return std::move(source_);
  }

 private:
  uint32_t bound() const { return words_[3]; }
  Padding padding() const { return id_names_ == IdNames::Numbers ? Padding::Kept : Padding::Ignored; }
  size_t word_count(size_t at) const { return words_[at] >> 16; }
  std::span<const uint32_t> instruction(size_t at) const { return std::span(words_).subspan(at, word_count(at)); }

  // Empty if there is none. Learns the ids on its way.
  std::string damage() {
    if (words_.size() < header_words)
      return fmt::format("this binary is cut short: its {} bytes are less than a header", file_.size());
    if (bound() > highest_bound)
      return fmt::format("this binary's header gives an id bound of {}; the limit is {}", bound(), highest_bound);
    if (const uint32_t version = words_[1]; (version & 0xFFFF00FFU) != 0x10000)
      return fmt::format("this binary's header gives {:#010x} as its version, which is no SPIR-V 1.x", version);
    if (words_[1] > highest_version)
      return fmt::format("this binary's header gives SPIR-V 1.{} as its version; the newest is 1.{}",
                         words_[1] >> 8 & 0xFF, highest_version >> 8 & 0xFF);
    BinaryDecoder decoder(dense_ids_, padding());
    for (size_t at = header_words; at < words_.size(); at += word_count(at)) {
      if (words_[at] == magic_number)
        return fmt::format("this file holds more than one binary: another starts at word {}", at);
      if (words_[at - 1] == function_end && is_padding(file_.substr(4 * at))) return padding_from(at);
      if (word_count(at) == 0)
        return fmt::format("this binary is damaged at word {}: an instruction has a word count of 0", at);
      if (word_count(at) > words_.size() - at)
        return fmt::format(
            "this binary is cut short: the instruction at word {} has {} words, and the file ends after {} of them", at,
            word_count(at), words_.size() - at);
      ++instruction_count_;
      if (const Op op = decoder.take_plain(instruction(at)); op != Op::Unrecognized && learn_plain(op, instruction(at)))
        continue;
      const Decoded& decoded = decoder.decode(instruction(at));
      if (const std::string fault = learn(decoded); !fault.empty())
        return fmt::format("this binary is damaged at word {}: {} {}", at, name_of(decoded.op), fault);
    }
    if (words_.back() == function_end && is_padding(file_.substr(4 * words_.size())))
      return padding_from(words_.size());
    if (file_.size() % 4 != 0)
      return fmt::format("this binary is cut short: it ends in the middle of word {}", words_.size());
    return words_.size() == header_words ? "this binary is cut short: it has a header and no instructions" : "";
  }

  std::string padding_from(size_t word) const {
    return fmt::format("this binary has {} after its last instruction, from byte {} on",
                       file_.back() == '\0' ? "zeros" : "a line ending", 4 * word);
  }

  bool is_in_bound(uint32_t id) const { return id > 0 && id < bound(); }

  // False if it is damaged.
  bool learn_plain(Op op, std::span<const uint32_t> words) {
    for (const uint32_t id : words.subspan(1)) {
      if (!is_in_bound(id)) return false;
      seen_[id].is_used = true;
    }
    if (const size_t result = result_word(op)) seen_[words[result]].is_defined = true;
    return true;
  }

  std::string learn(const Decoded& decoded) {
    if (decoded.has_open_string) return "has a string with no end";
    const auto stray = [&](uint32_t id) {
      return is_in_bound(id) ? ""
                             : fmt::format("has the id {}, and ids run from 1 to below the bound of {}", id, bound());
    };
    if (decoded.result) {
      if (std::string fault = stray(*decoded.result); !fault.empty()) return fault;
      seen_[*decoded.result].is_defined = true;
    }
    for (const DecodedOperand& operand : decoded.operands) {
      if (operand.kind != DecodedOperand::Kind::Id) continue;
      if (std::string fault = stray(operand.word); !fault.empty()) return fault;
      seen_[operand.word].is_used = true;
    }
    if (id_names_ == IdNames::Friendly) names_.learn(decoded);
    return "";
  }

  void print_module() {
    constexpr size_t usual_bytes_a_word = 12;
    text_.reserve(std::min(usual_bytes_a_word * words_.size(), most_text));
    source_.word_offsets.reserve(instruction_count_);
    text_ +=
        fmt::format("; SPIR-V\n; Version: 1.{}\n; Generator: {}; {}\n; Bound: {}\n; Schema: {}\n",
                    words_[1] >> 8 & 0xFF, generator_name(words_[2] >> 16), words_[2] & 0xFFFF, bound(), words_[4]);
    BinaryDecoder decoder(dense_ids_, padding());
    for (size_t at = header_words; at < words_.size() && text_.size() <= most_text; at += word_count(at)) {
      source_.word_offsets.push_back({static_cast<uint32_t>(text_.size()), static_cast<uint32_t>(at)});
      line_.clear();
      if (const Op op = decoder.take_plain(instruction(at)); op != Op::Unrecognized) {
        print_plain(op, instruction(at));
      } else {
        print(decoder.decode(instruction(at)), words_[at]);
      }
      line_.push_back('\n');
      text_.append(line_.data(), line_.size());
    }
  }

  void put(std::string_view text) { line_.append(text); }

  void put_id(uint32_t id) {
    line_.push_back('%');
    if (const std::string_view name = names_.given(id); !name.empty()) return put(name);
    const fmt::format_int number(id);
    put({number.data(), number.size()});
  }

  // Up to the opcode's column. 0 stands for no result.
  void put_result(uint32_t id) {
    constexpr std::string_view margin = "               ";
    constexpr size_t marks = std::string_view("% = ").size();
    if (id == 0) return put(margin);
    const std::string_view name = names_.given(id);
    put(margin.substr(std::min(margin.size(), marks + (name.empty() ? fmt::format_int(id).size() : name.size()))));
    put_id(id);
    put(" = ");
  }

  void print_plain(Op op, std::span<const uint32_t> words) {
    const size_t result = result_word(op);
    put_result(result > 0 ? words[result] : 0);
    put(name_of(op));
    for (size_t i = 1; i < words.size(); ++i) {
      if (i == result) continue;
      line_.push_back(' ');
      put_id(words[i]);
    }
  }

  void print(const Decoded& decoded, uint32_t first_word) {
    put_result(decoded.result.value_or(0));
    if (has(decoded.op, trait::known)) {
      put(name_of(decoded.op));
    } else {
      put(fmt::format("OpUnknown({}, {})", first_word & 0xFFFF, first_word >> 16));
    }
    for (const DecodedOperand& operand : decoded.operands) print(operand, decoded.op);
  }

  void print(const DecodedOperand& operand, Op op) {
    using Kind = DecodedOperand::Kind;
    // An id that nothing else defines may be the result of an instruction that is newer than the grammar.
    const bool may_define = operand.kind == Kind::Word && !has(op, trait::known) && seen_.of(operand.word).is_used &&
                            !seen_.of(operand.word).is_defined;
    line_.push_back(' ');
    if (operand.kind == Kind::Id || may_define) return put_id(operand.word);
    if (operand.kind == Kind::Word) line_.push_back('!');
    if (operand.kind != Kind::String) return put(operand.text);
    line_.push_back('"');
    for (const char c : operand.text) {
      if (c == '"' || c == '\\') line_.push_back('\\');
      line_.push_back(c);
    }
    line_.push_back('"');
  }

  struct Seen {
    bool is_defined = false;
    bool is_used = false;
  };

  std::string_view file_;
  std::vector<uint32_t> words_;
  IdNames id_names_;
  size_t dense_ids_;
  size_t instruction_count_ = 0;
  FriendlyNames names_{dense_ids_};
  ByNumber<Seen> seen_{dense_ids_};
  fmt::memory_buffer line_;
  std::string text_;
  Source source_{.form = Form::Disassembly, .origins = {{.is_binary = true}}, .why_read_only = "a binary is read-only"};
};

}  // namespace

bool is_spirv_binary(std::string_view file) {
  return file.starts_with(little_endian_magic) || file.starts_with(big_endian_magic);
}

Source read_binary(std::string_view file, IdNames names) { return Disassembler(file, names).run(); }

}  // namespace spvflow
