// MARS's command line: options without dashes, in any case and any order.
import { registerSlot } from "../../isa/registers.js";
import { isLayoutName, LAYOUTS, type LayoutName, type Range } from "../../program/layout.js";
import { DUMP_FORMATS, parseRange } from "../../report/dumps.js";
import type { DisplayBase, Displayed } from "../../report/mars.js";
import { kindOf } from "../files/disk.js";

const SWITCHES = ["a", "b", "d", "db", "h", "ic", "me", "nc", "np", "p", "sm", "smc", "we"] as const;

export class MarsFlags implements Displayed {
  readonly switches = new Set<(typeof SWITCHES)[number]>();
  readonly files: string[] = [];
  readonly registers: string[] = [];
  readonly ranges: Range[] = [];
  readonly dumps: { segment: string; format: string; file: string }[] = [];
  /** Any of these means that nothing is run. */
  readonly complaints: string[] = [];
  /** These are printed, and the run goes ahead. */
  readonly remarks: string[] = [];
  programArguments: readonly string[] = [];
  base: DisplayBase = "hex";
  layout: LayoutName = "Default";
  maxSteps: number | undefined;
  assemblyErrorStatus = 0;
  runErrorStatus = 0;
}

export function parseMarsFlags(words: readonly string[]): MarsFlags {
  const flags = new MarsFlags();
  const rest = [...words];
  for (let word; (word = rest.shift()) !== undefined;) {
    if (!takeOption(flags, word.toLowerCase(), rest)) takeOther(flags, word);
  }
  return flags;
}

function takeOption(flags: MarsFlags, option: string, rest: string[]): boolean {
  const name = SWITCHES.find((each) => each === (option === "ne" ? "np" : option === "--help" ? "h" : option));
  const status = /^[as]e/.test(option) ? integerOf(option.slice(2)) : undefined;
  if (name) flags.switches.add(name);
  else if (option === "ad" || option === "da") flags.switches.add("a");
  else if (option === "hex" || option === "dec" || option === "ascii") flags.base = option;
  else if (option === "pa") flags.programArguments = rest.splice(0);
  else if (status !== undefined) flags[option[0] === "a" ? "assemblyErrorStatus" : "runErrorStatus"] = status & 0xff;
  else if (option === "mc") {
    const layout = rest.shift() ?? "";
    if (isLayoutName(layout)) flags.layout = layout;
    else flags.complaints.push(`Invalid memory configuration: ${layout}`);
  } else if (option === "dump") {
    const [segment = "", format = "", file] = rest.splice(0, 3);
    if (file === undefined) flags.complaints.push("dump needs a segment, a format and a file name.");
    else flags.dumps.push({ segment, format, file });
  } else return false;
  return true;
}

function takeOther(flags: MarsFlags, word: string): void {
  const register = word.startsWith("$") ? word : `$${word}`;
  const [count, range] = [integerOf(word), parseRange(word)];
  if (registerSlot(register) !== undefined) flags.registers.push(register);
  else if (word === register) flags.remarks.push(`Invalid Register Name: ${word}`);
  else if (kindOf(word)) flags.files.push(word);
  else if (count !== undefined) flags.maxSteps = count > 0 ? count : undefined;
  else if (range) flags.ranges.push(range);
  else if (/^\d\w*-\d\w*$/.test(word)) flags.complaints.push(`Invalid/unaligned address or invalid range: ${word}`);
  else flags.complaints.push(`Invalid Command Argument: ${word}`);
}

function integerOf(text: string): number | undefined {
  const [, sign, digits] = /^([+-]?)(0x[\da-f]+|\d+)$/i.exec(text) ?? [];
  if (digits === undefined) return undefined;
  return (sign === "-" ? -1 : 1) * (/^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits));
}

export const HELP = `Usage: mips-run mars [option...] FILE... [pa ARGUMENT...]

Stands in for "java -jar Mars4_5.jar". Options have no dash, and may come in any case and order.

Assembling
  a              assemble, and do not run
  p              add every .asm and .s file in the first file's folder
  np             refuse pseudo-instructions
  we             treat warnings as errors
  mc NAME        the memory layout: ${Object.keys(LAYOUTS).join(", ")}
Running
  sm             start at the global label main
  db             delayed branching
  smc            allow self-modifying code
  N              stop after N instructions (32 or more: a smaller number names a register)
  pa             the words after it are the program's arguments
Showing, after the run
  REGISTER       such as t0, $t0, 8 or f2
  M-N            the words from address M to address N
  hex dec ascii  how to show them
  b              leave out names and addresses
  ic             the number of instructions run
  dump SEGMENT FORMAT FILE
                 SEGMENT is .text, .data or M-N
                 FORMAT is ${DUMP_FORMATS.join(", ")}
Messages and status
  nc             no banner
  me             messages and displays go to standard error
  aeN seN        exit with status N after an assembly error, or a run-time error; otherwise it is 0
`;
