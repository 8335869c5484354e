// The `mips-run web` that gave out this page, if one did. Its secret goes no further than this file.
import * as v from "valibot";
import { Complaint } from "../../program/complaint.js";
import { GIVEN, OUTCOME, SERVED, type GivenProgram, type SaveOutcome } from "../formats/given.js";

const PATIENCE_MILLISECONDS = 20_000;

function dataIn<T>(page: Document, id: string, schema: v.GenericSchema<unknown, T>): T | undefined {
  const written = page.getElementById(id)?.textContent;
  return written ? v.parse(schema, JSON.parse(written)) : undefined;
}

const all = dataIn(document, "served", SERVED);
const PUBLIC = v.omit(SERVED, ["secret"]);

export let served = all && v.parse(PUBLIC, all);

/** What a reload would be given, and brings `served` up to date. Undefined if this page's server has been stopped. */
export async function givenNow(): Promise<GivenProgram | undefined> {
  const html = await fetch(".", { signal: AbortSignal.timeout(PATIENCE_MILLISECONDS) })
    .then((response) => response.text())
    .catch(() => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  const now = dataIn(page, "served", SERVED);
  if (!now || now.secret !== all?.secret) return undefined;
  served = v.parse(PUBLIC, now);
  return dataIn(page, "given", GIVEN);
}

/** The server has been started again since it gave out this page. */
export class Outdated extends Error {}

export async function putSource(path: string, text: string, base: string, allowsUtf8: boolean): Promise<SaveOutcome> {
  const query = new URLSearchParams({ path, base, ...(allowsUtf8 && { utf8: "" }) });
  const response = await fetch(`source?${query}`, {
    method: "PUT",
    headers: { "X-Workbench-Secret": all!.secret },
    body: text,
    signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
  }).catch(() => {
    throw new Complaint("mips-run web does not answer. Start it again and reload this page, or use Download");
  });
  if (response.status === 403) throw new Outdated();
  if (!response.ok) throw new Complaint((await response.text()).replace(/\.?\n$/, ""));
  return v.parse(OUTCOME, await response.json());
}
