// DWARF's line tables, versions 2 to 5 (DWARF 5, section 6.2). Each is a program for a small machine, which gives rows.
import type { CompiledLine } from "../program/program.js";
import { DwarfCursor, Unreadable } from "./dwarf-cursor.js";
import { filesOf, type NamedFile, type LineTableContext } from "./line-files.js";
import { ELF_LIMITS } from "./refusals.js";

const OPCODE = {
  extended: 0,
  copy: 1,
  advancePc: 2,
  advanceLine: 3,
  setFile: 4,
  setColumn: 5,
  negateStatement: 6,
  constAddPc: 8,
  fixedAdvancePc: 9,
} as const;
const EXTENDED = { endSequence: 1, setAddress: 2 } as const;
const LAST_OPCODE = 255;

interface Header {
  /** The bytes in one step of the address. */
  readonly stride: number;
  readonly startsAsStatement: boolean;
  readonly lineBase: number;
  readonly lineRange: number;
  /** For each standard opcode, from 1. The special opcodes come after those. */
  readonly operandCounts: readonly number[];
  readonly files: readonly (NamedFile | undefined)[];
}

/** In order of address. A table that cannot be read gives no rows, and nor do any once a limit is passed. */
export function linesOf(file: Pick<LineTableContext, "sectionNamed">): CompiledLine[] {
  const sections = new Map([".debug_str", ".debug_line_str"].map((name) => [name, file.sectionNamed(name)]));
  let [names, rows] = [0, 0];
  const around: LineTableContext = {
    sectionNamed: (name) => sections.get(name),
    countName: () => demand(++names <= ELF_LIMITS.lineFiles),
  };
  const sequences: CompiledLine[][] = [];
  const section = new DwarfCursor(file.sectionNamed(".debug_line") ?? new Uint8Array());
  for (let count = 0; count < ELF_LIMITS.lineFiles && !section.isAtEnd; count++) {
    const table = unlessUnreadable(() => section.take(section.fixed(4)));
    if (!table) break;
    const read = (): CompiledLine[][] =>
      sequencesOf(table, headerOf(table, around), () => demand(++rows <= ELF_LIMITS.lineRows));
    for (const sequence of unlessUnreadable(read) ?? []) sequences.push(sequence);
  }
  // Code that the linker has dropped is left at address 0.
  return sequences
    .filter(([first]) => first!.address > 0)
    .toSorted(([a], [b]) => a!.address - b!.address)
    .flat();
}

function headerOf(table: DwarfCursor, around: LineTableContext): Header {
  const version = table.fixed(2);
  demand(version >= 2 && version <= 5);
  // The sizes of an address and of a segment selector.
  if (version >= 5) table.take(2);
  const header = table.take(table.fixed(4));
  const stride = header.byte();
  // The operations in an instruction, which on MIPS is one.
  if (version >= 4) header.byte();
  const startsAsStatement = header.byte() !== 0;
  const [lineBase, lineRange] = [(header.byte() << 24) >> 24, header.byte()];
  demand(lineRange > 0);
  const operandCounts = Array.from({ length: header.byte() - 1 }, () => header.byte());
  return { stride, startsAsStatement, lineBase, lineRange, operandCounts, files: filesOf(header, version, around) };
}

/** A sequence is the rows of one unbroken stretch of code. Its last has line 0, and marks the end. */
function sequencesOf(program: DwarfCursor, header: Header, countRow: () => void): CompiledLine[][] {
  const { stride, lineBase, lineRange, operandCounts, files } = header;
  const firstSpecial = operandCounts.length + 1;
  const sequences: CompiledLine[][] = [];
  const start = { address: 0, file: 1, line: 1, column: 0, isStatement: header.startsAsStatement };
  let [state, rows] = [{ ...start }, [] as CompiledLine[]];
  const advanceAs = (special: number): number =>
    (state.address += stride * Math.floor((special - firstSpecial) / lineRange));
  const addRow = (): void => {
    const { address, line, column, isStatement } = state;
    const named = files[state.file];
    demand(named !== undefined && line >= 0 && line < 2 ** 31 && address >= (rows.at(-1)?.address ?? 0));
    countRow();
    rows.push({ address, file: named.file, folder: named.folder, line, column, isStatement });
  };

  while (!program.isAtEnd) {
    const opcode = program.byte();
    if (opcode === OPCODE.extended) {
      const instruction = program.take(program.varying());
      const kind = instruction.byte();
      if (kind === EXTENDED.setAddress) state.address = instruction.fixed(4);
      if (kind !== EXTENDED.endSequence) continue;
      state.line = 0;
      addRow();
      sequences.push(rows);
      [state, rows] = [{ ...start }, []];
    } else if (opcode >= firstSpecial) {
      advanceAs(opcode);
      state.line += lineBase + ((opcode - firstSpecial) % lineRange);
      addRow();
    } else if (opcode === OPCODE.copy) addRow();
    else if (opcode === OPCODE.advancePc) state.address += stride * program.varying();
    else if (opcode === OPCODE.advanceLine) state.line += program.varying(true);
    else if (opcode === OPCODE.setFile) state.file = program.varying();
    else if (opcode === OPCODE.setColumn) state.column = program.varying();
    else if (opcode === OPCODE.negateStatement) state.isStatement = !state.isStatement;
    else if (opcode === OPCODE.constAddPc) advanceAs(LAST_OPCODE);
    else if (opcode === OPCODE.fixedAdvancePc) state.address += program.fixed(2);
    else for (let left = operandCounts[opcode - 1]!; left > 0; left--) program.varying();
  }
  return sequences;
}

function demand(holds: boolean): asserts holds {
  if (!holds) throw new Unreadable();
}

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (thrown) {
    if (thrown instanceof Unreadable) return undefined;
    throw thrown;
  }
}
