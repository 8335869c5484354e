// A suite's side of finding data by its shape, and failures that carry what is needed to name their bug.
import * as v from "valibot";
import type { Machine } from "../machine/machine.js";
import { Complaint } from "../program/complaint.js";
import { hex } from "../isa/hex.js";
import { plural } from "../program/diagnostic.js";
import { itemName, type Evidence, type NamedArray } from "./blame/evidence.js";
import { Failure } from "./failure.js";
import { flag, listOfEach, recordOf, requireFit, shape, text } from "./rules.js";
import { findByShape, FoundArray, toWidth } from "./shapes.js";
import type { Found, Grid, Grounds, Shape, Spread } from "./suite.js";
import { requireWords } from "./validation.js";
import { showData } from "./views.js";

const MOST_ITEMS = 4096;

const index = v.custom((value) => Number.isInteger(value) && Number(value) >= 0, "a whole number, 0 or more");
const found = v.instance(FoundArray, "one of the things that `find` gives");
const SHAPE = shape({ like: v.unknown(), columns: index, anyCodes: flag }, ["like"]);
const SPREAD = shape({ name: text, when: text, first: index, leadsTo: recordOf(listOfEach(index)) });
const QUESTION = shape({ item: index, answer: flag, means: text }, ["answer", "means"]);
const GROUNDS = shape({ data: found, name: text, questions: listOfEach(QUESTION) });

export function findData(machine: Machine, wanted: Shape): Found[] {
  requireFit(SHAPE, wanted, "what `find` is given");
  const { like, columns } = wanted;
  requireWords(like, "the `like` of a shape");
  if (like.length === 0 || like.length > MOST_ITEMS)
    throw new Complaint(`a shape has ${plural(like.length, "item")}, and must have from 1 to ${MOST_ITEMS}`);
  if (columns !== undefined && like.length % columns !== 0)
    throw new Complaint(`a shape of ${plural(like.length, "item")} cannot have ${plural(columns, "column")}`);
  return findByShape(machine, wanted);
}

/** Throws `Failure` if the data does not hold those items. */
export function compareFound(data: Found, items: readonly number[], spread: Spread, since: number, grid?: Grid): void {
  if (!(data instanceof FoundArray))
    throw new Complaint("the first argument of `game.expectWords` must be a label's name, or come from `game.find`");
  const { place } = data;
  if (items.length !== place.length)
    throw new Complaint(
      `\`game.expectWords\` expects ${plural(items.length, "item")} of data that has ${place.length}`,
    );
  const [expected, actual] = [items.map((item) => toWidth(item, place.width)), data.read()];
  const wrong = expected.findIndex((item, i) => item !== actual[i]);
  if (wrong < 0) return;

  requireFit(SPREAD, spread, "what `game.expectWords` is given");
  const { name = "data", when, first, leadsTo } = spread;
  // An item that has been changed wrongly says more than one that has been left alone.
  const isChanged = (value: number): boolean => !Object.values(data.codes).includes(value);
  const differs = (i: number): boolean => expected[i] !== actual[i];
  const telling = [first ?? wrong, ...actual.flatMap((value, i) => (isChanged(value) ? i : []))];
  const item = telling.find(differs) ?? wrong;
  const summary = `leaves ${actual[item]} in ${itemName({ name, place }, item)}, where ${expected[item]} belongs`;
  const states = [
    ["expected", expected],
    ["found", actual],
  ] as const;
  const details = (): string => showData(states, gridFor(data, grid), Infinity) + describePlace({ name, place });
  const evidence: Evidence = { kind: "data", name, place, since, expected, found: actual, first, leadsTo };
  throw new Failure("wrong", when ? `${summary}, ${when}` : summary, details, { evidence });
}

export function wrongDecision(message: string, printed: string, grounds: Grounds, since: number, grid?: Grid): Failure {
  requireFit(GROUNDS, grounds, "what `game.fail` is given");
  const { data, name = "data", questions = [] } = grounds;
  const array = data instanceof FoundArray ? data : undefined;
  const details = (): string => (array ? showData([[name, array.read()]], gridFor(array, grid)) : printed);
  const evidence: Evidence = { kind: "decision", since, data: array && { name, place: array.place }, questions };
  return new Failure("wrong", message, details, { evidence });
}

/** The symbols go with the program's own codes. */
function gridFor({ codes }: Found, grid: Grid | undefined): Grid | undefined {
  const symbols = Object.entries(grid?.symbols ?? {}).map(([value, symbol]) => [codes[Number(value)] ?? value, symbol]);
  return grid?.symbols ? { ...grid, symbols: Object.fromEntries(symbols) } : grid;
}

function describePlace({ name, place: { address, width, columns, rowBytes } }: NamedArray): string {
  const rows = columns && rowBytes !== width * columns ? `, and ${rowBytes} a row` : "";
  return `   (${name} is at ${hex(address)}, with ${plural(width, "byte")} an item${rows})\n`;
}
