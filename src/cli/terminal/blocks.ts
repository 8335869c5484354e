import type { ReportBlock } from "../../report/models/blocks.js";
import { formatBlocks, USUAL_TERMINAL, type Terminal } from "../../report/models/terminal.js";
import { paletteFor, write } from "./streams.js";

export async function printBlocks(blocks: readonly ReportBlock[], options: Partial<Terminal> = {}): Promise<void> {
  const width = process.stdout.columns || USUAL_TERMINAL.width;
  const palette = await paletteFor("stdout");
  await write("stdout", formatBlocks(blocks, { ...USUAL_TERMINAL, palette, width, ...options }));
}
