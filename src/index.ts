// The library. What is exported here is promised to keep working, so it is kept small.
export { assemble } from "./api/assemble.js";
export type { AssembleOptions, AssembleResult, Program, Source } from "./api/assemble.js";
export { Simulator } from "./api/simulator.js";
export type { SimulatorOptions, Stop } from "./api/simulator.js";
export type { Diagnostic, Fault } from "./report/message-types.js";
