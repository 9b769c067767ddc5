#pragma once

#include <cstdint>

// The kinds that LSP sends as numbers, with the protocol's values. JSON takes them as they are.
namespace spvflow::protocol {

enum class DiagnosticSeverity : uint8_t { Error = 1, Warning = 2, Information = 3, Hint = 4 };
enum class DiagnosticTag : uint8_t { Unnecessary = 1, Deprecated = 2 };
enum class MessageType : uint8_t { Error = 1, Warning = 2, Info = 3, Log = 4 };
enum class TextDocumentSyncKind : uint8_t { None = 0, Full = 1, Incremental = 2 };
enum class DocumentHighlightKind : uint8_t { Text = 1, Read = 2, Write = 3 };
enum class InsertTextFormat : uint8_t { PlainText = 1, Snippet = 2 };

// Of these two long lists, only the kinds in use.
enum class SymbolKind : uint8_t { Namespace = 3, Field = 8, Function = 12, Key = 20 };
enum class CompletionItemKind : uint8_t {
  Function = 3,
  Variable = 6,
  Class = 7,
  Value = 12,
  Keyword = 14,
  Reference = 18,
  EnumMember = 20,
  Constant = 21,
};

}  // namespace spvflow::protocol
