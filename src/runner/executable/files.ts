// `MemoryFiles`, in the terms that an executable asks in. There are no folders, so any path can name a new file.
import type { FileError, FileStatus, FileSystem, FolderEntry, Opening } from "../../syscalls/file-system.js";
import { bytesIn, plainPath, type MemoryFiles, type StoredFile } from "../memory-files.js";

/** `tmpfile` makes its file only if this is said to be a folder. */
const TEMPORARY_FOLDER = "/tmp";

export class ExecutableFiles implements FileSystem {
  private readonly handles = new Map<number, StoredFile>();
  private lastHandle = 0;

  constructor(private readonly files: MemoryFiles) {}

  /** For a new run, which must not find the last one's files. */
  reset(): void {
    this.files.reset();
    this.handles.clear();
  }

  open(path: string, { creates, isExclusive, truncates }: Opening): number | FileError {
    const found = this.files.fileAt(plainPath(path));
    if (found ? creates && isExclusive : !creates) return found ? "EEXIST" : "ENOENT";
    if (!found && this.files.isFull) return "ENOSPC";
    this.handles.set(++this.lastHandle, found ?? this.files.create(plainPath(path)));
    if (truncates) this.resize(this.lastHandle, 0);
    return this.lastHandle;
  }

  close(handle: number): void {
    this.handles.delete(handle);
  }

  read(handle: number, most: number, position = 0): Uint8Array {
    return bytesIn(this.handles.get(handle)!, position, most);
  }

  write(handle: number, bytes: Uint8Array, position = 0): number | FileError {
    return this.files.write(this.handles.get(handle)!, bytes, position) ? bytes.length : "ENOSPC";
  }

  resize(handle: number, size: number): FileError | undefined {
    return this.files.resize(this.handles.get(handle)!, size) ? undefined : "ENOSPC";
  }

  status(which: number | string): FileStatus | FileError {
    if (which === TEMPORARY_FOLDER) return { kind: "folder", size: 0, permissions: 0o777, modified: 0, identity: 0 };
    const file = typeof which === "number" ? this.handles.get(which) : this.files.fileAt(plainPath(which));
    return file
      ? { kind: "file", size: file.size, permissions: 0o644, modified: 0, identity: file.identity }
      : "ENOENT";
  }

  remove(path: string, kind: "file" | "folder"): FileError | undefined {
    if (kind === "folder" || !this.files.fileAt(plainPath(path))) return "ENOENT";
    this.files.stored.set(plainPath(path), undefined);
    return undefined;
  }

  rename(from: string, to: string): FileError | undefined {
    const file = this.files.fileAt(plainPath(from));
    if (!file) return "ENOENT";
    if (this.files.isFull) return "ENOSPC";
    this.files.stored.set(plainPath(from), undefined).set(plainPath(to), file);
    return undefined;
  }

  list(): readonly FolderEntry[] | FileError {
    return "ENOENT";
  }

  makeFolder(): FileError {
    return "EACCES";
  }

  fullPath(): FileError {
    return "ENOENT";
  }
}
