// Line breaks mean nothing in SPIR-V assembly, so only the words after an id tell one more operand from the next
// result. Looking at them here spares the parser from trying both.

#include <string.h>

#include "tree_sitter/parser.h"

// In the order of the grammar's externals.
enum Token { ID, RESULT, LABEL_RESULT, FUNCTION_RESULT };

static bool at_blank(const TSLexer* lexer) {
  return lexer->lookahead == ' ' || (lexer->lookahead >= '\t' && lexer->lookahead <= '\r');
}

static bool in_word(const TSLexer* lexer) {
  return !lexer->eof(lexer) && !at_blank(lexer) && lexer->lookahead != ';' && lexer->lookahead != '=' &&
         lexer->lookahead != '"';
}

static void pass_blanks_and_comments(TSLexer* lexer) {
  for (bool in_comment = false; !lexer->eof(lexer); lexer->advance(lexer, false)) {
    in_comment = lexer->lookahead == ';' || (in_comment && lexer->lookahead != '\n');
    if (!in_comment && !at_blank(lexer)) return;
  }
}

static enum Token kind_of_id_before(TSLexer* lexer) {
  pass_blanks_and_comments(lexer);
  if (lexer->lookahead != '=') return ID;
  lexer->advance(lexer, false);
  pass_blanks_and_comments(lexer);
  char opcode[sizeof "OpFunction" + 1] = "";
  for (size_t length = 0; length + 1 < sizeof opcode && in_word(lexer); lexer->advance(lexer, false))
    opcode[length++] = (char)lexer->lookahead;
  if (strcmp(opcode, "OpLabel") == 0) return LABEL_RESULT;
  return strcmp(opcode, "OpFunction") == 0 ? FUNCTION_RESULT : RESULT;
}

bool tree_sitter_spvasm_external_scanner_scan(void* state, TSLexer* lexer, const bool* wanted) {
  while (at_blank(lexer)) lexer->advance(lexer, true);
  if (lexer->lookahead != '%') return false;
  while (in_word(lexer)) lexer->advance(lexer, false);
  lexer->mark_end(lexer);
  lexer->result_symbol = kind_of_id_before(lexer);
  return wanted[lexer->result_symbol];
}

// It keeps no state.
void* tree_sitter_spvasm_external_scanner_create(void) { return NULL; }
void tree_sitter_spvasm_external_scanner_destroy(void* state) {}
unsigned tree_sitter_spvasm_external_scanner_serialize(void* state, char* buffer) { return 0; }
void tree_sitter_spvasm_external_scanner_deserialize(void* state, const char* buffer, unsigned length) {}
