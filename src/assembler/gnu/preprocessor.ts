// The part of GNU's language that acts on lines: comments, `;`, macros, repeats and conditions. What comes out still goes
// through the expander, so that MARS's `.eqv`, `.include` and macros work too.
import { plural, quote } from "../../program/diagnostic.js";
import type { Origin, SourceFile } from "../../program/source.js";
import { nestedTooDeep, type Budget } from "../expansion/budget.js";
import { LIMITS } from "../limits.js";
import { Overrun, Refusal, type Problems } from "../problems.js";
import { statementsIn } from "../syntax/lexer.js";
import { isSemicolon, isStray } from "../syntax/strays.js";
import { withTokens, type Line, type Token } from "../syntax/token.js";
import { Conditions, type Knowledge } from "./conditions.js";
import { afterLabels, splitAtCommas, textOfTokens, tokensOfText, withBlanks } from "./tokens.js";

type Emit = (line: Line) => void;

/** The lines between a directive and its end. */
interface Block {
  readonly heading: Line;
  readonly end: ".endm" | ".endr";
  readonly body: Line[];
  /** Of blocks of the same kind inside it. */
  depth: number;
}

const ENDS = new Map<string, Block["end"]>([
  [".macro", ".endm"],
  [".rept", ".endr"],
  [".irp", ".endr"],
]);

export class Preprocessor {
  private readonly macros = new Map<string, Block>();
  private readonly conditions: Conditions;
  private readonly usesEndm = new Map<SourceFile, boolean>();
  private block: Block | undefined;
  private depth = 0;
  private calls = 0;

  constructor(
    private readonly problems: Problems,
    private readonly budget: Budget,
    private readonly known: Knowledge,
  ) {
    this.conditions = new Conditions(known);
  }

  read(line: Line, emit: Emit): void {
    const last = line.tokens.at(-1);
    const tokens = withBlanks(line.tokens).filter(({ kind }) => kind !== "foreignComment");
    if (tokens.length > 0) {
      const end = tokens.at(-1)!.origin === line.origin ? tokens.at(-1)!.end : line.end;
      try {
        this.statement({ ...withTokens(line, tokens), end }, emit);
      } catch (thrown) {
        this.problems.recover(thrown);
      }
    }
    if (last && isSemicolon(last)) for (const each of statementsIn(last)) this.read(each, emit);
  }

  /** Call at the end of a file. */
  finish(): void {
    const [head, end] = this.block
      ? [this.block.heading.tokens[0], this.block.end]
      : [this.conditions.unclosed, ".endif"];
    if (head) throw new Overrun("unclosed-block", head, `this ${quote(head.text)} has no ${quote(end)}`);
  }

  private statement(line: Line, emit: Emit): void {
    const at = afterLabels(line.tokens);
    const head = line.tokens[at];
    const name = head?.text.toLowerCase() ?? "";
    if (this.block) return this.collect(this.block, line, at, emit);
    if (at > 0 && !this.conditions.skips) emit(withTokens(line, line.tokens.slice(0, at)));
    if (!head) return;
    const tokens = line.tokens.slice(at);
    if (this.conditions.take(name, head, tokens.slice(1)) || this.conditions.skips) return;

    const [end, macro] = [ENDS.get(name), this.macros.get(name)];
    if (end && (end !== ".endm" || this.endsMacrosWithEndm(line.origin.file)))
      this.block = { heading: withTokens(line, tokens), end, body: [], depth: 0 };
    else if (macro) this.call(macro, withTokens(line, tokens), emit);
    else if (name === ".error") throw new Refusal("requested-error", line, tokens[1]?.text.slice(1, -1) ?? "`.error`");
    else {
      // A section's type, as in `@progbits`, says nothing that matters here.
      const isSection = name === ".section" || name === ".pushsection";
      emit(withTokens(line, isSection ? tokens.filter((token) => !isStray(token)) : tokens));
    }
  }

  /** MARS's macros start with the same word. */
  private endsMacrosWithEndm(file: SourceFile): boolean {
    if (!this.usesEndm.has(file)) this.usesEndm.set(file, !/^[^#\n]*\.end_macro\b/im.test(file.text));
    return this.usesEndm.get(file)!;
  }

  private collect(block: Block, line: Line, at: number, emit: Emit): void {
    const name = line.tokens[at]?.text.toLowerCase() ?? "";
    block.depth += Number(ENDS.get(name) === block.end) - Number(name === block.end);
    if (block.depth >= 0) return void block.body.push(line);
    if (at > 0) block.body.push(withTokens(line, line.tokens.slice(0, at)));
    this.block = undefined;

    const { heading } = block;
    const [head, ...operands] = heading.tokens;
    if (head!.text.toLowerCase() === ".rept") {
      for (let left = this.known.numberOf(operands, head!); left > 0; left--)
        this.expand(block, heading, new Map(), emit);
    } else if (operands[0]?.kind !== "name") {
      throw new Refusal("bad-macro", head, `${quote(head!.text)} needs a name after it`);
    } else if (block.end === ".endm") {
      this.macros.set(operands[0].text.toLowerCase(), block);
    } else {
      for (const value of splitAtCommas(operands.slice(1)))
        this.expand(block, heading, new Map([[operands[0].text, textOfTokens(value)]]), emit);
    }
  }

  private call(macro: Block, line: Line, emit: Emit): void {
    const [head, ...written] = line.tokens;
    const parameters = [
      ...textOfTokens(macro.heading.tokens.slice(2)).matchAll(/([\w.$]+)(?::(\w+))?(?: ?= ?([^ ,]+))?/g),
    ];
    const values = new Map(parameters.map(([, name, , preset = ""]) => [name!, preset]));
    const byCommas = [...(written[0]?.gap === "comma" ? [[]] : []), ...splitAtCommas(written)];
    const isSpaced =
      byCommas.length === 1 && parameters.length > 1 && !written.some(({ kind }) => kind === "punctuation");
    const given = (isSpaced ? written.map((token) => [token]) : byCommas).map(textOfTokens);
    if (parameters.at(-1)?.[2] === "vararg") given.push(given.splice(parameters.length - 1).join(","));
    if (given.length > parameters.length) {
      const message = `the macro ${quote(head!.text)} takes ${plural(parameters.length, "argument")}, but this call has ${given.length}`;
      throw new Refusal("macro-arguments", head, message);
    }
    given.forEach((text, i) => {
      const [, name = "", value = ""] = /^(\w+) ?= ?(.*)/.exec(text) ?? [];
      if (values.has(name)) values.set(name, value);
      else if (text !== "") values.set(parameters[i]![1]!, text.replace(/^"(.*)"$/, "$1"));
    });
    this.expand(macro, line, values.set("@", String(this.calls++)), emit);
  }

  /** Arguments are put in as text, because they may make up part of a name or of a string. */
  private expand({ body }: Block, call: Line, values: ReadonlyMap<string, string>, emit: Emit): void {
    if (++this.depth > LIMITS.macroDepth) throw nestedTooDeep(call);
    this.budget.chargeExpansion(1, call);
    const via = { kind: "macro", name: call.tokens[0]!.text, span: call } as const;
    for (const line of body) {
      const text = textOfTokens(line.tokens).replace(/\\(\w+|@|\(\))/g, (whole, name: string) =>
        name === "()" && values.size > 0 ? "" : (values.get(name) ?? whole),
      );
      this.budget.chargeExpansion(1 + Math.max(line.tokens.length, text.length >> 2), call);
      const origin: Origin = { file: line.origin.file, via };
      const place = { origin, start: line.start, end: line.end };
      const tokens = tokensOfText(text, place).filter(({ kind }: Token) => kind !== "foreignComment");
      this.read({ ...place, tokens }, emit);
    }
    this.depth--;
  }
}
