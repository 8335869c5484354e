import type { JSX } from "preact";
import { isAssemblyFile } from "../../assembler/files/paths.js";
import { CHECKS, isCheckName } from "../../checks/names.js";
import { Choice, Entry, Tick, type Options } from "../controls/fields.js";
import { Modal } from "../controls/modal.js";
import { nameOf } from "../formats/files.js";
import type { Settings as Chosen } from "../formats/project.js";
import { prefer, preferences, TEXT_SIZES, type Preferences } from "../state/preferences.js";
import { configure, files, project, settings } from "../state/project.js";
import { state } from "../state/run.js";

const DEFINITION = /^([^\s=\d][^\s=]*)=(.+)$/;

/** Quotes keep spaces together. */
function wordsOf(text: string): string[] {
  return (text.match(/(?:[^\s"]|"[^"]*")+/g) ?? []).map((word) => word.replaceAll('"', ""));
}

function textOf(words: readonly string[]): string {
  return words.map((word) => (/^\S+$/.test(word) ? word : `"${word}"`)).join(" ");
}

function set(change: Partial<Chosen>): void {
  configure({ settings: { ...settings.peek(), ...change } });
}

function Assembling(): JSX.Element {
  const { dialect, isa, layout, defines, delaySlots } = settings.value;
  const entries = project.value.entries.join("\n");
  const sources = files.value.map(({ path }) => path).filter((path) => isAssemblyFile(nameOf(path)));
  const choices: Options<string> = [...new Set([...sources, "./", entries])].map((each) => [
    each,
    each === "./" ? "All files in the top folder" : each.replaceAll("\n", ", "),
  ]);
  return (
    <fieldset>
      <legend>Assembling</legend>
      <Choice
        label="Program"
        value={entries}
        options={choices}
        onChange={(chosen) => configure({ entries: chosen.split("\n") })}
      />
      <Choice<Chosen["dialect"]>
        label="Dialect"
        value={dialect}
        options={[
          ["default", "MARS and SPIM"],
          ["mars", "Only what MARS 4.5 takes"],
        ]}
        onChange={(chosen) => set({ dialect: chosen })}
      />
      <Choice<Chosen["isa"]>
        label="Processor"
        value={isa}
        options={[
          ["mips32", "MIPS32, as in MARS"],
          ["r2000", "The real R2000"],
        ]}
        onChange={(chosen) => set({ isa: chosen })}
      />
      <Choice<Chosen["layout"]>
        label="Memory"
        value={layout}
        options={[
          ["Default", "Default"],
          ["CompactDataAtZero", "Compact, data at 0"],
          ["CompactTextAtZero", "Compact, text at 0"],
        ]}
        onChange={(chosen) => set({ layout: chosen })}
      />
      <Entry
        label="Constants"
        placeholder="SIZE=10 DEBUG=1"
        value={textOf(Object.entries(defines).map((pair) => pair.join("=")))}
        complaint={(text) =>
          wordsOf(text).every((word) => DEFINITION.test(word)) ? undefined : "Write each like SIZE=10."
        }
        onChange={(text) =>
          set({ defines: Object.fromEntries(wordsOf(text).map((word) => DEFINITION.exec(word)!.slice(1))) })
        }
      />
      <Tick label="Branch delay slots" value={delaySlots} onChange={(chosen) => set({ delaySlots: chosen })} />
    </fieldset>
  );
}

function Running(): JSX.Element {
  const { seed, arguments: words, input, check, skippedChecks, selfModifying } = settings.value;
  const data = files.value.filter(({ path }) => !isAssemblyFile(nameOf(path)));
  return (
    <fieldset>
      <legend>Running</legend>
      <Entry
        label="Random seed"
        placeholder={state.value ? `New each run; now ${state.value.seed}` : "New each run"}
        value={seed}
        complaint={(text) => (/^(?:-?\d+)?$/.test(text) ? undefined : "A whole number, or nothing.")}
        onChange={(chosen) => set({ seed: chosen })}
      />
      <Entry label="Arguments" value={textOf(words)} onChange={(text) => set({ arguments: wordsOf(text) })} />
      <Choice
        label="Input"
        value={input}
        options={[["", "The keyboard"], ...data.map(({ path }) => [path, path] as const)]}
        onChange={(chosen) => set({ input: chosen })}
      />
      <Tick label="Check for mistakes while running" value={check} onChange={(chosen) => set({ check: chosen })} />
      {check && (
        <Entry
          label="But skip"
          placeholder="The names of checks"
          value={skippedChecks.join(" ")}
          onChange={(text) => set({ skippedChecks: wordsOf(text) })}
          complaint={(text) =>
            wordsOf(text).every(isCheckName) ? undefined : `The checks are ${Object.keys(CHECKS).join(", ")}.`
          }
        />
      )}
      <Tick label="Self-modifying code" value={selfModifying} onChange={(chosen) => set({ selfModifying: chosen })} />
    </fieldset>
  );
}

export function Settings({ onClose }: { onClose: () => void }): JSX.Element {
  const { theme, textSize } = preferences.value;
  return (
    <Modal title="Settings" kind="settings" onClose={onClose}>
      <Assembling />
      <Running />
      <fieldset>
        <legend>This browser</legend>
        <Choice<Preferences["theme"]>
          label="Theme"
          value={theme}
          options={[
            ["system", "As the system"],
            ["light", "Light"],
            ["dark", "Dark"],
          ]}
          onChange={(chosen) => prefer({ theme: chosen })}
        />
        <Choice
          label="Size of code"
          value={textSize}
          options={TEXT_SIZES.map((size) => [size, `${size} px`] as const)}
          onChange={(chosen) => prefer({ textSize: chosen })}
        />
      </fieldset>
      <footer>
        <button type="button" class="primary" onClick={onClose}>
          Done
        </button>
      </footer>
    </Modal>
  );
}
