// The standard streams, when they are a terminal: `isatty`, and reading a key at a time.
import type { Answer, LinuxCall } from "./call.js";
import { onFile } from "./descriptors.js";
import type { LinuxProcess, OpenDescription } from "./process.js";

const REQUEST = { getSettings: 0x540d, setSettings: [0x540e, 0x540f, 0x5410], getSize: 0x4008_7468 };
/** A `termios` is four words of flags, a byte, and 23 special characters. */
const SETTINGS_SIZE = 40;
const LOCAL_FLAGS = 12;
const BY_LINES = 0x2;
/** Return is a newline both ways, characters have 8 bits, and input is by lines, with echo and Ctrl-C. */
const USUAL_FLAGS = [0x100, 0x5, 0xbf, 0xb];
const USUAL_SIZE = { rows: 24, columns: 80 };

export function isTerminal({ machine, system }: LinuxProcess, { source }: OpenDescription): boolean {
  if (source === "stdin" || source === "terminal") return machine.input.isLive();
  return (source === "stdout" || source === "stderr") && system.printsToTerminal();
}

export function readTyped({ machine: { input }, state: { terminal } }: LinuxProcess, most: number): Uint8Array {
  if (most === 0 || !terminal || terminal[LOCAL_FLAGS]! & BY_LINES) return input.readBytes(most);
  const key = input.readKey("key");
  return key === undefined ? new Uint8Array() : Uint8Array.of(key);
}

function control(process: LinuxProcess, file: OpenDescription, request: number, address: number): Answer {
  const { state, machine } = process;
  if (!isTerminal(process, file)) return "ENOTTY";
  if (request === REQUEST.getSize) process.putWords(address, [USUAL_SIZE.rows | (USUAL_SIZE.columns << 16), 0]);
  else if (request === REQUEST.getSettings) process.putBytes(address, state.terminal ?? usualSettings());
  else if (!REQUEST.setSettings.includes(request)) return "EINVAL";
  else state.terminal = machine.memory.view(address, SETTINGS_SIZE, "load").slice();
  return 0;
}

function usualSettings(): Uint8Array {
  const words = new Int32Array(SETTINGS_SIZE / 4);
  words.set(USUAL_FLAGS);
  return new Uint8Array(words.buffer);
}

// prettier-ignore
export const TERMINAL_CALLS: readonly LinuxCall[] = [
  { number: 4054, name: "ioctl", takes: ["descriptor", "request", "address"], does: "Reads or sets a terminal's settings", run: onFile(control) },
];
