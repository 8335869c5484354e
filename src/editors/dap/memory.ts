// Memory as bytes, and as instructions.
import type { DebugProtocol } from "@vscode/debugprotocol";
import { instructionText } from "../../console/views/values.js";
import { byteAt } from "../../debugger/search.js";
import type { Session } from "../../debugger/session.js";
import { hex, hexDigits } from "../../isa/hex.js";
import { Complaint } from "../../program/complaint.js";
import { grouped } from "../../program/diagnostic.js";
import { memoryPlace, writer } from "../../runner/places/places.js";
import type { Work } from "../../runner/work.js";
import type { Sources } from "./sources.js";

const MOST_READ = 1 << 20;
/** Each byte is an edit in the history. */
const MOST_WRITTEN = 1024;
const MOST_INSTRUCTIONS = 10_000;

/** The bytes up to the first that does not exist, and how many are missing from there. */
export function readMemory(
  { machine }: Session,
  start: number,
  count: number,
): DebugProtocol.ReadMemoryResponse["body"] {
  const read = (address: number): number | undefined =>
    address >>> 0 === address ? byteAt(machine, address) : undefined;
  const end = start + Math.min(count, MOST_READ);
  const bytes: number[] = [];
  let at = start;
  for (let byte; at < end && (byte = read(at)) !== undefined; at++) bytes.push(byte);
  while (at < end && read(at) === undefined) at++;
  const unreadableBytes = at - start - bytes.length;
  return { address: hex(start), data: Buffer.from(bytes).toString("base64"), unreadableBytes };
}

/** All of it, or none. */
export function* writeMemory(session: Session, start: number, bytes: Uint8Array): Work<void> {
  if (bytes.length > MOST_WRITTEN) throw new Complaint(`at most ${grouped(MOST_WRITTEN)} bytes can be set at once`);
  if (start < 0 || start + bytes.length > 2 ** 32) throw new Complaint("those bytes lie outside the 32-bit addresses");
  const edits = [...bytes].map((byte, i) => ({ place: memoryPlace(start + i, 1), byte }));
  for (const { place, byte } of edits) writer(session.machine, place, byte);
  for (const { place, byte } of edits) yield* session.set(place, byte);
}

/** The editor counts on getting as many as it asked for, so gaps are filled. */
export function instructionsAt(
  session: Session,
  sources: Sources,
  start: number,
  count: number,
): DebugProtocol.DisassembledInstruction[] {
  if (count > MOST_INSTRUCTIONS)
    throw new Complaint(`at most ${grouped(MOST_INSTRUCTIONS)} instructions can be shown at once`);
  const { machine, map } = session;
  return Array.from({ length: count }, (_, i) => {
    const at = (start & ~3) + 4 * i;
    const word = machine.code.fetch(at | 0) ? machine.peekWord(at | 0) : undefined;
    if (word === undefined) return { address: hex(at), instruction: "(no instruction)", presentationHint: "invalid" };
    const place = sources.describe(map.lineAt(at | 0));
    return {
      address: hex(at),
      instructionBytes: hexDigits(word >>> 0, 8),
      instruction: instructionText(session, word, at | 0),
      symbol: map.labelAt(at),
      location: place?.source,
      line: place?.line,
    };
  });
}
