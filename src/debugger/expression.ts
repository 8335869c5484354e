// The debugger's expressions: C's operators over registers, labels, constants and memory.
import { closest, didYouMean, registerHint } from "../assembler/suggest.js";
import { characterCode } from "../assembler/syntax/literals.js";
import type { Precision } from "../isa/operations.js";
import { CONTROL, FLOAT, looseRegisterSlot, SPECIAL_REGISTERS } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import { bitsOf, memoryPlace, registerPlace, samePlace, valueOf, type ValuePlace } from "../runner/places/places.js";
import type { SourceMap } from "./source-map.js";

export interface Evaluable {
  readonly real?: Precision | undefined;
  evaluate(machine: Machine): number;
  /** Set for a register or a piece of memory. */
  readonly place?: (machine: Machine) => ValuePlace;
  /** Set for a label, and for a cast: the kind of thing that it points to. */
  readonly pointsTo?: Target;
  /** Memory of which the text does not say what it holds. */
  readonly isUntyped?: boolean;
}

/** The values that the debugger itself remembers. */
interface Variables {
  lookUp(name: string): Evaluable | undefined;
}

interface Target {
  readonly width: number;
  readonly real?: Precision;
}

const WORD: Target = { width: 4 };
/** What a label points to, unless it marks reals. */
const LABELLED: Target = { width: 4 };
const TARGETS: ReadonlyMap<string, Target> = new Map([
  ["char", { width: 1 }],
  ["short", { width: 2 }],
  ["int", WORD],
  ["float", { width: 4, real: "single" }],
  ["double", { width: 8, real: "double" }],
]);

type Operator = (a: number, b: number) => number | boolean;

/** From the loosest to the tightest. */
const LEVELS: readonly Readonly<Record<string, Operator>>[] = [
  { "||": (a, b) => a !== 0 || b !== 0 },
  { "&&": (a, b) => a !== 0 && b !== 0 },
  { "|": (a, b) => a | b },
  { "^": (a, b) => a ^ b },
  { "&": (a, b) => a & b },
  { "==": (a, b) => a === b, "!=": (a, b) => a !== b },
  { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b },
  { "<<": (a, b) => a << b, ">>": (a, b) => a >> b },
  { "+": (a, b) => a + b, "-": (a, b) => a - b },
  { "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b },
];

const TOKEN =
  /'(?:\\.|[^'\\])+'|0b[01]{8}(?: [01]{8}\b)+|(?:\d+(?:\.\d*)?|\.\d+)e[+-]\d+|[\w$.\u00aa-\uffff]+|[<>=!]=|<<|>>|&&|\|\||\S/gi;
/** An address is shown with its name after it, and may be typed so. */
const NAME_OF_ADDRESS = /(0x[\da-f]{8}) <[^<>]+>/gi;
const MOST_TOKENS = 200;

/** Labels are looked up as the code at `from` would see them. */
export function parseExpression(text: string, map: SourceMap, from: number, variables: Variables): Evaluable {
  const tokens = text.replace(NAME_OF_ADDRESS, "$1").match(TOKEN) ?? [];
  if (tokens.length === 0)
    throw new Complaint("an expression is missing", "For example: `$t0`, `board`, or `*($sp + 4)`.");
  return new ExpressionParser([...tokens], map, from, variables).whole();
}

/**
 * What `set`, `watch` and `why` act on: a register, or memory. Any other value is taken as an address. Without a cast,
 * a `.float` or `.double` there is taken as one.
 */
export function placeMeant(expression: Evaluable, machine: Machine, map: SourceMap): ValuePlace {
  const held = expression.place ? expression : through(expression);
  const named = held.place!(machine);
  const declared = held.isUntyped && named.kind === "memory" && map.declaredReal(named.address);
  const place = declared && samePlace(declared, named) ? declared : named;
  bitsOf(machine, place);
  return place;
}

function at(place: (machine: Machine) => ValuePlace, real: Precision | undefined): Evaluable {
  return { real, place, evaluate: (machine) => valueOf(bitsOf(machine, place(machine)), place(machine)) };
}

function through(pointer: Evaluable, index?: Evaluable): Evaluable {
  const { width, real } = pointer.pointsTo ?? WORD;
  const place = (machine: Machine): ValuePlace =>
    memoryPlace(pointer.evaluate(machine) + width * (index?.evaluate(machine) ?? 0), width, real);
  return { ...at(place, real), isUntyped: !pointer.pointsTo || pointer.pointsTo === LABELLED };
}

function combine(operator: string, apply: Operator, left: Evaluable, right: Evaluable): Evaluable {
  const real = "+-*/".includes(operator) ? (left.real ?? right.real) : undefined;
  const evaluate = (machine: Machine): number => {
    const a = left.evaluate(machine);
    // As in C, so that a condition can test a pointer before following it.
    if (operator === (a === 0 ? "&&" : "||")) return Number(a !== 0);
    const b = right.evaluate(machine);
    if (real) return Number(apply(a, b));
    if (b === 0 && "/%".includes(operator)) throw new Complaint("the expression divides by zero");
    return operator === "*" ? Math.imul(a, b) : Number(apply(a, b)) | 0;
  };
  return { real, evaluate };
}

/** As C's `(char)` or `(float)`. */
function converted(operand: Evaluable, { width, real }: Target): Evaluable {
  const spare = 32 - 8 * width;
  const convert = real === "single" ? Math.fround : real ? Number : (value: number) => (value << spare) >> spare;
  return { real, evaluate: (machine) => convert(operand.evaluate(machine)) };
}

function signed(sign: number, operand: Evaluable): Evaluable {
  return combine("*", (a, b) => a * b, { evaluate: () => sign }, operand);
}

/** Someone who is reading C means the value by `total == 5`, and would wait for a condition that never holds. */
function refuseComparedAddress(operator: string, next = ""): void {
  if (!/^(?:[<>]=?|[=!]=)$/.test(operator) || !/^(?:-|'.*|\d+)$/.test(next)) return;
  const message = "a variable's name is its address, so this would not compare its value";
  throw new Complaint(message, "Put `*` before the name of an `int`, or a cast such as `*(char *)` for another type.");
}

class ExpressionParser {
  private taken = 0;

  constructor(
    private readonly tokens: string[],
    private readonly map: SourceMap,
    private readonly from: number,
    private readonly variables: Variables,
  ) {}

  whole(): Evaluable {
    const expression = this.binary(0);
    const extra = this.tokens[0];
    if (extra === undefined) return expression;
    throw new Complaint(
      `${quote(extra)} was not expected in the expression`,
      extra === "=" ? "Compare with ==, and assign with `set`." : undefined,
    );
  }

  private binary(level: number): Evaluable {
    const operators = LEVELS[level];
    if (!operators) return this.unary();
    let left = this.binary(level + 1);
    while (Object.hasOwn(operators, this.tokens[0] ?? "")) {
      const operator = this.take();
      if (/^(?:\+\+|--)[\])]?$/.test(operator + this.tokens.slice(0, 2).join("")))
        throw new Complaint("an expression cannot change a value", "Do that apart, as in `set $i++`.");
      if (this.map.stops && left.pointsTo === LABELLED) refuseComparedAddress(operator, this.tokens[0]);
      left = combine(operator, operators[operator]!, left, this.binary(level + 1));
    }
    return left;
  }

  private unary(): Evaluable {
    const [first, second = ""] = this.tokens;
    if (first === "(" && TARGETS.has(second) && this.tokens[2] === "*" && this.tokens[3] === ")") {
      for (let i = 0; i < 4; i++) this.take();
      const pointer = this.unary();
      return { evaluate: (machine) => pointer.evaluate(machine), pointsTo: TARGETS.get(second)! };
    }
    if (first === "(" && TARGETS.has(second) && this.tokens[2] === ")" && !this.isNamed(second)) {
      for (let i = 0; i < 3; i++) this.take();
      return converted(this.unary(), TARGETS.get(second)!);
    }
    if (first === "{") throw new Complaint("`{TYPE}` is not known here", "Write a cast, as in `*(int *)$sp`.");
    if (first === "sizeof" && !this.isNamed(first))
      throw new Complaint("there is no `sizeof`", "`info variables` gives the size of each label of data.");
    if (first === "-" && /^\w/.test(second) && this.tokens[2] === "(") {
      // In `-4($sp)` the sign belongs to the offset.
      this.take();
      return this.based(signed(-1, this.primary()));
    }
    if (!first || !"*&-+~!".includes(first)) return this.postfix();

    this.take();
    const operand = this.unary();
    if (first === "*") return through(operand);
    if (first === "&") return { evaluate: (machine) => addressOf(operand, machine) };
    if (first === "!") return { evaluate: (machine) => Number(operand.evaluate(machine) === 0) };
    if (first === "~") return { evaluate: (machine) => ~operand.evaluate(machine) };
    return signed(first === "-" ? -1 : 1, operand);
  }

  private postfix(): Evaluable {
    let expression = this.primary();
    while (this.tokens[0] === "[") {
      this.take();
      expression = through(expression, this.closedBy("]"));
    }
    return this.based(expression);
  }

  /** Assembly's own `4($sp)`, for the word there. */
  private based(offset: Evaluable): Evaluable {
    if (this.tokens[0] !== "(") return offset;
    this.take();
    return through(combine("+", (a, b) => a + b, offset, this.closedBy(")")));
  }

  private primary(): Evaluable {
    const token = this.take();
    if (token === "(") return this.closedBy(")");
    if (/^(?:\d+|0x[\da-f]+|0b[01 ]+)$/i.test(token)) {
      const value = /^0[0-7]+$/.test(token) ? parseInt(token, 8) : Number(token.replaceAll(" ", ""));
      if (value > 0xffff_ffff) throw new Complaint(`${quote(token)} does not fit in 32 bits`);
      return { evaluate: () => value | 0 };
    }
    if (token === "NaN" || !Number.isNaN(Number(token))) return { real: "double", evaluate: () => Number(token) };
    const character = token.startsWith("'") ? charactersIn(token.slice(1, -1)) : undefined;
    return character === undefined ? (registerNamed(token) ?? this.named(token)) : { evaluate: () => character };
  }

  private named(name: string): Evaluable {
    const { map } = this;
    const label = map.labelNamed(name, this.from);
    const pointsTo = label?.reals ? TARGETS.get(label.reals.precision === "single" ? "float" : "double")! : LABELLED;
    if (label?.kind === "code") this.refuseCall(name);
    if (label) return { evaluate: () => label.address | 0, pointsTo };
    const text = map.program.constants.get(name);
    if (text !== undefined) {
      this.tokens.unshift(...(text.match(TOKEN) ?? []), ")");
      return this.closedBy(")");
    }
    const remembered = this.variables.lookUp(name);
    if (remembered) return remembered;
    if (!/^[\w$.\u00aa-\uffff]/.test(name)) throw new Complaint(`${quote(name)} was not expected in the expression`);
    const hint =
      registerHint(name) ?? didYouMean(closest(name, [...map.labelNames(), ...map.program.constants.keys()]));
    if (map.stops && !name.startsWith("$")) {
      const locals = "Local variables are not known by name: `disassemble` shows where the code keeps them.";
      throw new Complaint(
        `there is no global variable or function ${quote(name)}`,
        hint ? `${hint} ${locals}` : locals,
      );
    }
    throw new Complaint(`there is no ${name.startsWith("$") ? "register" : "label or constant"} ${quote(name)}`, hint);
  }

  /** `fact(4)` would give the word 4 bytes into the routine. `fact($t0)` is assembly for such a word, and stays so. */
  private refuseCall(name: string): void {
    const [bracket, first = "", second] = this.tokens;
    if (bracket !== "(" || (registerNamed(first) && second === ")")) return;
    throw new Complaint(
      "a routine cannot be called inside an expression",
      `Call it alone, as in ${quote(`call ${name}(1)`)}. Its result is then \`$\`.`,
    );
  }

  private isNamed(name: string): boolean {
    return this.map.labelNamed(name, this.from) !== undefined || this.map.program.constants.has(name);
  }

  private closedBy(bracket: string): Evaluable {
    const inner = this.binary(0);
    if (this.tokens[0] !== bracket) throw new Complaint(`the expression lacks a ${quote(bracket)}`);
    this.take();
    return inner;
  }

  private take(): string {
    const token = this.tokens.shift();
    if (token === undefined) throw new Complaint("the expression ends too soon");
    if (++this.taken > MOST_TOKENS) throw new Complaint("the expression is too long");
    return token;
  }
}

/** One character, or up to four bytes in the order of their addresses. */
function charactersIn(inside: string): number | undefined {
  const codes = (inside.match(/\\[0-3][0-7]{2}|\\.|./gu) ?? []).map(characterCode);
  if (codes.length === 1) return codes[0];
  if (codes.length > 4 || !codes.every((code) => code !== undefined && code < 256)) return undefined;
  return codes.reduce<number>((word, code, i) => word | (code! << (8 * i)), 0);
}

function addressOf(operand: Evaluable, machine: Machine): number {
  const place = operand.place?.(machine);
  if (place?.kind === "register") throw new Complaint("a register has no address");
  return place ? place.address : operand.evaluate(machine);
}

/** `$f2` is a single, and `$f2.d` the double that starts there. */
export function registerNamed(token: string): Evaluable | undefined {
  const name = token.toLowerCase();
  if (name === "$pc") return { evaluate: ({ pc }) => pc };
  const slot = SPECIAL_REGISTERS.get(name) ?? looseRegisterSlot(name.replace(/^(\$f\d*[02468])\.d$/, "$1"));
  if (slot === undefined) return undefined;
  const real = name.endsWith(".d") ? "double" : slot >= FLOAT && slot < CONTROL ? "single" : undefined;
  const place = registerPlace(slot, real);
  return at(() => place, real);
}
