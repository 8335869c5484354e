import type { Suite } from "../src/grader/suite.js";
import { minesweeper } from "./minesweeper.js";

/** By the names that `mips-run grade` knows them by. */
export const BUNDLED_SUITES: Readonly<Record<string, Suite>> = { minesweeper };
