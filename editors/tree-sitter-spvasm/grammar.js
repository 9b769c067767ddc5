// SPIR-V assembly. An opcode is known by its shape, so new ones need no change here. Only the three that open and
// close functions and blocks are spelt out.

const defining = ($, result, opcode) =>
  seq(field("result", alias(result, $.id)), "=", field("opcode", alias(opcode, $.opcode)), repeat($._operand));

export default grammar({
  name: "spvasm",
  extras: ($) => [/\s/, $.comment],
  word: ($) => $.opcode,
  externals: ($) => [$.id, $._result, $._label_result, $._function_result],

  rules: {
    // A piece of a module, such as a few blocks in Markdown, is as good as a whole one.
    source_file: ($) =>
      seq(
        repeat(choice($.text, $.raw_word)),
        optional($._code),
        repeat(choice(seq($.function, repeat($.text), optional($._code)), alias($._unclosed_function, $.function))),
      ),
    _code: ($) => choice(repeat1($.instruction), seq(repeat($.instruction), repeat1($.block))),

    function: ($) => seq($.function_header, optional($._code), $.function_end),
    _unclosed_function: ($) => seq($.function_header, optional($._code)),
    function_header: ($) => defining($, $._function_result, "OpFunction"),
    function_end: ($) => seq(field("opcode", alias("OpFunctionEnd", $.opcode)), repeat($.raw_word)),

    block: ($) => seq($.label, repeat($.instruction)),
    label: ($) => defining($, $._label_result, "OpLabel"),

    instruction: ($) =>
      seq(
        optional(seq(field("result", alias($._result, $.id)), "=")),
        field("opcode", $.opcode),
        optional(seq("(", $.number, ",", $.number, ")")),
        repeat($._operand),
      ),
    _operand: ($) => choice($.id, $.number, $.string, $.raw_word, $.enumerant, $.mask),
    mask: ($) => seq($.enumerant, repeat1(seq("|", $.enumerant))),

    string: ($) => seq('"', repeat(choice(token.immediate(prec(1, /[^"\\]+/)), $.escape)), token.immediate('"')),
    escape: () => token.immediate(/\\(.|\r?\n)/),

    // Of two that match the same text, the earlier wins: `1e5` is a number, and `1D` an enumerant.
    opcode: () => /Op[A-Z]\w*/,
    number: () => /[-+]?(0[xX][\da-fA-F]*\.?[\da-fA-F]*([pP][-+]?\d+)?|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)/,
    enumerant: () => /\d*[A-Za-z_]\w*/,
    raw_word: () => /![^\s;]+/,
    comment: () => /;[^\r\n]*/,
    // A title, or a compiler's message, above or below a module.
    text: () => token(prec(-1, /\S[^\r\n]*/)),
  },
});
