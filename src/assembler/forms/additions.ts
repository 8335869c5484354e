// Forms that SPIM and hand-written code use, and MARS refuses.
import { AT, RA, ZERO } from "../../isa/registers.js";
import { RFE } from "../../isa/table.js";
import { PAIRS_FROM_RA } from "./addresses.js";
import { through } from "./arithmetic.js";
import { isSigned16, loadImmediate, loadWide } from "./constants.js";
import { asAddition, machineForms, pseudo, pseudoForm, type Choice, type FormOutput, type Form } from "./form.js";
import { numberForms, STACK_FORMS } from "./mipsy.js";

const SHIFTS = ["sll", "srl", "sra"];

// prettier-ignore
const IN_PLACE = new Set([
  "add", "addu", "addi", "addiu", "sub", "subu", "subi", "subiu", "mul", "mulu", "mulo", "mulou", "rem", "remu",
  "and", "or", "xor", "nor", "slt", "sltu", "slti", "sltiu", "rol", "ror", ...SHIFTS, "sllv", "srlv", "srav",
]);

function loadAnyhow(e: FormOutput, value: number): number {
  loadImmediate(e, AT, value);
  return AT;
}

function setOnLess(u: "" | "u"): Form[] {
  const summary = `rd = 1 if rs < imm${u && ", unsigned"}, else 0`;
  return [`slt${u}`, `slti${u}`].map((name) =>
    pseudo(name, "rd, rs, imm", summary, (e, rd, rs, value) => {
      if (isSigned16(value)) e.op(`slti${u}`, rd, rs, value);
      else e.op(`slt${u}`, rd, rs, loadAnyhow(e, value));
    }),
  );
}

/** `li.s` and `li.d`, given a way to get each word of the real into a general register. */
export function realLoads(summary: string, load: (e: FormOutput, word: number) => number): Form[] {
  const form = (name: string, syntax: string, Reals: typeof Float32Array | typeof Float64Array): Form =>
    pseudoForm(name, syntax, summary, (e, [fd, real]) => {
      new Int32Array(Reals.of(real!.exact).buffer).forEach((word, i) => e.op("mtc1", load(e, word), fd!.value + i));
    });
  return [form("li.s", "fd, real", Float32Array), form("li.d", "fs+, real", Float64Array)];
}

const NEW_FORMS: readonly Form[] = [
  pseudo("li", "rd, value", "rd = an address, or a sum of addresses", (e, rd, value) => loadWide(e, value, rd)),
  ...realLoads("The register = the real number", loadAnyhow),
  ...["and", "or", "xor", "nor"].map((name) =>
    pseudo(name, "rd, rs, imm", `rd = rs ${name} the number`, through(loadAnyhow, name)),
  ),
  ...setOnLess(""),
  ...setOnLess("u"),
  ...SHIFTS.flatMap((name) => [
    pseudo(name, "rd, rt, rs", `The same as \`${name}v\``, (e, rd, rt, rs) => e.op(`${name}v`, rd, rt, rs)),
    pseudo(`${name}v`, "rd, rt, shamt", `The same as \`${name}\``, (e, rd, rt, count) => e.op(name, rd, rt, count)),
  ]),
  pseudo("j", "rs", "The same as `jr`", (e, rs) => e.op("jr", rs)),
  pseudo("jal", "rs", "The same as `jalr`", (e, rs) => e.op("jalr", RA, rs)),
  pseudo("jal", "rd, rs", "The same as `jalr`", (e, rd, rs) => e.op("jalr", rd, rs)),
  pseudo("jr", "label", "The same as `j`", (e, target) => e.op("j", target)),
  pseudo("jalr", "label", "The same as `jal`", (e, target) => e.op("jal", target)),
  pseudo("lui", "rd, imm16", "rd = imm16 in the upper half, and zeros in the lower", (e, rd, value) =>
    e.op("lui", rd, value & 0xffff),
  ),
  ...PAIRS_FROM_RA,
  ...machineForms(RFE),
  pseudo("bal", "label", "Call a routine, by a branch", (e, target) => e.op("bgezal", ZERO, target)),
];

/** `add $t0, 1` for `add $t0, $t0, 1`. */
export function inPlace(form: Form): Form {
  const syntax = form.syntax.replace(/, \w+/, "");
  return {
    ...form,
    syntax,
    parameters: form.parameters.toSpliced(1, 1),
    summary: `The same as \`${form.name} ${syntax.replace(/^\w+/, "$&, $&")}\``,
    expand: (e, [first, last]) => form.expand(e, [first!, first!, last!]),
  };
}

export const ADDED_NAMES: readonly string[] = [...NEW_FORMS, ...STACK_FORMS].map(({ name }) => name);

/** `chosen` picks the names that are wanted, as it did for `marsForms`. */
export function additionsTo(marsForms: readonly Form[], chosen: Choice): Form[] {
  const added = NEW_FORMS.filter(chosen);
  const signature = ({ name, syntax }: Form): string => `${name} ${syntax}`;
  const known = new Set(marsForms.map(signature));
  const shortened = [...marsForms, ...added]
    .filter(({ name, parameters }) => IN_PLACE.has(name) && parameters.length === 3)
    .map(inPlace);
  return [
    ...added,
    ...shortened.filter((form) => !known.has(signature(form))),
    ...numberForms(marsForms),
    ...STACK_FORMS.filter(chosen),
  ].map(asAddition);
}
