// Apart from `messages.ts`, so that the library's type declarations pull in none of the machine's.
import type { Location } from "../program/source.js";

export interface Diagnostic {
  readonly severity: "error" | "warning";
  /** Names the kind of mistake, and stays the same when the wording changes. */
  readonly code: string;
  readonly message: string;
  readonly hint: string | undefined;
  /** The line that the person wrote: for a macro, its call. */
  readonly location: Location | undefined;
  /** The whole message as the command prints it, without colour. */
  readonly text: string;
}

export interface Fault extends Diagnostic {
  readonly address: number;
  /** Innermost first. `times` counts calls in a row from one place. */
  readonly calls: readonly { routine: string | undefined; location: Location | undefined; times: number }[];
}
