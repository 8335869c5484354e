import { hex } from "../../isa/hex.js";
import type { Explanation } from "../../models/explain/explain.js";
import type { ExplainedWord } from "../../models/explain/word.js";
import { plural } from "../../program/diagnostic.js";
import type { ReportBlock, Cell } from "./blocks.js";
import { realBlocks } from "./real.js";

const STATUSES = { machine: "", pseudo: " (pseudo)", addition: " (pseudo, not in MARS)", extension: " (not in MARS)" };

function detailOf({ kind, number }: Explanation): string | undefined {
  if (kind === "register" && number !== undefined) return `register ${number}`;
  if (kind === "real") return "real number";
  if (kind === "word") return "machine word";
  return kind === "syscall" ? undefined : kind;
}

export function explanationBlocks(explanation: Explanation): ReportBlock[] {
  const { kind, title, summary, notes, forms, example, words } = explanation;
  const isExpanded = words.length > 1 || kind === "pseudo-instruction";
  return [
    { kind: "heading", text: title, detail: detailOf(explanation) },
    { kind: "text", text: `${summary}.` },
    {
      kind: "table",
      title: "It can be written",
      headings: [],
      rows: forms.map((form): Cell[] => [
        { code: `${form.name} ${form.syntax}` },
        form.summary + STATUSES[form.status],
      ]),
    },
    ...(example ? [{ kind: "heading", text: example, detail: "for example" } as const] : []),
    {
      kind: "table",
      title: `It becomes ${plural(words.length, "machine instruction")}`,
      headings: [],
      rows: isExpanded
        ? words.map(({ word, instruction, does }) => [{ code: hex(word) }, { code: instruction }, does])
        : [],
    },
    ...words.flatMap((word) => (words.length > 1 && word.word === 0 ? [] : wordBlocks(word, words.length > 1))),
    ...(explanation.reals ?? []).flatMap(realBlocks),
    ...notes.map((text) => ({ kind: "text", text }) as const),
  ];
}

function wordBlocks(
  { word, instruction, format, revision, fields, signals, needs }: ExplainedWord,
  isBrief: boolean,
): ReportBlock[] {
  const facts = revision
    ? `, in ${format} format, from ${revision}${revision === "MIPS I" ? "" : " (not on the R2000)"}`
    : "";
  const control: ReportBlock = isBrief
    ? { kind: "note", text: signals.map(({ name, value }) => `${name}=${value}`).join(" ") }
    : {
        kind: "table",
        title: "Control signals of the single-cycle datapath",
        headings: [],
        rows: signals.map(({ name, value, meaning }) => [name, { code: value }, meaning]),
      };
  const lack =
    signals.length > 0
      ? "The textbook's datapath also needs"
      : "The single-cycle datapath has no signals for it. It needs";
  return [
    { kind: "bits", title: revision ? `${instruction} is ${hex(word)}${facts}` : hex(word), fields },
    ...(signals.length > 0 ? [control] : []),
    ...(needs ? [{ kind: "note", text: `${lack} ${needs}.` } as const] : []),
  ];
}
