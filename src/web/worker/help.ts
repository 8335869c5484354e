// Help on hover, from the same tables as `mips-run explain`.
import { explain, isExplanation, type Explanation } from "../../models/explain/explain.js";
import { explainWord } from "../../models/explain/word.js";
import type { Isa } from "../../program/program.js";
import type { LineCode } from "./analysis.js";

const MOST_WORDS = 3;

/** With the `code` of the line that the text is on, the words are that line's own, and not an example's. */
export function helpOn(text: string, isa: Isa, code: LineCode | undefined): Explanation | undefined {
  const found = explain(text, isa);
  if (!isExplanation(found)) return undefined;
  const own = found.words.length > 0 ? code?.words.slice(0, MOST_WORDS) : undefined;
  return { ...found, words: own?.map((word, i) => explainWord(word, code!.address + 4 * i)) ?? [] };
}
