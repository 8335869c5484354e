// The debugger's colours, as marks for the page to turn into elements. Users' text cannot forge one: it is made inert.
import type { OutputChunk } from "../../machine/output.js";
import type { Palette } from "../../report/text.js";

const [OPEN, CLOSE] = ["\x01", "\x02"];

export type Styled = readonly (readonly [style: string, text: string])[];

const marking = (style: keyof Palette) => (text: string) => `${OPEN}${style}${CLOSE}${text}${OPEN}${CLOSE}`;

export const MARKS: Palette = {
  error: marking("error"),
  warning: marking("warning"),
  hint: marking("hint"),
  strong: marking("strong"),
  faint: marking("faint"),
  changed: marking("changed"),
};

export function styled(chunks: readonly OutputChunk[]): Styled {
  const marked = chunks.map(({ bytes }) => new TextDecoder().decode(bytes)).join("");
  return (CLOSE + marked).split(OPEN).flatMap((piece) => {
    const [style = "", text = ""] = piece.split(CLOSE);
    return text === "" ? [] : [[style, text] as const];
  });
}
