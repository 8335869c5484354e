// Writes the page's text to a source, unless that would lose something that the person has not agreed to lose.
import fs from "node:fs";
import { fingerprintOf } from "../../assembler/files/fingerprint.js";
import { LIMITS } from "../../assembler/limits.js";
import { kindOf, readSource, reasonOf } from "../files/disk.js";
import { encodingOf, reencode, textIn } from "../writing/reencode.js";
import { replaceFile } from "../writing/replace.js";

/** The base that says that the file is known to be gone, and is to be made again. */
const NO_FILE = "none";

export interface SaveRequest {
  readonly text: string;
  /** The fingerprint of the text that it replaces. */
  readonly base: string;
  readonly allowsUtf8: boolean;
}

/** `OUTCOME` in src/web/formats/given.ts reads it. */
export type SaveOutcome =
  | { readonly kind: "saved" | "gone" }
  | { readonly kind: "changed"; readonly text: string }
  | { readonly kind: "unencodable"; readonly encoding: string }
  | { readonly kind: "failed"; readonly reason: string };

/** It does not wait between its check and its writing, so two tabs cannot both pass the check. */
export function saveSource(
  target: string,
  { text, base, allowsUtf8 }: SaveRequest,
  encoding: string | undefined,
): SaveOutcome {
  try {
    const kind = kindOf(target);
    if (!kind && base !== NO_FILE) return { kind: "gone" };
    if (kind && kind !== "file") return { kind: "failed", reason: "it is no longer an ordinary file" };
    const old = kind ? readSource(target) : new Uint8Array();
    if (kind) {
      const present = textIn(old, encoding);
      if (present === text) return { kind: "saved" };
      if (fingerprintOf(present) !== base) return { kind: "changed", text: present };
      // Replacing a file asks only its folder for permission.
      fs.accessSync(target, fs.constants.W_OK);
    }
    const bytes = reencode(old, text, { encoding, allowsUtf8 });
    if (!bytes) return { kind: "unencodable", encoding: encodingOf(old, encoding) };
    if (bytes.length > LIMITS.sourceBytes) return { kind: "failed", reason: "it would be too large to open again" };
    replaceFile(target, bytes);
    return { kind: "saved" };
  } catch (error) {
    return { kind: "failed", reason: reasonOf(error) };
  }
}
