import { InvalidArgumentError, Option, type Command } from "commander";
import { grouped, plural } from "../../program/diagnostic.js";
import { formatDiagnostic } from "../../report/diagnostics.js";
import { describeFault } from "../../report/messages.js";
import { inert } from "../../report/text.js";
import { faultAt, type Fault } from "../../runner/faults.js";
import { randomSeed, Runner } from "../../runner/runner.js";
import { assembleAndReport, reportJson, withAssemblyOptions, type AssemblyFlags } from "../assembly.js";
import { Driver, type Outcome } from "../driver.js";
import { HOST } from "../node/disk.js";
import { StandardInput } from "../node/standard-input.js";
import { paletteFor, write } from "../node/streams.js";
import { bundledProgram } from "../sources.js";
import { STATUS } from "../status.js";

interface RunFlags extends AssemblyFlags {
  readonly seed?: bigint;
  readonly input?: string;
  readonly maxSteps?: number;
  readonly engine: "auto" | "interpreter";
  readonly selfModifying?: true;
  readonly stats?: true;
}

export function defineRun(command: Command, programArguments: readonly string[]): void {
  command
    .description("assemble and run (the default command)")
    .usage("[options] <source...> [-- argument...]")
    .option("--seed <N>", "make the random streams that the program does not seed repeatable", parseSeed)
    .option("--input <file>", "the program's input, in place of standard input")
    .option("--max-steps <N>", "stop after exactly N machine instructions", parseCount)
    .addOption(
      new Option("--engine <name>", "auto translates hot code").choices(["auto", "interpreter"]).default("auto"),
    )
    .option("--self-modifying", "let the program read and write its code, and run its data")
    .option("--stats", "print the number of instructions, the time and the rate");
  withAssemblyOptions(command).action(async (names: string[], flags: RunFlags) => {
    process.exitCode = await run(names, flags, programArguments);
  });
}

function parseSeed(text: string): bigint {
  if (/^(?:-?\d+|0x[\da-f]+)$/i.test(text)) return BigInt(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

function parseCount(text: string): number {
  const count = /^\d/.test(text) ? Number(text.replace(/[_,](?=\d{3})/g, "")) : NaN;
  if (Number.isSafeInteger(count)) return count;
  throw new InvalidArgumentError("It must be a whole number, 0 or more.");
}

async function run(names: readonly string[], flags: RunFlags, programArguments: readonly string[]): Promise<number> {
  const input = new StandardInput(flags.input);
  for (const name of names.filter(bundledProgram)) {
    await write("stderr", `mips-run: there is no ${inert(name)} in this folder, so this is the bundled one\n`);
  }
  const assembled = await assembleAndReport(
    names.map((name) => bundledProgram(name) ?? name),
    flags,
  );
  if (!assembled.program) {
    await reportJson(flags, assembled, () => ({ outcome: "refused", status: STATUS.refused }));
    return STATUS.refused;
  }

  const { seed = randomSeed(), maxSteps, engine, selfModifying } = flags;
  const devices = { isTerminal: () => process.stdout.isTTY };
  const options = { host: HOST, seed, arguments: programArguments, maxSteps, engine, selfModifying, devices };
  const runner = new Runner(assembled.program, options);
  const driver = new Driver(runner, input);
  const started = process.hrtime.bigint();
  const outcome = await driver.run();
  const seconds = Number(process.hrtime.bigint() - started) / 1e9;

  const { steps } = runner.machine;
  const fault = faultOf(outcome, runner);
  const status = outcome.kind === "exit" ? outcome.status : STATUS[outcome.kind];
  const message =
    (fault ? formatDiagnostic(fault, await paletteFor("stderr")) : "") +
    (flags.stats ? statistics(steps, seconds) : "");
  // Neither a message nor the shell's prompt should start in the middle of the program's last line.
  const needsNewLine =
    (driver.endsMidLine || outcome.kind === "interrupted") && process.stdout.isTTY && process.stderr.isTTY;
  if (message || needsNewLine) await write("stderr", (needsNewLine ? "\n" : "") + message);
  await reportJson(flags, assembled, () => ({
    outcome: outcome.kind,
    status,
    instructions: steps,
    fault: fault && describeFault(fault),
  }));
  return status;
}

function faultOf(outcome: Outcome, { machine }: Runner): Fault | undefined {
  if (outcome.kind !== "interrupted") return "fault" in outcome ? outcome.fault : undefined;
  const message = `interrupted here, after ${plural(machine.steps, "instruction")}`;
  // A sleep may have been the last instruction.
  return faultAt(machine, machine.code.fetch(machine.pc) ? machine.pc : machine.pc - 4, {
    code: "interrupted",
    message,
  });
}

function statistics(steps: number, seconds: number): string {
  const millions = steps / seconds / 1e6;
  const rate = millions >= 100 ? grouped(Math.round(millions)) : millions.toPrecision(3);
  return `${plural(steps, "instruction")} in ${seconds.toFixed(3)} s: ${rate} million a second\n`;
}
