// Courses have students note MARS's bitmap settings in a comment, in the words of MARS's own window.
import * as v from "valibot";
import { textOf } from "./files.js";
import { PROJECT, type Project } from "./project.js";

const HEAD = 4000;

const PATTERNS = {
  unitWidth: /#.*\bunit width[^\d\n]*(\d+)/i,
  unitHeight: /#.*\bunit height[^\d\n]*(\d+)/i,
  width: /#.*\bdisplay width[^\d\n]*(\d+)/i,
  height: /#.*\bdisplay height[^\d\n]*(\d+)/i,
};
const BASE = /#.*\bbase address for display[^\d\n]*(0x[\da-f]{8})/i;

/** The project, with the settings that the top of its first source asks for, if they are all possible. */
export function withNotedBitmap(project: Project): Project {
  const head = textOf(project.files.find(({ path }) => path === project.entries[0]))?.slice(0, HEAD) ?? "";
  const sizes = Object.entries(PATTERNS).map(([name, pattern]) => [name, Number(pattern.exec(head)?.[1])]);
  const noted = v.safeParse(PROJECT.entries.bitmap, { ...Object.fromEntries(sizes), base: BASE.exec(head)?.[1] });
  return noted.success ? { ...project, bitmap: noted.output } : project;
}
