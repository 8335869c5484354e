// A call from WebAssembly to JavaScript costs more than printing a number does. So translated code only notes the
// syscalls that just print `$a0`, and they are carried out together before anything else can happen.
import { AREA } from "../machine/storage.js";

export const PRINTS_END = AREA.prints + 8 * 4000;

export interface Printer {
  /** The numbers of the services that only print, and cannot fail. */
  readonly services: readonly number[];
  /** Pairs of a service's number and `$a0`. */
  print(pairs: Int32Array): void;
}

export class PrintQueue {
  constructor(
    private readonly words: Int32Array,
    private readonly printer: Printer,
  ) {
    words[AREA.printTop >> 2] = AREA.prints;
  }

  flush(): void {
    const { words, printer } = this;
    const end = words[AREA.printTop >> 2]! >> 2;
    if (end === AREA.prints >> 2) return;
    printer.print(words.subarray(AREA.prints >> 2, end));
    words[AREA.printTop >> 2] = AREA.prints;
  }
}
