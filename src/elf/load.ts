// A static executable in, a program out.
import { hex } from "../isa/hex.js";
import { DIALECTS } from "../program/dialect.js";
import { PAGE_SIZE, type CodeSegment, type Program } from "../program/program.js";
import { FILE_TYPE, SEGMENT_TYPE, type ElfFile, type Segment } from "./file.js";
import { labelsOf } from "./labels.js";
import { endOfImage, layoutFor } from "./layout.js";
import { linesOf } from "./lines.js";
import { COMPILER, damaged, ELF_LIMITS, tooLarge, Unrunnable } from "./refusals.js";

/** Throws `Unrunnable`. */
export function programOf(file: ElfFile): Program {
  requireStatic(file);
  const segments = loadedSegments(file);
  const text = textOf(file, segments);
  const layout = layoutFor(segments, { start: text.start, size: text.words.byteLength });
  if (!text.isInstruction[(file.entry - text.start) / 4])
    throw damaged(`it starts at ${hex(file.entry)}, where it has no code`);
  return {
    // The C library's start-up code calls `main`, and ends the run by a syscall.
    dialect: { ...DIALECTS.default, callsMain: false },
    layout,
    isa: "mips32",
    delaySlots: true,
    chipResults: true,
    entry: file.entry,
    text,
    kernelText: { start: layout.kernelText.start, words: new Int32Array(), isInstruction: new Uint8Array(), lines: [] },
    data: pagesOf(segments),
    dataEnd: endOfImage(segments),
    labels: labelsOf(file),
    compiledLines: linesOf(file),
    addressesTaken: new Map(),
    constants: new Map(),
    harmlessOverflows: new Set(),
    farTargets: new Map(),
  };
}

/** The address that a place in the file is loaded at, or 0 if it is not loaded. */
export function addressOfOffset({ segments, bytes: whole }: ElfFile, offset: number): number {
  for (const { type, address, bytes } of segments) {
    const into = offset - (bytes.byteOffset - whole.byteOffset);
    if (type === SEGMENT_TYPE.load && into >= 0 && into < bytes.length) return address + into;
  }
  return 0;
}

function requireStatic({ type, segments }: ElfFile): void {
  const has = (wanted: number): boolean => segments.some((segment) => segment.type === wanted);
  if (type === FILE_TYPE.relocatable) {
    const hint = `Link it: \`${COMPILER} -static prog.o -o prog\`.`;
    throw new Unrunnable("unlinked-object", "is a relocatable object file, which has yet to be linked", hint);
  }
  if (type === FILE_TYPE.core) throw new Unrunnable("not-executable", "is a core dump, not a program");
  if (has(SEGMENT_TYPE.interpreter)) {
    const message = "is dynamically linked, so it needs libraries that are not in it";
    const hint = `Link it with -static: \`${COMPILER} -static prog.c -o prog\`.`;
    throw new Unrunnable("dynamic-executable", message, hint);
  }
  if (type === FILE_TYPE.shared || has(SEGMENT_TYPE.dynamic))
    throw new Unrunnable("dynamic-executable", "is a shared library or another dynamic file, not a static executable");
  if (type !== FILE_TYPE.executable) throw damaged(`its header gives the unknown file type ${type}`);
}

/** In order of address. */
function loadedSegments(file: ElfFile): Segment[] {
  const segments = file.segments
    .filter(({ type, size }) => type === SEGMENT_TYPE.load && size > 0)
    .toSorted((a, b) => a.address - b.address);
  segments.forEach(({ address, size, bytes }, i) => {
    if (bytes.length > size) throw damaged("a segment holds more bytes than it has room for");
    if (address + size > (segments[i + 1]?.address ?? Infinity)) throw damaged("two of its segments overlap");
  });
  return segments;
}

/** A segment of code holds constants too. The sections tell the two apart, if the file still has them. */
function textOf({ sections }: ElfFile, segments: readonly Segment[]): CodeSegment {
  const ofSections = sections.filter(({ isCode, isLoaded, bytes }) => isCode && isLoaded && bytes.length > 0);
  const ofSegments = segments.filter(({ isCode, bytes }) => isCode && bytes.length > 0);
  if (ofSegments.length === 0) throw damaged("it has no code");
  const parts = (ofSections.length > 0 ? ofSections : ofSegments).toSorted((a, b) => a.address - b.address);

  const start = parts[0]!.address;
  let end = start;
  for (const { address, bytes } of parts) {
    const holdsIt = (segment: Segment): boolean =>
      address >= segment.address && address + bytes.length <= segment.address + segment.size;
    if (address % 4 !== 0 || address < end || !ofSegments.some(holdsIt)) throw damaged("its code is out of place");
    end = address + bytes.length;
  }
  if (end - start > ELF_LIMITS.codeBytes)
    throw tooLarge("its code", ELF_LIMITS.codeBytes, "Building with `-Os` makes code smaller.");

  const words = new Int32Array(Math.ceil((end - start) / 4));
  const isInstruction = new Uint8Array(words.length);
  for (const { address, bytes } of parts) {
    new Uint8Array(words.buffer).set(bytes, address - start);
    isInstruction.fill(1, (address - start) >> 2, (address - start + bytes.length) >> 2);
  }
  return { start, words, isInstruction, lines: [] };
}

function pagesOf(segments: readonly Segment[]): Map<number, Uint8Array> {
  const pages = new Map<number, Uint8Array>();
  for (const { address, bytes } of segments) {
    for (let done = 0; done < bytes.length;) {
      const into = (address + done) % PAGE_SIZE;
      const page = pages.get(address + done - into) ?? new Uint8Array(PAGE_SIZE);
      pages.set(address + done - into, page);
      page.set(bytes.subarray(done, done + PAGE_SIZE - into), into);
      done += PAGE_SIZE - into;
    }
  }
  return pages;
}
