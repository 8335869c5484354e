// What the word under the cursor is. `report/hover.ts` adds the words that explain it.
import { formsNamed } from "../assembler/forms/table.js";
import { looseRegisterSlot } from "../isa/registers.js";
import type { LineCode } from "./code.js";
import type { Definition } from "./names.js";
import { rangeOf, type SourceRange } from "./ranges.js";
import { servicesIn } from "./services.js";
import type { Spot } from "./survey.js";

export type Hover = { readonly range: SourceRange; readonly word: string } & (
  | { readonly kind: "name"; readonly definition: Definition }
  | { readonly kind: "register"; readonly slot: number | undefined }
  | { readonly kind: "directive" }
  /** `code` is the line's own, when the program assembles. `service` is a syscall's number, when that is certain. */
  | { readonly kind: "instruction"; readonly code: LineCode | undefined; readonly service: number | undefined }
);

export function hoverOn({ survey, line, word: token }: Spot, definition: Definition | undefined): Hover | undefined {
  if (!token || !line) return undefined;
  const [range, word] = [rangeOf(token), token.text];
  if (definition) return { range, word, kind: "name", definition };
  if (token.kind === "register") return { range, word, kind: "register", slot: looseRegisterSlot(word) };
  if (token.kind !== "name") return undefined;
  if (word.startsWith(".")) return { range, word, kind: "directive" };
  if (!formsNamed(word)) return undefined;
  const code = survey.code.get(range.path)?.get(range.line);
  const [call] = servicesIn(token.origin.file, survey.reading, token);
  return { range, word, kind: "instruction", code, service: call?.service };
}
