// The pseudo-instructions that SPIM expands differently from MARS. The lengths are SPIM 8.0's, so labels get the addresses
// that it shows, and $at is overwritten only where it would be there.
import { AT, ZERO } from "../../isa/registers.js";
import { instructionNamed } from "../../isa/table.js";
import type { Operand } from "../syntax/operands.js";
import { inPlace, realLoads } from "./additions.js";
import { accessFar, INTEGER_TRANSFERS } from "./addresses.js";
import { breakUnless, multiply } from "./arithmetic.js";
import { isSigned16, isUnsigned16, loadWide } from "./constants.js";
import { machineForms, pseudo, pseudoForm, type Expansion, type Form, type FormOutput } from "./form.js";

/** A number, or the address of a label. SPIM has one pass, so it takes the longest way with a label that is still to come. */
interface Value {
  readonly value: number;
  readonly isKnown: boolean;
  /** It is `%hi` or `%lo` of something, so it fits. */
  readonly isHalf?: boolean;
}

const known = (value: number): Value => ({ value: value | 0, isKnown: true });
const plus = (start: Value, extra: number): Value => ({ ...start, value: (start.value + extra) | 0 });
const isZero = ({ value, isKnown }: Value): boolean => isKnown && value === 0;

function valueOf({ kind, value, unresolved, isEarly }: Operand): Value {
  return { value, isKnown: !unresolved || isEarly, isHalf: kind === "half" };
}

function load(e: FormOutput, register: number, { value, isKnown }: Value): number {
  if (isKnown && isUnsigned16(value)) e.op("ori", register, ZERO, value);
  else if (isKnown && (value & 0xffff) === 0) e.op("lui", register, value >>> 16);
  else loadWide(e, value, register);
  return register;
}

const inRegister = (e: FormOutput, value: Value): number => (isZero(value) ? ZERO : load(e, AT, value));

/** The instruction with a 16-bit number if that will do, and otherwise its twin with three registers. */
function immediate(e: FormOutput, name: string, rd: number, rs: number, number: Value): void {
  const fits = instructionNamed(name).format[2]!.kind === "signed" ? isSigned16 : isUnsigned16;
  if (number.isHalf || (number.isKnown && fits(number.value))) e.op(name, rd, rs, number.value);
  else if (rs === ZERO && /^(?:or|add)i/.test(name)) load(e, rd, number);
  else e.op(name.replace("i", ""), rd, rs, load(e, AT, number));
}

type WithValue = (e: FormOutput, rd: number, rs: number, value: Value) => void;

const SUMMARY = "As SPIM expands it";

function withValue(name: string, expand: WithValue, last = "value"): Form {
  return pseudoForm(name, `rd, rs, ${last}`, SUMMARY, (e, [rd, rs, value]) =>
    expand(e, rd!.value, rs!.value, valueOf(value!)),
  );
}

/** With the form that names its register once. */
function arithmetic(name: string, expand: WithValue, last = "value"): Form[] {
  const form = withValue(name, expand, last);
  return [form, inPlace(form)];
}

/** A form with three registers, and its twin that takes a number. */
function twins(name: string, expand: Expansion, expandNumber = expand): Form[] {
  return [
    pseudo(name, "rd, rs, rt", SUMMARY, expand),
    withValue(name, (e, rd, rs, value) => expandNumber(e, rd, rs, inRegister(e, value))),
  ];
}

function subtraction(u: string): WithValue {
  return (e, rd, rs, { value }) => {
    // The smallest word has no negative to add.
    if (value === -0x8000_0000) e.op(`sub${u}`, rd, rs, load(e, AT, known(value)));
    else immediate(e, `addi${u}`, rd, rs, known(-value));
  };
}

function division(name: string, divide: string, result: string): Form[] {
  const unchecked: Expansion = (e, rd, rs, rt) => {
    e.op(divide, rs, rt);
    if (rd !== ZERO) e.op(result, rd);
  };
  const checked: Expansion = (e, rd, rs, rt) => {
    if (rd !== ZERO) breakUnless(e, "bne", rt, ZERO);
    unchecked(e, rd, rs, rt);
  };
  return twins(name, checked, (e, rd, rs, rt) => (rt === ZERO ? checked : unchecked)(e, rd, rs, rt));
}

function branchOnNumber(name: string, expand: Expansion): Form {
  return pseudo(name, "rs, imm, label", SUMMARY, expand);
}

function ordering(name: string, u: "" | "u", branch: string): Form {
  return branchOnNumber(`${name}${u}`, (e, rs, value, target) => {
    immediate(e, `slti${u}`, AT, rs, known(value));
    e.op(branch, AT, ZERO, target);
  });
}

/** rs <= n is rs < n + 1, unless that wraps round, as SPIM lets it. */
function signedAtMost(name: string, branch: string): Form {
  return branchOnNumber(name, (e, rs, value, target) => {
    if (value === 0x7fff_ffff) e.op("ori", AT, ZERO, 1);
    else immediate(e, "slti", AT, rs, known(value + 1));
    e.op(branch, AT, ZERO, target);
  });
}

type Access = (name: string, register: number, extra?: number) => void;

function addressed(name: string, first: string, expand: (access: Access, register: number) => void): Form {
  return pseudoForm(name, `${first}, address`, SUMMARY, (e, [register, operand]) => {
    const { offset, base } = addressOf(operand!);
    const access: Access = (machineName, rt, extra = 0) => {
      const { value, isKnown, isHalf } = plus(offset, extra);
      if (isHalf || (isKnown && isSigned16(value))) e.op(machineName, rt, value, base);
      else accessFar(e, machineName, rt, value, base === ZERO ? undefined : base);
    };
    expand(access, register!.value);
  });
}

function addressOf(operand: Operand): { offset: Value; base: number } {
  if (operand.kind !== "memory") return { offset: valueOf(operand), base: ZERO };
  return { offset: operand.inner ? valueOf(operand.inner) : known(0), base: operand.value };
}

const single = (name: string, first: string, machineName = name): Form =>
  addressed(name, first, (access, rt) => access(machineName, rt));

function pair(name: string, first: string, word: string): Form {
  return addressed(name, first, (access, rt) => {
    access(word, rt);
    access(word, (rt + 1) % 32, 4);
  });
}

function unalignedWord(name: string, left: string, right: string): Form {
  return addressed(name, "rt", (access, rt) => {
    access(left, rt, 3);
    access(right, rt);
  });
}

function straightForms(): Form[] {
  return [
    pseudoForm("li", "rd, value", SUMMARY, (e, [rd, value]) => load(e, rd!.value, valueOf(value!))),
    pseudoForm("la", "rd, address", SUMMARY, (e, [rd, operand]) => {
      const { offset, base } = addressOf(operand!);
      immediate(e, base === ZERO ? "ori" : "addi", rd!.value, base, offset);
    }),
    ...realLoads(SUMMARY, (e, word) => load(e, AT, known(word))),
    ...["addi", "addiu", "andi", "ori", "xori", "slti", "sltiu"].flatMap((machineName) =>
      [machineName, machineName.replace("i", "")].flatMap((name) =>
        arithmetic(name, (e, rd, rs, value) => immediate(e, machineName, rd, rs, value)),
      ),
    ),
    ...["", "u"].flatMap((u) => arithmetic(`sub${u}`, subtraction(u), "imm")),
    ...arithmetic("nor", (e, rd, rs, value) => e.op("nor", rd, rs, inRegister(e, value))),
    withValue("mul", (e, rd, rs, value) => multiply(e, rd, rs, load(e, AT, value))),
    ...division("div", "div", "mflo"),
    ...division("divu", "divu", "mflo"),
    ...division("rem", "div", "mfhi"),
    ...division("remu", "divu", "mfhi"),
    ...["", "u"].flatMap((u) => twins(`sgt${u}`, (e, rd, rs, rt) => e.op(`slt${u}`, rd, rt, rs))),

    ...["beq", "bne"].map((name) =>
      branchOnNumber(name, (e, rs, value, target) => e.op(name, inRegister(e, known(value)), rs, target)),
    ),
    ...(["", "u"] as const).flatMap((u) => [ordering("blt", u, "bne"), ordering("bge", u, "beq")]),
    signedAtMost("ble", "bne"),
    signedAtMost("bgt", "beq"),
    pseudo("j", "rd, rs", SUMMARY, (e, _, rs) => e.op("jr", rs)),
    pseudo("jr", "rd, rs", SUMMARY, (e, _, rs) => e.op("jr", rs)),

    ...INTEGER_TRANSFERS.map((name) => single(name, "rt")),
    ...["lwc1", "l.s"].map((name) => single(name, "ft", "lwc1")),
    ...["swc1", "s.s"].map((name) => single(name, "ft", "swc1")),
    // A double need only be aligned as a word is, so it moves a word at a time.
    ...["ldc1", "l.d"].map((name) => pair(name, "fs+", "lwc1")),
    ...["sdc1", "s.d"].map((name) => pair(name, "fs+", "swc1")),
    pair("ld", "rt", "lw"),
    pair("sd", "rt", "sw"),
    unalignedWord("ulw", "lwl", "lwr"),
    unalignedWord("usw", "swl", "swr"),
    // SPIM lets any register's name stand for a coprocessor's register of that number.
    ...["mfc1", "mtc1"].map((name) => pseudo(name, "rt, rd", SUMMARY, (e, rt, fs) => e.op(name, rt, fs))),
    ...["mfc1", "mtc1"].map((name) =>
      pseudo(`${name}.d`, "rt+, rt+", SUMMARY, (e, rt, fs) =>
        [0, 1].forEach((half) => e.op(name, rt + half, fs + half)),
      ),
    ),
    ...["mfc0", "mtc0"].map((name) => pseudo(name, "rt, fd", SUMMARY, (e, rt, c0) => e.op(name, rt, c0))),
  ];
}

/** rd = 1 or 0 if rs == rt, and otherwise what `unequal` gives. */
function setting(name: string, whenEqual: number, unequal: Expansion): Form[] {
  return twins(name, (e, rd, rs, rt) => {
    e.op("bne", rs, rt, e.address + 12);
    e.op("ori", rd, ZERO, whenEqual);
    e.op("beq", ZERO, ZERO, e.address + 8);
    unequal(e, rd, rs, rt);
  });
}

/** In SPIM, a branch-likely that is not taken skips the next instruction, even though there are no delay slots. */
function skipping(form: Form): Form {
  const expand: Form["expand"] = (e, operands) => {
    form.expand(e, operands);
    e.op("beq", ZERO, ZERO, e.address + 8);
  };
  return { ...form, expand };
}

/** These have a branch inside, and no room for its delay slot. */
function branchingForms(): Form[] {
  return [
    pseudo("abs", "rd, rs", SUMMARY, (e, rd, rs) => {
      if (rd !== rs) e.op("addu", rd, ZERO, rs);
      e.op("bgez", rs, e.address + 8);
      e.op("sub", rd, ZERO, rs);
    }),
    ...["beql", "bnel", "blezl", "bgtzl", "bltzl", "bgezl", "bc1tl", "bc1fl"].flatMap((name) =>
      machineForms(instructionNamed(name)).map(skipping),
    ),
    ...setting("seq", 1, (e, rd) => e.op("ori", rd, ZERO, 0)),
    ...setting("sne", 0, (e, rd) => e.op("ori", rd, ZERO, 1)),
    ...["", "u"].flatMap((u) => [
      ...setting(`sle${u}`, 1, (e, rd, rs, rt) => e.op(`slt${u}`, rd, rs, rt)),
      ...setting(`sge${u}`, 1, (e, rd, rs, rt) => e.op(`slt${u}`, rd, rt, rs)),
    ]),
    ...["bgtu", "bleu"].map((name) =>
      branchOnNumber(name, (e, rs, value, target) => {
        load(e, AT, known(value));
        e.op("beq", rs, AT, name === "bleu" ? target : e.address + 12);
        e.op("sltu", AT, rs, AT);
        e.op(name === "bleu" ? "bne" : "beq", AT, ZERO, target);
      }),
    ),
  ];
}

export function spimForms(delaySlots: boolean): Form[] {
  return [...straightForms(), ...(delaySlots ? [] : branchingForms())];
}
