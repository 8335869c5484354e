// Lays machine words into the two text segments.
import { Decoded } from "../../isa/decode.js";
import { encode } from "../../isa/encode.js";
import { hasLabel } from "../../isa/format.js";
import { hex } from "../../isa/hex.js";
import type { Instruction } from "../../isa/instruction.js";
import { instructionNamed } from "../../isa/table.js";
import { grouped, plural } from "../../program/diagnostic.js";
import { contains, endOf, type Layout, type Range } from "../../program/layout.js";
import type { CodeSegment, Isa } from "../../program/program.js";
import { outsideMacros, placeOf, type Span } from "../../program/source.js";
import type { Emitter, Form } from "../forms/form.js";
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
    return { start: this.range.start, words: this.words.slice(0, this.statements.length), statements: this.statements };
  }
}

export class CodeImage implements Emitter {
  readonly text: Words;
  readonly kernelText: Words;
  readonly harmlessOverflows = new Set<number>();
  readonly farTargets = new Map<number, number>();
  readonly compact: boolean;
  address = 0;
  private statement!: Span;
  private labelsAreKnown = false;

  constructor(
    layout: Layout,
    readonly isa: Isa,
    readonly delaySlots: boolean,
    private readonly problems: Problems,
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

  /** The instruction before an address, if there is one. */
  before(address: number): Decoded | undefined {
    const word = this.segmentAt(address)?.wordAt(address - 4);
    return word === undefined ? undefined : new Decoded(word, address - 4);
  }

  op(name: string, ...values: number[]): void {
    this.put(instructionNamed(name), values);
  }

  put(instruction: Instruction, values: readonly number[]): void {
    const { address, statement } = this;
    const segment = this.segmentAt(address);
    if (segment === undefined || (address & 3) !== 0) throw this.misplaced();
    const index = (address - segment.range.start) >> 2;
    const earlier = index < segment.statements.length ? segment.statements[index] : undefined;
    if (this.labelsAreKnown && hasLabel(instruction.format))
      this.checkReach(instruction, values[instruction.format.length - 1]!);
    if (earlier !== undefined && earlier !== statement) {
      const message = `the address ${hex(address)} already holds the instruction from ${placeOf(earlier)}`;
      this.problems.error("text-overlap", statement, message, "Check the address after `.text` or `.ktext`.");
    }
    segment.set(index, encode(instruction, values, address), statement);
    this.address += 4;
  }

  excuseOverflow(): void {
    this.harmlessOverflows.add(this.address);
  }

  private checkReach({ format }: Instruction, target: number): void {
    const { address, statement, problems } = this;
    const kind = format.at(-1)?.kind;
    const distance = ((target - address - 4) | 0) / 4;
    const isNear = Number.isInteger(distance) && distance >= -0x8000 && distance <= 0x7fff;
    if (kind === "branch" ? isNear : (target ^ (address + 4)) >>> 28 === 0) return;

    const segment = this.segmentAt(target);
    if (segment === this.segmentAt(address)) {
      const message = `this branch cannot reach ${hex(target)}: the limit is ${grouped(0x8000)} instructions away`;
      return problems.error("branch-too-far", statement, message, "Branch to a `j` nearby, which reaches further.");
    }
    // MARS assembles these, and programs that never take them run. So the word is MARS's, and the target is kept.
    this.farTargets.set(address, target | 0);
    const hint = segment
      ? "Between user and kernel text, use `la` and `jr`. It works here, but goes astray in MARS."
      : "The label marks data, not an instruction. Is a `.text` missing before it?";
    problems.caution("other-segment", statement, `this ${kind} leads to ${hex(target)}, in another segment`, hint);
  }

  private segmentAt(address: number): Words | undefined {
    return contains(this.text.range, address)
      ? this.text
      : contains(this.kernelText.range, address)
        ? this.kernelText
        : undefined;
  }

  private misplaced(): Overrun {
    const full = [this.text, this.kernelText].find(
      ({ range, statements }) => this.address === endOf(range) && statements.at(-1),
    );
    if (full) {
      const message = `the program is too large: its text segment holds at most ${plural(full.range.size / 4, "instruction")}`;
      return new Overrun("text-too-large", outsideMacros(this.statement), message);
    }
    const { range } = this.text;
    const hint = `The address after \`.text\` must be a multiple of 4 from ${hex(range.start)} to ${hex(endOf(range) - 4)}.`;
    return new Overrun("bad-address", this.statement, `an instruction cannot be placed at ${hex(this.address)}`, hint);
  }
}
