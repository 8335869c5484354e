// Words a step of a recorded run: its line, its calls, and where a value came from.
import { AT, FLOAT, RA, slotName } from "../../isa/registers.js";
import { statementAt, transferSize } from "../../program/program.js";
import { outsideMacros, placeOf, textOf, type Span } from "../../program/source.js";
import { callChain } from "../../runner/call-chain.js";
import { CALL_RETURN } from "../../runner/entry-return.js";
import { placeAt, type Fault } from "../../runner/faults.js";
import { recordedValueText } from "./calls.js";
import { originsOf } from "./origins.js";
import type { Recording } from "./recording.js";

export const spanAt = (run: Recording, step: number): Span | undefined =>
  statementAt(run.machine.program, run.pcAt(step));

export function messageAt(run: Recording, step: number, code: string, message: string, origins: string[]): Fault {
  const { machine } = run;
  const returns: number[] = [];
  for (let call = run.frameAt(step); call.parent; call = call.parent)
    returns.push(run.pcAt(call.start) + transferSize(machine.program));
  const calls = callChain(machine, run.pcAt(step), {
    returnAddresses: Int32Array.from(returns.toReversed()),
    depth: returns.length,
  });
  const place = { span: spanAt(run, step), address: run.pcAt(step) >>> 0 };
  return { severity: "error", code, message, ...place, ...calls, origins };
}

/** `lab1.asm:9: add $t0, $t0, $t1`. */
export function quotedLine(span: Span): string {
  const written = outsideMacros(span);
  return `${placeOf(written)}: ${textOf(written).replace(/\s+/g, " ")}`;
}

/** Where the value that a register has at a step came from, newest first. `isFull` adds each step's other operand. */
export function describeOrigins(
  run: Recording,
  register: number | undefined,
  usedAt: number,
  isFull = false,
): string[] {
  let previous = spanAt(run, usedAt);
  return originsOf(run, register, usedAt).flatMap(({ step, slot, value }) => {
    const holding = holdingText(run, slot, value);
    if (step === undefined) {
      if (run.valueOf(RA, 0) === CALL_RETURN) return `${holding} is as the routine's caller left it`;
      return `${holding}${isReal(slot) ? " is as it was" : ""} from the start${value === 0 ? ": nothing had set it" : ""}`;
    }
    const span = spanAt(run, step);
    // The words of a pseudo-instruction are one line.
    if (!span || span === previous) return [];
    previous = span;
    const remark = run.serviceAt(step)?.name ?? (isFull ? otherOperand(run, step) : undefined);
    return `${holding} came from ${quotedLine(span)}${remark ? ` (${remark})` : ""}`;
  });
}

const isReal = (slot: number): boolean => slot >= FLOAT && slot < FLOAT + 32;

/** The bits of a real, or of half of one, would tell a reader nothing. */
const holdingText = (run: Recording, slot: number, value: number): string =>
  isReal(slot) ? slotName(slot) : `${slotName(slot)} = ${recordedValueText(run, value)}`;

/** The origins follow one operand, and the mistake is as often in the other. */
function otherOperand(run: Recording, step: number): string | undefined {
  const slot = run.sourcesAt(step)[1];
  if (slot === undefined || slot === AT) return undefined;
  const [writer, holding] = [run.writerOf(slot, step), holdingText(run, slot, run.valueOf(slot, step))];
  return `with ${holding}, from ${writer === undefined ? "the start" : placeAt(run.machine.program, run.pcAt(writer))}`;
}
