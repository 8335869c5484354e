// Places as an editor counts them. Lines and columns start at 1, and a column is a UTF-16 unit, so an emoji takes two.
import type { Position, Span } from "../program/source.js";

export interface Cursor extends Position {
  readonly path: string;
}

/** Its end is just past its last character. */
export interface SourceRange extends Cursor {
  readonly end: Position;
}

export interface Replacement {
  readonly range: SourceRange;
  /** What takes its place. */
  readonly text: string;
}

export function rangeOf({ origin: { file }, start, end }: Span): SourceRange {
  return { path: file.path, ...file.position(start), end: file.position(end) };
}
