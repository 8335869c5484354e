import { Machine } from "../../machine/machine.js";
import { Complaint } from "../../program/complaint.js";
import type { Program } from "../../program/program.js";
import { dump, dumpRange, dumpShortfall, type DumpFormat } from "../../report/dumps.js";
import { formatListing, formatSymbols, listSymbols, listWords } from "../../report/listing.js";
import { NO_COLOUR } from "../../report/text.js";
import { assembleAndReport, reportJson } from "../options/assembly.js";
import { STATUS } from "../status.js";
import { paletteFor, write } from "../terminal/streams.js";
import { Destinations } from "../writing/destination.js";
import type { AsmFlags } from "./options.js";

export async function asm(names: readonly string[], flags: AsmFlags): Promise<number> {
  const assembled = await assembleAndReport(names, flags);
  const { program } = assembled;
  const destinations = new Destinations();
  const json = destinations.report("--json", flags.json);
  const output = flags.output === undefined ? undefined : destinations.claim("-o", flags.output);
  await reportJson(json, assembled, () =>
    program ? { listing: listWords(program), symbols: listSymbols(program) } : {},
  );
  if (!program) return STATUS.refused;

  const result =
    flags.dump === undefined ? await tables(program, flags) : await dumpOf(program, flags.dump, flags.format);
  if (output) await output.write(result);
  else if (!json?.isDash) await write("stdout", result);
  return STATUS.success;
}

async function tables(program: Program, { listing, symbols, output }: AsmFlags): Promise<string> {
  const palette = output === undefined ? await paletteFor("stdout") : NO_COLOUR;
  const parts = [...(listing || !symbols ? [formatListing] : []), ...(symbols || !listing ? [formatSymbols] : [])];
  return parts.map((format) => format(program, palette)).join("\n");
}

async function dumpOf(program: Program, segment: string, format: DumpFormat): Promise<Uint8Array> {
  const range = dumpRange(segment, program);
  if (!range)
    throw new Complaint(
      `cannot dump ${segment}`,
      "Name .text, .data, or multiples of 4 such as 0x10010000-0x10010040.",
    );
  const machine = new Machine(program, { selfModifying: false, translatable: false });
  const [content, shortfall] = [dump(machine, range, format), dumpShortfall(machine, range)];
  if (shortfall) await write("stderr", shortfall);
  if (content) return content;
  throw new Complaint(
    `there is nothing to dump at the start of ${segment}`,
    "A dump stops at the first place where nothing is stored.",
  );
}
