// Values as the protocol shows them, and the numbers by which the editor asks for what is inside one.
import type { DebugProtocol } from "@vscode/debugprotocol";
import { callIn } from "../../console/commands/detours.js";
import { arrayText, splitArray } from "../../console/commands/values.js";
import {
  addressText,
  FORMAT_LETTERS,
  formatted,
  formattedAt,
  heldText,
  naturalText,
  stringAt,
} from "../../console/views/values.js";
import type { Frame } from "../../debugger/frames.js";
import { expressionFor, unlessComplaint } from "../../debugger/locations.js";
import type { Session } from "../../debugger/session.js";
import { hex } from "../../isa/hex.js";
import { Complaint } from "../../program/complaint.js";
import { plural, quote } from "../../program/diagnostic.js";
import { bitsOf } from "../../runner/places/places.js";
import { elementOf, labelled, scopesOf, type ScopeItem } from "./scopes.js";

const PREVIEWED = 8;
const MOST_ELEMENTS = 10_000;
/** Those that show an address, or what lies at one. */
const ADDRESS_FORMATS = "as";
const FORMATTED = new RegExp(`^/([${FORMAT_LETTERS}])\\s+(.*)$`, "s");

type Container = readonly ScopeItem[] | (ScopeItem & { kind: "array" });

/** As in `print`, a format such as `/x` may come first. A data label, as the code at `from` sees it, stands for what it holds. */
export function itemFor(session: Session, typed: string, from = session.timeline.address): ScopeItem {
  const { machine, map } = session;
  const [, letter, name = typed.trim()] = FORMATTED.exec(typed.trim()) ?? [];
  if (callIn(session, name))
    throw new Complaint("a routine cannot be called from here", "Use `call` in the debug console.");
  const [first, count] = splitArray(name);
  if (count !== undefined)
    return { name, kind: "fact", text: arrayText(session, first, session.evaluate(count), letter ?? "") };
  const label = letter && ADDRESS_FORMATS.includes(letter) ? undefined : map.labelNamed(name, from);
  if (label?.kind === "data" && label.size > 0) {
    const item = labelled(session, label);
    return letter ? { name, kind: "fact", text: textOf(session, item, letter) } : item;
  }
  if (name === "$pc" && !letter) return { name, kind: "pc" };
  const expression = session.parse(name, from);
  const value = expression.evaluate(machine);
  const place = expression.place?.(machine);
  if (place && !letter) return { name, kind: "place", place };
  if (place) return { name, kind: "fact", text: textOf(session, { name, kind: "place", place }, letter) };
  const text = letter ? formatted(session, value | 0, letter) : naturalText(session, value, expression.real);
  return { name, kind: "fact", text };
}

export function expressionText(session: Session, typed: string): string {
  return textOf(session, itemFor(session, typed));
}

function textOf(session: Session, item: ScopeItem, letter?: string): string {
  if (item.kind === "fact") return item.text;
  if (item.kind === "pc") return addressText(session, session.machine.pc);
  if (item.kind === "array") {
    if (item.holds === "text" && !letter) return stringAt(session, item.first.address).text;
    if (item.holds === "unknown") return `${plural(item.length * item.first.width, "byte")} of unknown type`;
    const length = Math.min(item.length, PREVIEWED);
    const firsts = Array.from({ length }, (_, i) => textOf(session, elementOf(item, i), letter));
    return `[${firsts.join(", ")}${item.length > length ? ", …" : ""}]`;
  }
  const { place } = item;
  const bits = unlessComplaint(() => bitsOf(session.machine, place));
  if (bits instanceof Complaint) return `<${bits.message}>`;
  if (!letter && item.isCharacter) return formatted(session, Number(bits), "c");
  if (!letter || (place.real && letter === "f")) return heldText(session, place, bits);
  return formattedAt(session, place, bits, letter);
}

function holdsIntegers(item: ScopeItem): boolean {
  return item.kind === "array"
    ? item.holds === "numbers" && !item.first.real
    : item.kind === "place" && !item.place.real;
}

export class VariableViews {
  private readonly containers = new Map<number, Container>();
  private made = 0;

  constructor(private readonly session: Session) {}

  /** References last only while the run stays stopped. */
  forget(): void {
    this.containers.clear();
  }

  scopes(frame: Frame): DebugProtocol.Scope[] {
    return scopesOf(this.session, frame).map(({ name, hint, items }) => ({
      name,
      presentationHint: hint,
      variablesReference: this.referenceTo(items),
      expensive: false,
    }));
  }

  list(reference: number, { filter, start = 0, count }: Paging, isHex: boolean): DebugProtocol.Variable[] {
    const container = this.containerAt(reference);
    const isArray = "kind" in container;
    if (filter === (isArray ? "named" : "indexed")) return [];
    const length = Math.max(0, Math.min(count || Infinity, MOST_ELEMENTS, container.length - start));
    return Array.from({ length }, (_, i) =>
      this.describe(isArray ? elementOf(container, start + i) : container[start + i]!, isHex),
    );
  }

  named(reference: number, name: string): ScopeItem {
    const container = this.containerAt(reference);
    const index = Number(/^\[(\d+)\]$/.exec(name)?.[1]);
    const item =
      "kind" in container
        ? index < container.length && elementOf(container, index)
        : container.find((each) => each.name === name);
    if (!item) throw new Complaint(`there is no variable ${quote(name)}`);
    return item;
  }

  describe(item: ScopeItem, isHex = false): DebugProtocol.Variable {
    const { session } = this;
    const value = textOf(session, item, isHex && holdsIntegers(item) ? "z" : undefined);
    const shown = { name: item.name, value, variablesReference: 0 };
    if (item.kind === "fact") return { ...shown, presentationHint: { attributes: ["readOnly"] } };
    if (item.kind === "pc") return { ...shown, evaluateName: item.name, memoryReference: hex(session.machine.pc) };
    if (item.kind === "array") {
      const inside = { variablesReference: this.referenceTo(item), indexedVariables: item.length };
      return { ...shown, ...inside, evaluateName: item.name, memoryReference: hex(item.first.address) };
    }
    const { place } = item;
    // A register leads to the memory that it points at.
    const address = place.kind === "memory" ? place.address : Number(bitsOf(session.machine, place));
    const isAddress = place.kind === "memory" || (!place.real && session.machine.peekWord(address & ~3) !== undefined);
    return {
      ...shown,
      evaluateName: expressionFor(session, place),
      ...(isAddress && { memoryReference: hex(address) }),
    };
  }

  private referenceTo(container: Container): number {
    this.containers.set(++this.made, container);
    return this.made;
  }

  private containerAt(reference: number): Container {
    const container = this.containers.get(reference);
    if (!container) throw new Complaint("these variables belong to an earlier stop");
    return container;
  }
}

interface Paging {
  readonly filter?: "indexed" | "named" | undefined;
  readonly start?: number | undefined;
  readonly count?: number | undefined;
}
