// Assembles one plain statement at a time: its labels, and then an instruction, a directive, a constant or values.
import { FLOAT, looseRegisterSlot } from "../isa/registers.js";
import { RFE } from "../isa/table.js";
import { quote } from "../program/diagnostic.js";
import { DIALECTS } from "../program/dialect.js";
import { joinSpans, type Span } from "../program/source.js";
import { wrongOperand, type Directive } from "./directives/directive.js";
import { enterSegment } from "./directives/placement.js";
import { endOfAddress, restOfSegmentLine } from "./directives/segment-line.js";
import { isSkippedDirective } from "./directives/skipped.js";
import { DIRECTIVE_NAMES, directiveNamed } from "./directives/table.js";
import { formFor, type Form } from "./forms/form.js";
import { explainMismatch } from "./forms/mismatch.js";
import { formsIn, type formsNamed, MNEMONICS, reservedFormsNamed } from "./forms/table.js";
import type { Assembly } from "./image/assembly.js";
import { Refusal } from "./problems.js";
import { forRealChip, setOption } from "./real-chip.js";
import { closest, suggesting } from "./suggest.js";
import { endOfLabels } from "./syntax/lexer.js";
import { OperandReader, warnIfWrapped, type Operand } from "./syntax/operands.js";
import type { Signs } from "./syntax/terminals.js";
import { isMark, spanFrom, type Line, type Token } from "./syntax/token.js";

export class Statements {
  protected readonly operands: OperandReader;
  private readonly formsNamed: typeof formsNamed;
  /** Until there has been a `begin`, a lone `end` is a slip. */
  private hasBegunFrame = false;
  /** One missing `.text` is one mistake, however many instructions follow. */
  private reportedCodeInData = false;
  /** Those of the file in hand, for suggestions. */
  macroNames: () => Iterable<string> = () => [];
  /** The file's constants from an earlier pass, so that a use may come before the definition. */
  lateConstants: ReadonlyMap<string, number> | undefined;
  /** When set, it is given the name of each instruction. */
  mnemonics: Token[] | undefined;

  private readonly constantOf = (name: string): number | undefined =>
    this.assembly.scope.constants.get(name) ?? this.lateConstants?.get(name);

  constructor(
    protected readonly assembly: Assembly,
    private readonly allowsPseudo: boolean,
  ) {
    this.operands = new OperandReader(assembly.problems, this.constantOf);
    this.formsNamed = formsIn(assembly.problems.dialect, assembly.code);
  }

  assemble(line: Line): void {
    const { assembly } = this;
    const { tokens } = line;
    const at = endOfLabels(tokens);
    for (let i = 0; i < at; i += 2) assembly.defineLabel(tokens[i]!);
    if (at > 2) assembly.problems.uses("severalLabels", tokens[2]!, "Give each a line of its own.");
    this.afterLabels(line, at);
  }

  private afterLabels(line: Line, at: number): void {
    const { counter, problems } = this.assembly;
    const { tokens } = line;
    const head = tokens[at];
    if (!head) return;
    const next = tokens[at + 1];
    const isName = head.kind === "name";
    if (isName && next?.text === "=") return this.constant(tokens, at);
    if (isName && head.text[0] === ".") return this.directive(tokens, at);

    const forms = isName ? this.formsAt(tokens, at) : undefined;
    // Only MARS's directives are reserved: in `j .bss`, the operand is a label.
    const beforeDirective =
      next?.text[0] === "." &&
      directiveNamed(next.text, forms && tokens.length === 2 ? DIALECTS.mars : problems.dialect);
    if (
      isName &&
      at === 0 &&
      (forms ? beforeDirective && problems.dialect.reportsLosses : beforeDirective || this.isInstruction(tokens, 1))
    ) {
      const hint = `Write ${quote(`${head.text}:`)}.`;
      problems.error("missing-colon", head, `the label ${quote(head.text)} needs a colon after it`, hint);
      this.assembly.defineLabel(head);
      return this.afterLabels(line, 1);
    }
    if (!counter.holdsData) {
      if (!forms) throw this.unknownInstruction(tokens.slice(at));
      return this.instruction(forms, line, at);
    }
    if (forms) return this.codeInData(head);
    if (head.kind === "register" || head.kind === "parameter" || /^[:()]$/.test(head.text))
      return this.strayInData(tokens, at);
    this.runDirective(directiveNamed(this.assembly.listDirective, problems.dialect)!, tokens, at, false);
  }

  /** mipsy's words are instructions only where they can be nothing else, such as a label that lacks its colon. */
  private formsAt(tokens: readonly Token[], at: number): readonly Form[] | undefined {
    const forms = this.formsHere(tokens[at]!.text);
    if (!forms?.[0]!.isCommonWord) return forms;
    const { name, parameters } = forms[0];
    if (parameters.length > 0) return this.isInstruction(tokens, at + 1) ? undefined : forms;
    if (tokens.length > at + 1) return undefined;
    this.hasBegunFrame ||= name === "begin";
    return this.hasBegunFrame ? forms : undefined;
  }

  private formsHere(name: string): readonly Form[] | undefined {
    return this.assembly.counter.holdsData ? reservedFormsNamed(name) : this.formsNamed(name);
  }

  /** Whether the tokens from `at` look like an instruction, and not like a misspelt one's operands. */
  private isInstruction(tokens: readonly Token[], at: number): boolean {
    const operands = tokens.length - at - 1;
    return this.formsHere(tokens[at]?.text ?? "")?.some(({ parameters }) => operands >= parameters.length) ?? false;
  }

  private instruction(forms: readonly Form[], line: Line, at: number): void {
    const { assembly } = this;
    const { problems, counter, code } = assembly;
    const head = line.tokens[at]!;
    this.mnemonics?.push(head);
    let operands = this.readOperands(line.tokens, at, "spacing", forms);
    let written = formFor(forms, operands);
    if (written === undefined) {
      const mismatch = explainMismatch(head, forms, operands);
      // To MARS a comma is a space, even in `table, +4`.
      if (operands.at(-2)?.kind !== "label" || operands.at(-1)!.first.text !== "+") throw mismatch;
      operands = this.readOperands(line.tokens, at, "arithmetic", forms);
      written = formFor(forms, operands);
      if (written === undefined) throw mismatch;
    }

    const statement = spanFrom(head, line);
    const form = assembly.isForRealChip ? forRealChip(written, assembly, statement) : written;
    const isChips = code.isa === "r2000" && form.name === RFE.name;
    if (form.status === "addition" && !isChips) problems.uses("instructionForm", statement);
    else if (form.status === "extension") problems.uses("instruction", head);
    else if (form.status === "pseudo" && !this.allowsPseudo) {
      const hint = "Write it with machine instructions.";
      problems.error("pseudo-instruction", statement, "this is a pseudo-instruction, and they are switched off", hint);
    }

    // No form takes more than one operand that names a label.
    let waiting: Operand | undefined;
    for (let i = 0; i < operands.length; i++) {
      const value = operands[i]!.inner ?? operands[i]!;
      warnIfWrapped(value, problems);
      if (value.unresolved === undefined) continue;
      if (value.kind === "label" && form.parameters[i]!.kind === "value" && form.name !== "li") {
        const message = `this computes with the address of ${quote(value.first.text)}, not with what is stored there`;
        problems.doubt("label-as-number", value.first, message, "To use what is stored, load it first, with `lw`.");
      }
      if (form.parameters.at(-1)!.kind !== "label") assembly.noteAddressTaken(value.unresolved);
      if (!assembly.resolveEarly(value, value.unresolved)) waiting = value;
    }
    const { address } = counter;
    counter.moveTo(code.write(form, operands, address, statement, !waiting));
    if (waiting) this.rewriteWhenLinked(waiting, form, operands, address, statement);
  }

  protected readOperands(tokens: readonly Token[], at: number, signs: Signs, _forms: readonly Form[]): Operand[] {
    return this.operands.read(tokens, at, true, signs);
  }

  /** Apart, so that only the statements which wait pay for a closure. */
  private rewriteWhenLinked(waiting: Operand, form: Form, operands: Operand[], address: number, statement: Span): void {
    const { assembly } = this;
    const { code, problems } = assembly;
    const spoil = problems.dialect.linksLoosely ? code.spoil.bind(code, address, statement) : undefined;
    const rewrite = (): number => code.write(form, operands, address, statement, true);
    assembly.whenLinked(waiting, waiting.unresolved!, rewrite, spoil);
  }

  private directive(tokens: readonly Token[], at: number): void {
    const { problems } = this.assembly;
    const head = tokens[at]!;
    const directive = directiveNamed(head.text, problems.dialect);
    if (directive?.syntax === "[address]") return this.segment(directive, tokens, at);
    if (directive && tokens[at + 1]?.text === ":") {
      const message = `${quote(head.text)} is a directive, and only a label has a colon after it`;
      if (problems.dialect.additions)
        problems.warn("stray-colon", tokens[at + 1]!, message, "Delete it: MARS refuses it.");
      else problems.error("stray-colon", tokens[at + 1], message, "Delete the colon.");
      return this.runDirective(directive, tokens.toSpliced(at + 1, 1), at, true);
    }
    if (directive) return this.runDirective(directive, tokens, at, true);
    if (this.assembly.code.isa === "r2000" && head.text.toLowerCase() === ".set")
      return setOption(this.assembly, tokens[at + 1]?.text ?? "");
    if (problems.dialect.additions && head.text === ".set" && tokens[at + 1]?.text === "noreorder") {
      const message =
        "`.set noreorder` is ignored: this run has no delay slots, so the instruction after a branch does not run with it";
      const hint =
        "If the code fills its own delay slots, run it with --isa r2000, or --dialect gnu if it is from gcc. If not, delete this line.";
      if (!this.assembly.code.delaySlots)
        problems.warn("no-delay-slots", joinSpans(head, tokens[at + 1]!), message, hint);
    }
    if (problems.dialect.additions && isSkippedDirective(head.text)) return;
    if (problems.dialect.additions && head.text === ".section") return this.section(tokens[at + 1]?.text ?? "");

    if (head.text === ".") {
      const hint = "A directive has no space after its dot, as in `.word`.";
      const message = "a dot alone is not a directive, so this line is skipped, as in MARS";
      return problems.warn("stray-dot", head, message, hint);
    }

    const names = DIRECTIVE_NAMES.filter((name) => name !== head.text);
    const hint = isSkippedDirective(head.text) ? undefined : suggesting(head.text, closest(head.text, names));
    if (problems.dialect.reportsLosses)
      throw new Refusal("unknown-directive", head, `${quote(head.text)} is not a directive`, hint);
    problems.warn("unknown-directive", head, `MARS 4.5 skips ${quote(head.text)}, with the rest of its line`, hint);
  }

  private segment(directive: Directive, tokens: readonly Token[], at: number): void {
    const { assembly } = this;
    const head = tokens[at]!;
    this.reportedCodeInData = false;
    // First, so that a bad address does not leave all the lines below in the wrong segment.
    directive.run(assembly, [], head);
    const end = endOfAddress(tokens, at + 1, (name) => this.constantOf(name) !== undefined);
    const [first] = this.operands.read(tokens.slice(0, end), at, true, "spacing");
    const address = first?.kind === "integer" ? first : undefined;
    if (address) directive.run(assembly, [address], head);
    const rest = tokens.slice((address ? tokens.indexOf(address.last, at) : at) + 1);
    restOfSegmentLine(assembly, head, rest, (name) => [...this.macroNames()].includes(name));
  }

  /** A compiler's sections. The others hold notes for tools. */
  private section(name: string): void {
    if (name.startsWith(".text")) enterSegment(this.assembly, "text");
    else if (/^\.(?:s?data|ro?data|s?bss)/.test(name)) enterSegment(this.assembly, "data");
  }

  private runDirective(directive: Directive, tokens: readonly Token[], at: number, hasHead: boolean): void {
    const { assembly } = this;
    if (directive.list && assembly.counter.holdsData) assembly.listDirective = directive.name;
    // To MARS, which has no arithmetic, `.word 4-5` is two words.
    const signs = directive.list && !assembly.problems.dialect.additions ? "separate" : "spacing";
    directive.run(assembly, this.operands.read(tokens, at, hasHead, signs), tokens[at]!);
  }

  private constant(tokens: readonly Token[], at: number): void {
    const { assembly } = this;
    const { scope, problems } = assembly;
    const name = tokens[at]!;
    problems.uses("constant", joinSpans(name, tokens[at + 1]!), "Use `.eqv`.");
    // `.` is the address in hand. Compilers define labels this way.
    if (tokens.length === at + 3 && tokens[at + 2]!.text === ".") return assembly.defineLabel(name);

    if (!scope.constantNames.has(name.text)) scope.constantNames.set(name.text, name);
    const operand: Operand = this.operands.read(tokens, at, true, "arithmetic")[0]!;
    if (operand.kind === "real") throw wrongOperand("=", "a whole number", operand, "`.eqv` can name a real number.");
    const addressOf = (label: Token): number =>
      label.text === "." ? assembly.counter.address : assembly.addressOf(scope, label);
    scope.setConstant(name, operand.unresolved?.evaluate(addressOf) ?? operand.value);
  }

  private codeInData(head: Token): void {
    if (this.reportedCodeInData) return;
    const { problems } = this.assembly;
    this.reportedCodeInData = true;
    const hint = "Write `.text` on a line before the instructions.";
    const message = "this instruction is in the data segment, where it can never run";
    if (problems.dialect.reportsLosses) throw new Refusal("code-in-data", head, message, hint);
    problems.caution("code-in-data", head, message, hint);
  }

  /** MARS drops a line of data that starts with a colon, a bracket or a register. */
  private strayInData(tokens: readonly Token[], at: number): void {
    if (tokens.slice(at).every(isMark)) return;
    const { problems } = this.assembly;
    const head = tokens[at]!;
    const message = `data cannot start with ${quote(head.text)}: MARS drops the rest of this line without a word`;
    const hint =
      head.text === ":"
        ? "A label has one colon, straight after its name."
        : "A line of data looks like `count: .word 5`. A comment starts with #.";
    // Programs that run in MARS have remarks in brackets here.
    if (!problems.dialect.reportsLosses && head.text !== ":" && head.text !== ")")
      return problems.caution("lost-statement", head, message, hint);
    throw new Refusal("lost-statement", head, message, hint);
  }

  private unknownInstruction(statement: readonly Token[]): Refusal {
    const [head, next] = [statement[0]!, statement[1]];
    const shown = quote(head.text);
    if (next?.text === ":") {
      const hint = "A label starts with a letter, _ or a dot, and is not a register's name.";
      return new Refusal("bad-label", head, `${shown} cannot be a label`, hint);
    }
    if (head.text.toLowerCase() === "end" && !next) {
      const hint = `If it is a label, write ${quote(`${head.text}:`)}. To end the program, use syscall 10.`;
      const message = `${shown} ends a stack frame, but no \`begin\` comes before it`;
      return new Refusal("unknown-instruction", head, message, hint);
    }
    if (head.text === ":") {
      const hint = "A label has one colon, straight after its name.";
      return new Refusal("syntax", head, "this colon is one too many", hint);
    }
    if (head.kind !== "name") {
      const hint =
        head.kind === "register"
          ? "The name of the instruction comes first."
          : "Values belong in `.data`, after a directive such as `.word`.";
      return new Refusal("syntax", head, `an instruction cannot start with ${shown}`, hint);
    }
    const asDirective = DIRECTIVE_NAMES.find((name) => name === `.${head.text.toLowerCase()}`);
    const names = this.assembly.problems.wantsSuggestions
      ? [...this.macroNames(), "move", ...MNEMONICS.filter(reservedFormsNamed)]
      : [];
    const suiting = suitingRegisters(names, statement);
    const withPrecision = suiting.find((name) => name === `${head.text.toLowerCase()}.s`);
    const hint =
      suggesting(head.text, asDirective ?? withPrecision ?? closest(head.text, suiting) ?? closest(head.text, names)) ??
      (next
        ? "If it is a macro, define it before this line. A comment starts with #."
        : `If it is a label, write ${quote(`${head.text}:`)}.`);
    return new Refusal("unknown-instruction", head, `${shown} is not an instruction or a macro`, hint);
  }
}

/** `addd $t0, $t1, $t2` is a slip for `add`, and `addd $f0, $f2, $f4` for `add.d`. */
function suitingRegisters(names: readonly string[], statement: readonly Token[]): string[] {
  const registers = statement.filter(({ kind }) => kind === "register");
  const hasFloat = registers.some(({ text }) => (looseRegisterSlot(text) ?? 0) >= FLOAT);
  const suits = ({ parameters }: Form): boolean =>
    parameters.length >= registers.length && parameters.some(({ kind }) => kind === "floatRegister") === hasFloat;
  return names.filter((name) => reservedFormsNamed(name)?.some(suits) ?? true);
}
