// A program with all that is needed to run it. Links and saved work both hold one, so this must stay readable for ever:
// give each new field a default, and raise the versions in link.ts and store.ts, so that older pages leave it alone.
import * as v from "valibot";
import { BRANCH_STAGES } from "../../models/pipeline/pipeline.js";
import { PREDICTORS } from "../../models/predictor.js";
import { LARGEST_SIDE, USUAL_BITMAP, type BitmapSizes } from "../../program/bitmap.js";
import { DEVICE_NAMES } from "../../program/devices.js";
import { choicesOf, entriesOf, type Setting, type Settings as RunSettings } from "../../program/settings.js";

export const CACHE_SETS = [1, 2, 4, 8, 16, 32, 64, 128] as const;
export const CACHE_WAYS = [1, 2, 4, 8, 16] as const;
export const BLOCK_SIZES = [4, 8, 16, 32, 64, 128] as const;

/** Empty for a new one at each run. */
export const SEED = /^(?:-?\d+)?$/;

const path = v.pipe(v.string(), v.nonEmpty());

const FILE = v.union([
  v.object({ path, text: v.string() }),
  v.object({
    path,
    base64: v.pipe(
      v.string(),
      v.regex(/^[\w+/]*={0,2}$/),
      v.check((text) => text.length % 4 === 0),
    ),
  }),
]);

/** Not `v.record`, which leaves out names such as `constructor`. */
const DEFINITIONS = v.custom(
  (given) => given instanceof Object && Object.values(given).every((each) => typeof each === "string"),
);

/** How each kind of setting is stored, and what it is when it was not. */
function stored(setting: Setting): v.GenericSchema {
  switch (setting.kind) {
    case "flag":
      return v.optional(v.boolean(), false);
    case "choice":
      return v.optional(v.picklist(choicesOf(setting)), choicesOf(setting)[0]);
    case "count":
      return v.optional(v.pipe(v.number(), v.safeInteger(), v.minValue(0)));
    case "seed":
      return v.optional(v.pipe(v.string(), v.regex(SEED)), "");
    case "file":
    case "encoding":
    case "bitmap":
      return v.optional(v.string(), "");
    case "words":
    case "checks":
      return v.optional(v.array(v.string()), []);
    case "devices":
      return v.optional(v.array(v.picklist(DEVICE_NAMES)));
    case "definitions":
      return v.optional(DEFINITIONS, {});
  }
}

type Part = Required<Omit<RunSettings<"project">, "seed" | "devices">>;

/** Each has a value, except a count or devices that were not given. An empty `input` means the keyboard. */
export type StoredSettings = {
  [Name in keyof Part]: number extends Part[Name] ? Part[Name] : NonNullable<Part[Name]>;
} & {
  readonly seed: string;
} & Pick<RunSettings, "devices">;

const SETTINGS = v.pipe(
  v.object(Object.fromEntries(entriesOf("project").map(([name, setting]) => [name, stored(setting)]))),
  // It only gives the result its type, which a list of entries cannot.
  v.guard((settings): settings is typeof settings & StoredSettings => typeof settings.seed === "string"),
);

const size = (name: keyof BitmapSizes): v.OptionalSchema<v.GenericSchema<number>, number> =>
  v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(LARGEST_SIDE)), USUAL_BITMAP[name]);

const BITMAP = v.object({
  unitWidth: size("unitWidth"),
  unitHeight: size("unitHeight"),
  width: size("width"),
  height: size("height"),
  /** One of the debugger's expressions. */
  base: v.optional(v.string(), USUAL_BITMAP.base),
});

const CACHE = v.object({
  holds: v.optional(v.picklist(["data", "instructions"]), "data"),
  sets: v.optional(v.picklist(CACHE_SETS), 8),
  ways: v.optional(v.picklist(CACHE_WAYS), 2),
  blockSize: v.optional(v.picklist(BLOCK_SIZES), 16),
  replacement: v.optional(v.picklist(["lru", "fifo", "random"]), "lru"),
  writes: v.optional(v.picklist(["back", "through"]), "back"),
});

const MODELS = v.object({
  forwarding: v.optional(v.boolean(), true),
  branchStage: v.optional(v.picklist(BRANCH_STAGES), "ID"),
  predictor: v.optional(v.picklist(PREDICTORS), "not-taken"),
  cache: v.optional(CACHE, {}),
});

export const PROJECT = v.object({
  name: v.string(),
  files: v.pipe(
    v.array(FILE),
    v.nonEmpty(),
    v.check((files) => new Set(files.map((file) => file.path)).size === files.length),
  ),
  /** What would be named on the command line. A folder ends with a slash. */
  entries: v.array(v.string()),
  settings: v.optional(SETTINGS, {}),
  bitmap: v.optional(BITMAP, {}),
  models: v.optional(MODELS, {}),
});

export type Project = v.InferOutput<typeof PROJECT>;
export type ProjectFile = Project["files"][number];
export type ModelSettings = Project["models"];
export type BitmapSettings = Project["bitmap"];

/** A line of a file, counted from 1. */
export interface FileLine {
  readonly path: string;
  readonly line: number;
}

export function isSameLine(a: FileLine | undefined, b: FileLine | undefined): boolean {
  return a?.path === b?.path && a?.line === b?.line;
}

/** Fills in the defaults. */
export function projectOf(fields: v.InferInput<typeof PROJECT>): Project {
  return v.parse(PROJECT, fields);
}
