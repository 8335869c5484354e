// The subjects of `info` that go between lines, labels and addresses.
import { codeLocation } from "../../debugger/locations.js";
import type { Session } from "../../debugger/session.js";
import { hex } from "../../isa/hex.js";
import { Complaint } from "../../program/complaint.js";
import { plural, quote } from "../../program/diagnostic.js";
import { contains } from "../../program/layout.js";
import type { Label } from "../../program/program.js";
import { placeOf } from "../../program/source.js";
import { lineText } from "../views/breakpoints.js";
import { addressText } from "../views/values.js";
import { currentFile, type Context } from "./command.js";

const MOST_LABELS = 500;
const LONGEST_PATTERN = 100;
const SECTIONS = [
  ["text", ".text"],
  ["kernelText", ".ktext"],
  ["kernelData", ".kdata"],
] as const;

function sectionOf({ map }: Session, address: number): string {
  return SECTIONS.find(([name]) => contains(map.program.layout[name], address))?.[1] ?? ".data";
}

function showLine(context: Context, text: string): void {
  const { session, screen } = context;
  const { addresses, line } = codeLocation(session, text, currentFile(context));
  if (!line) return screen.say(`There is no source line for ${addressText(session, addresses[0]!)}.`);
  const asked = /(?:^|:)(\d+)$/.exec(text)?.[1];
  if (asked && Number(asked) !== line.line) screen.say(`Line ${asked} has no code.`);
  for (const address of addresses) {
    const words = session.map.wordsOfLine(address);
    const [start, end] = [words[0]!, words.at(-1)! + 4].map((each) => addressText(session, each));
    screen.say(`${lineText(session.map.lineAt(address) ?? line)} starts at ${start} and ends before ${end}.`);
  }
}

function showSymbol({ session, screen }: Context, text: string): void {
  const address = session.evaluate(text);
  const name = session.map.nameOf(address);
  screen.say(name ? `${name} in section ${sectionOf(session, address)}` : `No label covers ${hex(address)}.`);
}

function showAddress({ session, screen }: Context, text: string): void {
  const label = session.map.labelNamed(text, session.timeline.address);
  if (label)
    return screen.say(`${label.name} is at ${hex(label.address)}, in section ${sectionOf(session, label.address)}.`);
  // An unknown name gets the expression's own complaint, with its "did you mean".
  if (text !== "") session.parse(text);
  throw new Complaint("`info address` needs a label", "`info symbol` goes the other way, from an address.");
}

function patternIn(text: string): RegExp {
  // Matching cannot be interrupted, and repeats multiply its time.
  if (text.length > LONGEST_PATTERN || /\)[*+{]/.test(text) || text.split(/[*+?{]/).length > 4)
    throw new Complaint("that pattern is too long, or repeats too much", "Part of a name will do.");
  try {
    return new RegExp(text);
  } catch {
    throw new Complaint(`${quote(text)} is not a regular expression`, "Part of a name will do.");
  }
}

function listLabels(
  { session, screen }: Context,
  text: string,
  what: string,
  isListed: (label: Label) => boolean,
): void {
  const { map } = session;
  const pattern = patternIn(text);
  const labels = map.program.labels
    .filter((label) => !label.inMacro && pattern.test(label.name) && isListed(label))
    .toSorted((a, b) => a.address - b.address);
  if (labels.length === 0) screen.say(`There is no ${what}${text && ` that matches ${quote(text)}`}.`);
  const shown = labels.slice(0, MOST_LABELS);
  const width = Math.max(...shown.map(({ name }) => name.length));
  for (const { name, address, kind, size, span } of shown) {
    const place = (map.isC(address) || !span ? map.placeAt(address) : placeOf(span)) ?? "";
    screen.say(
      ["faint", hex(address)],
      `  ${name.padEnd(width)}  `,
      kind === "data" ? plural(size, "byte").padEnd(14) : "",
      ["faint", place],
    );
  }
  if (labels.length > shown.length)
    screen.say(["faint", `… and ${labels.length - shown.length} more. Add part of a name to see fewer.`]);
}

/** Not the labels of loops and branches. */
function isRoutine({ map, timeline }: Session, { kind, address, global }: Label): boolean {
  if (kind !== "code") return false;
  return (
    global || !!map.program.compiledLines || address === map.program.entry || timeline.flow.startsRoutine(address | 0)
  );
}

export const SYMBOL_SUBJECTS: Readonly<Record<string, (context: Context, text: string) => void>> = {
  line: showLine,
  symbol: showSymbol,
  address: showAddress,
  functions: (context, text) => listLabels(context, text, "routine", (label) => isRoutine(context.session, label)),
  variables: (context, text) => listLabels(context, text, "label of data", ({ kind }) => kind === "data"),
};
