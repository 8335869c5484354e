// A request's handler, with the check of its arguments.
import * as v from "valibot";
import { Complaint } from "../../program/complaint.js";
import type { DapDebuggee } from "./debuggee.js";

export interface Responder {
  /** For a handler whose events must follow its response. Any other just returns the body. */
  succeed(body?: object): void;
  fail(message: string): void;
}

export type Handler = (debuggee: DapDebuggee, given: unknown, reply: Responder) => object | Promise<void> | void;
export type Handlers = Readonly<Record<string, Handler>>;

type Arguments<Entries extends v.ObjectEntries> = v.InferOutput<v.LooseObjectSchema<Entries, undefined>>;

export const COUNT = v.pipe(v.number(), v.safeInteger(), v.minValue(0));
export const OFFSET = v.optional(v.pipe(v.number(), v.safeInteger()), 0);
export const TEXT = v.optional(v.string());
export const FLAG = v.optional(v.boolean());
export const ADDRESS = v.pipe(
  v.string(),
  v.regex(/^(?:0x[\da-f]{1,16}|\d{1,10})$/i),
  v.transform(Number),
  v.maxValue(0xffff_ffff),
);

export function checked<Entries extends v.ObjectEntries>(entries: Entries, given: unknown): Arguments<Entries> {
  const result = v.safeParse(v.looseObject(entries), given ?? {}, { abortEarly: true });
  if (result.success) return result.output;
  const [issue] = result.issues;
  const name = v.getDotPath(issue) ?? "arguments";
  const expected = issue.kind === "schema" ? `: it should be ${issue.expected}` : "";
  throw new Complaint(issue.input === undefined ? `"${name}" is missing` : `"${name}" is not valid${expected}`);
}

export function handler<Entries extends v.ObjectEntries>(
  entries: Entries,
  handle: (debuggee: DapDebuggee, args: Arguments<Entries>, reply: Responder) => ReturnType<Handler>,
): Handler {
  return (debuggee, given, reply) => handle(debuggee, checked(entries, given), reply);
}
