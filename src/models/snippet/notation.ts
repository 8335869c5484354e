// Code as textbooks print it, with `R1`, numbered lines, and branches to places that are not shown. It is rewritten line
// for line into what the assembler takes, and the chart is then given back the names that were written.
import { formsNamed } from "../../assembler/forms/table.js";
import { looseRegisterSlot, registerName } from "../../isa/registers.js";
import type { ChartRow } from "../pipeline/chart.js";

/** Labels the `nop` that stands for any code which is not shown. */
export const ELSEWHERE = "_elsewhere";

export interface Rewritten {
  readonly code: string;
  readonly written: readonly string[];
  /** By line, from 1: each target that is a number or a missing label. */
  readonly targets: ReadonlyMap<number, string>;
  readonly missingLabels: readonly string[];
}

/** An address, `3.` or `I3`, before an instruction. */
const MARGIN = /^\s*(?:\(?(?:0x[\da-f]+|\d+)[.:)]?|I\d+[.)]?)\s+(?=[a-z])/i;
const GAP = /^\s*(?:(?:\. ?){3,}|…|⋮)\s*$/;
const LABELS = /^\s*(?:[\w.]+\s*:\s*)*/;
const BARE_REGISTER = /([\s,(])(?:\$?r|(f))(\d\d?)\b(?!\s*:)/gi;
const HASHED_NUMBER = /(,[ \t]*)#(?=[-\u2010-\u2015\u2212]?\d)/;
const LAST_OPERAND = /([\s,])([-+]?[\w.]+)$/;
const REGISTER = /\$\w+/g;
const ANY_REGISTER = /\$\w+|\b[rf]\d\d?\b/gi;

/** `add $1, $2, #4` assembles as it stands, but as `add $1, $2` and a comment. */
export function hasHashedNumber(code: string): boolean {
  return HASHED_NUMBER.test(code);
}

export function namesRegister(code: string, slot: number): boolean {
  return code.match(REGISTER)?.some((name) => looseRegisterSlot(name) === slot) ?? false;
}

/** Of a register as the assembler or a book writes it: `$t7`, `$15` or `R15`. */
export function slotWritten(name: string): number | undefined {
  return looseRegisterSlot(plainLine(` ${name}`).trim());
}

/** In the assembler's notation, without its comment and its margin. */
export function plainLine(line: string): string {
  if (GAP.test(line)) return "";
  return withoutComment(line.replace(/[\u2010-\u2015\u2212]\s?/g, "-"))
    .replace(MARGIN, "")
    .replace(
      BARE_REGISTER,
      (_, before: string, real: string | undefined, number: string) => `${before}$${real ? "f" : ""}${number}`,
    )
    .trimEnd();
}

function withoutComment(line: string): string {
  return line.replace(HASHED_NUMBER, "$1").replace(/(^|[^'])(?:#|\/\/).*/, "$1");
}

/** `j` may name a register instead. */
function mayHaveTarget(statement: string): boolean {
  const forms = formsNamed(statement.split(/\s/, 1)[0]!.toLowerCase());
  return forms?.some(({ parameters }) => parameters.at(-1)?.kind === "label") ?? false;
}

export function rewrite(text: string, missingLabelsOf: (code: string) => readonly string[]): Rewritten {
  const written = text.split(/\r\n?|\n/);
  const lines = written.map(plainLine);
  const statements = lines.map((line) => line.replace(LABELS, ""));
  const instructions = [...lines.keys()].filter((i) => /^[a-z]/i.test(statements[i]!));
  const missingLabels = [...new Set(missingLabelsOf(lines.join("\n")))];
  const missing = new Set(missingLabels);
  const targets = new Map<number, string>();
  const labelled = new Set<number>();
  for (const i of instructions.filter((each) => mayHaveTarget(statements[each]!))) {
    const target = LAST_OPERAND.exec(lines[i]!)?.[2] ?? "";
    const isNumber = /^[-+]?(?:\d+|0x[\da-f]+)$/i.test(target);
    if (isNumber || missing.has(target)) targets.set(i + 1, target);
    if (!isNumber) continue;
    // A jump's number is an address, of which a snippet has none.
    const to = lines[i]!.includes(",") ? lineAfter(i, parseInt(target), instructions, written) : undefined;
    if (to === undefined) missing.add(ELSEWHERE);
    else labelled.add(to);
    lines[i] = lines[i]!.replace(LAST_OPERAND, `$1${to === undefined ? ELSEWHERE : `_line${to + 1}`}`);
  }
  for (const i of labelled) lines[i] = `_line${i + 1}: ${lines[i]}`;
  if (missing.size > 0) lines.push(`${[...missing.add(ELSEWHERE)].join(": ")}: nop`);
  return { code: lines.join("\n"), written, targets, missingLabels };
}

/** An offset counts instructions from the one after the branch. One that reaches `...` lands just beyond it. */
function lineAfter(
  branch: number,
  offset: number,
  instructions: readonly number[],
  written: readonly string[],
): number | undefined {
  const counted = instructions[instructions.indexOf(branch) + 1 + offset];
  const gap = offset < 0 ? -1 : written.findIndex((line, i) => i > branch && GAP.test(line));
  return gap >= 0 && gap < (counted ?? Infinity) ? instructions.find((i) => i > gap) : counted;
}

/**
 * Gives a function that puts `$15` or `R15` in place of `$t7` in a text, if that is what the line says. In code that
 * assembled as it stood, `r1` is a label, so such names count only if the line `wasRewritten`.
 */
export function renamerFor(line: string, wasRewritten: boolean): (text: string) => string {
  const names = new Map<string, string>();
  for (const name of withoutComment(line.replace(LABELS, "")).match(wasRewritten ? ANY_REGISTER : REGISTER) ?? []) {
    const slot = slotWritten(name);
    if (slot !== undefined && !names.has(registerName(slot))) names.set(registerName(slot), name);
  }
  return (text) => text.replace(REGISTER, (name) => names.get(name) ?? name);
}

/** The row with the registers and the target that its line names. */
export function asWritten(row: ChartRow, rewritten?: Rewritten): ChartRow {
  const rename = renamerFor(row.source, rewritten !== undefined);
  const renamed = <T extends { register: string }>(use: T): T => ({ ...use, register: rename(use.register) });
  const target = rewritten?.targets.get(row.line);
  return {
    ...row,
    instruction: rename(row.instruction.replace(/ ([a-z_][\w.]*)$/i, (_, label: string) => ` ${target ?? label}`)),
    stall: row.stall && renamed(row.stall),
    forwards: row.forwards.map(renamed),
  };
}
