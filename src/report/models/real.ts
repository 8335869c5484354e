// A real number's explanation, in sentences that the terminal and the workbench share.
import type { ExplainedReal } from "../../models/explain/real.js";
import type { ReportBlock } from "./blocks.js";

export function realSentences(real: ExplainedReal): string[] {
  const { precision, kind, formula, exact, printed, stepPower, rounding } = real;
  const value = formula
    ? `It is ${formula}, which is exactly ${exact}.`
    : kind === "NaN"
      ? "It is NaN, not a number: what 0.0 / 0.0 gives. It equals nothing, not even itself."
      : `It is ${real.sign ? "minus" : "plus"} ${kind}.`;
  const step =
    stepPower === undefined
      ? `No finite ${precision} is further from zero.`
      : `The next number away from zero is 2^${stepPower} further.`;
  return [
    value,
    ...(kind === "subnormal" ? ["It is subnormal: too small for a 1 before the point, so it has fewer digits."] : []),
    ...(rounding ? [roundingSentence(real)] : []),
    ...(formula ? [`A program prints it as ${printed}. ${step}`] : []),
  ];
}

function roundingSentence({ precision, rounding }: ExplainedReal): string {
  const { direction, wasTie, lostBits, error } = rounding!;
  if (direction === "exact") return "Nothing was rounded.";
  if (direction === "overflow") return `The number is too large for a ${precision}, so it overflows.`;
  if (direction === "underflow") return `The number is too small for a ${precision}, so it underflows.`;
  const size = wasTie ? "exactly half" : direction === "up" ? "more than half" : "less than half";
  const way = `${direction === "up" ? "away from" : "towards"} zero${wasTie ? ", to make the last bit 0" : ""}`;
  return `The bits that did not fit are ${lostBits}, ${size} of the last place, so it was rounded ${way}. The error is ${error}.`;
}

export function realBlocks(real: ExplainedReal): ReportBlock[] {
  return [
    { kind: "bits", title: `As a ${real.precision}: ${real.hex}`, fields: real.fields },
    ...realSentences(real).map((text) => ({ kind: "text", text }) as const),
  ];
}
