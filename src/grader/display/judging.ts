// Judges the bitmap display, as a run has left it.
import { pictureAt, swapRedAndBlue } from "../../machine/devices/bitmap.js";
import type { Picture } from "../../machine/devices/device.js";
import type { Machine } from "../../machine/machine.js";
import { baseAddress } from "../../program/bitmap.js";
import { Complaint } from "../../program/complaint.js";
import { grouped, plural, quote } from "../../program/diagnostic.js";
import { dataRangeAt } from "../../program/layout.js";
import { MissingLabel } from "../../runner/call.js";
import type { Attempt } from "../attempt.js";
import { shown } from "../rules.js";
import type { Actual, Case, Given } from "../suite.js";
import { compareDisplay } from "./comparison.js";
import { paintedBy, setupOf } from "./expected.js";

function baseIn({ program }: Machine, each: Case): number {
  const { base } = setupOf(each);
  const address = baseAddress(program, base);
  if (address !== undefined && dataRangeAt(program.layout, address)) return address;
  if (/^\d/.test(base)) throw new Complaint(`there is no memory for data at the display's base, ${base}`);
  throw new MissingLabel(`no data labelled ${quote(base)}, for the display`);
}

const displayOf = (machine: Machine, each: Case): Picture => pictureAt(machine, setupOf(each), baseIn(machine, each));

/** Throws `Failure`. */
export function judgeDisplay(attempt: Attempt, given: Given): void {
  const { case: each, code, pictures } = attempt.context;
  const { machine } = attempt.trial!;
  const [setup, actual] = [setupOf(each), displayOf(machine, each)];
  if (typeof each.display === "string") pictures.offer(each.display, setup, actual);
  const expected =
    typeof each.display === "string" ? pictures.unitsIn(each.display, setup)! : paintedBy(each, given, code);
  compareDisplay(expected, actual, setup, baseIn(machine, each), momentOf(attempt));
}

function momentOf({ trial, context }: Attempt): string {
  const { script, ending } = trial!.runner;
  if (!script) return "";
  const inFrames = context.case.milliseconds === undefined || script.frames === context.case.frames;
  const after = ` after ${inFrames ? plural(script.frames, "frame") : `${grouped(Math.min(script.now, context.case.milliseconds))} ms`}`;
  return script.isOver ? after : ` when it ${ending ? "ends" : "waits for input"},${after}`;
}

/** `actual.pixel`. */
export function pixelReader(machine: Machine, each: Case): Actual["pixel"] {
  let display: Picture | undefined;
  return (x, y) => {
    if (each.bitmap === undefined) throw new Complaint("`actual.pixel` needs a `bitmap`");
    const { columns, rows, pixels } = (display ??= displayOf(machine, each));
    if (!Number.isInteger(x) || !Number.isInteger(y) || x < 0 || y < 0 || x >= columns || y >= rows)
      throw new Complaint(
        `\`actual.pixel\` is given ${shown([x, y])}, and the display has ${columns} by ${rows} units`,
      );
    return swapRedAndBlue(new Int32Array(pixels)[y * columns + x]!);
  };
}
