// Why a file cannot be run, and how to make one that can.
import { Complaint } from "../program/complaint.js";

export const ELF_LIMITS = {
  fileBytes: 64 << 20,
  codeBytes: 8 << 20,
  /** From the first byte of code to the last global variable. */
  imageBytes: 256 << 20,
  segments: 64,
  symbols: 300_000,
  /** A longer name is cut. */
  nameBytes: 512,
  /** Past these three, a line table is not read. The program still runs. */
  lineRows: 1_000_000,
  lineFiles: 50_000,
  pathBytes: 1024,
} as const;

export const COMPILER = "mipsel-linux-gnu-gcc";
export const HOW_TO_BUILD = `Build it with \`${COMPILER} -static prog.c -o prog\`, or give mips-run the .c file.`;

/** The message follows the file's name. */
export class Unrunnable extends Complaint {
  constructor(
    readonly code: string,
    message: string,
    hint = HOW_TO_BUILD,
  ) {
    super(message, hint);
  }
}

export function damaged(how: string): Unrunnable {
  const hint = "Was it cut short, or copied as text? Build it or copy it again.";
  return new Unrunnable("damaged-executable", `is a damaged executable: ${how}`, hint);
}

export function tooLarge(what: string, limit: number, hint: string): Unrunnable {
  return new Unrunnable("executable-too-large", `is too large: the limit for ${what} is ${limit >> 20} MiB`, hint);
}
