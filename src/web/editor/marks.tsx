// What the run and the assembler show in the editor: breakpoints, the current line, machine code, heat and messages.
import { StateEffect, StateField, type EditorState, type Extension, type Range } from "@codemirror/state";
import { Decoration, EditorView, gutter, GutterMarker, WidgetType, type DecorationSet } from "@codemirror/view";
import { hex } from "../../isa/hex.js";
import type { LineCode } from "../../language/code.js";
import type { Problem } from "../../language/problems.js";
import { grouped } from "../../program/diagnostic.js";
import { elementOf, Paragraph } from "../controls/prose.js";
import type { Listed } from "../state/breakpoints.js";

/** All by line number. */
export interface Marks {
  readonly breakpoints: readonly Listed[];
  readonly current: number | undefined;
  /** Undefined hides the column. */
  readonly code: ReadonlyMap<number, LineCode> | undefined;
  readonly heat: { readonly counts: ReadonlyMap<number, number>; readonly most: number } | undefined;
  /** Faults and findings, which are spelt out under their lines. */
  readonly notes: readonly Problem[];
}

const NO_MARKS: Marks = { breakpoints: [], current: undefined, code: undefined, heat: undefined, notes: [] };

export const setMarks = StateEffect.define<Marks>();

const marks = StateField.define<Marks>({
  create: () => NO_MARKS,
  update: (old, { effects }) => effects.findLast((effect) => effect.is(setMarks))?.value ?? old,
});

class Marker extends GutterMarker {
  constructor(
    private readonly className: string,
    private readonly text = "",
    private readonly title = "",
    private readonly warmth = 0,
  ) {
    super();
  }

  override eq(other: Marker): boolean {
    return (
      other.className === this.className &&
      other.text === this.text &&
      other.title === this.title &&
      other.warmth === this.warmth
    );
  }

  override toDOM(): Node {
    const element = Object.assign(document.createElement("div"), {
      className: this.className,
      textContent: this.text,
      title: this.title,
    });
    element.style.setProperty("--warmth", String(this.warmth));
    return element;
  }
}

class Note extends WidgetType {
  constructor(private readonly problem: Problem) {
    super();
  }

  override eq(other: Note): boolean {
    return other.problem === this.problem;
  }

  override toDOM(): HTMLElement {
    const { severity, message } = this.problem;
    return elementOf(`line-note ${severity}`, <Paragraph text={message} />);
  }
}

function decorate(state: EditorState): DecorationSet {
  const { current, notes } = state.field(marks);
  const { doc } = state;
  const ranges: Range<Decoration>[] = [];
  if (current !== undefined && current <= doc.lines)
    ranges.push(Decoration.line({ class: "current-line" }).range(doc.line(current).from));
  for (const note of notes) {
    const { line } = note.range!;
    if (line > doc.lines) continue;
    // It hangs from the next line. CodeMirror loses a line break after a block when it reads the text back from the page.
    const [position, side] = line < doc.lines ? [doc.line(line + 1).from, -1] : [doc.length, 1];
    ranges.push(Decoration.widget({ widget: new Note(note), block: true, side }).range(position));
  }
  return Decoration.set(ranges, true);
}

function column(
  name: string,
  markerFor: (marks: Marks, line: number) => Marker | undefined,
  onClick?: (line: number) => void,
): Extension {
  return gutter({
    class: `${name}-gutter`,
    renderEmptyElements: onClick !== undefined,
    lineMarker: ({ state }, { from }) => markerFor(state.field(marks), state.doc.lineAt(from).number) ?? null,
    lineMarkerChange: ({ startState, state }) => startState.field(marks) !== state.field(marks),
    domEventHandlers: {
      mousedown: ({ state }, { from }) => (onClick?.(state.doc.lineAt(from).number), onClick !== undefined),
    },
  });
}

export function breakpointColumn(toggle: (line: number) => void): Extension {
  const markerFor = ({ breakpoints }: Marks, line: number): Marker | undefined => {
    const here = breakpoints.filter(({ place }) => place?.line === line);
    const dot = here.find(({ isActive }) => isActive) ?? here[0];
    if (!dot) return undefined;
    const { isActive, plan } = dot;
    const { isTemporary, condition } = plan;
    const kinds = [!isActive && "inactive", isTemporary && "temporary", condition && "conditional"].filter(Boolean);
    const title = `${isTemporary ? "Temporary breakpoint" : "Breakpoint"}${condition ? ` if ${condition}` : ""}`;
    return new Marker(
      ["breakpoint", ...kinds].join(" "),
      "",
      isActive ? title : `${title}: off, or with no code to stop`,
    );
  };
  return column("breakpoint", markerFor, toggle);
}

function codeMarker({ code }: Marks, line: number): Marker | undefined {
  const { address, words } = code?.get(line) ?? {};
  if (address === undefined || !words) return undefined;
  const more = words.length > 1 ? `+${words.length - 1}` : "";
  const all = words.slice(0, 20).map((word, i) => `${hex(address + 4 * i)}  ${hex(word)}`);
  return new Marker("line-code", `${hex(address)} ${hex(words[0]!)} ${more.padEnd(2)}`, all.join("\n"));
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

function heatMarker({ heat }: Marks, line: number): Marker | undefined {
  const count = heat?.counts.get(line);
  if (!heat || count === undefined) return undefined;
  const warmth = Math.log1p(count) / Math.log1p(Math.max(1, heat.most));
  return new Marker("heat", COMPACT.format(count), `Times run: ${grouped(count)}`, warmth);
}

export const MARKS: Extension = [
  marks,
  EditorView.decorations.compute([marks, "doc"], decorate),
  column("heat", heatMarker),
  column("code", codeMarker),
];
