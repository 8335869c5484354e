// The state of a program under construction: where the next byte goes, and what waits for a label.
import type { Precision } from "../../isa/operations.js";
import { CodePage } from "../../program/code-page.js";
import type { Diagnostic } from "../../program/diagnostic.js";
import type { Layout } from "../../program/layout.js";
import type { Isa } from "../../program/program.js";
import type { Problems } from "../problems.js";
import type { Operand, Unresolved } from "../syntax/operands.js";
import type { Token } from "../syntax/token.js";
import { CodeImage } from "./code.js";
import { DataImage } from "./data.js";
import { Scope, Symbols, type LabelDefinition } from "./symbols.js";

/** `small` is the data within reach of $gp, in the `gnu` dialect. */
export type SegmentName = "text" | "ktext" | "data" | "kdata" | "small";

class Counter {
  /** Padding carries these along, so that they still mark the value that follows. */
  private readonly labelsHere: LabelDefinition[] = [];
  /** Since the last value. */
  private padding = 0;
  /** Those that the latest reals were stored under. */
  private labelsOfReals: readonly LabelDefinition[] = [];

  constructor(
    readonly holdsData: boolean,
    public address: number,
  ) {}

  mark(label: LabelDefinition): void {
    label.padding = this.padding;
    this.labelsHere.push(label);
  }

  moveTo(address: number): void {
    if (address === this.address) return;
    this.forgetLabels();
    this.padding = 0;
    this.address = address;
  }

  padTo(address: number): void {
    if (address === this.address) return;
    this.padding += address - this.address;
    for (const label of this.labelsHere) [label.address, label.padding] = [address, this.padding];
    this.address = address;
  }

  /** Call just before storing them. Reals with no label of their own carry on the list that ends here. */
  expectReals(precision: Precision, size: number): void {
    if (this.labelsHere.length > 0) this.labelsOfReals = [...this.labelsHere];
    for (const label of this.labelsOfReals) {
      const reals = label.reals ?? { precision, size: 0 };
      if (reals.precision === precision && label.address + reals.size === this.address)
        label.reals = { precision, size: reals.size + size };
    }
  }

  /** Call just before storing anything else. */
  expect(holds: NonNullable<LabelDefinition["holds"]>): void {
    for (const label of this.labelsHere) label.holds = holds;
  }

  forgetLabels(): void {
    for (let label; (label = this.labelsHere.pop());) label.mayMove = false;
  }
}

interface Waiting {
  readonly scope: Scope;
  readonly operand: Operand;
  readonly unresolved: Unresolved;
  readonly finish: () => void;
  /** Makes its instruction fail when it runs. */
  readonly spoil: ((cause: Diagnostic) => void) | undefined;
}

const SWEEP_EVERY = 64;

export class Assembly {
  readonly code: CodeImage;
  readonly data: DataImage;
  readonly symbols: Symbols;
  readonly counters: Readonly<Record<SegmentName, Counter>>;
  readonly codePage: CodePage | undefined;
  /** The processor is a real one, and not MARS's machine. */
  readonly isForRealChip: boolean;
  counter: Counter;
  scope = new Scope();
  externAddress: number;
  alignsData = true;
  /** Whether `.set reorder` is on, and before that, whether it was at each `.set push`. */
  reorders = [true];
  /** The directive that a line of bare values continues. */
  listDirective = ".word";
  private readonly waiting: Waiting[] = [];
  private readonly taken: { readonly at: number; readonly scope: Scope; readonly name: Token }[] = [];
  private swept = 0;
  private readonly isSettled = (name: Token): boolean => this.symbols.isSettled(this.scope, name);
  private readonly addressHere = (name: Token): number => this.addressOf(this.scope, name);

  constructor(
    readonly problems: Problems,
    readonly layout: Layout,
    isa: Isa,
    delaySlots: boolean,
  ) {
    this.isForRealChip = isa === "r2000" || problems.dialect.followsChip;
    const isInUserText = (): boolean => this.counter === this.counters.text;
    this.code = new CodeImage(layout, isa, delaySlots || this.isForRealChip, problems, isInUserText);
    this.data = new DataImage(layout);
    this.symbols = new Symbols(problems);
    this.codePage = problems.dialect.utf8Strings ? undefined : new CodePage();
    this.counters = {
      text: new Counter(false, layout.text.start),
      ktext: new Counter(false, layout.kernelText.start),
      data: new Counter(true, layout.dataBase),
      kdata: new Counter(true, layout.kernelData.start),
      small: new Counter(true, layout.externBase),
    };
    this.counter = this.counters.text;
    this.externAddress = layout.externBase;
  }

  /** Addresses carry on from the file before; names and the segment do not. */
  beginFile(): void {
    this.scope = new Scope();
    this.reorders = [true];
    this.counter = this.counters.text;
    for (const counter of Object.values(this.counters)) counter.forgetLabels();
  }

  defineLabel(name: Token): void {
    this.counter.mark(this.symbols.define(this.scope, name, this.counter.address));
  }

  /** The statement about to be written makes an address from a label, other than to jump to it. */
  noteAddressTaken({ labels, isIndirect }: Unresolved): void {
    if (labels.length === 1 && !isIndirect)
      this.taken.push({ at: this.counter.address, scope: this.scope, name: labels[0]! });
  }

  /** Call after `link`. */
  addressesTaken(): Map<number, LabelDefinition> {
    const taken = new Map<number, LabelDefinition>();
    for (const { at, scope, name } of this.taken) {
      const label = this.symbols.find(scope, name);
      if (label) taken.set(at, label);
    }
    return taken;
  }

  /** Gives the operand its value now, if its labels can no longer move. */
  resolveEarly(operand: Operand, unresolved: Unresolved): boolean {
    if (!unresolved.labels.every(this.isSettled)) return false;
    operand.value = unresolved.evaluate(this.addressHere);
    operand.isEarly = true;
    return true;
  }

  /** Calls `finish` when the operand has its value. */
  whenLinked(operand: Operand, unresolved: Unresolved, finish: () => void, spoil?: Waiting["spoil"]): void {
    if (this.waiting.length >= this.swept + SWEEP_EVERY) this.sweep();
    this.waiting.push({ scope: this.scope, operand, unresolved, finish, spoil });
  }

  /** Most forward branches are short. Finishing them soon saves the garbage collector from keeping them. */
  private sweep(): void {
    for (const each of this.waiting.splice(this.swept)) {
      if (each.scope === this.scope && each.unresolved.labels.every(this.isSettled)) this.complete(each);
      else this.waiting.push(each);
    }
    this.swept = this.waiting.length;
  }

  /** The first use of each name that no file so far defines. */
  missingLabels(): Token[] {
    const missing = new Map<string, Token>();
    for (const { scope, unresolved } of this.waiting) {
      for (const name of unresolved.labels) {
        if (!this.symbols.find(scope, name) && !missing.has(name.text)) missing.set(name.text, name);
      }
    }
    return [...missing.values()];
  }

  /** `explained` names have had their error already. */
  link(explained: ReadonlySet<string>): void {
    if (!this.problems.dialect.gnuLanguage) this.symbols.checkImports();
    for (const each of this.waiting) {
      if (each.unresolved.labels.some(({ text }) => explained.has(text))) continue;
      if (!this.problems.dialect.linksLoosely || !this.leavesUndefined(each)) this.complete(each);
    }
  }

  /** A constant that is defined further down is left to fail, since the next pass will know it. */
  private leavesUndefined({ scope, unresolved, spoil }: Waiting): boolean {
    const missing = unresolved.labels.filter((name) => !this.symbols.find(scope, name));
    if (missing.length === 0 || missing.some(({ text }) => scope.constants.has(text))) return false;
    const { diagnostic } = this.symbols.undefinedLabel(scope, missing[0]!);
    const outcome = spoil ? "the run stops if it gets here" : "0 is stored";
    this.problems.warn(diagnostic.code, missing[0]!, `${diagnostic.message}, so ${outcome}`, diagnostic.hint);
    spoil?.(diagnostic);
    return true;
  }

  private complete({ scope, operand, unresolved, finish }: Waiting): void {
    try {
      operand.value = unresolved.evaluate((name) => this.addressOf(scope, name));
      finish();
    } catch (thrown) {
      this.problems.recover(thrown);
    }
  }

  addressOf(scope: Scope, name: Token): number {
    const label = this.symbols.find(scope, name);
    if (!label) throw this.symbols.undefinedLabel(scope, name);
    return label.address;
  }
}
