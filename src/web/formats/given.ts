// What `mips-run web` writes into the page, and how it answers a save. src/cli/web/ is the other end.
import * as v from "valibot";
import { PROJECT } from "./project.js";

/** By `--bitmap`. */
const ASKED_BITMAP = v.optional(v.unwrap(PROJECT.entries.bitmap));

/** The named sources, or an exported site's program. */
export const GIVEN = v.union([
  v.object({ ...PROJECT.entries, bitmap: ASKED_BITMAP }),
  v.object({ example: v.string(), settings: PROJECT.entries.settings, bitmap: ASKED_BITMAP }),
]);

/** Only a server writes this. Its paths are whole ones. */
export const SERVED = v.object({
  secret: v.string(),
  /** Where the paths of the given files start. */
  folder: v.string(),
  writable: v.array(v.string()),
  isReadOnly: v.boolean(),
  gone: v.array(v.string()),
  /** Why the sources could not be read again. */
  trouble: v.optional(v.string()),
});

export const OUTCOME = v.variant("kind", [
  v.object({ kind: v.literal("saved") }),
  v.object({ kind: v.literal("gone") }),
  v.object({ kind: v.literal("changed"), text: v.string() }),
  v.object({ kind: v.literal("unencodable"), encoding: v.string() }),
  v.object({ kind: v.literal("failed"), reason: v.string() }),
]);

/** The base of a save that is to make a file again. */
export const NO_FILE = "none";

export type GivenProgram = v.InferOutput<typeof GIVEN>;
export type Served = v.InferOutput<typeof SERVED>;
export type SaveOutcome = v.InferOutput<typeof OUTCOME>;
