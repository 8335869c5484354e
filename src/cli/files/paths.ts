import path from "node:path";
import { realPathOf } from "./disk.js";

/** Whether two names lead to one file or folder, which need not exist yet. */
export function isSamePlace(a: string, b: string): boolean {
  return path.relative(realPathOf(a) ?? a, realPathOf(b) ?? b) === "";
}

/** By their names alone: no link is followed. A folder is inside itself. */
export function isInside(folder: string, name: string): boolean {
  const way = path.relative(folder, name);
  return way.split(path.sep)[0] !== ".." && !path.isAbsolute(way);
}
