// One student's work, or the teacher's solution. The grader reaches its files only through these functions.
import type { Source, SourceFiles } from "../assembler/files/loader.js";

export interface Submission {
  readonly name: string;
  /** As the debugger would be given it. */
  readonly path: string;
  readonly sources: readonly Source[];
  /** The paths of its files that may be programs too, and are not among the sources. */
  readonly elsewhere?: readonly string[];
  /** For its reports. */
  readonly notes?: readonly string[];
  readonly includes: SourceFiles;
  /** A file that the program may read as it runs. */
  readonly find: (path: string) => Uint8Array | undefined;
  /**
   * The options that give the debugger the same files. Unless `isWanted`, only if assembling needs them.
   * With `own` they are for the student's copy, and name nothing on the teacher's computer.
   */
  readonly debugOptions: (isWanted: boolean, own?: { readonly needsData: boolean }) => string[];
}
