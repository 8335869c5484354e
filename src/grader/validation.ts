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
import { flag, flattened, isRecord, listOfEach, recordOf, requireFit, shape, text, type Fields } from "./rules.js";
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

/** Checks an object, and gives the plain copy of it that the grader is to work with. */
type Reading<T> = (given: unknown, name: string, isPath?: boolean) => T;

function readingOf<T>(fields: Fields, required?: readonly string[]): Reading<T>;
function readingOf(fields: Fields, required?: readonly string[]): Reading<unknown> {
  const schema = shape(fields, required);
  return (given, name, isPath) => {
    const copy = isRecord(given) ? flattened(given, fields) : given;
    requireFit(schema, copy, name, isPath);
    return copy;
  };
}

const readSuiteFields = readingOf<Suite>(SUITE, ["version", "cases"]);
const readCaseFields = readingOf<Case>(CASE, ["name"]);
export const readGiven = readingOf<Given>(GIVEN);
export const readStart = readingOf<Pick<Given, "arguments" | "files">>(START);
export const readExpected = readingOf<Expected>(EXPECTED);

/** The fields of an object that `reference` gives. They are checked once the case's own are with them. */
export function fieldsInAnswer(answer: object): object {
  const fields = flattened(answer, EXPECTED, ["returns", "output", ...Object.keys(AFTER)]);
  // A method `status()` is a helper, unless there is nothing else: an answer with no field would pass every program.
  return Object.keys(fields).length > 0 ? fields : flattened(answer, EXPECTED);
}

export function readSuite(given: unknown): Suite {
  if (isRecord(given) && Number(given.version) > SUITE_VERSION)
    throw new Complaint(
      `the suite has version ${Number(given.version)}, and this mips-run reads ${SUITE_VERSION}`,
      "Install a newer mips-run.",
    );
  const suite = readSuiteFields(given, "suite", true);
  if (suite.cases.length === 0) throw new Complaint("the suite has no cases");
  requireSettings(suite, suite, "the suite");
  return { ...suite, cases: Array.from(suite.cases, (each, i) => readCase(each, suite, `suite.cases[${i}]`)) };
}

function readCase(given: Case, suite: Suite, where: string): Case {
  const fields = readCaseFields(given, where, true);
  // A class's method `display` is a helper if it takes no x and y, and there is no bitmap to paint.
  const isMethod = typeof fields.display === "function" && !Object.hasOwn(given, "display");
  const isHelper = isMethod && fields.display.length < 2 && (fields.bitmap ?? suite.bitmap) === undefined;
  const each = {
    ...fields,
    display: isHelper ? undefined : fields.display,
    after: fields.after && flattened(fields.after, AFTER),
  };
  requireCase(each, suite);
  return each;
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

function requireCase(each: Case, suite: Suite): void {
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
  requireGame(each, suite, named);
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

export const requireText = (given: unknown, where: string): void => requireFit(text, given, where);
export const requireWords = (given: unknown, where: string): void => requireFit(words, given, where);

export const requirePlace = (given: unknown, method: string): void =>
  requireFit(place, given, `the first argument of ${quote(method)}`);
export const requireSize = (given: unknown, method: string): void =>
  requireFit(v.custom(isSize, `the number of ${method}`), given, `the second argument of ${quote(method)}`);
