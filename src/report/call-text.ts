// A call as one line of text, for `--call`: `sum([1, 2, 0:8], 10, "text", bytes[1, 2], $t0=5, label=[7])`.
// `value:count` repeats a number, as it does after `.word`. docs/debugger.md has the rest of the forms.
import { hexDigits } from "../isa/hex.js";
import { looseRegisterSlot, RA, registerName, SP, ZERO } from "../isa/registers.js";
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import { SEGMENT_SIZE } from "../program/layout.js";
import { isStackOffset, orderOf, STACK_OFFSET, type Call } from "../runner/call.js";
import {
  isBytes,
  isData,
  isInline,
  isList,
  isReal,
  MOST_NESTED,
  numberIn,
  precisionOf,
  realOf,
  type Data,
  type Item,
  type Pointer,
  type Real,
  type Value,
} from "../runner/values.js";
import { formatReal } from "../syscalls/java-numbers.js";
import { withText } from "./byte-text.js";
import { inert } from "./text.js";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", r: "\r", "\\": "\\", '"': '"' };
const TOKEN = /"(?:\\.|[^"\\])*"|-?(?:0x[\da-f]+|\d+(?:\.\d*)?(?:e[+-]?\d+)?)|-Infinity|[\p{L}\w$.]+|\S/giu;
const FEWEST_REPEATS = 3;
const EXAMPLE = `Write it like 'sum([3, 1, 2], 3)' or 'length("text")'.`;

/** With backslashes, so that it is one visible line. */
export function escaped(text: string): string {
  return text.replace(/[^ !#-[\]-~]/g, (character) => {
    const letter = Object.keys(ESCAPES).find((key) => ESCAPES[key] === character);
    if (letter) return `\\${letter}`;
    return inert(character) === character ? character : `\\u${hexDigits(character.charCodeAt(0), 4)}`;
  });
}

export function unescaped(text: string): string {
  return text.replace(/\\(u[\da-f]{4}|.)/gi, (whole, code: string) =>
    code.length > 1 ? String.fromCharCode(parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? whole),
  );
}

/** `order` is the call's, by which a pointer into an argument finds that argument's place. */
export function valueText(item: Item, order?: readonly number[]): string {
  if (typeof item === "number") return String(item);
  if (typeof item === "string") return `"${escaped(item)}"`;
  if (isList(item)) return listText(item, order);
  if (isBytes(item)) return `bytes${listText(withText(item.bytes), order)}`;
  if (isInline(item)) return `inline(${valueText(item.inline, order)})`;
  if (isReal(item)) return `${"float" in item ? "float" : "double"}(${realDigits(item)})`;
  const { offset = 0 } = item;
  const base = "label" in item ? item.label : `args[${order?.indexOf(item.argument) ?? item.argument}]`;
  return `&${base}${offset > 0 ? "+" : ""}${offset || ""}`;
}

export const realDigits = (real: Real): string =>
  formatReal("float" in real ? Math.fround(real.float) : numberIn(real), precisionOf(real));

function listText(items: readonly Item[], order: readonly number[] | undefined): string {
  const parts: string[] = [];
  for (let i = 0, end = 1; i < items.length; i = end++) {
    while (typeof items[i] === "number" && items[end] === items[i]) end++;
    const text = valueText(items[i]!, order);
    parts.push(...(end - i >= FEWEST_REPEATS ? [`${text}:${end - i}`] : Array<string>(end - i).fill(text)));
  }
  return `[${parts.join(", ")}]`;
}

export function callText(call: Call): string {
  const { routine, args, registers, memory, stackArguments, order } = call;
  const parts = [
    ...orderOf(call).map((index) => valueText(args[index]!, order)),
    ...registers.map(([slot, value]) => `${registerName(slot)}=${valueText(value, order)}`),
    ...memory.map(([place, data]) => `${place}=${valueText(data, order)}`),
    ...(stackArguments === undefined ? [] : [`stackArguments=${stackArguments}`]),
  ];
  return `${routine}(${parts.join(", ")})`;
}

export function parseCall(text: string): Call {
  return new CallReader(text.match(TOKEN) ?? []).call();
}

class CallReader {
  private at = 0;
  private depth = 0;
  private items = 0;

  constructor(private readonly tokens: readonly string[]) {}

  call(): Call {
    const routine = this.take(/./, "a routine's name");
    const [args, registers, memory]: [Value[], [number, Value][], [string, Data][]] = [[], [], []];
    let stackArguments: number | undefined;
    const part = (): unknown => {
      const length = this.peek(1) === "+" ? 3 : 1;
      if (this.peek(length) !== "=") return args.push(this.value());
      const name = this.tokens.slice(this.at, this.at + length).join("");
      const slot = looseRegisterSlot(name);
      if (slot === ZERO || slot === SP || slot === RA) this.complain("a register other than $zero, $sp and $ra");
      this.at += length + 1;
      if (slot !== undefined) return registers.push([slot, this.value()]);
      if (name !== "stackArguments" || this.peek() === "[") return memory.push([name, this.data()]);
      if (!isStackOffset(Number(this.peek() || NaN))) this.complain(STACK_OFFSET);
      return (stackArguments = this.number());
    };
    if (this.skip("(")) this.sequence(")", part);
    if (this.peek()) this.complain("to end");
    return { routine, args, registers, memory, stackArguments };
  }

  private value(): Value {
    if (/^(?:\[|bytes$|")/.test(this.peek())) return this.data();
    if (this.skip("&")) return this.pointer();
    const precision = this.skip("float") ? "single" : this.skip("double") ? "double" : undefined;
    if (!precision) return this.number();
    const digits = this.inBrackets("(", ")", () => this.take(/^-?(?:\d+(?![\dx])|Infinity$)|^NaN$/, "a real number"));
    return realOf(precision === "single" ? Math.fround(Number(digits)) : Number(digits), precision);
  }

  private data(): Data {
    if (/^"./.test(this.peek())) return unescaped(this.take(/./, "text").slice(1, -1));
    if (this.skip("bytes")) return { bytes: this.list(() => this.bytes()).flat() };
    return this.list(() =>
      this.skip("inline") ? { inline: this.inBrackets("(", ")", () => this.data()) } : this.value(),
    );
  }

  /** Among bytes, text has no zero of its own. */
  private bytes(): number | number[] {
    if (!/^"./.test(this.peek())) return this.number();
    return [...new TextEncoder().encode(unescaped(this.take(/./, "text").slice(1, -1)))];
  }

  private list<T extends Item>(read: () => T): T[] {
    const items: T[] = [];
    if (!this.skip("[")) this.complain("a list, or text in double quotes");
    if (++this.depth > MOST_NESTED) throw new Complaint(`the call has lists more than ${MOST_NESTED} deep`);
    this.sequence("]", () => {
      const item = read();
      const count = !isData(item) && !isInline(item) && this.skip(":") ? this.number() : 1;
      this.items += Math.max(count, 0);
      if (this.items > SEGMENT_SIZE) throw new Complaint("the data for the call does not fit in memory");
      for (let i = 0; i < count; i++) items.push(item);
    });
    this.depth--;
    return items;
  }

  private pointer(): Pointer {
    const label = this.take(/^[\p{L}_$.]/u, "a label or `args[0]`");
    const isArgument = label === "args" && this.peek() === "[";
    const base = isArgument ? { argument: this.inBrackets("[", "]", () => this.number()) } : { label };
    return this.skip("+") || this.peek().startsWith("-") ? { ...base, offset: this.number() } : base;
  }

  private number(): number {
    const wanted = /^-?\d+[.e]/i.test(this.peek()) ? "a whole number, `float(...)` or `double(...)`" : "a number";
    const token = this.take(/^-?(?:0x[\da-f]+|\d+)$/i, wanted);
    return token.startsWith("-") ? -Number(token.slice(1)) : Number(token);
  }

  private sequence(close: string, item: () => void): void {
    if (this.skip(close)) return;
    do item();
    while (this.skip(","));
    if (!this.skip(close)) this.complain(`a comma or ${quote(close)}`);
  }

  private inBrackets<T>(open: string, close: string, read: () => T): T {
    if (!this.skip(open)) this.complain(quote(open));
    const inside = read();
    return this.skip(close) ? inside : this.complain(quote(close));
  }

  /** Empty past the end. */
  private peek(ahead = 0): string {
    return this.tokens[this.at + ahead] ?? "";
  }

  private skip(token: string): boolean {
    return this.peek() === token && ++this.at > 0;
  }

  private take(pattern: RegExp, wanted: string): string {
    return pattern.test(this.peek()) ? this.tokens[this.at++]! : this.complain(wanted);
  }

  private complain(wanted: string): never {
    throw new Complaint(`the call needs ${wanted} where it has ${this.peek() ? quote(this.peek()) : "ended"}`, EXAMPLE);
  }
}
