// `mips-run web`: the built workbench, with the named sources written into its page.
import path from "node:path";
import { Complaint } from "../../program/complaint.js";
import { inert } from "../../report/text.js";
import { withBundled } from "../options/execution.js";
import { STATUS } from "../status.js";
import { write } from "../terminal/streams.js";
import { Destinations, isTaken } from "../writing/destination.js";
import { openBrowser } from "./browser.js";
import { NamedSources } from "./named-sources.js";
import type { WebFlags } from "./options.js";
import { serve, USUAL_PORT } from "./server.js";
import { isExportedSite, PAGE, siteWith } from "./site.js";

export async function workbench(names: readonly string[], flags: WebFlags): Promise<number> {
  await withBundled(names);
  // A source that cannot be read is better reported here than in the browser.
  const sources = new NamedSources(names, flags);
  const { leftOut } = sources.found;
  if (leftOut.length > 0)
    await write("stderr", `Left out, for size: ${listed(leftOut)}. Name a file after the folder to include it.\n`);
  await (flags.export === undefined ? serveUntilStopped(sources, flags) : exportTo(flags.export, sources));
  return STATUS.success;
}

function listed(names: readonly string[], most = 5): string {
  return inert(names.slice(0, most).join(", ")) + (names.length > most ? ` and ${names.length - most} more` : "");
}

async function serveUntilStopped(sources: NamedSources, flags: WebFlags): Promise<void> {
  const site = siteWith(() => sources.forPage());
  const stopped = new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
  const address = await serve(site, sources, flags.port);
  await write("stdout", `${address.href}\n`);
  const isElsewhere = flags.port === undefined && Number(address.port) !== USUAL_PORT;
  const note = isElsewhere
    ? `Port ${USUAL_PORT} is in use. Work that was saved there is not seen from this address.\n`
    : "";
  await write("stderr", `${note}The workbench is at that address, for this computer only. Ctrl-C stops it.\n`);
  if (flags.open) openBrowser(address.href);
  await stopped;
}

async function exportTo(folder: string, sources: NamedSources): Promise<void> {
  const site = siteWith(() => ({ given: sources.given }));
  const page = path.join(folder, PAGE);
  const destinations = new Destinations();
  const rules = { makesFolders: true, allows: { sourceName: true, sourceText: true } };
  const files = [...site].map(([name, content]) => ({
    to: destinations.claim("--export", path.join(folder, name), rules),
    content,
  }));
  const taken = [...site.keys()].find((name) => isTaken(path.join(folder, name)));
  if (taken && !isExportedSite(folder))
    throw new Complaint(`${path.join(folder, taken)} is there already`, "Name a new folder, so that nothing is lost.");
  // The page goes first, since it is what lets a second try replace the rest.
  files.sort((a, b) => Number(b.to.name === page) - Number(a.to.name === page));
  for (const { to, content } of files) await to.writeOrThrow(content());
  await write(
    "stderr",
    `The workbench is in ${inert(folder)}. Put that folder on any web site, or open its ${PAGE}.\n`,
  );
  const { data } = sources.found;
  if (data.length > 0) await write("stderr", `Anyone who opens it can also read ${listed(data, Infinity)}.\n`);
}
