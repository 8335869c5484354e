// The schemas of values: numbers, reals, pointers and data, and the registers and places that hold them.
import * as v from "valibot";
import { looseRegisterSlot, RA, SP, ZERO } from "../isa/registers.js";
import { dataRangeAt, LAYOUTS, SEGMENT_SIZE } from "../program/layout.js";
import { MOST_NESTED } from "../runner/values.js";
import { isRecord, listOfEach, shape, type Fields } from "./rules.js";

const isWord = (value: unknown): boolean =>
  Number.isInteger(value) && Number(value) >= -(2 ** 31) && Number(value) < 2 ** 32;
const isWords = (value: unknown): boolean => Array.isArray(value) && Array.from(value).every(isWord);
export const isLabel = (value: unknown): boolean =>
  typeof value === "string" && /^[^\s\d(),:][^\s(),:]*$/.test(value) && !/^\$(?:\d+|[avtsk]\d|[gsf]p|ra)$/.test(value);
export const isRegister = (name: unknown): boolean =>
  ![undefined, ZERO, SP, RA].includes(looseRegisterSlot(String(name)));
export const isSize = (value: unknown): boolean =>
  Number.isInteger(value) && Number(value) >= 0 && Number(value) <= SEGMENT_SIZE;

function isPlace(place: unknown): boolean {
  const [, label, address] = /^(?:(\D[^+]*)(?:\+(?:\d+|0x[\da-f]+))?|(\d+|0x[\da-f]+))$/i.exec(String(place)) ?? [];
  return typeof place === "string" && (isLabel(label) || (isWord(Number(address)) && isData(Number(address))));
}
const isData = (address: number): boolean => dataRangeAt(LAYOUTS.Default, address) !== undefined;

/** A list that holds itself is never shallow. */
function isShallow(value: unknown, depth = 0): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth <= MOST_NESTED && Object.values(value).every((each) => isShallow(each, depth + 1));
}

export const word = v.custom(isWord, "a whole number that fits in 32 bits");
export const words = v.custom(isWords, "a list of whole numbers");
export const register = v.custom<string>(isRegister, "a register such as $t0");
export const place = v.custom<string>(isPlace, 'a label\'s name, or an address in data such as "0x10008040"');

const real = v.custom((each) => typeof each === "number" && !Number.isNaN(each), "a number");
const size = v.custom(isSize, "a number of bytes, up to 4 MiB");
const wordOrReal = v.custom(isWord, "a whole number that fits in 32 bits, or a real written as { float: 1.5 }");
const nothing = v.never("a whole number, a list, text or an object such as { bytes: [...] } or { float: 1.5 }");

/** Each kind of object is known by one field. */
const DATA: Fields = {
  // Suites of the first release may keep other fields beside it, such as a `length` for their `reference`.
  bytes: v.looseObject({ bytes: words }),
  space: shape({ space: size }),
  text: shape({ text: v.string("text") }),
};
const VALUES: Fields = {
  ...DATA,
  float: shape({ float: real }),
  double: shape({ double: real }),
  argument: shape({ argument: v.custom(isSize, "an index in `args`"), offset: word }),
  label: shape({ label: v.custom(isLabel, "a label's name"), offset: word }),
};
const inlined = v.lazy((input) =>
  typeof input === "string" || Array.isArray(input) || (isRecord(input) && kindOf(input, DATA))
    ? schemaFor(input, DATA)
    : v.never("a list, text, { bytes: [...] } or { space: 8 }"),
);
const ITEMS: Fields = { ...VALUES, inline: shape({ inline: inlined }) };
const items = listOfEach(v.lazy((input) => schemaFor(input, ITEMS)));
const anything = v.unknown();

function kindOf(input: Record<string, unknown>, kinds: Fields): string | undefined {
  return Object.keys(kinds).find((field) => input[field] !== undefined);
}

/** By the kind that was meant, since a union could only say that none fits. */
function schemaFor(input: unknown, kinds: Fields): v.GenericSchema {
  if (typeof input === "number") return wordOrReal;
  if (typeof input === "string" || isWords(input)) return anything;
  if (Array.isArray(input)) return items;
  if (isRecord(input) && Array.isArray(input.bytes)) return DATA.bytes!;
  if (!isRecord(input) || Object.values(input).every((each) => each === undefined)) return nothing;
  const kind = kindOf(input, kinds);
  // With no kind, some field is a stray one, and this names the nearest.
  return kind ? kinds[kind]! : v.pipe(shape(Object.fromEntries(Object.keys(kinds).map((k) => [k, anything]))), nothing);
}

export const value: v.GenericSchema = v.pipe(
  v.custom((each) => isWords(each) || isShallow(each), `at most ${MOST_NESTED} lists deep, with no list inside itself`),
  v.lazy((input) => schemaFor(input, VALUES)),
);

const isNumberInQuotes = (each: unknown): boolean =>
  typeof each === "string" && each.trim() !== "" && !Number.isNaN(Number(each));

const isBytesAndMore = (each: unknown): boolean =>
  isRecord(each) && "bytes" in each && Object.keys(each).some((field) => field !== "bytes");

/** What a register should hold. A number in quotes is more likely a slip than the text to point to. */
export const result: v.GenericSchema = v.pipe(
  v.custom((each) => !isNumberInQuotes(each), 'a number without quotes or, for a pointer to digits, { text: "12" }'),
  v.custom((each) => !isBytesAndMore(each), "{ bytes: [...] } alone, since no other field would be compared"),
  value,
);
