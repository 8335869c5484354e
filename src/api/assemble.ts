import { assemble as assembleItems } from "../assembler/assemble.js";
import { DIALECTS } from "../program/dialect.js";
import { LAYOUTS } from "../program/layout.js";
import { ISAS, labelNamed, type Program as Image } from "../program/program.js";
import type { Diagnostic } from "../report/message-types.js";
import { describeDiagnostic } from "../report/messages.js";

export interface Source {
  /** Names the file in messages, and is where its includes start from. */
  readonly path: string;
  /** Bytes may be in any usual encoding. */
  readonly content: string | Uint8Array;
}

export interface AssembleOptions {
  readonly dialect?: "default" | "mars";
  readonly layout?: "Default" | "CompactDataAtZero" | "CompactTextAtZero";
  /** `r2000` is the real chip: MIPS I only, with branch and load delay slots. */
  readonly isa?: "mips32" | "r2000";
  readonly delaySlots?: boolean;
  /** Constants that override the source's `.eqv` of the same name. */
  readonly defines?: Readonly<Record<string, string | number>>;
  /** Supplies included files. Return undefined when there is no such file. */
  readonly readFile?: (path: string) => string | Uint8Array | undefined;
}

export interface AssembleResult {
  /** Undefined when there is an error among the diagnostics. */
  readonly program: Program | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** An assembled program. It never changes, so any number of simulators can share it. */
export interface Program {
  /** The address of the global label of that name, or else of the first private one. */
  addressOf(label: string): number | undefined;
}

export class AssembledProgram implements Program {
  constructor(readonly image: Image) {}

  addressOf(label: string): number | undefined {
    return labelNamed(this.image.labels, label)?.address;
  }
}

/** Mistakes in the source are returned as diagnostics, never thrown. */
export function assemble(sources: string | Source | readonly Source[], options: AssembleOptions = {}): AssembleResult {
  const { dialect, layout, isa, delaySlots, defines, readFile } = options;
  requireChoice("dialect", dialect, Object.keys(DIALECTS));
  requireChoice("layout", layout, Object.keys(LAYOUTS));
  requireChoice("isa", isa, ISAS);
  const items = typeof sources === "string" ? [{ path: "program.asm", content: sources }] : [sources].flat();
  const files = readFile && { read: readFile };
  const { program, diagnostics } = assembleItems(items, { dialect, layout, isa, delaySlots, defines, files });
  return { program: program && new AssembledProgram(program), diagnostics: diagnostics.map(describeDiagnostic) };
}

export function requireChoice(option: string, value: string | undefined, choices: readonly string[]): void {
  if (value !== undefined && !choices.includes(value))
    throw new RangeError(`${option} must be one of ${choices.join(", ")}`);
}
