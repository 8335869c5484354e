// Which of a suite's functions a thread is in. It is shared memory, because a thread that hangs sends no message.
import type { Overseer } from "../../grader/suite-code.js";
import { FUNCTION_NAMES, type FunctionName } from "../../grader/suite.js";

const [CHANGES, CASE, FUNCTION] = [0, 1, 2];

export class ThreadActivity {
  private readonly cells: Int32Array;

  constructor(readonly buffer = new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT)) {
    this.cells = new Int32Array(buffer);
  }

  /** It stays the same for as long as one call lasts. */
  get changes(): number {
    return Atomics.load(this.cells, CHANGES);
  }

  get running(): { readonly caseIndex: number; readonly name: FunctionName } | undefined {
    const name = FUNCTION_NAMES[Atomics.load(this.cells, FUNCTION) - 1];
    return name && { caseIndex: Atomics.load(this.cells, CASE), name };
  }

  overseerOf(caseIndex: number): Overseer {
    return {
      note: (name) => {
        Atomics.store(this.cells, CASE, caseIndex);
        Atomics.store(this.cells, FUNCTION, name ? FUNCTION_NAMES.indexOf(name) + 1 : 0);
        Atomics.add(this.cells, CHANGES, 1);
      },
      pendingTimers: () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length,
    };
  }
}
