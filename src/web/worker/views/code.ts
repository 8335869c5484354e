import type { Session } from "../../../debugger/session.js";
import { statementText } from "../../../console/views/code.js";
import { instructionText } from "../../../console/views/values.js";
import { statementAt } from "../../../program/program.js";
import { locate } from "../../../program/source.js";
import type { FileLine } from "../../formats/project.js";

/** The window moves by this many instructions at a time, so that it stands still for most steps. */
const PAGE = 128;

export interface InstructionRow {
  readonly address: number;
  readonly word: number;
  /** It runs next, or the run has stopped at it with a fault. */
  readonly isCurrent: boolean;
  readonly text: string;
  readonly label: string | undefined;
  /** Only the first instruction of a line has it. */
  readonly source: (FileLine & { readonly text: string }) | undefined;
}

export function fileLineAt({ map }: Session, address: number): FileLine | undefined {
  const here = map.lineAt(address);
  return here && { path: here.file.path, line: here.line };
}

export function assemblyPlaceAt({ map }: Session, address: number): FileLine | undefined {
  const statement = statementAt(map.program, address);
  if (statement?.origin.via?.kind !== "compiled") return undefined;
  const { file, line } = locate(statement);
  return { path: file, line };
}

/** The machine code around where the run stands. */
export function codeView(session: Session): InstructionRow[] {
  const { map, machine, timeline } = session;
  const { address: current, next, failedJump } = timeline;
  const here = map.addresses.findLastIndex((address) => address >>> 0 <= current >>> 0);
  const first = Math.max(0, (Math.floor(here / PAGE) - 1) * PAGE);
  return map.addresses.slice(first, first + 3 * PAGE).flatMap((address) => {
    if (!machine.code.fetch(address)) return [];
    const word = machine.peekWord(address)!;
    const place = map.startsLine(address) ? fileLineAt(session, address) : undefined;
    const isMissing = map.lineAt(address)?.file.isMissing;
    return {
      address,
      word,
      isCurrent: address === current && (next ?? failedJump) !== undefined,
      text: instructionText(session, word, address),
      label: map.labelAt(address),
      source: place && { ...place, text: isMissing ? map.placeAt(address)! : statementText(session, address) },
    };
  });
}
