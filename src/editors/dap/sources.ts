// Between the program's files and lines, and the editor's.
import path from "node:path";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { SourceLine } from "../../debugger/source-map.js";
import type { SourceFile } from "../../program/source.js";
import type { Launched } from "./launch.js";

export class Sources {
  constructor(
    private readonly launched: Launched,
    /** What the editor calls the first line, and the first column: 0 or 1. */
    readonly firstLine: number,
    readonly firstColumn: number,
  ) {}

  pathOf(file: SourceFile): string {
    return path.resolve(this.launched.folder, file.path);
  }

  fileAt(wanted: string): SourceFile | undefined {
    const { launched } = this;
    return [...launched.session.map.files].find((file) => launched.isSameFile(this.pathOf(file), wanted));
  }

  /** Undefined where there is no text to show. */
  describe(at: SourceLine | undefined): { source: DebugProtocol.Source; line: number } | undefined {
    if (!at || at.file.isMissing) return undefined;
    const source = { name: path.basename(at.file.path), path: this.pathOf(at.file) };
    return { source, line: at.line - 1 + this.firstLine };
  }
}
