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
import type { JSX } from "preact";
import { hex } from "../../isa/hex.js";
import { FLOAT } from "../../isa/registers.js";
import type { Definition } from "../../language/names.js";
import type { Explanation } from "../../models/explain/explain.js";
import { BitFields, elementOf, Paragraph, Prose } from "../controls/prose.js";
import { askLanguage } from "../state/analysis.js";
import { freshState } from "../state/run.js";
import { goTo } from "../state/view.js";
import { cursorAt, offsetsOf } from "./cursors.js";

const MOST_FORMS = 3;

export function goToDefinition({ state: { doc } }: EditorView, position: number): true {
  const cursor = cursorAt(doc, position);
  void askLanguage((language, build) => language.definitions(build, cursor)).then((found) => {
    if (found?.[0]) goTo({ path: found[0].path, line: found[0].line });
  });
  return true;
}

function Defined({ definition: { text, kind, range, address, override } }: { definition: Definition }): JSX.Element {
  return (
    <>
      {range && <pre>{text.replace(/\s+/g, " ")}</pre>}
      <p class="faint">
        A {kind}
        {address !== undefined && ` at ${hex(address)}`}
        {override !== undefined && ` that the settings make ${override}`}
        {range ? `, from ${range.path}:${range.line}. F2 or Ctrl+click goes there.` : "."}
      </p>
    </>
  );
}

function Explained({ explanation, slot = FLOAT }: { explanation: Explanation; slot: number | undefined }): JSX.Element {
  const { kind, title, summary, notes, forms, words } = explanation;
  const value = slot < FLOAT ? freshState.peek()?.registers[slot] : undefined;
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
      {forms.length === 0 && <Paragraph text={summary} />}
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
      {kind === "syscall" && <Paragraph class="faint" text={notes[0]!} />}
      {words.map(({ instruction, word, fields }) => (
        <div class="word">
          <p>
            <code>{instruction}</code>
            <code class="faint">{hex(word)}</code>
          </p>
          <BitFields fields={fields} />
        </div>
      ))}
    </>
  );
}

async function tooltipAt({ state: { doc } }: EditorView, position: number): Promise<Tooltip | null> {
  const cursor = cursorAt(doc, position);
  const { hover, explanation } = (await askLanguage((language, build) => language.hover(build, cursor))) ?? {};
  const slot = hover?.kind === "register" ? hover.slot : undefined;
  const explained = explanation && <Explained explanation={explanation} slot={slot} />;
  const help = hover?.kind === "name" ? <Defined definition={hover.definition} /> : explained;
  if (!hover || !help) return null;
  const { from, to } = offsetsOf(doc, hover.range);
  return { pos: from, end: to, create: () => ({ dom: elementOf("help", help) }) };
}

export const HELP_ON_HOVER: Extension = [
  hoverTooltip(tooltipAt, { hideOnChange: true }),
  keymap.of([{ key: "Escape", run: (view) => (view.dispatch({ effects: closeHoverTooltips }), false) }]),
];

export function showHelp(view: EditorView): boolean {
  activateHover(view, view.state.selection.main.head, 1, { until: ({ selection }) => selection !== undefined });
  return true;
}
