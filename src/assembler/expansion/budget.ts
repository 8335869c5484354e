import { grouped } from "../../program/diagnostic.js";
import { outsideMacros, type SourceFile, type Span } from "../../program/source.js";
import { sourceTooLarge } from "../files/loader.js";
import { LIMITS } from "../limits.js";
import { Overrun } from "../problems.js";

/** Counts the work of one assembly. A few lines of macros or includes can ask for more than any computer has. */
export class Budget {
  private sourceBytes = 0;
  private includes = 0;
  private lines = 0;
  private expandedTokens = 0;
  private calls = 0;

  chargeFile({ path, text }: SourceFile, include: Span | undefined): void {
    if ((this.sourceBytes += text.length) > LIMITS.sourceBytes) throw sourceTooLarge(include, path);
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.lines++;
    if (this.lines > LIMITS.lines) {
      const message = `with ${path}, there are too many lines: the limit is ${grouped(LIMITS.lines)}`;
      throw new Overrun("source-too-large", include, message);
    }
    if (include && ++this.includes > LIMITS.includes) {
      throw new Overrun("too-many-includes", include, `too many includes: the limit is ${grouped(LIMITS.includes)}`);
    }
  }

  chargeExpansion(tokens: number, span: Span): void {
    if ((this.expandedTokens += tokens) <= LIMITS.expandedTokens) return;
    const message = `this expands to too much text: the limit is ${grouped(LIMITS.expandedTokens)} tokens`;
    const hint = "Each use of a macro copies its whole body. Write a routine, and call it with `jal`.";
    throw new Overrun("expansion-too-large", outsideMacros(span), message, hint);
  }

  /** A number that no other macro call of this assembly has. */
  nextCall(): number {
    return ++this.calls;
  }
}

export function nestedTooDeep(call: Span): Overrun {
  const message = `macros are nested too deep: the limit is ${LIMITS.macroDepth}`;
  return new Overrun("macros-too-deep", outsideMacros(call), message);
}
