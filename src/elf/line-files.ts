// The files that one of DWARF's line tables names, from the end of its header (DWARF 5, section 6.2.4).
import type { CompiledLine } from "../program/program.js";
import { DwarfCursor, Unreadable } from "./dwarf-cursor.js";

export type NamedFile = Pick<CompiledLine, "file" | "folder">;

export interface LineTableContext {
  sectionNamed(name: string): Uint8Array | undefined;
  /** Is told of each file or folder, and throws when there have been too many. */
  countName(): void;
}

interface Entry {
  readonly name: string;
  readonly folder: number;
}

const CONTENT = { path: 1, folder: 2 } as const;
const FORM = { string: 0x08, block: 0x09, strp: 0x0e, udata: 0x0f, data16: 0x1e, lineStrp: 0x1f } as const;
const DATA_SIZES: Readonly<Record<number, number>> = { 0x0b: 1, 0x05: 2, 0x06: 4, 0x07: 8 };
const MOST_FIELDS = 8;

/** By number. Folder 0 is where the compiler ran. Before version 5 it is not given here, and there is no file 0. */
export function filesOf(header: DwarfCursor, version: number, around: LineTableContext): (NamedFile | undefined)[] {
  const folders = version >= 5 ? describedEntries(header, around) : [undefined, ...plainEntries(header, around, 0)];
  const files = version >= 5 ? describedEntries(header, around) : [undefined, ...plainEntries(header, around, 3)];
  return files.map((entry) => {
    if (!entry) return undefined;
    const within = entry.folder === 0 || entry.name.startsWith("/") ? undefined : folders[entry.folder]?.name;
    return { file: within ? `${within}/${entry.name}` : entry.name, folder: folders[0]?.name };
  });
}

/** Each is a name and then that many numbers, of which the first is its folder. An empty name ends the list. */
function plainEntries(header: DwarfCursor, around: LineTableContext, numbers: number): Entry[] {
  const entries: Entry[] = [];
  for (let name; (name = header.string()) !== ""; around.countName())
    entries.push({ name, folder: Array.from({ length: numbers }, () => header.varying())[0] ?? 0 });
  return entries;
}

/** The list starts by saying which fields its entries have, and the form of each. */
function describedEntries(header: DwarfCursor, around: LineTableContext): Entry[] {
  const fields = Array.from({ length: header.byte() }, () => ({ content: header.varying(), form: header.varying() }));
  if (fields.length > MOST_FIELDS) throw new Unreadable();
  const entries: Entry[] = [];
  for (let left = header.varying(); left > 0; left--, around.countName()) {
    const values = new Map(fields.map(({ content, form }) => [content, valueOf(header, form, around)]));
    entries.push({ name: String(values.get(CONTENT.path) ?? ""), folder: Number(values.get(CONTENT.folder) ?? 0) });
  }
  return entries;
}

function valueOf(header: DwarfCursor, form: number, around: LineTableContext): string | number | undefined {
  switch (form) {
    case FORM.string:
      return header.string();
    case FORM.strp:
    case FORM.lineStrp: {
      const strings = around.sectionNamed(form === FORM.strp ? ".debug_str" : ".debug_line_str") ?? new Uint8Array();
      return new DwarfCursor(strings.subarray(header.fixed(4))).string();
    }
    case FORM.udata:
      return header.varying();
    case FORM.block:
    case FORM.data16:
      header.take(form === FORM.block ? header.varying() : 16);
      return undefined;
    default:
      if (!DATA_SIZES[form]) throw new Unreadable();
      return header.fixed(DATA_SIZES[form]);
  }
}
