// Files that change, in folders that hold any number of programs. A program is assembled again only if what it read has changed.
import { Loader, unlessRefused, type Source, type SourceFiles } from "../assembler/files/loader.js";
import { filesNeededBy } from "../assembler/files/selection.js";
import type { Settings } from "../program/settings.js";
import type { SourceFile } from "../program/source.js";
import type { Problem } from "./problems.js";
import { Programs } from "./programs.js";
import type { Cursor, SourceRange } from "./ranges.js";
import { Workspace } from "./workspace.js";

const MOST_KEPT = 32;

export interface ProjectSettings extends Settings<"assembling"> {
  readonly skippedChecks?: readonly string[] | undefined;
}

type Content = ReturnType<SourceFiles["read"]>;

interface Kept {
  readonly workspace: Workspace;
  readonly isCurrent: () => boolean;
  underlined?: Problem[];
}

/** The places that name one thing, and the programs that they are in. */
export interface Uses {
  readonly ranges: readonly SourceRange[];
  readonly roots: readonly string[];
}

/** Paths are as `normalize` spells them. */
export class EditedProject {
  /** By the file that would be run, with the latest used last. */
  private readonly kept = new Map<string, Kept>();

  constructor(
    readonly files: SourceFiles,
    private readonly open: () => readonly string[],
    readonly settings: ProjectSettings,
  ) {}

  /** The program that a file is part of. */
  workspaceOf(path: string): Workspace {
    return this.rootedAt(this.rootOf(path));
  }

  /** The file that one would run, to run this one. */
  rootOf(path: string): string {
    return this.programs().firstWith(path);
  }

  /** What `mips-run ROOT` would assemble. */
  rootedAt(root: string): Workspace {
    return this.keep(root).workspace;
  }

  /** The same, with the neighbours that only a broken line or an uncalled macro names, and so does not link in yet. */
  widenedAt(root: string): Workspace {
    const [workspace, loader] = [this.rootedAt(root), this.loader()];
    const [file, { members }] = [unlessRefused(() => loader.read(root)), workspace];
    const unlinked = (file ? filesNeededBy([file], loader) : []).filter(({ path }) => !members.includes(path));
    if (!file || unlinked.length === 0) return workspace;
    const items = [sourceOf(file), unlinked.map(sourceOf)];
    return new Workspace(items, { ...this.settings, files: this.files, linkNeighbours: true });
  }

  /** By path, for the programs of all open files. An open file has those of its own program. */
  problems(): Map<string, Problem[]> {
    const programs = this.programs();
    const rootOf = new Map(this.open().map((path) => [path, programs.firstWith(path)]));
    const found = new Map<string, Problem[]>();
    for (const root of new Set(rootOf.values())) {
      const kept = this.keep(root);
      // A new file, or one of macros, is not wrong for having nothing to run.
      kept.underlined ??= kept.workspace
        .underlined(this.settings.skippedChecks)
        .filter(({ code }) => code !== "no-instructions");
      for (const problem of kept.underlined) {
        const path = problem.range?.path ?? root;
        if (!rootOf.has(path)) rootOf.set(path, root);
        if (rootOf.get(path) === root) found.set(path, [...(found.get(path) ?? []), problem]);
      }
    }
    for (const path of this.open()) if (!found.has(path)) found.set(path, []);
    return found;
  }

  /** In every program that shares a file in which the name is used. */
  usesAt(cursor: Cursor): Uses {
    const programs = this.programs();
    const [ranges, roots] = [new Map<string, SourceRange>(), new Set<string>()];
    const starts = new Map([[cursor.path, cursor]]);
    // A map's iterator also visits what is added meanwhile.
    for (const start of starts.values()) {
      for (const root of programs.allWith(start.path).filter((each) => !roots.has(each))) {
        for (const range of this.widenedAt(root).references(start)) {
          roots.add(root);
          ranges.set(`${range.line} ${range.column} ${range.path}`, range);
          if (!starts.has(range.path)) starts.set(range.path, range);
        }
      }
    }
    return { ranges: [...ranges.values()], roots: [...roots] };
  }

  loader(): Loader {
    return new Loader(this.files, this.settings.encoding);
  }

  private programs(): Programs {
    return new Programs(this.loader(), this.open());
  }

  private keep(root: string): Kept {
    const known = this.kept.get(root);
    const kept = known?.isCurrent() ? known : this.assemble(root);
    this.kept.delete(root);
    this.kept.set(root, kept);
    if (this.kept.size > MOST_KEPT) this.kept.delete(this.kept.keys().next().value!);
    return kept;
  }

  private assemble(root: string): Kept {
    const { files, isCurrent } = watched(this.files);
    const items = [{ path: root, content: files.read(root) ?? "" }];
    return { workspace: new Workspace(items, { ...this.settings, files, linkNeighbours: true }), isCurrent };
  }
}

const sourceOf = ({ path, text }: SourceFile): Source => ({ path, content: text });

/** The same files, and whether all that has been read through them is still so. */
function watched(real: SourceFiles): { files: SourceFiles; isCurrent: () => boolean } {
  const [contents, listings] = [new Map<string, Content>(), new Map<string, readonly string[]>()];
  const list = (folder: string): readonly string[] => real.list?.(folder) ?? [];
  return {
    files: {
      read: (path) => (contents.has(path) ? contents : contents.set(path, real.read(path))).get(path),
      list: (folder) => (listings.has(folder) ? listings : listings.set(folder, list(folder))).get(folder)!,
    },
    isCurrent: () =>
      [...contents].every(([path, content]) => isSame(content, real.read(path))) &&
      [...listings].every(([folder, names]) => names.join("/") === list(folder).join("/")),
  };
}

function isSame(a: Content, b: Content): boolean {
  if (typeof a !== "object" || typeof b !== "object") return a === b;
  return a.length === b.length && a.every((byte, i) => byte === b[i]);
}
