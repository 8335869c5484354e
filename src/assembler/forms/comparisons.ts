// Pseudo-instructions that compare, and then set a register or branch.
import { AT, ZERO } from "../../isa/registers.js";
import { withImmediate } from "./arithmetic.js";
import { isSigned16, loadIntoAt, loadWide } from "./constants.js";
import { pseudo, type FormOutput, type Expansion, type Form } from "./form.js";

const LARGEST = 0x7fff_ffff;

/** Every ordering is "less than", with its operands perhaps swapped and its answer perhaps negated. */
interface Ordering {
  readonly name: string;
  readonly sign: string;
  readonly swapped: boolean;
  readonly negated: boolean;
}

const ORDERINGS: readonly Ordering[] = [
  { name: "lt", sign: "<", swapped: false, negated: false },
  { name: "ge", sign: ">=", swapped: false, negated: true },
  { name: "gt", sign: ">", swapped: true, negated: false },
  { name: "le", sign: "<=", swapped: true, negated: true },
];

function orderingForms({ name, sign, swapped, negated }: Ordering, u: "" | "u"): Form[] {
  const manner = u && ", unsigned";
  const compare: Expansion = (e, rd, rs, rt) => e.op(`slt${u}`, rd, swapped ? rt : rs, swapped ? rs : rt);
  const branchOnAt = (e: FormOutput, whenClear: boolean, target: number): void =>
    e.op(whenClear ? "beq" : "bne", AT, ZERO, target);

  const set: Expansion = (e, rd, rs, rt) => {
    compare(e, rd, rs, rt);
    if (!negated) return;
    e.op("ori", AT, ZERO, 1);
    e.op("subu", rd, AT, rd);
  };
  const branch: Expansion = (e, rs, rt, target) => {
    compare(e, AT, rs, rt);
    branchOnAt(e, negated, target);
  };
  const branchOnNumber: Expansion = (e, rs, value, target) => {
    if (!swapped && isSigned16(value)) {
      e.op(`slti${u}`, AT, rs, value);
      branchOnAt(e, negated, target);
    } else if (name === "le" && !u && isSigned16(value)) {
      e.excuseOverflow();
      e.op("addi", AT, rs, -1);
      e.op("slti", AT, AT, value);
      branchOnAt(e, false, target);
    } else if (swapped && !u && !isSigned16(value) && value !== LARGEST) {
      // rs <= n is rs < n + 1, unless n + 1 wraps round, as MARS lets it.
      e.op("slt", AT, rs, loadWide(e, value + 1));
      branchOnAt(e, !negated, target);
    } else {
      branch(e, rs, loadIntoAt(e, value), target);
    }
  };

  return [
    // slt and sltu are machine instructions.
    ...(name === "lt"
      ? []
      : withImmediate(`s${name}${u}`, (last) => `rd = 1 if rs ${sign} ${last}${manner}, else 0`, set)),
    pseudo(`b${name}${u}`, "rs, rt, label", `Branch if rs ${sign} rt${manner}`, branch),
    pseudo(`b${name}${u}`, "rs, imm, label", `Branch if rs ${sign} imm${manner}`, branchOnNumber),
  ];
}

export const COMPARISON_FORMS: readonly Form[] = [
  pseudo("b", "label", "Branch always", (e, target) => e.op("bgez", ZERO, target)),
  pseudo("beqz", "rs, label", "Branch if rs == 0", (e, rs, target) => e.op("beq", rs, ZERO, target)),
  pseudo("bnez", "rs, label", "Branch if rs != 0", (e, rs, target) => e.op("bne", rs, ZERO, target)),
  pseudo("beq", "rs, imm, label", "Branch if rs == imm", (e, rs, n, target) =>
    e.op("beq", loadIntoAt(e, n), rs, target),
  ),
  pseudo("bne", "rs, imm, label", "Branch if rs != imm", (e, rs, n, target) =>
    e.op("bne", loadIntoAt(e, n), rs, target),
  ),
  ...withImmediate(
    "seq",
    (last) => `rd = 1 if rs == ${last}, else 0`,
    (e, rd, rs, rt) => {
      e.op("subu", rd, rs, rt);
      e.op("ori", AT, ZERO, 1);
      e.op("sltu", rd, rd, AT);
    },
  ),
  ...withImmediate(
    "sne",
    (last) => `rd = 1 if rs != ${last}, else 0`,
    (e, rd, rs, rt) => {
      e.op("subu", rd, rs, rt);
      e.op("sltu", rd, ZERO, rd);
    },
  ),
  ...ORDERINGS.flatMap((ordering) => [...orderingForms(ordering, ""), ...orderingForms(ordering, "u")]),
];
