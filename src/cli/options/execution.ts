// What the commands that run a program have in common.
import type { Command } from "commander";
import type { Program } from "../../program/program.js";
import { partOf, type SettingName, type Settings } from "../../program/settings.js";
import { inert } from "../../report/text.js";
import { randomSeed, type RunOptions } from "../../runner/build.js";
import { kernelOf, type Host } from "../../syscalls/service.js";
import { HOST } from "../files/disk.js";
import { bundledProgram } from "../files/sources.js";
import { write } from "../terminal/streams.js";
import { withAssemblyOptions, type AssemblyFlags } from "./assembly.js";
import { withSettings } from "./settings.js";

export interface RunningFlags extends AssemblyFlags, Settings {}

export function withRunningOptions(command: Command, except?: SettingName): Command {
  return withAssemblyOptions(withSettings(command.usage("[options] <source...> [-- argument...]"), "running", except));
}

/** The seed is settled here, so that a debugger's restart makes the same draws. */
export async function runOptionsOf(program: Program, flags: RunningFlags): Promise<RunOptions & { seed: bigint }> {
  const screen = { isTerminal: () => process.stdout.isTTY };
  const seed = BigInt(flags.seed ?? randomSeed());
  return { ...partOf(flags, "running"), seed, host: await hostFor(program), screen };
}

/** The real clock and disk. What only an executable needs is loaded only for one. */
export async function hostFor(program: Program): Promise<Host> {
  return kernelOf(program) ? { ...HOST, files: (await import("../files/file-system.js")).DISK } : HOST;
}

/** Puts the bundled program in place of each name that means one, and says so. */
export async function withBundled(names: readonly string[]): Promise<string[]> {
  for (const name of names.filter(bundledProgram)) {
    await write("stderr", `mips-run: there is no ${inert(name)} in this folder, so this is the bundled one\n`);
  }
  return names.map((name) => bundledProgram(name) ?? name);
}
