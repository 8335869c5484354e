// Places in the code, as the person names them: `label`, `12`, `+1`, `file:12`, `file:label` or `*ADDRESS`.
import { closest, didYouMean } from "../assembler/suggest.js";
import { hex } from "../isa/hex.js";
import { slotName } from "../isa/registers.js";
import { Complaint } from "../program/complaint.js";
import { quote } from "../program/diagnostic.js";
import type { SourceFile } from "../program/source.js";
import { listServices, SERVICES } from "../syscalls/table.js";
import type { CodeTrigger, Trigger } from "./breakpoints.js";
import { castExpression, samePlace, type ValuePlace } from "../runner/places/places.js";
import type { WatchedAccess } from "./plan.js";
import type { SourceLine, SourceMap } from "./source-map.js";
import type { Timeline } from "./timeline.js";
import { followEdit } from "./follow-edit.js";

/** What a `Session` offers for looking names up. */
interface NameScope {
  readonly map: SourceMap;
  readonly timeline: Timeline;
  placeNamed(text: string): ValuePlace;
  evaluate(text: string): number;
}

/** A bare number is a line of `file`. */
export function lineNamed({ map }: NameScope, text: string, file: SourceFile | undefined): SourceLine | undefined {
  const [, name, digits] = /^(?:(.+):)?(\d+)$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  const chosen = name === undefined ? file : map.fileNamed(name);
  if (!chosen || Number(digits) === 0)
    throw new Complaint(`there is no line ${text}`, "Lines count from 1. Name one like `main.asm:12`.");
  return { file: chosen, line: Number(digits) };
}

export function codeLocation(scope: NameScope, text: string, file: SourceFile | undefined): CodeTrigger {
  const { map, timeline } = scope;
  const named = lineNamed(scope, text, file) ?? lineNearby(scope, text);
  if (named) return atLine(map, named);
  const address =
    text === "" ? timeline.address : (labelInFile(scope, text) ?? scope.evaluate(text.replace(/^\*/, "")));
  if (timeline.flow.fetch(address))
    return { kind: "breakpoint", addresses: [address], line: map.lineAt(address), ...(text && { typed: text }) };
  const what = /^\*?0x\w+$|^$/.test(text) ? hex(address) : `${quote(text)} (${hex(address)})`;
  throw new Complaint(`there is no instruction at ${what}`, "To stop when data changes, use `watch`.");
}

/** `+1` or `-2`, counted from the line where the run stands. A longer number is an address. */
function lineNearby({ map, timeline }: NameScope, text: string): SourceLine | undefined {
  if (!/^[+-]\d{1,6}$/.test(text)) return undefined;
  const here = map.lineAt(timeline.address);
  if (!here) throw new Complaint(`the run is at no line from which to count ${text}`);
  return { file: here.file, line: Math.max(1, here.line + Number(text)) };
}

function atLine(map: SourceMap, named: SourceLine): CodeTrigger {
  const { line, addresses } = map.addressesOf(named);
  return { kind: "breakpoint", addresses, line: { file: named.file, line } };
}

/** For a line that was marked in an editor. */
export function markedLine(map: SourceMap, path: string, line: number): CodeTrigger {
  const file = [...map.files].find((each) => each.path === path);
  if (!file) throw new Complaint(`${path} is not part of the program`);
  return atLine(map, { file, line });
}

export function watchedPlace(scope: NameScope, typed: string, access?: WatchedAccess): Trigger {
  return { kind: "watchpoint", place: scope.placeNamed(typed), typed, access };
}

export const SERVICE_NAMES = SERVICES.map(({ name }) => name);

/** Numbers or names. None means every syscall. */
export function servicesNamed(text: string, { program }: SourceMap): number[] {
  const services = listServices(program);
  return (text.match(/[^\s,]+/g) ?? []).map((word) => {
    const service = services.find(({ name, number }) => name === word || String(number) === word);
    if (service) return service.number;
    const names = services.map(({ name }) => name);
    const hint = didYouMean(closest(word, names)) ?? "`help syscall` lists them.";
    throw new Complaint(`there is no syscall ${quote(word)}`, hint);
  });
}

/** An expression for a place. It goes by a label if it can, and so stays right when an edit moves the data. */
export function expressionFor(scope: NameScope, place: ValuePlace): string {
  if (place.kind === "register") return slotName(place.slot) + (place.width === 8 ? ".d" : "");
  const name = scope.map.nameOf(place.address) ?? hex(place.address);
  const meansIt = (text: string): boolean => {
    const found = unlessComplaint(() => scope.placeNamed(text));
    return (
      !(found instanceof Complaint) &&
      samePlace(found, place) &&
      found.width === place.width &&
      found.real === place.real
    );
  };
  return [name, castExpression(place, name)].find(meansIt) ?? castExpression(place, hex(place.address));
}

export function unlessComplaint<T>(work: () => T): T | Complaint {
  try {
    return work();
  } catch (error) {
    if (error instanceof Complaint) return error;
    throw error;
  }
}

/** The same place in a program that has been assembled again. `old` is the map of the one before. */
export function triggerAgain(scope: NameScope, trigger: Trigger, old: SourceMap): Trigger {
  const { map } = scope;
  if (trigger.kind === "catchpoint" || trigger.kind === "pending") return trigger;
  // An address that came from a register cannot be worked out again before the run.
  if (trigger.kind === "watchpoint")
    return trigger.typed.includes("$") ? trigger : { ...trigger, place: scope.placeNamed(trigger.typed) };
  const { typed, line } = trigger;
  if (typed) return codeLocation(scope, typed, undefined);
  if (!line) return trigger;
  const file = map.fileNamed(line.file.path);
  const moved = atLine(map, { file, line: followEdit(line.line, line.file.text, file.text) });
  if (old.isStop(trigger.addresses[0]!)) return moved;
  // A bare `break` may stand in the middle of its line. It stays there if the line has as many words as it had.
  const [before, after] = [codeOf(old, line), codeOf(map, moved.line!)];
  const same = before.length === after.length ? after[before.indexOf(trigger.addresses[0]!)] : undefined;
  return same === undefined ? moved : { ...moved, addresses: [same] };
}

function codeOf(map: SourceMap, { file, line }: SourceLine): number[] {
  return map.addresses.filter((at) => map.spanAt(at)?.origin.file === file && map.lineAt(at)!.line === line);
}

function labelInFile({ map }: NameScope, text: string): number | undefined {
  const [, path, name] = /^(.+):([^:]+)$/.exec(text) ?? [];
  if (path === undefined) return undefined;
  const file = map.fileNamed(path);
  const label = map.program.labels.find((each) => each.name === name && each.span?.origin.file.path === file.path);
  if (!label) throw new Complaint(`${file.path} has no label ${quote(name!)}`);
  return label.address | 0;
}
