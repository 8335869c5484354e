// Labels and constants. Each named file has its own, and shares only what it declares `.globl`.
import { grouped, quote, type Advice } from "../../program/diagnostic.js";
import type { Label } from "../../program/program.js";
import { placeOf } from "../../program/source.js";
import { LIMITS } from "../limits.js";
import { Overrun, Refusal, type Problems } from "../problems.js";
import { closest, registerAdvice, sameEnds, suggesting } from "../suggest.js";
import { isReserved } from "../syntax/lexer.js";
import type { Token } from "../syntax/token.js";

export interface LabelDefinition extends Label {
  readonly span: Token;
  address: number;
  kind: Label["kind"];
  size: number;
  /** The bytes of alignment just before it. */
  padding: number;
  reals?: NonNullable<Label["reals"]>;
  holds?: NonNullable<Label["holds"]>;
  global: boolean;
  inMacro: boolean;
  /** Padding may yet carry it along. */
  mayMove: boolean;
}

/** The names of one file, with all that it includes. */
export class Scope {
  readonly labels = new Map<string, LabelDefinition>();
  readonly constants = new Map<string, number>();
  /** Where each constant is first defined, even if its value has an error. */
  readonly constantNames = new Map<string, Token>();
  readonly declaredGlobal: Token[] = [];

  setConstant(name: Token, value: number): void {
    if (this.labels.has(name.text))
      throw new Refusal("duplicate-label", name, `${quote(name.text)} is already the name of a label`);
    this.constants.set(name.text, value);
  }
}

const keyOf = ({ text, scope }: Token): string => (scope === 0 ? text : `${text} ${scope}`);

function labelAt(span: Token, address: number): LabelDefinition {
  const inMacro = span.scope !== 0;
  return { name: span.text, address, kind: "data", size: 0, padding: 0, global: false, inMacro, span, mayMove: true };
}

export class Symbols {
  readonly all: LabelDefinition[] = [];
  readonly globals = new Map<string, LabelDefinition>();
  /** The first label of each name, in a dialect where any file can use it. */
  private readonly shared = new Map<string, LabelDefinition>();
  private readonly imported: Token[] = [];

  constructor(private readonly problems: Problems) {}

  define(scope: Scope, name: Token, address: number): LabelDefinition {
    const label = labelAt(name, address);
    if (this.all.length >= LIMITS.labels) {
      throw new Overrun("too-many-labels", name, `there are too many labels: the limit is ${grouped(LIMITS.labels)}`);
    }
    const earlier = scope.labels.get(keyOf(name));
    if (earlier) {
      const hint = `It was first defined at ${placeOf(earlier.span)}. Give one of them another name.`;
      this.problems.error("duplicate-label", name, `the label ${quote(name.text)} is already defined`, hint);
    } else if (scope.constants.has(name.text)) {
      this.problems.error("duplicate-label", name, `${quote(name.text)} is already the name of a constant`);
    } else {
      scope.labels.set(keyOf(name), label);
      this.all.push(label);
      if (this.problems.dialect.linksLoosely && !this.shared.has(keyOf(name))) this.shared.set(keyOf(name), label);
    }
    return label;
  }

  /** Gives a name an address, without listing it among the program's labels. */
  pin(scope: Scope, name: Token, address: number): void {
    scope.labels.set(keyOf(name), labelAt(name, address));
  }

  /** False when the name is global already, in which case MARS ignores the `.extern`. */
  defineExternal(name: Token, address: number): boolean {
    if (this.globals.has(name.text)) return false;
    const label = { ...labelAt(name, address), global: true, inMacro: false, mayMove: false };
    this.globals.set(name.text, label);
    this.all.push(label);
    return true;
  }

  /** Call at the end of a file, because `.globl` may come before its label. */
  publish(scope: Scope): void {
    for (const name of scope.declaredGlobal) {
      const label = scope.labels.get(keyOf(name));
      const earlier = this.globals.get(keyOf(name));
      if (!label) {
        this.imported.push(name);
      } else if (earlier && earlier !== label) {
        const hint = `The other is at ${placeOf(earlier.span)}. Rename one, or drop its \`.globl\` to keep it private.`;
        this.problems.error("duplicate-global", name, `the global label ${quote(name.text)} is already defined`, hint);
      } else {
        this.makeGlobal(label);
      }
    }
  }

  makeGlobal(label: LabelDefinition): void {
    label.global = true;
    this.globals.set(keyOf(label.span), label);
  }

  /** Call when every file has been read. */
  checkImports(): void {
    for (const name of this.imported) {
      if (this.globals.has(name.text)) {
        this.problems.uses("importedGlobal", name, "Keep the `.globl` only in the file that defines the label.");
      } else if (!this.shared.has(name.text)) {
        const message = `${quote(name.text)} is declared \`.globl\`, but no such label is defined`;
        const hint = this.problems.wantsSuggestions ? this.nearName(name.text, this.all) : undefined;
        this.problems[this.problems.dialect.linksLoosely ? "warn" : "error"]("undefined-label", name, message, hint);
      }
    }
  }

  find(scope: Scope, name: Token): LabelDefinition | undefined {
    const key = keyOf(name);
    return (
      scope.labels.get(key) ?? this.globals.get(key) ?? (scope.constants.has(key) ? undefined : this.shared.get(key))
    );
  }

  /** A global label is never settled early, because a private one defined later would hide it. With GNU, any may yet prove weak or global. */
  isSettled(scope: Scope, name: Token): boolean {
    return scope.labels.get(keyOf(name))?.mayMove === false && !this.problems.dialect.gnuLanguage;
  }

  undefinedLabel(scope: Scope, name: Token): Refusal {
    const { text } = name;
    const asRegister = registerAdvice(text);
    if (asRegister)
      return new Refusal("unknown-register", name, `${quote(text)} is neither a register nor a label`, asRegister);
    const message = `the label ${quote(text)} is not defined`;
    if (!this.problems.wantsSuggestions) return new Refusal("undefined-label", name, message);

    const hidden = this.all.find((label) => label.name === text);
    const hint = !hidden
      ? this.nearName(text, [...scope.labels.values(), ...this.globals.values()])
      : hidden.inMacro
        ? `The one at ${placeOf(hidden.span)} is inside a macro, and only that macro can use it.`
        : `The one at ${placeOf(hidden.span)} is private to its file. Add ${quote(`.globl ${text}`)} there.`;
    return new Refusal("undefined-label", name, message, hint);
  }

  private nearName(text: string, labels: readonly Label[]): Advice {
    const names = labels.filter(({ inMacro }) => !inMacro).map(({ name }) => name);
    const dot = isReserved(`.${text}`) ? ` If the directive is meant, write ${quote(`.${text}`)}, with its dot.` : "";
    const definition = `A label is defined by its name and a colon at the start of a line: ${quote(`${text}:`)}.${dot}`;
    return suggesting(text, closest(text, names) ?? sameEnds(text, names)) ?? { hint: definition };
  }
}
