// Finds a suite by its file or its bundled name, and loads it. A suite is code, so this is done only in a worker.
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { BUNDLED_SUITES } from "../../../suites/bundled.js";
import { decodeText } from "../../assembler/files/encoding.js";
import { closest, didYouMean } from "../../assembler/suggest.js";
import type { Suite } from "../../grader/suite.js";
import { readSuite } from "../../grader/validation.js";
import { Complaint } from "../../program/complaint.js";
import { listOf } from "../../program/diagnostic.js";
import { liesWithin } from "../files/confined.js";
import type { SuiteFiles } from "../files/confinement.js";
import { kindOf } from "../files/disk.js";

export interface LoadedSuite extends SuiteFiles {
  readonly suite: Suite;
}

export async function loadSuite(name: string): Promise<LoadedSuite> {
  if (kindOf(name) !== "file") {
    const names = Object.keys(BUNDLED_SUITES);
    if (names.includes(name)) return { suite: BUNDLED_SUITES[name]!, data: undefined, secret: undefined };
    const hint =
      didYouMean(closest(name, names)) ??
      `The suite comes first: a .mjs or .json file, or one of ${listOf(names, "or")}.`;
    throw new Complaint(`there is no suite named ${name}`, hint);
  }
  const suite = readSuite(await exportOf(name));
  const data = suite.data === undefined ? undefined : path.resolve(path.dirname(name), suite.data);
  if (data !== undefined && kindOf(data) !== "folder")
    throw new Complaint(`the suite's data, ${suite.data}, is not a folder beside it`);
  const solution = suite.solution === undefined ? undefined : path.resolve(path.dirname(name), suite.solution);
  if (solution !== undefined && !kindOf(solution))
    throw new Complaint(`the suite's solution, ${suite.solution}, is not a folder or a file beside it`);
  if (solution !== undefined && data !== undefined && liesWithin(data, solution))
    throw new Complaint(
      "submissions may read the suite's data but not its solution, so the solution cannot hold the data",
      "Give the solution a folder of its own.",
    );
  return { suite, data, secret: name, solution: solution && (path.relative(".", solution) || ".") };
}

async function exportOf(file: string): Promise<unknown> {
  if (!/\.(?:[cm]?js|json)$/i.test(file))
    throw new Complaint(`${file} is not a suite`, "The suite comes first, and is a .mjs or .json file.");
  try {
    if (/\.json$/i.test(file)) return JSON.parse(decodeText(fs.readFileSync(file)).text);
    const module: { default?: unknown } = await import(pathToFileURL(path.resolve(file)).href);
    if (module.default !== undefined) return module.default;
  } catch (error) {
    const hint = file.endsWith(".js") && /export|import/.test(String(error)) ? "Name the file .mjs." : undefined;
    throw new Complaint(`cannot load ${file}: ${String(error)}`, hint);
  }
  throw new Complaint(`${file} exports no suite`, "Begin it with `export default {`.");
}
