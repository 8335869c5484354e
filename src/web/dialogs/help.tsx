import type { JSX } from "preact";
import manifest from "../../../package.json" with { type: "json" };
import { Modal } from "../controls/modal.js";
import { EDITOR_KEYS } from "../editor/setup.js";
import { ACTIONS, keyText, type Action } from "../state/actions.js";

export function Help({ onClose }: { onClose: () => void }): JSX.Element {
  const rows = [...Object.values<Action>(ACTIONS).map(({ label, keys }) => [label, ...keys]), ...EDITOR_KEYS];
  return (
    <Modal title="Help" kind="shortcuts" onClose={onClose}>
      <ul>
        <li>Click beside a line’s number to set a breakpoint, and hover over a word to have it explained.</li>
        <li>Click any register or word of memory to see which instructions gave it its value.</li>
        <li>The whole run is kept. Step back, or drag the timeline at the foot of the page.</li>
        <li>Your work is saved in this browser as you type. Drop files on the page to open them.</li>
      </ul>
      <dl>
        {rows.map(([label, ...keys]) => (
          <div>
            <dt>{label}</dt>
            <dd>
              {keys.map((each) => (
                <kbd>{keyText(each)}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
      <footer>
        <span class="faint">
          mips-run {manifest.version} ·{" "}
          <a href="licences.txt" target="_blank">
            Licences
          </a>
        </span>
        <button type="button" class="primary" onClick={onClose}>
          Done
        </button>
      </footer>
    </Modal>
  );
}
