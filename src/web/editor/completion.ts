import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { DIRECTIVES, TEXT_DIRECTIVES } from "../../assembler/directives/table.js";
import { formsNamed, MNEMONICS } from "../../assembler/forms/table.js";
import { REGISTER_NAMES } from "../../isa/registers.js";
import { SERVICES } from "../../syscalls/table.js";
import { analysis } from "../state/analysis.js";
import type { Definition } from "../worker/analysis.js";
import { WORD } from "./language.js";

const STATEMENTS: readonly Completion[] = [
  ...MNEMONICS.map((label) => {
    const { syntax, summary } = formsNamed(label)![0]!;
    // The shorter name is nearly always the commoner.
    return { label, detail: syntax, info: summary, boost: -label.length };
  }),
  ...[...DIRECTIVES, ...TEXT_DIRECTIVES].map(({ name, syntax, summary }) => ({
    label: name,
    detail: syntax,
    info: summary,
  })),
];

const REGISTERS: readonly Completion[] = REGISTER_NAMES.map((label) => ({
  label,
  boost: /\$f\d/.test(label) ? -1 : 0,
}));

const SYSCALLS: readonly Completion[] = SERVICES.map(({ number, name, takes, does }) => ({
  label: name,
  apply: String(number),
  detail: `syscall ${number}`,
  info: `${takes && `Takes ${takes}. `}${does}`,
}));

function defined(isWanted: (kind: Definition["kind"]) => boolean): Completion[] {
  const definitions = analysis.peek()?.definitions.filter(({ kind }) => isWanted(kind)) ?? [];
  return definitions.map(({ name, kind }) => ({ label: name, detail: kind, boost: 1 }));
}

export function complete(context: CompletionContext): CompletionResult | null {
  const word = context.matchBefore(WORD);
  if (word ? /^\d/.test(word.text) : !context.explicit) return null;
  const from = word?.from ?? context.pos;
  const before = context.state.sliceDoc(context.state.doc.lineAt(from).from, from);
  if (/[#"']/.test(before)) return null;

  const isStatement = /^(?:\s*[^\s:]+\s*:)*\s*$/.test(before);
  const options = isStatement
    ? [...STATEMENTS, ...defined((kind) => kind === "macro")]
    : [...REGISTERS, ...defined((kind) => kind !== "macro"), ...(/\bli\s+\$v0[\s,]+$/.test(before) ? SYSCALLS : [])];
  return { from, options, validFor: new RegExp(`^${WORD.source}$`, "u") };
}
