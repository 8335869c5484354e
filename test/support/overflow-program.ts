import { randomSource } from "./random.js";

const LARGEST = 0x7fff_ffff;
const LIMITS = [0, 1, 127, 128, 255, 256, 0x7fff, 0x8000, 0xffff, 0x1_0000, 0x1001_0000, 0x4000_0000];

/**
 * Tight loops that take a value of limited range to the edge of overflow, or just past it. The handler adds up the
 * addresses that fault, so a check that is wrongly left out changes the state.
 */
export function overflowProgram(seed: number) {
  const { below, pick } = randomSource(seed);
  const register = () => pick(["$t0", "$t1", "$t2", "$t3"]);
  const nearAnEnd = () => (pick([LARGEST, LARGEST, 0]) + pick([1, -1]) * pick(LIMITS) + below(3) - 1) | 0;
  const limiting = (r: string) => [
    `andi ${r}, ${r}, ${pick([1, 255, 0xffff])}`,
    `and ${r}, ${r}, ${register()}`,
    `${pick(["srl", "sra", "sll"])} ${r}, ${r}, ${pick([0, 1, 2, 15, 16, 23, 24, 31])}`,
    `${pick(["lb", "lbu", "lh", "lhu", "lw"])} ${r}, ${4 * below(8)}($s0)`,
    `${pick(["slt", "sltu", "addu", "subu", "movn", "movz"])} ${r}, ${register()}, ${register()}`,
    `addiu ${r}, ${r}, ${pick([1, -1, 0x7fff])}`,
    `li ${r}, ${nearAnEnd()}`,
    `lw ${r}, 0(${pick(["$s0", "$sp", "$s1"])})`,
    `move ${r}, ${pick(["$s0", "$sp", "$s1"])} | lbu $t4, ${pick([0, 3, -4])}(${r})`,
  ];
  const checked = (r: string) => [
    `${pick(["add", "sub"])} ${register()}, ${r}, ${register()}`,
    `li $t5, ${nearAnEnd()} | ${pick(["add", "sub"])} ${register()}, ${pick([`${r}, $t5`, `$t5, ${r}`])}`,
    `addi ${register()}, ${r}, ${pick([1, -1, 4, 0x7fff, -0x8000])}`,
    `div ${register()}, ${r} | mflo $t4`,
  ];

  const values = [0x7f7f7f7f, -0x7f7f7f80, -1, LARGEST, -0x8000_0000, 0x7fff, 0x8000, 0x80];
  const lines = [`.data | values: .word ${values.join(", ")} | .text`, "main: la $s0, values | li $s1, 0x7ffffffc"];
  for (let loop = 0; loop < 6; loop++) {
    lines.push(`loop${loop}: addiu $s2, $s2, 4 | andi $t6, $s2, 28 | lw ${register()}, values($t6)`);
    for (let piece = below(5); piece >= 0; piece--) {
      const r = register();
      const skips = below(4) === 0;
      if (skips) lines.push(`andi $t7, $s2, 8 | beqz $t7, skip${loop}_${piece}`);
      for (let count = below(3); count >= 0; count--) lines.push(pick(limiting(r)));
      lines.push(`${skips ? `skip${loop}_${piece}: ` : ""}${pick(checked(r))}`, `xor $s3, $s3, ${register()}`);
    }
    lines.push(`bnez $t6, loop${loop}`);
  }
  const handler = ".ktext 0x80000180 | mfc0 $k0, $14 | addu $k1, $k1, $k0 | addiu $k0, $k0, 4 | mtc0 $k0, $14 | eret";
  return [...lines, "j loop0", handler].join("\n");
}
