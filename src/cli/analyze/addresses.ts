// `analyze --addresses`: a list of addresses in place of a program.
import { analyzeAddresses, readAddresses } from "../../models/cache/address-list.js";
import { USUAL_CACHE } from "../../models/cache/settings.js";
import { plainText } from "../../models/plain-text.js";
import { Complaint } from "../../program/complaint.js";
import { addressListBlocks } from "../../report/models/address-list.js";
import { kindOf } from "../files/disk.js";
import { openSource } from "../files/sources.js";
import { claimJson, reportJson } from "../options/assembly.js";
import { reading, settingsOf } from "../options/model-settings.js";
import { STATUS } from "../status.js";
import { printBlocks } from "../terminal/blocks.js";
import { StandardInput } from "../terminal/standard-input.js";
import type { AnalyzeFlags } from "./options.js";

const MOST_BYTES = 8 << 20;
const USUALLY_LISTED = 1000;

export async function analyzeList(given: string, flags: AnalyzeFlags): Promise<number> {
  const cache = flags.cache ?? (flags.tlb === undefined ? [USUAL_CACHE] : undefined);
  const settings = settingsOf({ ...flags, cache, accesses: flags.accesses ?? USUALLY_LISTED });
  const text = await listText(given);
  const list = reading("--addresses", () => readAddresses(text, flags.words ? 4 : 1, flags.base));
  const json = await claimJson(flags);
  const result = analyzeAddresses(list, settings);
  if (!json?.isDash) await printBlocks(addressListBlocks(result, list.style));
  await reportJson(json, { diagnostics: [] }, () => ({ status: STATUS.success, ...result }));
  return STATUS.success;
}

/** What is given is a file, or `-`, or the list itself. */
async function listText(given: string): Promise<string> {
  if (!kindOf(given) && /^[\s[{]*(?:[rw][ :]+)?(?:0x)?[\da-f_]+h?(?:$|[\s,;，、])/i.test(given)) return given;
  const content = given === "-" ? await standardInput() : openSource(given).content;
  if (content.length > MOST_BYTES) throw new Complaint(`--addresses: a list can be at most ${MOST_BYTES >> 20} MiB`);
  return plainText(content);
}

/** Stops just past the limit. */
async function standardInput(): Promise<Uint8Array> {
  const [input, pieces] = [new StandardInput(undefined), Array<Uint8Array>()];
  for (let size = 0; size <= MOST_BYTES; size += pieces.at(-1)!.length) {
    const piece = await new Promise<Uint8Array | "end">((onInput) =>
      input.request("line", { onInput, onInterrupt() {} }),
    );
    if (piece === "end") break;
    pieces.push(piece);
  }
  input.release();
  return Buffer.concat(pieces);
}
