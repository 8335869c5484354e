// What a word means: on hover, or at a key.
import type { Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  hoverTooltip,
  keymap,
  type EditorView,
  type Tooltip,
} from "@codemirror/view";
import type { ComponentChild, JSX } from "preact";
import { folderOf, normalize } from "../../assembler/files/paths.js";
import { formsNamed } from "../../assembler/forms/table.js";
import { hex } from "../../isa/hex.js";
import { FLOAT, looseRegisterSlot } from "../../isa/registers.js";
import type { Explanation } from "../../models/explain/explain.js";
import { elementOf, Prose } from "../controls/prose.js";
import { analysis, build } from "../state/analysis.js";
import { settings, shownFile } from "../state/project.js";
import { isStale, state } from "../state/run.js";
import { goTo } from "../state/view.js";
import { assistant } from "../state/workers.js";
import type { Definition } from "../worker/analysis.js";
import { WORD } from "./language.js";

const MOST_FORMS = 3;
const MOST_LINES_ABOVE = 8;

interface Word {
  readonly text: string;
  readonly from: number;
  readonly line: number;
}

function wordAt({ state: { doc } }: EditorView, position: number): Word | undefined {
  const { text, from, number } = doc.lineAt(position);
  // Strings and comments are matched too, so that the words in them are not.
  for (const found of text.matchAll(new RegExp(`"(?:[^"\\\\]|\\\\.)*"?|'.'|#.*|(${WORD.source})`, "gu"))) {
    const start = from + found.index;
    if (found[1] && start <= position && position <= start + found[1].length)
      return { text: found[1], from: start, line: number };
  }
  return undefined;
}

/** The file's own, before another's. */
function definitionOf(name: string): Definition | undefined {
  const named = analysis.peek()?.definitions.filter((each) => each.name === name) ?? [];
  return named.find(({ path }) => path === shownFile.peek().path) ?? named[0];
}

export function goToDefinition(view: EditorView, position: number): boolean {
  const included = /^\s*\.include\s+"(.+?)"/.exec(view.state.doc.lineAt(position).text)?.[1];
  const place = included
    ? { path: normalize(folderOf(shownFile.peek().path) + included), line: 1 }
    : definitionOf(wordAt(view, position)?.text ?? "");
  if (place) goTo({ path: place.path, line: place.line });
  return place !== undefined;
}

/** The number that the nearest `li $v0` above a line loads. */
function serviceAbove({ state: { doc } }: EditorView, line: number): string | undefined {
  for (let at = line - 1; at >= Math.max(1, line - MOST_LINES_ABOVE); at--) {
    const value = /^[^#]*\bli\s+\$v0[\s,]+(\w+)/.exec(doc.line(at).text)?.[1];
    if (value) return /^\S+[\s,]+\S+[\s,]+(\d+)/.exec(definitionOf(value)?.text ?? "")?.[1] ?? value;
  }
  return undefined;
}

function Defined({ definition: { text, kind, path, line, address } }: { definition: Definition }): JSX.Element {
  return (
    <>
      <pre>{text.replace(/\s+/g, " ")}</pre>
      <p class="faint">
        A {kind}
        {address !== undefined && ` at ${hex(address)}`}, from {path}:{line}. F2 or Ctrl+click goes there.
      </p>
    </>
  );
}

function Explained({ explanation, text }: { explanation: Explanation; text: string }): JSX.Element {
  const { kind, title, summary, notes, forms, words } = explanation;
  const slot = looseRegisterSlot(text) ?? FLOAT;
  const value = slot < FLOAT && !isStale.peek() ? state.peek()?.registers[slot] : undefined;
  return (
    <>
      <p>
        <strong>
          <code>{title}</code>
        </strong>{" "}
        {value === undefined ? (
          <span class="faint">{kind}</span>
        ) : (
          <code>
            = {value} = {hex(value)}
          </code>
        )}
      </p>
      {forms.length === 0 && (
        <p>
          <Prose text={summary} />
        </p>
      )}
      {forms.length > 0 && (
        <dl>
          {forms.slice(0, MOST_FORMS).map((form) => (
            <>
              <dt>
                <code>
                  {form.name} {form.syntax}
                </code>
              </dt>
              <dd>
                <Prose text={form.summary} />
              </dd>
            </>
          ))}
        </dl>
      )}
      {kind === "syscall" && (
        <p class="faint">
          <Prose text={notes[0]!} />
        </p>
      )}
      {words.map(({ instruction, word, fields }) => (
        <div class="word">
          <p>
            <code>{instruction}</code>
            <code class="faint">{hex(word)}</code>
          </p>
          <div class="bit-fields">
            {fields.map(({ name, bits, meaning }) => (
              <span title={meaning} style={{ flexGrow: bits.length }}>
                <code>{bits}</code>
                {name}
              </span>
            ))}
          </div>
        </div>
      ))}
    </>
  );
}

async function helpFor(view: EditorView, { text, line }: Word): Promise<ComponentChild> {
  const definition = definitionOf(text);
  if (definition) return <Defined definition={definition} />;
  if (!formsNamed(text) && !/^[$.]/.test(text)) return undefined;
  const found = analysis.peek();
  const code = found?.of === build.peek() ? found.code.get(shownFile.peek().path)?.get(line) : undefined;
  const ask = (about: string): Promise<Explanation | undefined> => assistant.helpOn(about, settings.peek().isa, code);
  const service = text.toLowerCase() === "syscall" ? serviceAbove(view, line) : undefined;
  const explanation = (service && (await ask(`syscall ${service}`))) || (await ask(text));
  return explanation && <Explained explanation={explanation} text={text} />;
}

async function tooltipAt(view: EditorView, position: number): Promise<Tooltip | null> {
  const word = wordAt(view, position);
  const help = word && (await helpFor(view, word));
  if (!word || !help) return null;
  return { pos: word.from, end: word.from + word.text.length, create: () => ({ dom: elementOf("help", help) }) };
}

export const HELP_ON_HOVER: Extension = [
  hoverTooltip(tooltipAt, { hideOnChange: true }),
  keymap.of([{ key: "Escape", run: (view) => (view.dispatch({ effects: closeHoverTooltips }), false) }]),
];

export function showHelp(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: ({ selection }) => selection !== undefined });
  return true;
}
