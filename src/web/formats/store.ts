// Saved work. Each project has a key of its own, so that saving one can harm no other, and a record that cannot be
// read, because it is damaged or from a later version, is never written over.
import * as v from "valibot";
import { BREAKPOINTS } from "./breakpoints.js";
import { executableOf } from "./compiled.js";
import { PROJECT, type Project } from "./project.js";

const VERSION = 2;
const PREFIX = "mips-run:project:";

const DISK_FILE = v.object({
  path: v.string(),
  /** The fingerprint of the file on disk, when it was last the same as here. */
  base: v.string(),
  /** What has happened to it there since, as far as is known. */
  found: v.optional(v.picklist(["changed", "gone"])),
});

const DISK = v.object({
  /** The whole path of the folder that the project's paths start from. */
  folder: v.string(),
  /** A fingerprint of what the command line named and set. */
  command: v.string(),
  files: v.array(DISK_FILE),
});

const RECORD = v.object({
  /** Version 2 only added fields, which may be absent. */
  version: v.picklist([1, VERSION]),
  /** Milliseconds since 1970. */
  savedAt: v.number(),
  /** The example, link, site or command line that the files came from, for as long as they have not been edited. */
  origin: v.optional(v.string()),
  /** What `origin` was, once they have. */
  editedFrom: v.optional(v.string()),
  /** For the sources that were named to `mips-run web`. */
  disk: v.optional(DISK),
  project: PROJECT,
  breakpoints: BREAKPOINTS,
  /** The files that have a tab, and the one in front. */
  tabs: v.array(v.string()),
  shown: v.string(),
});

export type Saved = Omit<v.InferOutput<typeof RECORD>, "version"> & { readonly id: string };

export type DiskFile = v.InferOutput<typeof DISK_FILE>;

export type Shelf = Pick<Storage, "length" | "key" | "getItem" | "setItem" | "removeItem">;

export class Store {
  /** Getting the browser's storage throws where the person has blocked it. */
  constructor(private readonly shelf: () => Shelf) {}

  /** The latest first. */
  list(): Saved[] {
    return this.ids()
      .flatMap((id) => this.read(id) ?? [])
      .toSorted((a, b) => b.savedAt - a.savedAt);
  }

  /** The records that this version cannot read, just as they are stored. */
  unreadable(): string[] {
    return this.ids().flatMap((id) => (this.read(id) ? [] : (this.raw(id) ?? [])));
  }

  read(id: string): Saved | undefined {
    const json = attempt((): unknown => JSON.parse(this.raw(id) ?? ""));
    const { success, output } = v.safeParse(RECORD, json);
    if (!success) return undefined;
    const { version: _, ...saved } = output;
    return { ...saved, id };
  }

  /** False when it was not saved: the storage is full or blocked, or the key holds something unreadable. */
  write({ id, ...saved }: Saved): boolean {
    if (this.raw(id) !== undefined && !this.read(id)) return false;
    const text = JSON.stringify({
      version: VERSION,
      ...saved,
      project: saved.disk ? withoutExecutable(saved.project) : saved.project,
    });
    return attempt(() => (this.shelf().setItem(PREFIX + id, text), true)) ?? false;
  }

  remove(id: string): void {
    if (this.read(id)) this.shelf().removeItem(PREFIX + id);
  }

  private raw(id: string): string | undefined {
    return attempt(() => this.shelf().getItem(PREFIX + id)) ?? undefined;
  }

  private ids(): string[] {
    const keys = attempt(() => Array.from({ length: this.shelf().length }, (_, i) => this.shelf().key(i) ?? ""));
    return (keys ?? []).filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
  }
}

/** Renames every mention of a path, except in `disk`. */
export function withPathsRenamed(saved: Saved, renamed: (path: string) => string): Saved {
  const { project, breakpoints, tabs, shown } = saved;
  const { files, entries, settings } = project;
  return {
    ...saved,
    project: {
      ...project,
      files: files.map((file) => ({ ...file, path: renamed(file.path) })),
      entries: entries.map(renamed),
      settings: { ...settings, input: settings.input && renamed(settings.input) },
    },
    breakpoints: breakpoints.map((plan) => (plan.path === undefined ? plan : { ...plan, path: renamed(plan.path) })),
    tabs: tabs.map(renamed),
    shown: renamed(shown),
  };
}

/** A few would fill the storage, and `mips-run web` gives its own again at each load. */
function withoutExecutable(project: Project): Project {
  const executable = executableOf(project);
  const files = project.files.filter((file) => file !== executable);
  return files.length > 0 ? { ...project, files } : project;
}

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
