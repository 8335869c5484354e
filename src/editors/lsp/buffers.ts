// The editor's open files in front of the disk's, and the protocol's places as ours.
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Location, Position, Range, TextDocumentContentChangeEvent, TextEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { SourceFiles } from "../../assembler/files/loader.js";
import { folderOf, isAbsolute, normalize } from "../../assembler/files/paths.js";
import type { Cursor, Replacement, SourceRange } from "../../language/ranges.js";

/** What is not on the disk, such as `untitled:Untitled-1`, goes by its URI. */
export function pathOf(uri: string): string {
  try {
    return normalize(fileURLToPath(uri));
  } catch {
    return normalize(uri);
  }
}

export class Buffers implements SourceFiles {
  private readonly documents = new Map<string, TextDocument>();

  constructor(private readonly disk: SourceFiles) {}

  get paths(): string[] {
    return [...this.documents.keys()];
  }

  documentAt(path: string): TextDocument | undefined {
    return this.documents.get(path);
  }

  open(uri: string, version: number, text: string): void {
    this.documents.set(pathOf(uri), TextDocument.create(uri, "mips", version, text));
  }

  change(uri: string, version: number, changes: TextDocumentContentChangeEvent[]): void {
    const document = this.documents.get(pathOf(uri));
    if (document) TextDocument.update(document, changes, version);
  }

  close(uri: string): void {
    this.documents.delete(pathOf(uri));
  }

  // A path that is not absolute would be looked for wherever the server happened to be started.
  read(path: string): string | Uint8Array | undefined {
    return this.documents.get(path)?.getText() ?? (isAbsolute(path) ? this.disk.read(path) : undefined);
  }

  list(folder: string): string[] {
    const open = this.paths.filter((path) => folderOf(path) === folder).map((path) => path.slice(folder.length));
    return [...new Set([...open, ...((isAbsolute(folder) && this.disk.list?.(folder)) || [])])].toSorted();
  }

  uriOf(path: string): string {
    return this.documents.get(path)?.uri ?? pathToFileURL(path).href;
  }

  cursorAt(path: string, { line, character }: Position): Cursor {
    return { path, line: line + 1, column: character + 1 - this.hiddenOn(path, line) };
  }

  rangeOf({ path, end, ...start }: SourceRange): Range {
    const [from, to] = [start, end].map(({ line, column }) => ({
      line: line - 1,
      character: column - 1 + this.hiddenOn(path, line - 1),
    }));
    return { start: from!, end: to! };
  }

  locationOf(range: SourceRange): Location {
    return { uri: this.uriOf(range.path), range: this.rangeOf(range) };
  }

  editOf({ range, text }: Replacement): TextEdit {
    return { range: this.rangeOf(range), newText: text };
  }

  /** By URI. */
  changesOf(edits: readonly Replacement[]): Record<string, TextEdit[]> {
    const changes: Record<string, TextEdit[]> = {};
    for (const edit of edits) (changes[this.uriOf(edit.range.path)] ??= []).push(this.editOf(edit));
    return changes;
  }

  /** The assembler drops a byte-order mark, but an editor that sends one counts it. */
  private hiddenOn(path: string, line: number): number {
    return line === 0 && this.documents.get(path)?.getText().startsWith("\ufeff") ? 1 : 0;
  }
}
