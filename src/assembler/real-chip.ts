// An assembler for a real processor fills the delay slots. The R2000's also refused later instructions, and expanded `mul`.
import { isTransfer, type Decoded } from "../isa/decode.js";
import { registerIn } from "../isa/format.js";
import { registerName } from "../isa/registers.js";
import { laterRevisionOf } from "../isa/revisions.js";
import { plural, quote } from "../program/diagnostic.js";
import type { Span } from "../program/source.js";
import { multiply } from "./forms/arithmetic.js";
import type { Form } from "./forms/form.js";
import type { Assembly } from "./image/assembly.js";
import type { Problems } from "./problems.js";

/** Loads, stores, `mtc1` and `mfc1` reach any of the 32 registers, but the unit computes only with the even ones. */
function oddSingleIn({ instruction, word, isFloatingPoint }: Decoded): number | undefined {
  const { format } = instruction!;
  if (!isFloatingPoint || format.some(({ kind }) => kind === "register")) return undefined;
  const singles = format.filter(({ kind }) => kind === "single").map((field) => registerIn(field, word)!);
  return singles.find((slot) => slot % 2 === 1);
}

/** The options of `.set` that mean something here. */
export function setOption({ reorders }: Assembly, option: string): void {
  if (option === "reorder" || option === "noreorder") reorders[reorders.length - 1] = option === "reorder";
  else if (option === "push") reorders.push(reorders.at(-1)!);
  else if (option === "pop" && reorders.length > 1) reorders.pop();
}

/** The form as this statement must have it. No expansion uses a load's value too soon, so only its end needs a `nop`. */
export function forRealChip(form: Form, { code, problems, reorders }: Assembly, statement: Span): Form {
  const fillsSlots = reorders.at(-1)!;
  const isR2000 = code.isa === "r2000";
  const expand: Form["expand"] = (e, operands) => {
    const start = e.address;
    const [rd, rs, rt] = [operands[0], operands.at(-2), operands.at(-1)];
    if (isR2000 && form.name === "mul" && rt!.kind === "register") multiply(e, rd!.value, rs!.value, rt!.value);
    else form.expand(e, operands);

    const last = code.before(e.address)!;
    if (isR2000) checkForR2000(form, last, statement, problems);
    if (e.address - start > 4) warnIfSplit(code.before(start), e.address - start, statement, problems);
    if (fillsSlots && ((isR2000 && last.isLoad) || isTransfer(last))) e.op("nop");
  };
  return { ...form, expand };
}

function checkForR2000(form: Form, last: Decoded, statement: Span, problems: Problems): void {
  const revision = laterRevisionOf(last);
  if (revision) {
    const what = `${quote(form.name)}${form.syntax.includes("flag") && !form.name.startsWith("mov") ? " with a flag's number" : ""}`;
    const message = `the R2000 has only MIPS I, and ${what} came with ${revision.name}`;
    return problems.error("not-in-r2000", statement, message, `${revision.instead} Or run without --isa r2000.`);
  }
  const odd = oddSingleIn(last);
  if (odd === undefined) return;
  const message = `the R2000 computes only with even-numbered registers, even for a single, and this uses ${registerName(odd)}`;
  const hint = "Use $f0, $f2, $f4 and so on. It works here as in MARS, but on the real chip the result is undefined.";
  problems.caution("odd-single", statement, message, hint);
}

/** For a statement of several instructions, given the instruction before it. */
function warnIfSplit(previous: Decoded | undefined, bytes: number, statement: Span, problems: Problems): void {
  if (!previous || !isTransfer(previous)) return;
  const message = `this becomes ${plural(bytes / 4, "instruction")}, and only the first is in the delay slot`;
  problems.caution("split-delay-slot", statement, message, "Put one machine instruction, or `nop`, after a branch.");
}
