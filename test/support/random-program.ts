import { Decoded } from "../../src/isa/decode.js";
import { laterRevisionOf } from "../../src/isa/revisions.js";
import { INSTRUCTIONS } from "../../src/isa/table.js";
import { randomSource, writeInstruction } from "./random.js";

const ORDINARY = INSTRUCTIONS.filter(
  ({ name, format }) => !/^(syscall|eret|jr|jalr)(\.hb)?$/.test(name) && format.at(-1)?.name !== "label",
);
const BRANCHES = INSTRUCTIONS.filter(({ format }) => format.at(-1)?.kind === "branch");
const isMipsI = ({ bits }) => !laterRevisionOf(new Decoded(bits, 0));
const [MIPS_I, MIPS_I_BRANCHES] = [ORDINARY.filter(isMipsI), BRANCHES.filter(isMipsI)];
const LOADS = MIPS_I.filter(({ bits }) => new Decoded(bits, 0).isLoad);

export interface Variety {
  readonly isa?: "r2000";
  readonly delaySlots?: boolean;
  /** The later routines are in the kernel's text. */
  readonly inKernel?: boolean;
  /** The display interrupts again and again. */
  readonly interrupts?: boolean;
}

/** Routines of tangled branches, with calls, jump tables, faults, syscalls and every kind of address. */
export function randomProgram(seed: number, { isa, delaySlots = !!isa, inKernel, interrupts }: Variety = {}) {
  const random = randomSource(seed);
  const { below, pick, word } = random;
  const register = () => pick(["$t0", "$t1", "$t2", "$t3", "$t4", "$a0", "$zero", "$t0", "$t1"]);
  const address = () =>
    `${pick([0, 4, 8, 16, -8, 24, 0, 8, 1, 2, 4000])}(${pick(["$s0", "$s0", "$sp", "$sp", "$fp", "$s1", "$s1", "$t4"])})`;
  const routines = 1 + below(pick([3, 12]));
  const firstInKernel = inKernel ? below(routines) : Infinity;
  const segmentOf = (routine: number) => (routine >= firstInKernel ? ".ktext" : ".text");
  const ordinary = () => {
    const instruction = pick(isa ? pick([MIPS_I, MIPS_I, LOADS]) : ORDINARY);
    return writeInstruction(instruction, random, { register, address });
  };
  /** What follows a jump that would lose its way if the next line were in its slot. */
  const slot = () => (delaySlots ? ` | ${pick([ordinary, ordinary, ordinary, () => "nop", () => "syscall"])()}` : "");
  const wait = isa ? "nop | " : "";
  const lines = [
    ...(isa ? [".set noreorder"] : []),
    ...(inKernel ? [".ktext 0x80000200"] : []),
    ".data",
    `.word ${Array.from({ length: 16 }, word).join(", ")}`,
    ".text",
    "main: la $s0, 0x10010010",
    "move $fp, $sp",
    "move $s1, $s0",
  ];
  for (let i = 0; i < 8; i++) lines.push(`li $t0, ${word()}`, `mtc1 $t0, $f${i}`, `li ${register()}, ${word()}`);
  if (interrupts) lines.push("lui $k1, 0xffff | li $k0, 2 | sw $k0, 8($k1) | sw $k0, 12($k1)");
  lines.push(`again: ${inKernel ? "la $t5, r0 | jalr $t5" : "jal r0"}${slot()}`, `j again${slot()}`);

  for (let routine = 0; routine < routines; routine++) {
    const blocks = 1 + below(14);
    const label = () => `r${routine}_${below(blocks + 1)}`;
    const callee = () => `r${Math.min(routines, routine + below(3) + Number(below(8) > 0))}`;
    const endings = [
      () => writeInstruction(pick(isa ? MIPS_I_BRANCHES : BRANCHES), random, { register, address, label }),
      () => `slt $t0, ${register()}, ${register()} | ${pick(["bnez", "beqz", "bgtz", "blez"])} $t0, ${label()}`,
      () => `addiu $s2, $s2, 1 | andi $t5, $s2, ${pick([1, 3, 15])} | bnez $t5, ${label()}`,
      () => `addiu $s3, $s3, 1 | andi $t5, $s3, 3 | bnez $t5, ${label()}`,
      () => `addiu $s2, $s2, 1 | andi $t5, $s2, 4 | lw $t5, table${routine}($t5) | ${wait}jr $t5${slot()}`,
      () => `j r${routine}_${blocks}`,
      () => `jal ${callee()}${slot()}`,
      () => `la $t5, ${callee()} | jalr $t5${slot()}`,
      () =>
        `${pick(["li $v0, 1", "li $v0, 11", "li $v0, 41", "li $v0, 2", "li $v0, 77", "li $v0, 30", "li $v0, 9"])} | syscall`,
      () =>
        pick([
          "move $s1, $sp",
          "move $s1, $s0",
          "lui $s1, 0x9000",
          "lui $s1, 0xffff",
          "move $fp, $s0",
          "addiu $fp, $sp, 2",
        ]),
      () => "",
    ];
    // A branch's slot is the start of the next block, which others jump to, unless it is given one of its own.
    if (delaySlots) endings.push(...endings.slice(0, 4).map((ending) => () => ending() + slot()));
    if (isa) endings.push(() => `lw $t0, ${address()} | ${pick(["bnez", "bgezal"])} $t0, ${label()}${slot()}`);
    lines.push(
      `.data | table${routine}: .word ${label()}, r${routine}_${blocks} | ${segmentOf(routine)}`,
      `r${routine}: addiu $sp, $sp, -64 | sw $ra, 60($sp)`,
    );
    for (let block = 0; block < blocks; block++) {
      lines.push(`r${routine}_${block}:`);
      for (let count = below(pick([4, 20])); count > 0; count--) lines.push(ordinary());
      lines.push(pick(endings)());
    }
    lines.push(`r${routine}_${blocks}: lw $ra, 60($sp) | addiu $sp, $sp, 64 | jr $ra${slot()}`);
  }
  lines.push(`r${routines}: jr $ra${slot()}`);
  if (below(8) > 0 || interrupts) {
    const findResumption = interrupts
      ? `mfc0 $k0, $13 | andi $t8, $k0, 0x7c | mfc0 $k0, $14 | bnez $t8, skip | nop
        sw $k0, 12($k1) | addiu $k0, $k0, -4 | skip:`
      : "mfc0 $k0, $14 |";
    const resume = isa ? "jr $k0 | rfe" : "mtc0 $k0, $14 | eret";
    lines.push(`.ktext 0x80000180 | ${findResumption} addiu $k0, $k0, 4 | ${resume}`);
  }
  // The R2000 has only one flag.
  return isa ? lines.join("\n").replace(/(c\.\w+\.\w|bc1[tf]) \d,/g, "$1") : lines.join("\n");
}
