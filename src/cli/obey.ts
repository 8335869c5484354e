// Reads the command line with commander, and does the command's work.
import { Command } from "commander";
import { inert } from "../report/text.js";
import { VERSION } from "./version.js";
import { asksForHelp, SERVERS } from "./words.js";

/** A command's work, which gives its status. Its flags are those that its options define. */
type Action = (operands: readonly string[], flags: never) => Promise<number>;

export type Commands = Readonly<Record<string, [define: (command: Command) => void, load: () => Promise<Action>]>>;

const EXAMPLES = `
Examples:
  mips-run minesweeper.asm        play the bundled game
  mips-run lab1.asm < input.txt   run a program of yours
  mips-run --check lab1.asm       have it checked for mistakes as it runs
  mips-run lint lab1.asm          find mistakes without running it
  mips-run debug lab1.asm         step through it
  mips-run asm lab1.asm           see its machine code
  mips-run run --help             list the options for running`;

export async function obey(commands: Commands, words: readonly string[]): Promise<void> {
  const separator = words.includes("--") ? words.indexOf("--") : words.length;
  const root = new Command("mips-run")
    .description("Assemble and run MIPS programs written for MARS or SPIM.")
    .usage("[command] [options] <source...>")
    .version(VERSION)
    .configureOutput({ outputError: (text, print) => print(`mips-run: ${text.split("\n").map(inert).join("\n")}`) })
    .addHelpText("after", EXAMPLES);
  // Defining them all takes a twentieth of a short run, and only help needs that.
  const needsAll = asksForHelp(words);
  for (const [name, [define, load]] of Object.entries(commands)) {
    if (!needsAll && name !== "run" && !words.includes(name)) continue;
    const command = root.command(name, { isDefault: name === "run" });
    define(command);
    command.action(async () => {
      const action = await load();
      command.setOptionValue("arguments", words.slice(separator + 1));
      process.exitCode = await action(command.args, command.opts<never>());
    });
  }
  for (const [name, help] of Object.entries(SERVERS))
    if (needsAll && !commands[name]) root.command(name).description(help);
  root.command("mars").description('stand in for "java -jar Mars4_5.jar"; `mips-run mars h` lists its options');
  if (words.length === 0) root.help({ error: true });
  await root.parseAsync(words.slice(0, separator), { from: "user" });
}
