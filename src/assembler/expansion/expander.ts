// Reads one named file, with its includes, `.eqv` names and macros, and hands on plain statements.
import { listOf, plural, quote } from "../../program/diagnostic.js";
import { joinSpans, outsideMacros, placeOf, trailOf, type SourceFile, type TrailStep } from "../../program/source.js";
import { isSkippedDirective } from "../directives/skipped.js";
import type { Loader } from "../files/loader.js";
import { formsNamed } from "../forms/table.js";
import { LIMITS } from "../limits.js";
import { Overrun, Refusal, type Problems } from "../problems.js";
import { endOfLabels, readLines, statementsIn } from "../syntax/lexer.js";
import { closedAsByMars, explainStray, isSemicolon, isStray, pastedLineNumbers } from "../syntax/strays.js";
import { isMark, spanFrom, withTokens, type Line, type Token } from "../syntax/token.js";
import { nestedTooDeep, type Budget } from "./budget.js";
import type { Equivalence, Equivalences } from "./equivalences.js";
import { isSingleToken, Macro, splitArguments, splitAsMars } from "./macro.js";
import type { SourceTranscript } from "./transcript.js";

export interface ExpansionContext {
  readonly problems: Problems;
  readonly loader: Loader;
  readonly budget: Budget;
  readonly transcript: SourceTranscript | undefined;
  /** Told of each file, included ones too, before it is read. */
  readonly onFile: (file: SourceFile) => void;
  /** Sees each line first, and passes on what it stands for. */
  readonly preprocessor: { read(line: Line, emit: (line: Line) => void): void } | undefined;
}

export class Expander {
  /** By name, and then by the number of parameters. */
  readonly macros = new Map<string, Map<number, Macro>>();
  private defining: Macro | undefined;

  /** `lateEquivalences` are all those of the file, if known: in MARS, a macro's body sees even later ones. */
  constructor(
    private readonly context: ExpansionContext,
    private readonly equivalences: Equivalences,
    private readonly lateEquivalences: ReadonlyMap<string, Equivalence> | undefined,
    private readonly onStatement: (line: Line) => void,
  ) {}

  expand(file: SourceFile): void {
    this.readFile(file, undefined);
    if (!this.defining) return;
    const hint = "Write `.end_macro` on a line of its own after the macro's last instruction.";
    // All the rest of the file went into the macro, so any further error would mislead.
    throw new Overrun("unclosed-macro", this.defining.directive, "this macro never ends", hint);
  }

  private readFile(file: SourceFile, via: TrailStep | undefined): void {
    const { problems, budget, transcript, onFile, preprocessor } = this.context;
    onFile(file);
    const errorsBefore = problems.errorCount;
    budget.chargeFile(file, via?.span);
    const take = (line: Line): void => {
      try {
        if (this.isPlain(line)) this.onStatement(line);
        else if (isSemicolon(line.tokens.at(-1)!)) this.readStatements(line);
        else this.readWithStrays(line);
      } catch (thrown) {
        problems.recover(thrown);
      }
    };
    const preprocess = (line: Line): void => {
      const last = line.tokens.at(-1)!;
      if (transcript && isSemicolon(last)) transcript.addStatements(statementsIn(last), this.defining);
      preprocessor!.read(line, take);
    };
    const onLine = preprocessor ? preprocess : take;
    const longStrings = problems.dialect.literals === "spim";
    try {
      if (transcript) transcript.readLines({ file, via }, () => this.defining, onLine, longStrings);
      else readLines({ file, via }, onLine, longStrings);
    } finally {
      const cause = problems.errorCount > errorsBefore + 1 && pastedLineNumbers(file);
      if (cause) problems.replace(({ span }) => span?.origin.file === file, cause);
    }
  }

  /** Most lines have nothing to expand, and one look shows it. */
  private isPlain({ tokens }: Line): boolean {
    const { macros, equivalences } = this;
    if (this.defining !== undefined) return false;
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i]!;
      if (token.kind !== "name") {
        if (isStray(token)) return false;
      } else if (
        token.text.startsWith(".") ||
        (macros.size > 0 && macros.has(token.text)) ||
        equivalences.defines(token.text)
      ) {
        return false;
      }
    }
    return true;
  }

  private readWithStrays(line: Line): void {
    this.readLine(line.tokens.some(isStray) ? this.withoutStrays(line) : line);
  }

  /** A line with a `;`. In other assembly languages that starts a remark, so what is no statement is taken for one. */
  private readStatements(line: Line): void {
    const { problems, transcript } = this.context;
    const [before, semicolon] = [line.tokens.slice(0, -1), line.tokens.at(-1)!];
    const rest = statementsIn(semicolon);
    const mayBeDisabled = before.length === 0 && !problems.dialect.trustsPlacement;
    const isRemark = mayBeDisabled || !rest.every(({ tokens }) => this.looksLikeStatement(tokens));
    if (isRemark || before.some(isStray)) return this.readWithStrays(line);
    problems.uses("semicolon", semicolon, "Put each on a line of its own. A comment starts with #.");
    transcript?.addStatements(rest, this.defining);
    const first = before.length > 0 ? [{ ...withTokens(line, before), end: before.at(-1)!.end }] : [];
    for (const each of [...first, ...rest]) {
      try {
        this.readWithStrays(each);
      } catch (thrown) {
        // `; add one` starts as a statement does.
        const isMisread = thrown instanceof Refusal && !(thrown instanceof Overrun) && each === rest[0];
        const hasRegister = each.tokens.some(({ kind }) => kind === "register");
        problems.recover(isMisread && !hasRegister ? explainStray(semicolon) : thrown);
      }
    }
  }

  private looksLikeStatement(tokens: readonly Token[]): boolean {
    const at = endOfLabels(tokens);
    const head = tokens[at];
    if (!head || tokens[at + 1]?.text === "=") return true;
    return head.kind === "name" && (head.text.startsWith(".") || this.macros.has(head.text) || !!formsNamed(head.text));
  }

  /** Keeps what can still be trusted of a line, so that its labels are not reported missing as well. */
  private withoutStrays(line: Line): Line {
    const { problems } = this.context;
    const at = line.tokens.findIndex(isStray);
    const stray = line.tokens[at]!;
    const before = line.tokens.slice(0, at);
    const headAt = endOfLabels(before);
    if (problems.dialect.additions && isSkippedDirective(before[headAt]?.text ?? "")) return withTokens(line, before);
    if (stray.kind === "unclosedString" && !problems.dialect.reportsLosses) {
      const message = "this string is not closed, so MARS takes its last character for the closing quote";
      problems.caution("unclosed-string", stray, message, 'Add the closing quote (").');
      return withTokens(line, [...before, closedAsByMars(stray)]);
    }
    problems.recover(explainStray(stray));
    return withTokens(line, stray.kind === "foreignComment" ? before : before.slice(0, headAt));
  }

  /** `.eqv` and `.include` act as the text is read, even inside a macro's definition. */
  private readLine(line: Line): void {
    const { tokens } = line;
    const headAt = endOfLabels(tokens);
    const head = tokens[headAt];
    const directive = directiveOf(head);
    if (head && (directive === ".eqv" || directive === ".include")) {
      this.route(withTokens(line, tokens.slice(0, headAt)));
      if (directive === ".eqv") this.equivalences.define(head, tokens.slice(headAt + 1));
      else this.include(line, head, this.equivalences.substitute(tokens.slice(headAt + 1)));
    } else if (directive && tokens[headAt + 1]?.text === ":" && directiveOf(tokens[headAt + 2]) === ".include") {
      const message = `as in MARS, the file is included and ${quote(directive)} is ignored`;
      this.context.problems.caution("ignored-text", head, message, "Give each a line of its own.");
      this.readLine(withTokens(line, [...tokens.slice(0, headAt), ...tokens.slice(headAt + 2)]));
    } else if (tokens[headAt + 1]?.text === "=" && this.equivalences.isOverridden(head!.text)) {
      this.equivalences.placeOverride(head!);
    } else {
      const substituted = this.equivalences.substitute(tokens);
      this.route(substituted === tokens ? line : withTokens(line, substituted));
    }
  }

  private include(line: Line, directive: Token, [path, ...rest]: readonly Token[]): void {
    const extra = path?.kind === "string" ? rest.find((token) => !isMark(token)) : undefined;
    if (path?.kind !== "string" || extra) {
      const message = "`.include` needs the name of one file, in double quotes";
      throw new Refusal("bad-include", extra ?? path ?? directive, message, 'For example: `.include "macros.asm"`.');
    }
    const file = this.context.loader.include(path.text.slice(1, -1), path);
    this.context.transcript?.includes.push({ line, file });
    const readers = [path, ...trailOf(path).map(({ span }) => span)].map(({ origin }) => origin.file);
    if (readers.includes(file)) {
      const message = `${file.path} includes itself${readers[0] === file ? "" : ", through this file"}`;
      throw new Refusal("circular-include", path, message, "Remove one `.include` from the cycle.");
    }
    if (readers.length > LIMITS.includeDepth) {
      throw new Overrun("includes-too-deep", path, `includes are nested too deep: the limit is ${LIMITS.includeDepth}`);
    }
    this.readFile(file, { kind: "include", name: file.path, span: path });
  }

  private route(line: Line): void {
    if (line.tokens.length === 0) return;
    if (!this.defining) return this.statement(line, 0);

    const headAt = endOfLabels(line.tokens);
    const head = line.tokens[headAt];
    const directive = directiveOf(head);
    if (directive === ".macro") {
      const hint = `The macro begun at ${placeOf(this.defining.directive)} needs its \`.end_macro\` first.`;
      throw new Refusal("nested-macro", head, "a macro cannot be defined inside another", hint);
    }
    if (directive !== ".end_macro") return this.defining.add(line);

    const macro = this.defining;
    this.defining = undefined;
    macro.isClosed = true;
    if (headAt > 0) macro.add(withTokens(line, line.tokens.slice(0, headAt)));
    if (macro.name) {
      const overloads = this.macros.get(macro.name.text) ?? new Map<number, Macro>();
      this.macros.set(macro.name.text, overloads.set(macro.parameters.length, macro));
    }
    const extra = line.tokens[headAt + 1];
    if (extra) throw new Refusal("bad-macro", extra, "nothing may follow `.end_macro` on its line");
  }

  private statement(line: Line, depth: number): void {
    const { tokens } = line;
    const headAt = endOfLabels(tokens);
    const head = tokens[headAt];
    const directive = directiveOf(head);
    const overloads = head && this.macros.size > 0 ? this.macros.get(head.text) : undefined;
    if (!head || !(overloads || directive === ".macro" || directive === ".end_macro")) return this.onStatement(line);

    if (headAt > 0) this.onStatement(withTokens(line, tokens.slice(0, headAt)));
    if (overloads) return this.call(line, headAt, overloads, depth);
    if (directive === ".end_macro") throw new Refusal("bad-macro", head, "there is no macro to end here");
    this.defining = new Macro(head, tokens[headAt + 1], tokens.slice(headAt + 2));
    this.context.transcript?.macros.push(this.defining);
    this.defining.checkHeading();
  }

  private call(line: Line, headAt: number, overloads: ReadonlyMap<number, Macro>, depth: number): void {
    const { problems, budget, transcript } = this.context;
    const name = line.tokens[headAt]!;
    const written = line.tokens.slice(headAt + 1);
    let values = splitArguments(written);
    if (!overloads.has(values.length) && overloads.has(splitAsMars(written).length)) values = splitAsMars(written);
    const macro = overloads.get(values.length);
    if (!macro) {
      const counts = [...overloads.keys()].toSorted((a, b) => a - b);
      const wanted = listOf([...counts.slice(0, -1).map(String), plural(counts.at(-1)!, "argument")], "or");
      const message = `the macro ${quote(name.text)} takes ${wanted}, but this call has ${values.length}`;
      const hint = `It is defined at ${placeOf([...overloads.values()][0]!.directive)}.`;
      throw new Refusal("macro-arguments", name, message, hint);
    }
    transcript?.calls.push({ name, macro });
    if (depth >= LIMITS.macroDepth) throw tooDeep(line, name.text);
    for (const value of values) {
      if (!isSingleToken(value)) problems.uses("compoundArgument", joinSpans(value[0]!, value.at(-1)!));
    }

    const call = spanFrom(name, line);
    for (const expanded of macro.expand(call, values, budget.nextCall())) {
      budget.chargeExpansion(expanded.tokens.length + 1, call);
      try {
        const tokens = this.equivalences.substitute(expanded.tokens, this.lateEquivalences);
        this.statement(withTokens(expanded, tokens), depth + 1);
      } catch (thrown) {
        problems.recover(thrown);
      }
    }
  }
}

function directiveOf(head: Token | undefined): string | undefined {
  return head?.text[0] === "." ? head.text.toLowerCase() : undefined;
}

function tooDeep(line: Line, name: string): Overrun {
  if (trailOf(line).filter((step) => step.name === name).length < 2) return nestedTooDeep(line);
  const hint =
    "A macro is copied in where it is used, so it cannot be recursive. Write a routine, and call it with `jal`.";
  return new Overrun("recursive-macro", outsideMacros(line), `the macro ${quote(name)} calls itself without end`, hint);
}
