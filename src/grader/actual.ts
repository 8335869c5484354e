// What `verify` is shown of a run. When it reads at an address that has no data, this finds whose fault that is.
import { hex } from "../isa/hex.js";
import type { Precision } from "../isa/operations.js";
import { FLOAT, looseRegisterSlot, REGISTER_NAMES } from "../isa/registers.js";
import type { DeviceState } from "../machine/devices/device.js";
import { Devices } from "../machine/devices/table.js";
import type { Machine } from "../machine/machine.js";
import { Complaint } from "../program/complaint.js";
import { DEVICE_TITLES, type DeviceName } from "../program/devices.js";
import { quote } from "../program/diagnostic.js";
import { dataRangeAt, endOf } from "../program/layout.js";
import { addressOfData, requireRoomIn } from "../runner/call.js";
import { isList, isWords, realOf, type Item } from "../runner/values.js";
import { realIn } from "../syscalls/java-numbers.js";
import type { CaseContext } from "./attempt.js";
import { pixelReader } from "./display/judging.js";
import { Failure } from "./failure.js";
import { findData } from "./found-data.js";
import { copyOf } from "./posing.js";
import { bytesAt, readRealAt, readTextAt, wordsFrom } from "./reading.js";
import { Objections } from "./suite-code.js";
import type { Actual, Given, Outcome, Place } from "./suite.js";
import { GIVEN_FIELDS, requireSize, requirePlace } from "./validation.js";

/** To see whether a wild address came from one of the program's numbers, that number is moved by so much. */
const NUDGE = 64;
const MOST_NUDGED = 16;
const REGISTER_KEYS = [...REGISTER_NAMES, ...Array.from({ length: FLOAT }, (_, number) => `$${number}`), "$s8"];

/** A read that the machine cannot satisfy. */
interface WildRead {
  readonly method: string;
  readonly address: number;
  readonly count: number;
  /** What is wrong with the count or else the address, to follow that number. */
  readonly fault: string;
  readonly isOfCount: boolean;
  /** How many reads came before it. */
  readonly index: number;
}

/** What is done to each whole number of the program's on its way to `verify`. What is returned has no `place`. */
type Lens = (value: number, place?: string) => number;

/** What `verify` answers. Throws `Failure` if the program gave it an address that leads nowhere. */
export function askVerify(context: CaseContext, machine: Machine, outcome: Outcome, given: Given): unknown {
  const ask = (lens?: Lens): Inspection => new Inspection(machine, lens).show(context, outcome, given);
  const first = ask();
  const { wild } = first;
  if (!wild) return first.answer();

  const seen = new Map<number, string | undefined>();
  ask((value, place) => (seen.has(value) || seen.set(value, place), value));
  const culprit = wild.isOfCount ? wild.count : wild.address;
  const source = [...seen.keys()]
    .toSorted((a, b) => Math.abs(a - culprit) - Math.abs(b - culprit))
    .slice(0, MOST_NUDGED)
    .find((suspect) => {
      const { reads } = ask((value) => (value === suspect ? value + NUDGE : value));
      const again = reads[wild.index]?.[wild.isOfCount ? 1 : 0];
      return again !== undefined && again !== culprit;
    });
  const asText = (number: number): string =>
    Math.abs(number) < 0x1_0000 || wild.isOfCount ? `${number}` : hex(number);
  if (source === undefined)
    throw new Complaint(
      `${quote(`actual.${wild.method}`)} is given ${asText(culprit)}, which ${wild.fault}`,
      "That number does not come from the program's results.",
    );
  if (!first.hasThrown) return first.answer();
  const how = source === culprit ? "which" : `which leads to ${asText(culprit)}, and that`;
  const deed = seen.get(source) ? `leaves ${asText(source)} ${seen.get(source)}` : `returns ${asText(source)}`;
  throw new Failure("wrong", `${deed}, ${how} ${wild.fault}`);
}

/** One call of `verify`. */
class Inspection {
  readonly reads: (readonly [address: number, count: number])[] = [];
  wild: WildRead | undefined;
  hasThrown = false;
  private result: unknown;
  private readonly objections = new Objections();

  constructor(
    private readonly machine: Machine,
    private readonly lens: Lens | undefined,
  ) {}

  /** It gets copies, because the same problem goes to the next submission. */
  show({ case: each, code }: CaseContext, outcome: Outcome, given: Given): this {
    const { objections } = this;
    const all = this.actualOf(outcome, pixelReader(this.machine, each));
    const actual = objections.strict("`actual`", all, Object.getOwnPropertyNames(all));
    try {
      this.result = code.call("verify", () =>
        each.verify!(actual, objections.strict("`given`", copyOf(given), GIVEN_FIELDS)),
      );
    } catch (thrown) {
      [this.result, this.hasThrown] = [thrown, true];
    }
    return this;
  }

  answer(): unknown {
    if (this.hasThrown) throw this.result;
    this.objections.requireNoMisuse();
    return this.result;
  }

  private actualOf(outcome: Outcome, pixel: Actual["pixel"]): Actual {
    const { machine, objections, lens = (value): number => value } = this;
    const register = (name: string): number => {
      const slot = looseRegisterSlot(name)!;
      return slot < FLOAT ? lens(machine.registers[slot]!, `in ${name}`) : realIn(machine.registers, slot, "single");
    };
    const throughLens = <T extends Item>(item: T): T => {
      if (!isList(item)) return item;
      const items = isWords(item) ? item.map((word) => lens(word, "in its data")) : item.map(inList);
      return Object.assign(item, items);
    };
    const inList = (item: Item): Item => (typeof item === "number" ? lens(item, "in its data") : throughLens(item));
    const devices = machine.memory.bus instanceof Devices ? machine.memory.bus : undefined;
    const args = copyOf(outcome.args);
    let registers: Actual["registers"] | undefined;
    let returns: number | undefined;
    const shownBy = <Field extends "displays" | "bot">(
      name: DeviceName,
      field: Field,
    ): NonNullable<DeviceState[Field]> =>
      objections.about(field, () => {
        const state = devices?.stateOf(name)?.[field];
        if (state) return state;
        throw new Complaint(`\`actual.${field}\` needs ${DEVICE_TITLES[name]}`, `Add \`devices: ["${name}"]\`.`);
      });
    const actual: Actual = {
      ...outcome,
      args: this.lens ? args.map(throughLens) : args,
      get returns(): number {
        return returns ?? lens(outcome.returns);
      },
      // Suites of the first release could write `actual.returns >>>= 0`.
      set returns(value) {
        returns = value;
      },
      get registers(): Actual["registers"] {
        const getters = REGISTER_KEYS.map((name) => [name, { enumerable: true, get: () => register(name) }]);
        return (registers ??= objections.strict(
          "`actual.registers`",
          Object.create(null, Object.fromEntries(getters)),
        ));
      },
      words: (place, count) => {
        const address = this.locate("words", place, count, 4);
        return wordsFrom(machine, address, count).map((word, i) => lens(word, `at ${hex(address + 4 * i)}`));
      },
      bytes: (place, count) => [...bytesAt(machine, this.locate("bytes", place, count, 1), count)],
      string: (place) => {
        const address = this.locate("string", place, 1, 1);
        return readTextAt(machine, address, endOf(dataRangeAt(machine.program.layout, address)!) - (address >>> 0));
      },
      get displays(): Actual["displays"] {
        return shownBy("lab", "displays");
      },
      get bot(): Actual["bot"] {
        return shownBy("bot", "bot");
      },
      find: (shape) => objections.about("find", () => findData(machine, shape)),
      pixel: (x, y) => objections.about("pixel", () => pixel(x, y)),
      float: (place) => this.real("float", place, "single"),
      double: (place) => this.real("double", place, "double"),
    };
    // To copy or print all of `actual` is not to ask for a device.
    return Object.defineProperties(actual, { displays: { enumerable: false }, bot: { enumerable: false } });
  }

  private real(method: string, place: Place, precision: Precision): number {
    const { machine } = this;
    const slot = typeof place === "string" ? looseRegisterSlot(place) : undefined;
    if (slot === undefined) return readRealAt(machine, this.locate(method, place, 1, 4), precision);
    this.objections.about(method, () => requireRoomIn(slot, realOf(0, precision)));
    return realIn(machine.registers, slot, precision);
  }

  private locate(method: string, place: Place, count: number, width: number): number {
    const { program } = this.machine;
    const address = this.objections.about(method, () => {
      if (!Number.isInteger(place)) requirePlace(place, method);
      if (!Number.isInteger(count)) requireSize(count, method);
      return typeof place === "string" ? addressOfData(program, place) : place;
    });
    const index = this.reads.push([address, count]) - 1;
    const range = address >= -(2 ** 31) && address < 2 ** 32 ? dataRangeAt(program.layout, address) : undefined;
    const isAligned = typeof place === "string" || address % width === 0;
    if (range && isAligned && count >= 0 && (address >>> 0) + count * width <= endOf(range)) return address;

    const isOfCount = range !== undefined && isAligned;
    const fault = isOfCount
      ? `is no number of ${width === 1 ? "bytes" : "words"} that there could be at ${hex(address)}`
      : `is not the address of ${range ? "a word: it is no multiple of 4" : "any data"}`;
    this.wild ??= { method, address, count, fault, isOfCount, index };
    throw new Failure("wrong", fault);
  }
}
