// Source lines and machine instructions, with the place where the run stands.
import { hex } from "../../isa/hex.js";
import { textOf, type SourceFile } from "../../program/source.js";
import { kernelOf } from "../../syscalls/service.js";
import type { Session } from "../../debugger/session.js";
import type { Screen } from "./screen.js";
import { instructionText } from "./values.js";

const WIDEST_LINE = 160;

export function lineCount({ text }: SourceFile): number {
  return text.split("\n").length - Number(text.endsWith("\n"));
}

/** The line of the instruction at `marked` gets an arrow. */
export function showLines(
  { map }: Session,
  screen: Screen,
  file: SourceFile,
  first: number,
  last: number,
  marked: number,
): void {
  if (file.isMissing) return;
  const here = map.lineAt(marked);
  for (let line = Math.max(1, first), end = Math.min(last, lineCount(file)); line <= end; line++) {
    const [number, text] = [String(line).padStart(4), file.lineText(line).slice(0, WIDEST_LINE)];
    if (here?.file === file && here.line === line) screen.say(["hint", "=>"], ["strong", `${number}  ${text}`]);
    else screen.say("  ", ["faint", number], `  ${text}`);
  }
}

export function showInstruction(session: Session, screen: Screen, address: number, indent = ""): void {
  const { machine, timeline } = session;
  const word = machine.peekWord(address) ?? 0;
  const isNext = address === timeline.address || (timeline.failedJump !== undefined && address === machine.pc);
  const text = instructionText(session, word, address);
  const numbers = `${hex(address)}  ${hex(word)}  `;
  screen.say(indent, ["hint", isNext ? "=> " : "   "], ["faint", numbers], isNext ? ["strong", text] : text);
}

/** `file:line` or, in an executable's library, the function and the offset. */
export function whereIs({ map }: Session, address: number): string | undefined {
  return map.placeAt(address) ?? (kernelOf(map.program) && map.nameOf(address));
}

/** With no white space to waste. Where an executable has no text, the instruction stands in. */
export function statementText(session: Session, address: number): string {
  const { map, machine } = session;
  const span = map.spanAt(address);
  const word = (span ? span.origin.file.isMissing : kernelOf(map.program)) ? machine.peekWord(address) : undefined;
  if (word !== undefined) return instructionText(session, word, address);
  if (!span) return hex(address);
  const text = textOf(span).replace(/[ \t]+/g, " ");
  return text.slice(0, WIDEST_LINE);
}
