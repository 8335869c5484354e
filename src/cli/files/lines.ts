// The lines of a text file of any length, read as they are wanted.
import fs from "node:fs";
import { utf16Of } from "../../assembler/files/encoding.js";
import { Complaint } from "../../program/complaint.js";
import { grouped } from "../../program/diagnostic.js";
import { orComplain } from "./disk.js";
import { noteRead } from "./reads.js";

const LONGEST_LINE = 1 << 16;
/** A CR at the end of a piece may be half of a CRLF. */
const LINE_END = /\r*\n|\r+(?=[^\r\n])/;

export function* linesOfFile(path: string): Generator<string, void> {
  const descriptor = orComplain(`read ${path}`, () => fs.openSync(path, "r"));
  noteRead(path);
  const buffer = new Uint8Array(LONGEST_LINE);
  const fill = (): number => orComplain(`read ${path}`, () => fs.readSync(descriptor, buffer));
  const read = (): Uint8Array => buffer.subarray(0, fill());
  try {
    let [bytes, rest] = [read(), ""];
    const decoder = new TextDecoder(utf16Of(bytes) ?? "utf-8");
    for (; bytes.length > 0; bytes = read()) {
      const lines = (rest + decoder.decode(bytes, { stream: true })).split(LINE_END);
      if (lines.some(({ length }) => length > LONGEST_LINE))
        throw new Complaint(`${path} has a line of more than ${grouped(LONGEST_LINE)} characters`);
      rest = lines.pop()!;
      yield* lines;
    }
    yield rest;
  } finally {
    fs.closeSync(descriptor);
  }
}
