import { A0, A1, A2, SP, V0 } from "../isa/registers.js";
import type { Machine } from "../machine/machine.js";
import { Complaint } from "../program/complaint.js";
import { entryNameAt } from "../program/program.js";
import { writeBuffer } from "../syscalls/buffers.js";
import { STACK_ARGUMENTS } from "./call.js";

export class ArgumentsTooLong extends Complaint {
  constructor() {
    super("the program's arguments do not fit on its stack");
  }
}

/** Lays the program's arguments on the stack as MARS does: strings at the top, then the vector, then the count. */
export function passArguments(machine: Machine, given: readonly string[]): void {
  const { ownName } = machine.program;
  const texts = ownName === undefined ? given : [ownName, ...given];
  if (texts.length === 0) return;
  const { memory, registers } = machine;
  const { stackBase, stackPointer, stack, heapBase } = machine.program.layout;
  const strings = texts.map((text) => machine.encodeText(`${text}\0`));
  const needed = strings.reduce((size, bytes) => size + bytes.length + 4, 16);
  if (needed > stackPointer - (stack.start || heapBase)) throw new ArgumentsTooLong();

  let free = stackBase;
  const vector = strings.map((bytes) => {
    free -= bytes.length;
    writeBuffer(machine, free + 1, bytes);
    return free + 1;
  });
  const words = [texts.length, ...vector, 0, ...(ownName === undefined ? [] : [0])];
  const top = free < stackPointer ? (free & ~3) - 4 : stackPointer;
  registers[SP] = top - 4 * (words.length - 1);
  words.forEach((word, i) => memory.store(registers[SP]! + 4 * i, 4, word));
  registers[A0] = texts.length;
  registers[A1] = registers[SP] + 4;
  if (ownName === undefined) return;
  // SPIM also passes the environment, which is empty here. Its start-up code leaves the size of the vector in $v0.
  registers[A2] = registers[A1] + 4 * (texts.length + 1);
  if (machine.program.dialect.startUp === "gnu") registers[SP] = (registers[SP] - STACK_ARGUMENTS) & -8;
  else if (entryNameAt(machine.program, machine.pc) === "main") registers[V0] = 4 * texts.length;
}
