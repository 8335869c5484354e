// The pictures of a grading: those of a failure in the terminal, and the expected ones that `--update` writes.
import path from "node:path";
import { PICTURE_TITLES, type Pictures } from "../../grader/failure.js";
import type { SubmissionResult } from "../../grader/results.js";
import { plural } from "../../program/diagnostic.js";
import { fittedExtent, halfBlocks, wholeExtent } from "../../report/pictures/half-blocks.js";
import { readPng } from "../../report/pictures/png.js";
import { inert } from "../../report/text.js";
import { hasTrueColour, showsPictures } from "../terminal/colours.js";
import { write } from "../terminal/streams.js";
import { Destinations } from "../writing/destination.js";

const [MARGIN, GAP] = ["     ", "  "];
/** A picture grows to this many dots each way, and no further. */
const AMPLE = 32;

/** Side by side. Undefined where the stream cannot show them. */
export function painterFor(stream: NodeJS.WriteStream): ((pictures: Pictures) => string) | undefined {
  if (!showsPictures(stream)) return undefined;
  const room = Math.max(1, Math.floor(((stream.columns || 80) - MARGIN.length - 2 * GAP.length) / 3));
  return (pictures) => {
    const columns = PICTURE_TITLES.map(([name, title]) => {
      const picture = readPng(Buffer.from(pictures[name], "base64"), name);
      const whole = wholeExtent(picture, (pictures.width * picture.rows) / (pictures.height * picture.columns));
      const most = { across: Math.min(room, Math.max(AMPLE, whole.across)), down: Math.max(AMPLE, whole.down) };
      const extent = fittedExtent(whole, most);
      const width = Math.max(title.length, extent.across);
      const lines = halfBlocks(picture, extent, hasTrueColour(stream));
      return [title.padEnd(width), ...lines.map((line) => line + " ".repeat(width - extent.across))];
    });
    return columns[0]!.map((_, row) => MARGIN + columns.map((lines) => lines[row]).join(GAP)).join("\n");
  };
}

export async function writeNewPictures(suite: string, { cases }: SubmissionResult): Promise<void> {
  const [files, renewed] = [new Destinations(), cases.flatMap(({ newPictures = [] }) => newPictures)];
  let written = 0;
  for (const { name, png, isBlack } of renewed) {
    const file = path.isAbsolute(name) ? name : path.join(path.dirname(suite), name);
    if (!(await files.claim("--update", file, { makesFolders: true }).write(png))) continue;
    const doubt = isBlack
      ? ", which is all black: a program that draws nothing will pass. Is the display's base right?"
      : "";
    await write("stderr", `mips-run: wrote ${inert(file)}${doubt}\n`);
    written++;
  }
  const advice = written > 0 ? ". Look before you grade with what it wrote" : "";
  await write("stderr", `mips-run: --update changed ${plural(written, "picture")}${advice}\n`);
}
