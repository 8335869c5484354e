// Colours for MIPS. It only has to look right: what the text means is the assembler's to say.
import { StreamLanguage, syntaxHighlighting, type StringStream } from "@codemirror/language";
import { classHighlighter } from "@lezer/highlight";
import { formsNamed } from "../../assembler/forms/table.js";
import { looseRegisterSlot } from "../../isa/registers.js";

export const WORD = /[\p{L}\p{N}_.$%]+/u;
const WORD_HERE = new RegExp(`^${WORD.source}`, "u");

interface LineState {
  /** The mnemonic, directive or macro has been passed. */
  inOperands: boolean;
}

function token(stream: StringStream, line: LineState): string | null {
  if (stream.sol()) line.inOperands = false;
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^"(?:[^"\\]|\\.)*"?|^'(?:[^'\\]|\\.){0,8}'/)) return "string";
  if (stream.match(/^-?\.?\d[\w.]*/)) return "number";
  if (!stream.match(WORD_HERE)) return (stream.next(), "punctuation");

  const word = stream.current();
  if (word.startsWith("%") || looseRegisterSlot(word) !== undefined) return "variableName";
  if (line.inOperands) return null;
  if (stream.match(/^\s*:/)) return "labelName";
  line.inOperands = true;
  return word.startsWith(".") ? "meta" : formsNamed(word) ? "keyword" : "macroName";
}

export const MIPS = StreamLanguage.define<LineState>({
  name: "mips",
  startState: () => ({ inOperands: false }),
  token,
  languageData: { commentTokens: { line: "#" }, wordChars: "$.%" },
});

/** styles/editor.css colours its classes. */
export const HIGHLIGHTING = syntaxHighlighting(classHighlighter);
