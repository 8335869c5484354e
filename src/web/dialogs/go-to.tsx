import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Definition } from "../../language/names.js";
import { VERBATIM } from "../controls/fields.js";
import { Modal, submitting } from "../controls/modal.js";
import { nameOf } from "../formats/files.js";
import type { FileLine } from "../formats/project.js";
import { analysis, askLanguage } from "../state/analysis.js";
import { files, shownFile } from "../state/project.js";
import { goTo } from "../state/view.js";

const MOST_SHOWN = 50;

interface Target extends FileLine {
  readonly name: string;
  readonly kind: string;
}

function targetsFor(typed: string, definitions: readonly Definition[]): Target[] {
  const wanted = typed.trim().toLowerCase();
  if (/^[1-9]\d*$/.test(wanted))
    return [{ name: `Line ${wanted}`, kind: "", path: shownFile.value.path, line: Number(wanted) }];
  const all = [
    ...definitions.map(({ name, kind, range }) => ({ name, kind, path: range!.path, line: range!.line })),
    ...files.value.map(({ path }) => ({ name: nameOf(path), kind: "file", path, line: 1 })),
  ];
  const rank = ({ name, kind }: Target): number => {
    if (wanted === "") return Number(kind !== "label");
    return name.toLowerCase() === wanted ? 0 : name.toLowerCase().startsWith(wanted) ? 1 : 2;
  };
  return all
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .toSorted((a, b) => rank(a) - rank(b))
    .slice(0, MOST_SHOWN);
}

export function GoTo({ onClose }: { onClose: () => void }): JSX.Element {
  const [typed, chosen] = [useSignal(""), useSignal(0)];
  const others = useSignal<readonly Definition[]>([]);
  const targets = targetsFor(typed.value, [...(analysis.value?.definitions ?? []), ...others.value]);
  useLayoutEffect(() => {
    void askLanguage((language, build) => language.otherDefinitions(build)).then(
      (found = []) => (others.value = found),
    );
  }, []);
  useLayoutEffect(
    () => document.getElementById(`target-${chosen.value}`)?.scrollIntoView({ block: "nearest" }),
    [chosen.value],
  );
  const go = (target: Target | undefined): void => {
    if (!target) return;
    onClose();
    // The editor can take the focus only once the dialog has gone.
    requestAnimationFrame(() => goTo({ path: target.path, line: target.line }));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    chosen.value = (chosen.value + targets.length + (event.key === "ArrowDown" ? 1 : -1)) % Math.max(1, targets.length);
  };
  return (
    <Modal title="Go to" kind="go-to" onClose={onClose}>
      <form onSubmit={submitting(() => go(targets[chosen.value]))}>
        <input
          {...VERBATIM}
          role="combobox"
          aria-label="Label, file or line"
          aria-expanded
          aria-controls="targets"
          aria-activedescendant={`target-${chosen.value}`}
          placeholder="A label, a file or a line number"
          onKeyDown={onKeyDown}
          onInput={({ currentTarget }) => ([typed.value, chosen.value] = [currentTarget.value, 0])}
        />
      </form>
      <ul id="targets" role="listbox" aria-label="Places" tabIndex={-1}>
        {targets.map((target, i) => (
          <li id={`target-${i}`} role="option" aria-selected={i === chosen.value} onClick={() => go(target)}>
            <code>{target.name}</code>
            <span class="faint">{target.kind}</span>
            <span class="faint end clipped">
              {target.path}
              {target.kind !== "file" && `:${target.line}`}
            </span>
          </li>
        ))}
        {targets.length === 0 && (
          <li class="faint" role="presentation">
            Nothing has that name.
          </li>
        )}
      </ul>
    </Modal>
  );
}
