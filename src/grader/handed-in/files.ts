// The files that students hand in, as a download or a folder lists them, before anything is read.

/** `docs/submissions.md` states them for users. */
export const HANDED_IN_LIMITS = {
  downloadBytes: 1 << 30,
  downloadFiles: 100_000,
  /** For one student, counting both a zip and what is in it. */
  bytes: 64 << 20,
  files: 2_000,
  zipDepth: 3,
} as const;

export interface Entry {
  /** Relative, with `/` and without `..`. A folder's ends with a slash. */
  readonly path: string;
  readonly size: number;
}

/** `problem` follows the file's name in a sentence. */
export type HandedFile = { readonly path: string } & ({ readonly content: Uint8Array } | { readonly problem: string });

/** A zip, or a folder. */
export interface FileStore {
  readonly entries: readonly Entry[];
  /** In the same order. */
  read(entries: readonly Entry[]): HandedFile[];
}

/** What computers leave in a folder unasked. On Moodle, a student who has only one name may have a dot for the other. */
export const isLitter = (name: string): boolean =>
  /^(?:\._|\.(?!.*_assignsubmission_)|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i.test(name);

/** Whether a path says that it is not the work itself, as `old/` and `lab3 - Copy.asm` do. */
export const isSpare = (path: string): boolean =>
  /(?<!\p{L})(?:old|backup|bak|draft|starter|template|skeleton)(?!\p{L})| copy(?!\p{L})|(?:^|[\\/])copy of /iu.test(
    path,
  );

export const isZipName = (path: string): boolean => /\.zip$/i.test(path);

export const isOtherArchive = (path: string): boolean => /\.(?:rar|7z|tar|tgz|gz|bz2|xz|zst)$/i.test(path);

export const nameOf = (path: string): string => path.split(/[\\/]/).at(-1)!;

export const inMiB = (bytes: number): string => `${bytes >> 20} MiB`;

/** The same on every computer, whatever its language. */
export const byCode = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Reads the smallest entries, as many as fit in `room`, so that a video beside the source costs nothing. */
export function readWithin(store: FileStore, entries: readonly Entry[], room: number): HandedFile[] {
  const bySize = entries.filter(({ path }) => !path.endsWith("/")).toSorted((a, b) => a.size - b.size);
  let total = 0;
  const fitting = bySize.filter(({ size }) => (total += size) <= room);
  const problem = `is too large: the limit for one submission is ${inMiB(HANDED_IN_LIMITS.bytes)}, unpacked`;
  return [...store.read(fitting), ...bySize.slice(fitting.length).map(({ path }) => ({ path, problem }))];
}

/** `lab3 (2).asm` for a second `lab3.asm`, as a browser would name it. */
export function unusedPath(path: string, isTaken: (path: string) => boolean): string {
  let unused = path;
  for (let copy = 2; isTaken(unused); copy++) unused = path.replace(/(?:\.[^./]*)?$/, (end) => ` (${copy})${end}`);
  return unused;
}
