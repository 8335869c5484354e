// The first difference between a test bench's trace and the run: as data, and in words for the CPU's builder.
import { effectsOf } from "../../isa/effects.js";
import { hex } from "../../isa/hex.js";
import { slotName } from "../../isa/registers.js";
import { isSamePlace, type Difference } from "../../models/cpu-trace/comparison.js";
import { hazardsAt, type Hazard } from "../../models/cpu-trace/hazards.js";
import type { Executed } from "../../models/cpu-trace/recorder.js";
import type { PlacedInstruction, Sites } from "../../models/sites.js";
import { grouped, plural, quote } from "../../program/diagnostic.js";
import { contains, LAYOUTS } from "../../program/layout.js";
import { PAGE_SIZE, wordAt } from "../../program/program.js";
import type { ReportBlock, Cell } from "../models/blocks.js";
import { benchLine } from "./lines.js";

export interface DescribedDifference {
  /** Of the bench's trace. Both are missing if it ends too soon. */
  readonly line: number | undefined;
  readonly actual: string | undefined;
  /** Both are missing if the program has ended. */
  readonly expected: string | undefined;
  readonly instruction: (PlacedInstruction & { readonly step: number }) | undefined;
  readonly message: string;
  readonly hazards: readonly { readonly kind: Hazard["kind"]; readonly message: string }[];
  readonly hints: readonly string[];
}

const SHOWN_INSTRUCTIONS = 5;

export function describeDifference(difference: Difference, sites: Sites): DescribedDifference {
  const { expected, actual, recent } = difference;
  const executed = expected && recent.at(-1)!.executed;
  return {
    line: actual?.line,
    actual: actual?.text,
    expected: executed && benchLine(executed.address, expected),
    instruction: executed && { step: executed.number, ...sites.describe(executed.address, executed.decoded.word) },
    message: messageFor(difference, sites),
    hazards: hazardsAt(difference, sites.program).map((hazard) => ({
      kind: hazard.kind,
      message: hazardText(hazard, sites),
    })),
    hints: hintsFor(difference, sites),
  };
}

export function differenceBlocks(name: string, difference: Difference, sites: Sites): ReportBlock[] {
  const { line, actual, expected, message, hazards, hints } = describeDifference(difference, sites);
  const heading = line === undefined ? `${name} ends too soon` : `Line ${grouped(line)} of ${name} differs`;
  const rows = difference.recent.slice(-SHOWN_INSTRUCTIONS).map(({ executed }, i, all): Cell[] => {
    const placed = sites.describe(executed.address, executed.decoded.word);
    const marker = expected && i === all.length - 1 ? "=>" : "";
    return [
      marker,
      executed.number,
      { figure: hex(placed.address) },
      { code: placed.instruction },
      { place: placed },
      { code: placed.source },
    ];
  });
  return [
    { kind: "heading", text: heading, detail: `${plural(difference.agreed, "write")} agreed before that` },
    {
      kind: "table",
      headings: [],
      rows: [
        ["Expected", { code: expected ?? "(nothing more)" }],
        ["Your CPU", { code: actual?.slice(actual.indexOf("@")) ?? "(nothing more)" }],
      ],
    },
    { kind: "text", text: message },
    { kind: "table", headings: ["", "Step", "Address", "Instruction", "Line", "Source"], rows },
    ...[...hazards.map((hazard) => hazard.message), ...hints].map((text) => ({ kind: "text", text }) as const),
  ];
}

function nameAt(address: number, word: number, sites: Sites): string {
  const { instruction, line } = sites.describe(address, word);
  return `${quote(instruction)} (${line ? `line ${line}` : hex(address)})`;
}

const nameOf = ({ address, decoded }: Executed, sites: Sites): string => nameAt(address, decoded.word, sites);

function messageFor({ expected, actual, recent }: Difference, sites: Sites): string {
  const word = actual?.address === undefined ? undefined : wordAt(sites.program, actual.address);
  const theirs =
    actual?.address === undefined
      ? "an unknown address"
      : word === undefined
        ? `${hex(actual.address)}, where the program has no instruction`
        : nameAt(actual.address, word, sites);
  if (!expected) return `The program has ended, but your CPU goes on, with a write from ${theirs}.`;
  const { executed } = recent.at(-1)!;
  const ours = nameOf(executed, sites);
  if (!actual) return `The next write should come from ${ours}.`;
  if (actual.address !== executed.address)
    return `The next write should come from ${ours}, but it comes from ${theirs}.`;
  const place = expected.kind === "memory" ? `the word at ${hex(expected.place)}` : slotName(expected.place);
  if (!isSamePlace(executed, expected, actual))
    return `${ours} writes to the wrong place: it should write to ${place}.`;
  return `${ours} writes the wrong value to ${place}.`;
}

function hazardText(hazard: Hazard, sites: Sites): string {
  const [victim, cause] = [nameOf(hazard.victim, sites), nameOf(hazard.cause, sites)];
  if (!("slot" in hazard)) {
    if (hazard.kind === "delay-slot") return `It is in the delay slot of ${cause}.`;
    const slot = sites.program.delaySlots
      ? "Only the instruction in its delay slot"
      : "No instruction that was fetched behind it";
    return `Control hazard: ${cause} is taken. ${slot} may run.`;
  }
  const { kind, slot, distance, stale } = hazard;
  const title = { data: "Data hazard", "load-use": "Load-use hazard", "hi-lo": "HI/LO hazard" }[kind];
  const when = distance === 1 ? "just before" : `${distance} instructions before`;
  const cure = {
    data:
      distance < 3
        ? "A pipeline must forward it, or stall."
        : "In five stages, it is read in the cycle that writes it back.",
    "load-use": sites.program.isa === "r2000" ? "The R2000 uses the old value." : "A pipeline must wait for the load.",
    "hi-lo": "It must wait while the multiplier is busy.",
  }[kind];
  const proof =
    stale === undefined ? "" : ` Your CPU's write is just what the old ${slotName(slot)}, ${hex(stale)}, would give.`;
  return `${title}: ${victim} reads ${slotName(slot)}, which ${cause} writes ${when}. ${cure}${proof}`;
}

/** For the ways in which a right CPU, or its bench, can be set up differently from this run. */
function hintsFor(difference: Difference, { program }: Sites): string[] {
  const { expected, actual, recent, agreed } = difference;
  if (!actual)
    return ["Let the test bench run for longer. If it ran long enough, your CPU is stuck or has gone astray."];
  if (!expected)
    return ["If your CPU just runs on past the last instruction, end the program with `end: j end` and a `nop`."];
  const { executed, sources } = recent.at(-1)!;
  const { address, value } = actual;
  const hints: string[] = [];
  if ([address, actual.place, value].includes(undefined))
    hints.push("An x is a bit that was never set, or is driven twice. A z is a wire that nothing drives.");

  const layout = Object.values(LAYOUTS).find(({ text }) => address !== undefined && contains(text, address));
  if (agreed === 0 && layout && layout.name !== program.layout.name)
    hints.push(`If your CPU starts at ${hex(layout.text.start)}, add --layout ${layout.name}.`);

  const isHere = address === executed.address;
  const isLinkOff =
    isHere &&
    effectsOf(executed.decoded).transfer?.kind === "call" &&
    value === expected.value + (program.delaySlots ? -4 : 4);
  const isSlotOff = program.delaySlots
    ? !isHere && recent.at(-2)?.executed.jumped
    : recent.some(
        ({ executed: each }) => each.jumped && each.number >= difference.lastAgreed && each.address + 4 === address,
      );
  if (isLinkOff || isSlotOff)
    hints.push(
      program.delaySlots
        ? "If your CPU has no delay slots, leave out --delay-slots."
        : "If your CPU has delay slots, add --delay-slots.",
    );

  for (const [i, slot] of executed.reads.entries())
    if (isHere && !sources[i] && executed.operands[i] !== 0)
      hints.push(
        `The program has not set ${slotName(slot)}, which starts as ${hex(executed.operands[i]!)} here. If your CPU starts it as 0, set it first.`,
      );

  const { access } = effectsOf(executed.decoded);
  if (isHere && access?.kind === "load" && !value && program.data.has((executed.accessed! & -PAGE_SIZE) >>> 0))
    hints.push("If this value comes from `.data`, your CPU's memory must start with it too: `asm --dump .data`.");
  if (isHere && access?.kind === "store" && access.width < 4)
    hints.push("After a store of a byte or a half, the bench must print the whole word as it then is.");
  return hints;
}
