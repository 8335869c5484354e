// The services that SPIM carries out differently. What they take and give is as in MARS's table.
import type { Precision } from "../isa/operations.js";
import { A0, A1, F0, F12, V0 } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { decodeLine, readDecoded, writeBuffer } from "./buffers.js";
import { formatDouble, formatSingle, leadingInteger, leadingReal } from "./c-numbers.js";
import { openAs, slow } from "./files.js";
import { putReal, realIn } from "./java-numbers.js";
import type { Host, OpenMode, Service, System } from "./service.js";

const LONGEST_NUMBER = 255;
const NEWLINE = 0x0a;

// SPIM hands the flags to the system it runs on. These are Linux's, with Windows's where the two do not clash.
const [ACCESS, READ_ONLY, READ_WRITE] = [3, 0, 2];
const [CREATE, EXCLUSIVE, TRUNCATE, APPEND] = [0x40 | 0x100, 0x80, 0x200, 0x400 | 0x8];

/** No read fails: text that is no number gives 0, and so does the end of the input. */
const readNumberText = ({ input }: Machine): string => decodeLine(input.readUpTo(LONGEST_NUMBER));

function readReal(precision: Precision): Service["run"] {
  return ({ machine }, r) => putReal(r, F0, precision, leadingReal(readNumberText(machine)));
}

function readText(machine: Machine, address: number, size: number): void {
  if (size <= 0) return;
  const text = machine.input.readUpTo(size - 1);
  const stored = new Uint8Array(text.length + 1);
  stored.set(text);
  writeBuffer(machine, address, stored);
}

function canOpen(host: Host, path: string, mode: OpenMode): boolean {
  const file = host.open(path, mode);
  file?.close();
  return file !== undefined;
}

/** Creates or empties the file if the flags ask for that, and says how to open it. */
function prepare(host: Host, path: string, flags: number): OpenMode | undefined {
  const access = flags & ACCESS;
  if (access === READ_ONLY && !(flags & CREATE)) return "read";
  const exists = canOpen(host, path, "read");
  if (exists ? flags & CREATE && flags & EXCLUSIVE : !(flags & CREATE)) return undefined;
  const truncates = access !== READ_ONLY && (flags & TRUNCATE) !== 0;
  // A file that cannot be read may exist all the same, and appending leaves it whole.
  if ((truncates || !exists) && !canOpen(host, path, truncates ? "write" : "append")) return undefined;
  if (access === READ_ONLY) return "read";
  if (flags & APPEND) return "append";
  return truncates && access !== READ_WRITE ? "write" : "update";
}

function open(system: System, address: number, flags: number): number {
  const path = readDecoded(system.machine, address);
  return openAs(system, path, flags, prepare(system.host, path, flags));
}

// prettier-ignore
export const SPIM_RUNS: Readonly<Record<number, Service["run"]>> = {
  2: ({ machine }, r) => machine.output.printAscii(formatSingle(realIn(r, F12, "single"))),
  3: ({ machine }, r) => machine.output.printAscii(formatDouble(realIn(r, F12, "double"))),
  5: ({ machine }, r) => { r[V0] = leadingInteger(readNumberText(machine)); },
  6: readReal("single"),
  7: readReal("double"),
  8: ({ machine }, r) => readText(machine, r[A0]!, r[A1]!),
  12: ({ machine }, r) => { r[V0] = ((machine.input.readKey("key") || NEWLINE) << 24) >> 24; },
  13: slow((system, r) => { r[V0] = open(system, r[A0]!, r[A1]!); }),
};
