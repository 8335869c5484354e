import type { JSX } from "preact";
import { CHECKS, isCheckName } from "../../checks/names.js";
import { DEVICE_NAMES, DEVICE_TITLES, USUAL_DEVICES, type DeviceName } from "../../program/devices.js";
import { countOf } from "../../program/diagnostic.js";
import { entriesOf, type Setting, type SettingName, type Phase } from "../../program/settings.js";
import { Choice, TextField, labelled, optionsOf, Tick, type Options } from "../controls/fields.js";
import { Modal } from "../controls/modal.js";
import { isSourcePath } from "../formats/files.js";
import { SEED } from "../formats/project.js";
import { prefer, preferences, TEXT_SIZES } from "../state/preferences.js";
import { configure, paths, project, settings } from "../state/project.js";
import { state } from "../state/run.js";

const DEFINITION = /^([^\s=\d][^\s=]*)=(.+)$/;

/** Quotes keep spaces together. */
function wordsOf(text: string): string[] {
  return (text.match(/(?:[^\s"]|"[^"]*")+/g) ?? []).map((word) => word.replaceAll('"', ""));
}

function textOf(words: readonly string[]): string {
  return words.map((word) => (/^\S+$/.test(word) ? word : `"${word}"`)).join(" ");
}

/** For each kind of setting that is typed: what its text must be, and the value that the text stands for. */
interface TypedKind {
  readonly example?: string;
  readonly accepts?: (text: string) => boolean;
  readonly advice?: string;
  readonly read: (text: string) => unknown;
}

const WHOLE_NUMBER = "A whole number, or nothing.";
const TYPED_KINDS: Readonly<Record<Exclude<Setting["kind"], "flag" | "choice" | "file" | "devices">, TypedKind>> = {
  encoding: { read: String },
  bitmap: { read: String },
  words: { read: wordsOf },
  count: { accepts: (text) => text === "" || countOf(text) !== undefined, advice: WHOLE_NUMBER, read: countOf },
  seed: { example: "New each run", accepts: (text) => SEED.test(text), advice: WHOLE_NUMBER, read: String },
  checks: {
    example: "The names of checks",
    accepts: (text) => wordsOf(text).every(isCheckName),
    advice: `The checks are ${Object.keys(CHECKS).join(", ")}.`,
    read: wordsOf,
  },
  definitions: {
    example: "SIZE=10 DEBUG=1",
    accepts: (text) => wordsOf(text).every((word) => DEFINITION.test(word)),
    advice: "Write each like SIZE=10.",
    read: (text) => Object.fromEntries(wordsOf(text).map((word) => DEFINITION.exec(word)!.slice(1))),
  },
};

function DeviceChoice({ onChange }: { onChange: (chosen: readonly DeviceName[] | undefined) => void }): JSX.Element {
  const { devices } = settings.value;
  return (
    <>
      <Choice
        label="Devices"
        value={devices ? "chosen" : "used"}
        options={labelled({ used: "Those that the program uses", chosen: "Only those ticked" })}
        onChange={(how) => onChange(how === "chosen" ? USUAL_DEVICES : undefined)}
      />
      {devices &&
        DEVICE_NAMES.map((name) => (
          <Tick
            key={name}
            label={DEVICE_TITLES[name]}
            value={devices.includes(name)}
            onChange={(isOn) =>
              onChange(DEVICE_NAMES.filter((each) => (each === name ? isOn : devices.includes(each))))
            }
          />
        ))}
    </>
  );
}

/** The control that suits the setting's kind. The project's validator has seen to the type of its value. */
function Field({ name, setting }: { name: SettingName; setting: Setting }): JSX.Element {
  const { label = name, kind, choices = {} } = setting;
  const value = settings.value[name] ?? "";
  const set = (chosen: unknown): void => configure({ settings: { ...settings.peek(), [name]: chosen } });
  const text =
    typeof value === "string" || typeof value === "number"
      ? String(value)
      : textOf(Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join("=")));
  if (kind === "flag") return <Tick label={label} value={value === true} onChange={set} />;
  if (kind === "choice") return <Choice label={label} value={text} options={Object.entries(choices)} onChange={set} />;
  if (kind === "devices") return <DeviceChoice onChange={set} />;
  if (kind === "file") {
    const data = paths.value.filter((path) => !isSourcePath(path));
    return <Choice label={label} value={text} options={[["", "The keyboard"], ...optionsOf(data)]} onChange={set} />;
  }
  const { example, accepts, advice, read } = TYPED_KINDS[kind];
  const placeholder = kind === "seed" && state.value ? `${example}; now ${state.value.seed}` : example;
  const complaint = (typed: string): string | undefined => (accepts?.(typed) ? undefined : advice);
  return <TextField {...{ label, placeholder, complaint }} value={text} onChange={(typed) => set(read(typed))} />;
}

function Fields({ stage }: { stage: Phase }): JSX.Element[] {
  return entriesOf("project", stage)
    .filter(([, { needs }]) => !needs || settings.value[needs])
    .map(([name, setting]) => <Field key={name} name={name} setting={setting} />);
}

function ProgramChoice(): JSX.Element {
  const entries = project.value.entries.join("\n");
  const sources = paths.value.filter(isSourcePath);
  const choices: Options<string> = [...new Set([...sources, "./", entries])].map((each) => [
    each,
    each === "./" ? "All files in the top folder" : each.replaceAll("\n", ", "),
  ]);
  const choose = (chosen: string): void => configure({ entries: chosen.split("\n") });
  return <Choice label="Program" value={entries} options={choices} onChange={choose} />;
}

/** If not, the browser goes to the first field that is wrong, and says why. */
function isAllValid(dialog: HTMLElement): boolean {
  return [...dialog.querySelectorAll("input")].every((input) => input.reportValidity());
}

export function SettingsDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const { theme, textSize } = preferences.value;
  return (
    <Modal title="Settings" kind="settings" onClose={onClose}>
      <fieldset>
        <legend>Assembling</legend>
        <ProgramChoice />
        <Fields stage="assembling" />
      </fieldset>
      <fieldset>
        <legend>Running</legend>
        <Fields stage="running" />
        <Fields stage="checking" />
      </fieldset>
      <fieldset>
        <legend>This browser</legend>
        <Choice
          label="Theme"
          value={theme}
          options={labelled({ system: "As the system", light: "Light", dark: "Dark" })}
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
        <button
          type="button"
          class="primary"
          onClick={({ currentTarget }) => isAllValid(currentTarget.closest("dialog")!) && onClose()}
        >
          Done
        </button>
      </footer>
    </Modal>
  );
}
