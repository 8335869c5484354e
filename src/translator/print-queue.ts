// A call from WebAssembly to JavaScript costs more than printing a number does. So translated code only notes the
// syscalls that just print `$a0`, and they are carried out together before anything else can happen.
import { AREA } from "../machine/storage.js";

export const PRINTS_END = AREA.prints + 8 * 4000;

export interface Printer {
  /** The numbers of the services that only print, and cannot fail. */
  readonly services: readonly number[];
  print(service: number, value: number): void;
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
    for (let at = AREA.prints >> 2; at < end; at += 2) printer.print(words[at]!, words[at + 1]!);
    words[AREA.printTop >> 2] = AREA.prints;
  }
}
