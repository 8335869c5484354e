// Checks a suite, and what its functions give, so that a teacher's slip is not taken for a student's.
import * as v from "valibot";
import { formsNamed, MNEMONICS } from "../assembler/forms/table.js";
import { closest, didYouMean } from "../assembler/suggest.js";
import { RFE } from "../isa/table.js";
import { CHECKS } from "../checks/names.js";
import { BITMAP_FORM, flawIn, LARGEST_SIDE, parseBitmap } from "../program/bitmap.js";
import { Complaint } from "../program/complaint.js";
import { DEVICE_NAMES } from "../program/devices.js";
import { listOf, quote } from "../program/diagnostic.js";
import { choicesOf, entriesOf, type Setting } from "../program/settings.js";
import { isStackOffset, STACK_OFFSET } from "../runner/call.js";
import { requireGame } from "./game-rules.js";
import { flag, isRecord, listOfEach, recordOf, requireFit, shape, text } from "./rules.js";
import {
  COMPARABLE,
  expectsSomething,
  FUNCTION_NAMES,
  SUITE_VERSION,
  type Case,
  type CaseSettings,
  type Expected,
  type Given,
  type Suite,
} from "./suite.js";
import { isLabel, isRegister, isSize, place, register, result, value, word, words } from "./value-rules.js";

/** A mistake that puts in doubt the marks that the suite has given already. */
export class UnsoundSuite extends Complaint {}

export const NO_WAITING = "The grader does not wait. Use `await` only at the top of the suite's file.";

const count = v.custom((each) => Number.isSafeInteger(each) && Number(each) > 0, "a whole number, 1 or more");
const moment = v.custom((each) => Number.isSafeInteger(each) && Number(each) >= 0, "a whole number, 0 or more");
const amount = v.custom((each) => Number.isFinite(each) && Number(each) >= 0, "a number, 0 or more");
const oneKey = v.custom(
  (each) => typeof each === "string" && /^.$/su.test(each),
  'one character, such as "a" or "\\n"',
);
const code = v.function("a function");
const compared = v.custom(
  (each) => isLabel(each) || isRegister(each),
  `a register, a label, or one of ${listOf(COMPARABLE, "and")}`,
);

function isBitmap(each: unknown): boolean {
  const setup = typeof each === "string" ? parseBitmap(each) : undefined;
  return setup !== undefined && !flawIn(setup);
}

function oneOf(choices: readonly string[]): v.GenericSchema {
  const quoted = choices.map((choice) => `"${choice}"`);
  return v.picklist(choices, listOf(quoted, "or"));
}

function schemaOf(setting: Setting): v.GenericSchema {
  switch (setting.kind) {
    case "flag":
      return flag;
    case "choice":
      return oneOf(choicesOf(setting));
    case "count":
      return count;
    case "seed":
      return v.custom(Number.isSafeInteger, "a whole number");
    case "file":
    case "encoding":
      return text;
    case "bitmap":
      return v.custom(isBitmap, `a display of up to ${LARGEST_SIDE} pixels each way, written as ${BITMAP_FORM}`);
    case "words":
    case "checks":
      return listOfEach(text);
    case "devices":
      return listOfEach(oneOf(DEVICE_NAMES));
    case "definitions":
      return recordOf(v.custom((each) => typeof each === "string" || Number.isFinite(each), "a number or text"));
  }
}

const GIVEN = {
  args: listOfEach(value),
  registers: recordOf(value, register),
  memory: recordOf(value, place),
  input: text,
  arguments: listOfEach(text),
  files: recordOf(text),
};
export const GIVEN_FIELDS = Object.keys(GIVEN);
const AFTER = {
  args: listOfEach(v.nullable(value)),
  registers: recordOf(result, register),
  memory: recordOf(value, place),
  files: recordOf(text),
};
const RESULTS = { returns: result, output: text, status: word };
const SETTINGS = {
  ...Object.fromEntries(entriesOf("suite").map(([name, setting]) => [name, schemaOf(setting)])),
  runs: count,
  turnSteps: count,
  grid: shape({ columns: count, symbols: recordOf(text) }, ["columns"]),
  trim: flag,
  tolerance: amount,
  stackArguments: v.custom((each) => typeof each === "number" && isStackOffset(each), STACK_OFFSET),
  mayExit: flag,
  conventions: flag,
  alsoCheck: listOfEach(v.picklist(Object.keys(CHECKS), "the name of a check")),
  anyOrder: flag,
  forbid: listOfEach(text),
  driver: text,
};
const CASE = {
  name: text,
  points: amount,
  hidden: flag,
  call: v.custom(
    (each) => [each].flat().some(isLabel) && [each].flat().every((name) => typeof name === "string"),
    "a routine's name, or a list of them",
  ),
  names: listOfEach(text),
  ...GIVEN,
  ...RESULTS,
  after: shape(AFTER),
  compare: listOfEach(compared),
  keys: listOfEach(shape({ key: oneKey, at: moment, frame: moment }, ["key"])),
  frames: count,
  milliseconds: count,
  display: v.custom(
    (each) => typeof each === "function" || (typeof each === "string" && /\.png$/i.test(each)),
    "the name of a .png file, or a function",
  ),
  generate: code,
  reference: code,
  verify: code,
  verifyAll: code,
  play: code,
  ...SETTINGS,
};
const version = v.literal(SUITE_VERSION, String(SUITE_VERSION));
const SUITE = { version, name: text, data: text, solution: text, cases: listOfEach(v.unknown()), ...SETTINGS };
const START = { arguments: GIVEN.arguments, files: GIVEN.files };
const EXPECTED = { ...RESULTS, ...AFTER };

const SUITE_SHAPE = shape(SUITE, ["version", "cases"]);
const CASE_SHAPE = shape(CASE, ["name"]);
const GIVEN_SHAPE = shape(GIVEN);
const START_SHAPE = shape(START);
const EXPECTED_SHAPE = shape(EXPECTED);

const FIELDS = { suite: SUITE, case: CASE, given: GIVEN, start: START, after: AFTER, expected: EXPECTED };

/** A copy to spread. `...` alone would lose the fields that it inherits, such as a class's methods. */
export function withInherited<T extends object>(kind: keyof typeof FIELDS, object: T): T {
  const names = Object.keys(FIELDS[kind]).filter((name) => name in object && !Object.hasOwn(object, name));
  const inherited = names.flatMap((name) => {
    const field: unknown = Reflect.get(object, name);
    if (typeof field !== "function") return [[name, field]];
    // Only a case has functions for fields. Any other object's methods are its own helpers.
    return kind === "case" ? [[name, field.bind(object)]] : [];
  });
  return { ...Object.fromEntries(inherited), ...object };
}

export function requireSuite(suite: unknown): asserts suite is Suite {
  if (isRecord(suite) && Number(suite.version) > SUITE_VERSION)
    throw new Complaint(
      `the suite has version ${Number(suite.version)}, and this mips-run reads ${SUITE_VERSION}`,
      "Install a newer mips-run.",
    );
  requireShape(suite);
  if (suite.cases.length === 0) throw new Complaint("the suite has no cases");
  requireSettings(suite, suite, "the suite");
  Array.from(suite.cases).forEach((each, i) => requireCase(each, suite, `suite.cases[${i}]`));
}

function requireShape(suite: unknown): asserts suite is Suite {
  requireFit(SUITE_SHAPE, suite, "suite", true);
}

function requireSettings({ forbid = [], driver }: CaseSettings, { data }: Suite, named: string): void {
  const unknown = forbid.find((name) => !formsNamed(name) && name.toLowerCase() !== RFE.name);
  if (unknown !== undefined)
    throw new Complaint(
      `${named} forbids ${quote(unknown)}, which is no instruction`,
      didYouMean(closest(unknown, MNEMONICS)) ?? 'Give names alone, as in `forbid: ["mul", "div"]`.',
    );
  if (driver !== undefined && data === undefined)
    throw new Complaint(
      `${named} has a \`driver\`, but there is no \`data\``,
      "Name the folder that holds the driver.",
    );
}

function requireCase(each: Case, suite: Suite, where: string): void {
  requireFit(CASE_SHAPE, each, where, true);
  const named = `the case ${quote(each.name)}`;
  const has = (...fields: (keyof Case)[]): boolean => fields.some((field) => each[field] !== undefined);
  requireSettings(each, suite, named);
  for (const name of FUNCTION_NAMES) {
    const kind = Object.prototype.toString.call(Reflect.get(each, name));
    if (kind.includes("Async")) throw new Complaint(`in ${named}: ${quote(name)} is async`, NO_WAITING);
    if (kind.includes("Generator"))
      throw new Complaint(`in ${named}: ${quote(name)} is a generator`, "Take away its `*`.");
  }
  const isAboutSource = has("forbid") && !has("call", "generate", "input", "arguments", "files", "driver");
  if (!expectsSomething(each) && suite.solution === undefined && !isAboutSource)
    throw new Complaint(
      `${named} expects nothing`,
      "Give it `output`, `returns`, `after`, `reference`, `verify` or `play`, or give the suite a `solution`.",
    );
  requireGame(withInherited("case", each), withInherited("suite", suite), named);
  if (has("compare") && (suite.solution === undefined || has("play")))
    throw new Complaint(`${named} has \`compare\`, which needs a \`solution\`, and cannot go with \`play\``);
  if (each.compare?.length === 0) throw new Complaint(`${named} has nothing in \`compare\``);
  const ofCalls = each.compare?.find((name) => ["returns", "args", "memory"].includes(name));
  if (ofCalls && !has("call")) throw new Complaint(`${named} compares ${quote(ofCalls)}, but has no \`call\``);
  if (!has("call") && has("args", "registers", "memory", "returns"))
    throw new Complaint(
      `${named} has values for a routine, but no \`call\` to name it`,
      "What memory holds afterwards goes in `after`.",
    );
  if (has("play") && has("call", "generate", "reference", "verify", "verifyAll", "output", "status", "after", "input"))
    throw new Complaint(
      `${named} has \`play\`, which gives the input and judges the program itself`,
      "Put the rest in a case of its own.",
    );
}

export function requireGiven(given: unknown, where: string): asserts given is Given {
  requireFit(GIVEN_SHAPE, given, where);
}

export function requireStart(given: unknown): void {
  requireFit(START_SHAPE, given, "what `game.start` is given");
}

export const requireText = (given: unknown, where: string): void => requireFit(text, given, where);
export const requireWords = (given: unknown, where: string): void => requireFit(words, given, where);

export const requirePlace = (given: unknown, method: string): void =>
  requireFit(place, given, `the first argument of ${quote(method)}`);
export const requireSize = (given: unknown, method: string): void =>
  requireFit(v.custom(isSize, `the number of ${method}`), given, `the second argument of ${quote(method)}`);

export function requireExpected(expected: unknown, where: string): asserts expected is Expected {
  requireFit(EXPECTED_SHAPE, expected, where);
}
