// The names of one file that only GNU has: numbered labels, `.`, aliases, and `.comm`.
import { quote } from "../../program/diagnostic.js";
import type { Budget } from "../expansion/budget.js";
import type { Assembly } from "../image/assembly.js";
import { Refusal } from "../problems.js";
import { wideValueOf, type Operand } from "../syntax/operands.js";
import type { Token } from "../syntax/token.js";
import type { Common, Linker } from "./linker.js";
import { respelt } from "./tokens.js";

/** $gp never changes here, so PIC code's distance to it is taken from address 0. */
const GLOBAL_POINTER = /^(?:_gp|_gp_disp|__gnu_local_gp)$/;
/** Any amount by which to move every label, to see whether a value is an address. */
const PROBE = 0x1000;

export class Names {
  readonly declaredLocal = new Set<string>();
  readonly commons: Common[] = [];
  /** For each number, the `scope` of its latest label, and of its next if that has been used already. */
  private readonly behind = new Map<string, number>();
  private readonly ahead = new Map<string, Token>();
  private readonly unsettled: (readonly [name: Token, value: Operand])[] = [];

  constructor(
    private readonly assembly: Assembly,
    private readonly linker: Linker,
    private readonly budget: Budget,
  ) {}

  defineLabel(written: Token): void {
    const { text } = written;
    if (written.kind === "name") return this.assembly.defineLabel(written);
    const scope = this.ahead.get(text)?.scope ?? this.budget.nextCall();
    this.ahead.delete(text);
    this.behind.set(text, scope);
    this.assembly.defineLabel({ ...written, kind: "name", scope });
  }

  /** An operand's token, as the common parser can read it. */
  readonly plain = (token: Token): Token => {
    const { kind, text } = token;
    if (kind === "number" && /^\d+[bf]$/.test(text)) return this.numbered(token);
    if (kind !== "name") return token;
    if (GLOBAL_POINTER.test(text)) return respelt(token, String(this.assembly.layout.globalPointer), "number");
    if (/^\$fcc[0-7]$/.test(text)) return respelt(token, text.slice(4), "number");
    if (/^\$kt[01]$/.test(text)) return respelt(token, text.replace("t", ""), "register");
    if (text !== ".") return token;
    const here = { ...token, scope: this.budget.nextCall() };
    this.assembly.symbols.pin(this.assembly.scope, here, this.assembly.counter.address);
    return here;
  };

  private numbered(use: Token): Token {
    const number = use.text.slice(0, -1);
    const name = respelt(use, number, "name");
    if (use.text.endsWith("f")) {
      if (!this.ahead.has(number)) this.ahead.set(number, { ...name, scope: this.budget.nextCall() });
      return { ...name, scope: this.ahead.get(number)!.scope };
    }
    const scope = this.behind.get(number);
    if (scope === undefined) throw noSuchNumber(name, "b", "before");
    return { ...name, scope };
  }

  /** `name = value` makes a label if the value is an address, and otherwise a constant. */
  assign(name: Token, value: Operand, mayWait = true): void {
    const { assembly } = this;
    const { scope, symbols } = assembly;
    const { unresolved } = value;
    if (mayWait && unresolved?.labels.some((label) => !symbols.find(scope, label)))
      return void this.unsettled.push([name, value]);
    const at = (shift: number): number =>
      unresolved?.evaluate((label) => assembly.addressOf(scope, label) + shift) ?? wideValueOf(value);
    if (at(PROBE) - at(0) === PROBE) return void symbols.define(scope, name, at(0) >>> 0);
    scope.setConstant(name, at(0));
    if (!scope.constantNames.has(name.text)) scope.constantNames.set(name.text, name);
  }

  /** Call at the end of the file. */
  finish(): void {
    const { assembly, linker } = this;
    const { scope, symbols, problems } = assembly;
    for (const name of this.ahead.values()) {
      problems.recover(noSuchNumber(name, "f", "after"));
      symbols.pin(scope, name, assembly.counters.text.address);
    }
    for (const common of this.commons) {
      if (this.declaredLocal.has(common.name.text)) linker.reserve(scope, common);
      else linker.share(common);
    }
    for (const [name, value] of this.unsettled) {
      try {
        this.assign(name, value, false);
      } catch (thrown) {
        problems.recover(thrown);
      }
    }
    // The labels that a compiler makes up are places within a routine, and name nothing.
    for (const label of scope.labels.values()) if (/^(?:\$|\.L)/.test(label.name)) label.inMacro = true;
  }
}

function noSuchNumber(name: Token, letter: string, side: string): Refusal {
  const message = `${quote(name.text + letter)} means the nearest ${quote(`${name.text}:`)} ${side} this line, and there is none`;
  return new Refusal("undefined-label", name, message);
}
