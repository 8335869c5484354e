// Finds that a program only waits for a key, however long its loop is: it has come back to a poll of the keyboard with
// every register and all of its memory as they were. Nothing but a key can then take it anywhere new.
import type { Machine } from "../machine/machine.js";
import type { Restore } from "../machine/storage.js";
import { haveSameWords } from "./history/pages.js";

/** Copying the memory is slow, so the first look is after this many polls, and each look that fails doubles that. */
const POLLS_BEFORE_LOOKING = 2000;
/** A look lasts for two laps, and one lap may poll several times. */
const POLLS_IN_A_LOOK = 32;

interface Watch {
  /** The syscalls and the presses so far. Either starts the count of polls again. */
  readonly events: number;
  readonly looksAt: number;
  polls: number;
  registers?: string;
  memory?: readonly Int32Array[];
}

const watchFrom = (events: number, looksAt = POLLS_BEFORE_LOOKING): Watch => ({ events, looksAt, polls: 0 });

export class Stillness {
  private watch = watchFrom(0);

  constructor(private readonly machine: Machine) {}

  /** Ask at each poll that finds no key. */
  isStillAtPoll(): boolean {
    const { machine } = this;
    const events = machine.syscalls + machine.input.presses;
    if (events !== this.watch.events) this.watch = watchFrom(events);
    const { watch } = this;
    if (++watch.polls < watch.looksAt) return false;

    const registers = [machine.pc, ...machine.registers].join();
    if (watch.registers === undefined) watch.registers = registers;
    else if (watch.polls > watch.looksAt + POLLS_IN_A_LOOK) this.watch = watchFrom(events, 2 * watch.looksAt);
    else if (registers !== watch.registers) return false;
    else if (!watch.memory) watch.memory = this.memory().map((words) => words.slice());
    else {
      const isStill = this.memory().every((words, i) => haveSameWords(words, watch.memory![i]!));
      this.watch = isStill ? watchFrom(events) : watchFrom(events, 2 * watch.looksAt);
      return isStill;
    }
    return false;
  }

  save(): Restore {
    const saved = { ...this.watch };
    return () => (this.watch = { ...saved });
  }

  private memory(): Int32Array[] {
    const { memory, program } = this.machine;
    const { data, stack, kernelData, devices } = program.layout;
    return [data, stack, kernelData, devices].map(({ start, size }) => {
      const first = (memory.offsetOf(start) ?? 0) >> 2;
      return memory.words.subarray(first, first + (size >> 2));
    });
  }
}
