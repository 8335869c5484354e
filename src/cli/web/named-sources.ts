// The files that the page is given, and which of them it may save.
import { randomBytes } from "node:crypto";
import path from "node:path";
import { Complaint } from "../../program/complaint.js";
import { attempt, kindOf, readSource, SOURCE_FILES, withSlashes } from "../files/disk.js";
import { isInside } from "../files/paths.js";
import { installedPath } from "../files/sources.js";
import { textIn } from "../writing/reencode.js";
import { targetOf } from "../writing/replace.js";
import { dataFileAt, find, givenOf, namingOf, type FoundFiles, type GivenFile, type Naming } from "./given.js";
import type { WebFlags } from "./options.js";
import { saveSource, type SaveOutcome } from "./save.js";
import type { Saver } from "./server.js";
import type { PageData } from "./site.js";

const SOURCE_NAME = /\.(?:asm|s|inc|mips)$/i;

export class NamedSources implements Saver {
  readonly secret = randomBytes(32).toString("base64url");
  found: FoundFiles;
  private readonly naming: Naming;
  /** From each file that may be saved, as the page calls it, to where its links led when it was first read. */
  private readonly targets = new Map<string, string>();
  private hasSaved = false;

  constructor(
    names: readonly string[],
    private readonly flags: WebFlags,
  ) {
    this.naming = namingOf(names, flags);
    this.found = find(this.naming, SOURCE_FILES, flags.encoding);
    const named = this.naming.entries.map((name) => path.resolve(name));
    this.admit((name, target) => named.includes(name) || SOURCE_NAME.test(target));
  }

  get given(): object | undefined {
    return givenOf(this.naming, this.found, this.flags);
  }

  forPage(): PageData {
    const trouble = this.readAgain();
    const writable = [...this.targets.keys()];
    const known = new Set([...writable, ...this.found.files.map((file) => withSlashes(file.path))]);
    const gone = [...known].filter((name) => !kindOf(name) && name !== withSlashes(this.found.executable ?? ""));
    const served = { secret: this.secret, folder: withSlashes(this.found.top), writable, gone, trouble };
    return { given: this.given, served: { ...served, isReadOnly: this.flags.readOnly === true } };
  }

  save(query: URLSearchParams, text: string): SaveOutcome {
    const name = query.get("path") ?? "";
    const target = this.targets.get(name);
    if (target === undefined) return { kind: "failed", reason: "it is not one of the named sources" };
    if (targetOf(name) !== target) return { kind: "failed", reason: "its name now leads to another file" };
    const edit = { text, base: query.get("base") ?? "", allowsUtf8: query.has("utf8") };
    const outcome = saveSource(target, edit, this.flags.encoding);
    if (outcome.kind !== "saved") return outcome;
    this.hasSaved = true;
    const files = this.found.files.map((file) => (withSlashes(file.path) === name ? { path: file.path, text } : file));
    this.found = { ...this.found, files };
    return outcome;
  }

  /** Returns what went wrong, if anything. A file that cannot be read is then given as it last was. */
  private readAgain(): string | undefined {
    // By saving an `.include`, the page must not get to read whatever it likes.
    const mayRead = (name: string): boolean =>
      !this.hasSaved || SOURCE_NAME.test(name) || this.found.files.some((file) => file.path === path.resolve(name));
    const disk = { ...SOURCE_FILES, read: (name: string) => (mayRead(name) ? SOURCE_FILES.read(name) : undefined) };
    try {
      this.found = find(this.naming, disk, this.flags.encoding);
    } catch (error) {
      if (!(error instanceof Complaint)) throw error;
      // C that no longer compiles is not the C of the executable.
      if (!this.naming.isCompiled)
        this.found = { ...this.found, files: this.found.files.map((file) => this.renewed(file)) };
      return error.message;
    }
    // Nor to write it. Only a named folder gains sources after the start.
    const folders = this.naming.folders.map((folder) => targetOf(path.resolve(folder)));
    this.admit((_, target) => SOURCE_NAME.test(target) && folders.includes(path.dirname(target)));
    return undefined;
  }

  private renewed(file: GivenFile): GivenFile {
    const read = (): GivenFile =>
      "text" in file ? { ...file, text: textIn(readSource(file.path), this.flags.encoding) } : dataFileAt(file.path);
    return (kindOf(file.path) === "file" ? attempt(read) : undefined) ?? file;
  }

  private admit(isAllowed: (name: string, target: string) => boolean): void {
    if (this.flags.readOnly || this.naming.isCompiled) return;
    for (const file of this.found.files) {
      const [name, target] = [withSlashes(file.path), targetOf(file.path)];
      const isOwnSource = "text" in file && kindOf(target) === "file" && !isInside(installedPath("asm"), target);
      if (isOwnSource && !this.targets.has(name) && isAllowed(file.path, target)) this.targets.set(name, target);
    }
  }
}
