// Assembles one statement that stands in no program, by making up a place for any label that it names.
import { assemble } from "../../assembler/assemble.js";
import { formFor, type Form } from "../../assembler/forms/form.js";
import { formsNamed } from "../../assembler/forms/table.js";
import { Problems } from "../../assembler/problems.js";
import { readLines } from "../../assembler/syntax/lexer.js";
import { OperandReader, spanOf } from "../../assembler/syntax/operands.js";
import type { Token } from "../../assembler/syntax/token.js";
import { Decoded } from "../../isa/decode.js";
import { hex } from "../../isa/hex.js";
import { INSTRUCTIONS } from "../../isa/table.js";
import { quote, type Diagnostic } from "../../program/diagnostic.js";
import { DIALECTS } from "../../program/dialect.js";
import { LAYOUTS } from "../../program/layout.js";
import type { Isa } from "../../program/program.js";
import { SourceFile, textOf } from "../../program/source.js";
import { slotWritten } from "../snippet/notation.js";
import { explainWord, withOperands, type ExplainedWord } from "./word.js";

export interface ExplainedStatement {
  readonly form: Form | undefined;
  readonly isPseudo: boolean;
  readonly does: string;
  readonly words: readonly ExplainedWord[];
  readonly notes: readonly string[];
}

const { text: TEXT, dataBase: DATA } = LAYOUTS.Default;
/** A made-up label in the text is this far on, which is past the end of any expansion. */
const AHEAD = 0x20;
const REACH = "A branch reaches 32,768 instructions, and a jump the 256 MiB that it lies in. `jr` reaches any address.";
const NUMBER_AT_END = /([\s,])([-+]?(?:0x[\da-f]+|\d+))$/i;

export function explainStatement(text: string, isa: Isa): ExplainedStatement | Diagnostic {
  const [mnemonic = ""] = text.split(/[\s,]/, 1);
  const labelForm = formsNamed(mnemonic)?.findIndex(({ parameters }) => parameters.at(-1)?.kind === "label") ?? -1;
  const takesLabel = labelForm >= 0;
  // `jr` can take a label too, but usually takes a register, which is what `jr 31`, `jr ra` and `jr r31` mean.
  const number = labelForm === 0 ? NUMBER_AT_END.exec(text)?.[2] : undefined;
  const statement = number === undefined ? text : text.replace(NUMBER_AT_END, "$1target");
  const tokens = tokensOf(statement);
  const names = tokens.slice(1).flatMap(({ kind, text: name }) => (kind === "name" ? name : []));
  const isRegister = (name: string): boolean => (slotWritten(name) ?? slotWritten(`$${name}`)) !== undefined;
  const labels = [...new Set(names)].filter((name) => labelForm <= 0 || !isRegister(name));

  // After a branch, a small number counts instructions, as the word itself does.
  const value = Number(number?.replace(/^[-+]/, "")) * (number?.startsWith("-") ? -1 : 1);
  const isJump = INSTRUCTIONS.find(({ name }) => name === mnemonic.toLowerCase())?.format[0]?.kind === "jump";
  const isOffset = !isJump && Math.abs(value) <= 0x8000;
  const start = isOffset && value < 0 ? TEXT.start - 4 * value : TEXT.start;
  const target = number === undefined ? start + AHEAD : isOffset ? start + 4 + 4 * value : value;
  const message = `no instruction can be at ${hex(target)}`;
  const nowhere: Diagnostic = { severity: "error", code: "bad-address", message };
  if (target % 4 !== 0) return { ...nowhere, hint: "An instruction's address is a multiple of 4." };
  const definitions = labels.map((label) => `${takesLabel ? `.text ${target >>> 0}` : ".data"}\n${label}:`);

  // The address is set in a file apart, so that a message finds the statement on line 1. An `end` needs its `begin`.
  const sources = [
    { path: "before", content: `.ktext\nbegin\n.text ${start}` },
    { path: "explain", content: `${statement}\n${definitions.join("\n")}` },
  ];
  const { program, diagnostics } = assemble(sources, { isa });
  if (!program) {
    const error = diagnostics.find(({ severity }) => severity === "error")!;
    const { span } = error;
    if (span && span.start > statement.length) return nowhere;
    if (!span || number === undefined) return error;
    // The line is shown as it was typed, and not with the label that stands in for its number.
    const origin = { file: new SourceFile("explain", text), via: undefined };
    return { ...error, span: { ...span, origin, end: span.end < statement.length ? span.end : text.length } };
  }
  if (program.farTargets.size > 0)
    return { ...nowhere, message: `${quote(mnemonic)} cannot reach ${hex(target)} from ${hex(start)}`, hint: REACH };

  const name = (address: number): string => (address === target && number === undefined && labels[0]) || hex(address);
  const first = (start - TEXT.start) / 4;
  const words = Array.from(program.text.words.subarray(first), (word, i) => explainWord(word, start + 4 * i, name));
  const { form, operands } = formOf(tokens);
  const placed = `this instruction is taken to be at ${hex(start)}`;
  const note = !takesLabel
    ? `${quote(labels[0] ?? "")} is taken to be at ${hex(DATA)}, the start of .data.`
    : number === undefined
      ? `With no program around it, ${placed}, and ${quote(labels[0] ?? "")} at ${hex(target)}.`
      : `A program needs a label in place of ${number}. Here it is ${isOffset ? "the count of instructions from the next one" : "an address"}, and ${placed}.`;
  // On the R2000, `mul` is expanded too.
  const isPseudo =
    form !== undefined &&
    (form.status === "pseudo" ||
      form.status === "addition" ||
      new Decoded(words[0]!.word | 0, start).instruction?.name !== form.name);
  const does = isPseudo ? withOperands(form.summary, operands) : words[0]!.does;
  return { form, isPseudo, does, words, notes: labels.length > 0 ? [note] : [] };
}

function tokensOf(statement: string): Token[] {
  const tokens: Token[] = [];
  readLines({ file: new SourceFile("explain", statement), via: undefined }, (line) => void tokens.push(...line.tokens));
  return tokens;
}

/** The form that the assembler chose, and the text of each operand by its name in that form. */
function formOf(tokens: readonly Token[]): { form: Form | undefined; operands: Map<string, string> } {
  const operands = new OperandReader(new Problems(DIALECTS.default), () => undefined).read(tokens, 0, true, "spacing");
  const form = formFor(formsNamed(tokens[0]!.text) ?? [], operands);
  const names = form?.syntax.match(/[\w]+(?!\w*\))/g) ?? [];
  const texts = operands.map((operand, i) => [names[i] ?? "", textOf(spanOf(operand))] as const);
  return { form, operands: new Map(texts) };
}

const SAMPLES: Readonly<Record<string, string>> = {
  rd: "$t0",
  rs: "$t1",
  rt: "$t2",
  base: "$sp",
  fd: "$f0",
  fs: "$f2",
  ft: "$f4",
  fr: "$f6",
  index: "$t1",
  hwr: "$29",
  c0: "$14",
  fcr: "$31",
  flag: "1",
  real: "1.5",
  label: "label",
  address: "label",
  value: "label",
};

/** A statement of that form. */
export function exampleOf({ name, syntax }: Form): string {
  return `${name} ${syntax.replace(/(\w+)\+?/g, (_, word: string) => SAMPLES[word] ?? "8")}`.trim();
}
