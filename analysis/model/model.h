#pragma once

#include <array>
#include <cassert>
#include <utility>

#include "analysis/model/module.h"
#include "analysis/model/types.h"

namespace spvflow {

// What one section may know of an id's definition: just what its Fingerprint covers, unless it stands in that section.
class Defined {
 public:
  Defined(const Definition& definition, const Section& viewer) : definition_(&definition), viewer_(&viewer) {}

  explicit operator bool() const { return static_cast<bool>(*definition_); }
  Op op() const { return definition_->op; }
  bool is(Traits traits) const { return (definition_->traits & traits) != 0; }
  std::string_view opcode_name() const { return *this ? name_of(definition_->inst()) : ""; }
  bool contested() const { return definition_->contested(); }
  bool reliable() const { return definition_->reliable(); }
  bool damaged() const { return *this && definition_->inst().damaged(); }
  // Whether conclusions may rest on its operands too.
  bool sound() const { return definition_->sound(); }
  Id type_id() const { return definition_->type; }

  bool is_local() const { return definition_->is_local(); }
  Id function() const { return definition_->section().function_id(); }
  bool comes_before(Inst inst) const { return definition_->comes_before(inst); }

  bool is_here() const { return *this && &definition_->section() == viewer_; }
  // These two are none unless it is here.
  BlockId block() const { return is_here() ? definition_->block : BlockId(); }
  Inst inst() const { return is_here() ? definition_->inst() : Inst(); }

 private:
  const Definition* definition_;
  const Section* viewer_;
};

inline std::string_view name_of(Defined definition) { return definition.opcode_name(); }

// An extended instruction, as one that names its result sees it. The default is "unknown".
class ExtendedResult {
 public:
  ExtendedResult() = default;
  explicit ExtendedResult(Inst inst) : inst_(inst) {}

  explicit operator bool() const { return static_cast<bool>(inst_); }
  Id import() const { return Extended{inst_}.set().id(); }
  const ExtendedSet& set() const { return inst_.set(); }
  uint32_t number() const { return Extended{inst_}.instruction().number().value_or(0); }
  std::string_view name() const { return operation_of(inst_).name; }
  Id id_argument(uint32_t index) const { return inst_.id(Extended::first_argument + index); }
  std::optional<uint32_t> number_argument(uint32_t index) const {
    return inst_.number(Extended::first_argument + index);
  }

 private:
  Inst inst_;
};

// A module as one of its sections sees it. Every id asked about is remembered, misses included, and the linter checks
// the section again when one of them changes. Nothing that it returns leads to the module or to another section.
class Model {
 public:
  Model(const Module& module, const Section& viewer)
      : module_(module), viewer_(viewer), is_tracking_(module.tracks_lookups()) {}
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;

  const Grammar& grammar() const { return module_.grammar(); }
  const Facts& facts() const { return module_.facts(); }
  std::string name(Id id) const { return id ? module_.ids().name(id) : "(unnamed)"; }

  [[gnu::always_inline]] Defined definition(Id id) const { return {look_up(id), viewer_}; }
  // Whether `test(id, definition)` holds for each. This is the quick way through an instruction's operands.
  template <class Test>
  [[gnu::always_inline]] bool all_of(IdRange ids, Test test) const {
    if (is_tracking_) [[unlikely]]
      track(IdRange(ids));  // of a copy, so that `ids` can stay in registers
    const auto find = module_.definitions().finder();
    return ids.all_of([&](Id id) { return test(id, Defined(find(id), viewer_)); });
  }
  // Needs no tracking: a section is checked again whenever an id that it defines gains or loses a rival.
  bool has_contested_ids() const { return module_.definitions().any_contested(); }
  // Whether two instructions define it, raw words aside.
  bool has_rival(Id id) const { return look_up(id).contested() && module_.definitions().all(id)[1].op != Op::RawWords; }

  // Each of these is none unless the id is soundly defined, and is of that kind.
  [[gnu::always_inline]] Type type(Id id) const {
    if (is_tracking_) [[unlikely]]
      track(id);
    return {*this, module_.types()[id]};
  }
  [[gnu::always_inline]] Type type_of(Id value) const {
    const Definition& found = look_up(value);
    return found.sound() ? type(found.type) : Type();
  }
  Constant constant(Id id) const { return {*this, sound_definition(id, trait::constant)}; }
  // Unknown too if it stands in another function.
  ExtendedResult extended_result(Id id) const;
  // Of the text of a DebugSource; empty if it has none.
  std::span<const uint32_t> source_line_lengths(Id source) const {
    remember(source);
    return module_.debug_sources().line_lengths(source);
  }
  // The type that an OpFunction declares.
  Type function_type_of(Id function) const;

  std::span<const Decoration> decorations(Id id) const {
    remember(id);
    return module_.decorations().of(id);
  }

  // By target. Only the section that gives them may ask.
  std::span<const Decoration> all_decorations() const {
    assert(viewer_.place.is_first);
    return module_.decorations().all();
  }
  // Of the id itself, or of one of its members.
  bool has_decoration(Id id, spv::Decoration kind, std::optional<uint32_t> member = {}) const {
    return find_decoration(id, kind, member) != nullptr;
  }
  std::optional<uint32_t> decoration_value(Id id, spv::Decoration kind, std::optional<uint32_t> member = {}) const {
    const Decoration* found = find_decoration(id, kind, member);
    return found ? found->value : std::nullopt;
  }

  // Empty unless an OpMemberName gives it one.
  std::string member_name(Id structure, uint32_t member) const {
    remember(structure);
    return module_.decorations().member_name(structure, member);
  }

  // Empty unless the id is an OpExtInstImport.
  std::string import_name(Id id) const;
  // Unknown if it names no import.
  const ExtendedSet& set_of(Extended extended) const;
  // OpLine, OpNoLine, and the debug sets' instructions for lines and scopes.
  bool is_line_information(Inst inst) const;

  std::vector<Id> take_lookups() { return std::move(looked_up_); }

  // While one lasts, nothing is remembered, so several workers can read the model at once. For work that finds out by
  // itself when it is stale.
  class Untracked {
   public:
    explicit Untracked(const Model& model) : model_(model), was_tracking_(std::exchange(model.is_tracking_, false)) {}
    Untracked(const Untracked&) = delete;
    Untracked& operator=(const Untracked&) = delete;
    ~Untracked() { model_.is_tracking_ = was_tracking_; }

   private:
    const Model& model_;
    bool was_tracking_;
  };

 private:
  friend class Type;

  void remember(Id id) const {
    if (is_tracking_) [[unlikely]]
      add_lookup(id);
  }
  [[gnu::always_inline]] const Definition& look_up(Id id) const {
    if (is_tracking_) [[unlikely]]
      track(id);
    return module_.definition(id);
  }
  // Remembers it, unless this section defines it.
  void track(Id id) const;
  void track(const IdRange& ids) const;
  [[gnu::noinline]] void add_lookup(Id id) const;
  const Decoration* find_decoration(Id id, spv::Decoration kind, std::optional<uint32_t> member) const {
    const std::span<const Decoration> own = decorations(id);
    return own.empty() ? nullptr : find_among(own, kind, member);
  }
  Inst sound_definition(Id id, Traits traits) const {
    const Definition& found = look_up(id);
    return found.sound() && (found.traits & traits) != 0 ? found.inst() : Inst();
  }

  const Module& module_;
  const Section& viewer_;
  mutable bool is_tracking_;
  mutable std::vector<Id> looked_up_;
  mutable std::array<Id, 64> recent_;  // spares most repeats a place in the list
};

inline Inst Type::declaration() const { return model_->module_.definition(info_->id).inst(); }
inline Type Type::inner() const { return info_->inner ? model_->type(info_->inner) : Type(); }
inline Type Type::without_arrays() const { return is_array() ? model_->type(info_->element) : *this; }

}  // namespace spvflow
