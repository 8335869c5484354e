// Assembles a submission in each way that a suite's cases ask for, once for each way.
import { assemble, type Assembled } from "../assembler/assemble.js";
import type { Source, SourceFiles } from "../assembler/files/loader.js";
import { partOf } from "../program/settings.js";
import { assembleWithDriver, type DataFiles } from "./driver.js";
import { assembleRoutines } from "./routine-assembly.js";
import type { Case } from "./suite.js";
import { Bench } from "./trial.js";

export interface AssembledBench extends Assembled {
  readonly bench: Bench | undefined;
}

export type Builder = (each: Case) => AssembledBench;

export function builderFor(sources: readonly Source[], files: SourceFiles, data: DataFiles): Builder {
  const built = new Map<string, AssembledBench>();
  return (each) => {
    const { call, driver } = each;
    // Cases that differ only in what each trial sets can share a machine. Its keyboard is live for all or for none.
    const shared = { ...partOf(each, "suite"), maxSteps: undefined, check: undefined };
    const key = JSON.stringify([driver ?? call === undefined, shared, each.keys === undefined]);
    if (!built.has(key)) {
      const options = { ...shared, files, linkNeighbours: true, listsMnemonics: true };
      const assembled =
        driver === undefined
          ? (call === undefined ? assemble : assembleRoutines)([sources], options)
          : assembleWithDriver(driver, data, sources, options);
      built.set(key, { ...assembled, bench: assembled.program && new Bench(assembled.program, shared) });
    }
    return built.get(key)!;
  };
}
