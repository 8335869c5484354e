// The parts from which validation.ts makes its valibot schemas, and the wording of what they find.
import * as v from "valibot";
import { closest, didYouMean } from "../assembler/suggest.js";
import { Complaint } from "../program/complaint.js";
import { listOf, quote } from "../program/diagnostic.js";

export function shown(value: unknown): string {
  if (typeof value === "bigint") return quote(`${value}n`);
  if (value instanceof Promise) return "a promise";
  if (typeof value === "function") return "a function";
  if (value instanceof Map) return "a Map";
  if (value instanceof Error) return quote(String(value));
  try {
    return quote(typeof value === "number" ? String(value) : (JSON.stringify(value) ?? typeof value));
  } catch {
    return "too deep to show";
  }
}

/** Not a list, a promise or a Map, whose contents would be passed over. */
export const isRecord = (value: unknown): value is Record<string, unknown> =>
  / (?:Object|Module)]/.test(Object.prototype.toString.call(value));

const anObject = v.custom<Record<string, unknown>>(isRecord, "an object");

export const text = v.string("text");
export const flag = v.boolean("true or false");

export const listOfEach = (each: v.GenericSchema): v.GenericSchema => v.array(each, "a list");

/** valibot's `record` passes over some keys, such as `constructor`, which a label or a file may have. */
export function recordOf(each: v.GenericSchema, key: v.GenericSchema<string> = v.string()): v.GenericSchema {
  const asMap = v.transform((record: Record<string, unknown>) => new Map(Object.entries(record)));
  return v.pipe(anObject, asMap, v.map(key, each));
}

export type Fields = Readonly<Record<string, v.GenericSchema>>;

/** What a case gives or expects. A method of such a name with no parameters more likely lacks its `get` than is a helper. */
const LIKELY_GETTERS = "args registers memory input arguments files returns output status after".split(" ");

/**
 * A plain copy, with those of the fields that it inherits. An inherited method is left out unless its field takes a
 * function: `verify` is a field, and `check` only a helper of the class.
 */
export function flattened(object: object, fields: Fields, likelyGetters = LIKELY_GETTERS): Record<string, unknown> {
  const own = Object.keys(object);
  const inherited = Object.entries(fields).flatMap(([name, schema]) => {
    const member: unknown = own.includes(name) ? undefined : Reflect.get(object, name);
    if (typeof member !== "function") return member === undefined ? [] : [[name, member]];
    const isField = (member.length === 0 && likelyGetters.includes(name)) || v.is(schema, member);
    // Functions are told apart by their source, which a bound one would hide.
    return isField ? [[name, Object.assign(member.bind(object), { toString: () => String(member) })]] : [];
  });
  return { ...Object.fromEntries(inherited), ...object };
}

/** An object with no other fields than these. Its own message is the hint for a field that it does not know. */
export function shape(fields: Fields, required: readonly string[] = []): v.GenericSchema {
  const names = Object.keys(fields);
  const entries = names.map((name) => [name, required.includes(name) ? fields[name] : v.optional(fields[name]!)]);
  const hint = ({ input }: v.StrictObjectIssue): string =>
    didYouMean(closest(String(input), names)) ?? `It may have ${listOf(names, "and")}.`;
  const flat = v.transform((object: Record<string, unknown>) => flattened(object, fields));
  return v.pipe(anObject, flat, v.strictObject(Object.fromEntries(entries), hint));
}

const isStrayField = ({ type, expected }: v.GenericIssue): boolean => type === "strict_object" && expected === "never";

/**
 * Throws `Complaint`. Each schema's message must follow "must be", as "a list" does. The name is words, such as
 * "what `generate` gives", unless it `isPath`, such as `suite.cases[0]`.
 */
export function requireFit(schema: v.GenericSchema, value: unknown, name: string, isPath = false): void {
  const { issues } = v.safeParse(schema, value);
  if (!issues) return;
  // A misspelt field is often why another is missing.
  const issue = issues.find(isStrayField) ?? issues[0];
  const { input, message, path = [] } = issue;
  const dot = (i: number): string => (i === 0 && !isPath ? " for " : ".");
  const steps = path.map(({ key }, i) => (typeof key === "number" ? `[${key}]` : dot(i) + String(key)));
  const [parent, last] = [name + steps.slice(0, -1).join(""), path.at(-1)];
  const field = quote(String(last?.key));
  if (isStrayField(issue)) throw new Complaint(`${parent} has ${field}, which means nothing here`, message);
  if (input === undefined && last?.type === "object") throw new Complaint(`${parent} needs ${field}`);
  const where = last?.origin === "key" ? `a key of ${parent}` : name + steps.join("");
  const hint = typeof input === "function" ? "If it is a method of a class, write `get` before its name." : undefined;
  throw new Complaint(`${where} must be ${message}, but it is ${shown(input)}`, hint);
}
