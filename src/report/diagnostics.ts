// Diagnostics and faults as text: the place, the cause, the line with a caret, the trail, and what to try.
import { hex } from "../isa/hex.js";
import { grouped, plural, quote, type Diagnostic } from "../program/diagnostic.js";
import { locate, outsideMacros, placeOf, trailOf, type Span } from "../program/source.js";
import type { Fault } from "../runner/faults.js";
import { inert, widthOf, type Paint, type Palette } from "./text.js";

const EXCERPT_WIDTH = 120;
const MOST_TRAIL_STEPS = 5;
const MOST_CHARACTERS = 40_000;

/** The first line of a message. */
export type Heading = (diagnostic: Diagnostic, palette: Palette) => string;

/** `word` stands in place of the severity. */
export function headingWith(word?: string): Heading {
  return ({ span, severity, message }, palette) => {
    const place = span && locate(outsideMacros(span));
    const prefix = place ? `${inert(place.file)}:${place.line}:${place.column}:` : "mips-run:";
    return `${palette.strong(prefix)} ${palette[severity](`${word ?? severity}:`)} ${palette.strong(inert(message))}`;
  };
}

export function formatDiagnostic(diagnostic: Diagnostic | Fault, palette: Palette, heading = headingWith()): string {
  const { span, hint, severity } = diagnostic;
  const notes = (lines: readonly string[]): string[] => lines.map((line) => `  ${palette.faint(inert(line))}`);
  const lines = [heading(diagnostic, palette)];
  if (span) {
    const written = outsideMacros(span);
    lines.push(...excerpt(written, palette[severity], palette));
    if (written !== span) lines.push(...notes(macroTrail(span)), ...excerpt(span, palette[severity], palette));
    lines.push(...notes(shortened(trailOf(written).map((step) => `included from ${placeOf(step.span)}`))));
  }
  if ("calls" in diagnostic)
    lines.push(...notes(callLines(diagnostic)), ...(diagnostic.origins ?? []).map((origin) => `  ${inert(origin)}`));
  if (hint) lines.push(`  ${palette.hint("hint:")} ${inert(hint)}`);
  return `${lines.join("\n")}\n`;
}

/** As many as a person could use. */
export function formatDiagnostics(
  diagnostics: readonly Diagnostic[],
  palette: Palette,
  heading = headingWith(),
): string {
  const errorsFirst =
    diagnostics.length > 50 ? diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity)) : diagnostics;
  const texts: string[] = [];
  let size = 0;
  for (const diagnostic of errorsFirst) {
    if (size > MOST_CHARACTERS) break;
    texts.push(formatDiagnostic(diagnostic, palette, heading));
    size += texts.at(-1)!.length;
  }
  const unshown = diagnostics.length - texts.length;
  return [...texts, ...(unshown > 0 ? [`… and ${grouped(unshown)} more\n`] : [])].join("\n");
}

/** From the outermost macro inwards, each with the line reached in its body. */
function macroTrail(span: Span): readonly string[] {
  const lines: string[] = [];
  for (let inner = span; inner.origin.via?.kind === "macro"; inner = inner.origin.via.span) {
    lines.unshift(`inside the macro ${quote(inner.origin.via.name)}, at ${placeOf(inner)}`);
  }
  return shortened(lines);
}

function shortened(lines: readonly string[]): readonly string[] {
  if (lines.length <= MOST_TRAIL_STEPS) return lines;
  return [...lines.slice(0, MOST_TRAIL_STEPS - 2), `… ${lines.length - MOST_TRAIL_STEPS + 1} more`, lines.at(-1)!];
}

function callLines({ calls, omitted, span, address }: Fault): string[] {
  const lines = calls.map(({ routine, site, times }) => {
    const from = site ? ` from ${placeOf(outsideMacros(site))}` : "";
    return `in ${routine ? quote(routine) : "a routine"}, called${from}${times > 1 ? ` (${grouped(times)} times)` : ""}`;
  });
  if (!span) lines.unshift(`the instruction is at ${hex(address)}, and has no source line`);
  if (omitted > 0) lines.push(`… and ${plural(omitted, "earlier call")}`);
  return lines;
}

function excerpt(span: Span, paint: Paint, palette: Palette): string[] {
  const { line, column } = locate(span);
  const text = span.origin.file.lineText(line);
  const start = column - 1;
  const from = start > EXCERPT_WIDTH - 30 ? start - 40 : 0;
  const to = from + EXCERPT_WIDTH;
  const end = Math.min(to, start + span.end - span.start);

  const before = (from > 0 ? "…" : "") + inert(text.slice(from, start));
  const marked = inert(text.slice(start, end));
  const after = inert(text.slice(end, to)) + (text.length > to ? "…" : "");
  const gutter = String(line).padStart(5);
  return [
    `${palette.faint(`${gutter} |`)} ${before}${marked}${after}`.trimEnd(),
    `${palette.faint(`${" ".repeat(gutter.length)} |`)} ${" ".repeat(widthOf(before))}${paint("^".repeat(Math.max(1, widthOf(marked))))}`,
  ];
}
