// The line of `.text`, `.data` and their kind. MARS reads an address there, and ignores everything else in silence.
import { quote } from "../../program/diagnostic.js";
import { reservedFormsNamed } from "../forms/table.js";
import type { Assembly } from "../image/assembly.js";
import { labelsIn } from "../syntax/lexer.js";
import { isMark, type Token } from "../syntax/token.js";

/** Where the tokens that may spell an address end, given where they start. */
export function endOfAddress(tokens: readonly Token[], start: number, isConstant: (name: string) => boolean): number {
  let end = start;
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const { kind, text } = tokens[at]!;
    if (kind === "number" || kind === "character" || (kind === "name" && isConstant(text))) end = at + 1;
    else if (kind !== "punctuation" || text === ":") break;
    else if (text === "(") depth++;
    else if (text === ")" && depth-- > 0 && end === at && at > start) end++;
  }
  return end;
}

/** Deals with what follows the directive and its address. Stray punctuation loses nothing, so it gets no message. */
export function restOfSegmentLine(
  assembly: Assembly,
  head: Token,
  rest: readonly Token[],
  isMacro: (name: string) => boolean,
): void {
  const { problems } = assembly;
  const start = rest.findIndex((token) => !isMark(token));
  if (start < 0) return;
  const foreign = !problems.dialect.additions && rest.find((token) => token.kind === "punctuation" && !isMark(token));
  if (foreign) return problems.error("syntax", foreign, `${quote(foreign.text)} was not expected here`);
  const words = rest.slice(start);
  const labels = labelsIn(words);
  const lost = words.slice(2 * labels.length).find((token) => !isMark(token));
  const name = quote(head.text);
  const ownLine = "Put it on a line of its own.";

  // A label keeps the code as MARS has it, so it can be honoured.
  if (problems.dialect.additions) for (const label of labels) assembly.defineLabel(label);
  if (!lost) return problems.caution("ignored-text", words[0], `MARS ignores a label after ${name}`, ownLine);

  // Words with no colon before them are often a remark. After a colon, they are meant as a statement.
  const followsColon = rest.slice(0, rest.indexOf(lost)).some(({ text }) => text === ":");
  if (followsColon && labels.length === 0 && lost.kind === "number") {
    const hint = `If it is the address, write ${quote(`${head.text} ${lost.text}`)}, with no colon.`;
    problems.error("lost-statement", lost, `after the colon, MARS would ignore ${quote(lost.text)}`, hint);
  } else if (
    lost.text.toLowerCase() === ".include" ||
    (followsColon && (isStatement(lost, head) || isMacro(lost.text)))
  ) {
    const message = `this cannot share a line with ${name}: MARS would drop part of the line without a word`;
    problems.error("lost-statement", words[0], message, `Start a new line after ${name}.`);
  } else {
    const message = `only an address may follow ${name}, so the rest of this line is ignored`;
    problems.caution("ignored-text", lost, message, ownLine);
  }
}

/** Whether a line that starts so would change the code or the data. */
function isStatement({ kind, text }: Token, segment: Token): boolean {
  if (kind !== "name") return true;
  if (text === segment.text) return false;
  return text.startsWith(".") ? !/^\.(?:globa?l|extern|eqv|set)$/i.test(text) : reservedFormsNamed(text) !== undefined;
}
