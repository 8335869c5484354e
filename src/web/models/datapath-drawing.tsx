// A figure of the datapath, with its notes, and the explanation of the part that is pointed at or chosen by the keys.
import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import type { Figure } from "../../report/datapath/figure.js";
import { figureSvg } from "../../report/datapath/svg.js";
import { theme } from "../state/preferences.js";

const MOVES: Readonly<Record<string, number>> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export function Drawing({ figure }: { figure: Figure }): JSX.Element {
  const chosen = useSignal<string | undefined>(undefined);
  const parts = figure.parts.toSorted((a, b) => a.box[0] - b.box[0] || a.box[1] - b.box[1]);
  const at = parts.findIndex(({ name }) => name === chosen.value);
  const part = parts[at];

  const onKeyDown = (event: KeyboardEvent): void => {
    const by = MOVES[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    chosen.value = parts.at(at < 0 ? 0 : (at + by) % parts.length)!.name;
  };
  const point = ({ target }: PointerEvent): void => {
    chosen.value = target instanceof SVGElement ? target.dataset["part"] : undefined;
  };
  return (
    <div class="datapath">
      <p class="heading clipped">
        <code>{figure.title}</code> <span class="faint">{figure.subtitle}</span>
      </p>
      <div
        class="drawing"
        tabIndex={0}
        role="application"
        aria-label="The datapath. The arrow keys go from part to part."
        onKeyDown={onKeyDown}
        onFocus={() => (chosen.value ??= parts[0]!.name)}
        onBlur={() => (chosen.value = undefined)}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && (chosen.value = undefined)}
        // `markup` has escaped every text in it.
        dangerouslySetInnerHTML={{ __html: figureSvg(figure, theme.value, part?.name).source }}
      />
      <div class="notes" aria-live="polite">
        {part ? (
          <p>
            <strong>{part.name}.</strong> {part.explanation}
          </p>
        ) : figure.notes.length > 0 ? (
          figure.notes.map((note) => <p>{note}</p>)
        ) : (
          <p class="faint">
            Thick wires are in use, and dashed ones are control signals. Point at a part to have it explained.
          </p>
        )}
      </div>
    </div>
  );
}
