import type { FlowGraph } from "../flow/graph.js";
import type { Machine } from "../machine/machine.js";
import type { System } from "../syscalls/service.js";
import type { Findings } from "./findings.js";
import type { Frames } from "./frames.js";
import type { Routines } from "./routines.js";
import type { Shadow } from "./shadow.js";

/** What every check works from. */
export interface CheckContext {
  readonly machine: Machine;
  readonly system: System;
  readonly flow: FlowGraph;
  readonly shadow: Shadow;
  readonly frames: Frames;
  readonly routines: Routines;
  readonly findings: Findings;
}
