// Lays machine words into the two text segments.
import { Decoded } from "../../isa/decode.js";
import { effectsOf } from "../../isa/effects.js";
import { encode } from "../../isa/encode.js";
import { hasLabel } from "../../isa/format.js";
import { hex } from "../../isa/hex.js";
import type { Instruction } from "../../isa/instruction.js";
import { instructionNamed } from "../../isa/table.js";
import { grouped, plural, type Diagnostic } from "../../program/diagnostic.js";
import { contains, endOf, type Layout, type Range } from "../../program/layout.js";
import type { CodeSegment, Isa } from "../../program/program.js";
import { outsideMacros, placeOf, type Span } from "../../program/source.js";
import { isSigned16 } from "../forms/constants.js";
import type { FormOutput, Form } from "../forms/form.js";
import { Overrun, type Problems } from "../problems.js";
import type { Operand } from "../syntax/operands.js";

class Words {
  private words = new Int32Array(256);
  readonly statements: (Span | undefined)[] = [];

  constructor(readonly range: Range) {}

  set(index: number, word: number, statement: Span): void {
    if (index >= this.words.length) {
      const longer = new Int32Array(2 * index);
      longer.set(this.words);
      this.words = longer;
    }
    this.words[index] = word;
    this.statements[index] = statement;
  }

  wordAt(address: number): number | undefined {
    const index = (address - this.range.start) >> 2;
    return this.statements[index] && this.words[index];
  }

  finish(): CodeSegment {
    const { range, words, statements: lines } = this;
    const isInstruction = new Uint8Array(lines.length);
    // Few programs have a gap, and this search for one is far quicker than the loop.
    if (lines.includes(undefined)) lines.forEach((_, index) => (isInstruction[index] = 1));
    else isInstruction.fill(1);
    return { start: range.start, words: words.slice(0, lines.length), isInstruction, lines };
  }
}

export class CodeImage implements FormOutput {
  readonly text: Words;
  readonly kernelText: Words;
  readonly harmlessOverflows = new Set<number>();
  readonly farTargets = new Map<number, number>();
  readonly unlinked = new Map<number, Diagnostic>();
  readonly compact: boolean;
  /** Where the latest data in the text ends, if there is any. */
  endOfData: number | undefined;
  address = 0;
  private statement!: Span;
  private labelsAreKnown = false;

  constructor(
    layout: Layout,
    readonly isa: Isa,
    readonly delaySlots: boolean,
    private readonly problems: Problems,
    private readonly isInUserText: () => boolean,
  ) {
    this.text = new Words(layout.text);
    this.kernelText = new Words(layout.kernelText);
    this.compact = layout.name !== "Default";
  }

  /** Returns the next address. A statement that names a label is written again once labels are known. */
  write(form: Form, operands: readonly Operand[], address: number, statement: Span, labelsAreKnown: boolean): number {
    this.address = address;
    this.statement = statement;
    this.labelsAreKnown = labelsAreKnown;
    form.expand(this, operands);
    return this.address;
  }

  /** Stores copies of a word among the instructions, and returns the next address. */
  writeData(word: number, times: number, address: number, statement: Span): number {
    this.address = address;
    this.statement = statement;
    for (let i = 0; i < times; i++) this.place(word);
    this.endOfData = Math.max(this.endOfData ?? 0, this.address);
    return this.address;
  }

  /** Makes a statement fail when it runs. */
  spoil(address: number, statement: Span, cause: Diagnostic): void {
    this.address = address;
    this.statement = statement;
    this.unlinked.set(address, cause);
    this.op("break");
  }

  /** Whether what stands before an address may never go on to it: data, a jump, or a `syscall`, which may exit. */
  isOutOfReach(address: number): boolean {
    if (address === this.endOfData) return true;
    const last = this.before(address);
    const jump = this.delaySlots ? this.before(address - 4) : last;
    const { transfer, happens } = jump ? effectsOf(jump) : {};
    if (transfer && transfer.kind !== "call" && happens === "always") return true;
    return last !== undefined && effectsOf(last).isSyscall;
  }

  /** The instruction before an address, if there is one. */
  before(address: number): Decoded | undefined {
    const word = this.segmentAt(address)?.wordAt(address - 4);
    return word === undefined ? undefined : new Decoded(word, address - 4);
  }

  op(name: string, ...values: number[]): void {
    this.put(instructionNamed(name), values);
  }

  put(instruction: Instruction, values: readonly number[]): void {
    if (this.labelsAreKnown && hasLabel(instruction.format))
      this.checkReach(instruction, values[instruction.format.length - 1]!);
    this.place(encode(instruction, values, this.address));
  }

  private place(word: number): void {
    const { address, statement } = this;
    const segment = this.segmentAt(address);
    if (segment === undefined || (address & 3) !== 0) throw this.misplaced();
    const index = (address - segment.range.start) >> 2;
    const earlier = index < segment.statements.length ? segment.statements[index] : undefined;
    if (this.compact && earlier !== statement) this.requireRoom(segment, index);
    if (earlier !== undefined && earlier !== statement) {
      const message = `the address ${hex(address)} already holds the instruction from ${placeOf(earlier)}`;
      this.problems.error("text-overlap", statement, message, "Check the address after `.text` or `.ktext`.");
    }
    segment.set(index, word, statement);
    this.address += 4;
  }

  excuseOverflow(): void {
    this.harmlessOverflows.add(this.address);
  }

  /** In one compact layout the kernel's text follows the user's, and would take what spills over. */
  private requireRoom(segment: Words, index: number): void {
    const { text, address } = this;
    const isTextFull = text.statements.length === text.range.size / 4;
    if (address === endOf(text.range) && isTextFull && this.isInUserText()) throw this.tooLarge(text);
    if (index >= this.capacityOf(segment)) throw this.tooLarge(segment);
  }

  /** MARS refuses the last word of a compact segment. */
  private capacityOf({ range }: Words): number {
    return range.size / 4 - (this.compact && !this.problems.dialect.additions ? 1 : 0);
  }

  private tooLarge(segment: Words): Overrun {
    const name = segment === this.text ? "text" : "kernel text";
    const message = `the program is too large: its ${name} segment holds at most ${plural(this.capacityOf(segment), "instruction")}`;
    const hint = this.compact
      ? "A pseudo-instruction may count as several. The Default memory layout holds far more."
      : undefined;
    return new Overrun("text-too-large", outsideMacros(this.statement), message, hint);
  }

  private checkReach({ format }: Instruction, target: number): void {
    const { address, statement, problems } = this;
    const kind = format.at(-1)?.kind;
    const distance = ((target - address - 4) | 0) / 4;
    const isNear = Number.isInteger(distance) && isSigned16(distance);
    if (kind === "branch" ? isNear : (target ^ (address + 4)) >>> 28 === 0) return;

    // MARS assembles these, and real programs rely on it. So the word is MARS's, and the target is kept.
    this.farTargets.set(address, target | 0);
    const segment = this.segmentAt(target);
    if (segment === this.segmentAt(address)) {
      const message = `this branch is too far for a real processor, which reaches ${grouped(0x8000)} instructions at most`;
      const hint = "It works here and in MARS, but its machine code leads elsewhere. Branch to a `j` nearby instead.";
      return problems.caution("branch-too-far", statement, message, hint);
    }
    const hint = segment
      ? `Between user and kernel text, use \`la\` and \`jr\`. It works here, but goes astray ${kind === "jump" ? "in MARS" : "on a real processor"}.`
      : "The label marks data, not an instruction. Is a `.text` missing before it?";
    problems.caution("other-segment", statement, `this ${kind} leads to ${hex(target)}, in another segment`, hint);
  }

  private segmentAt(address: number): Words | undefined {
    if (contains(this.text.range, address)) return this.text;
    return contains(this.kernelText.range, address) ? this.kernelText : undefined;
  }

  private misplaced(): Overrun {
    const full = [this.text, this.kernelText].find(
      ({ range, statements }) => this.address === endOf(range) && statements.at(-1),
    );
    if (full) return this.tooLarge(full);
    const { range } = this.text;
    const hint = `The address after \`.text\` must be a multiple of 4 from ${hex(range.start)} to ${hex(endOf(range) - 4)}.`;
    return new Overrun("bad-address", this.statement, `an instruction cannot be placed at ${hex(this.address)}`, hint);
  }
}
