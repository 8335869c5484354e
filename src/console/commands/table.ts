// Every command, and `help`, which is written from them.
import { formsNamed, MNEMONICS } from "../../assembler/forms/table.js";
import { closest, didYouMean } from "../../assembler/suggest.js";
import { Complaint } from "../../program/complaint.js";
import { listOf, quote } from "../../program/diagnostic.js";
import type { Program } from "../../program/program.js";
import { listServices } from "../../syscalls/table.js";
import type { Screen } from "../views/screen.js";
import { CODE } from "./code.js";
import { type Command } from "./command.js";
import { DETOURS } from "./detours.js";
import { FIND } from "./find.js";
import { lackingCommand } from "./lacking.js";
import { SCRIPTING } from "./scripting.js";
import { INFO } from "./info.js";
import { LAYOUT } from "./layout.js";
import { MEMORY } from "./memory.js";
import { MODELS } from "./models.js";
import { BACKWARDS, RELOAD, RUNNING } from "./running.js";
import { STACK } from "./stack.js";
import { STOPPING } from "./stopping.js";
import { VALUES } from "./values.js";

const HELP: Command = {
  name: "help",
  aliases: ["h"],
  usage: "[COMMAND or INSTRUCTION or syscall]",
  summary: "Explain a command or an instruction",
  examples: ["help", "help watch", "help lw", "help syscall 42"],
  run: ({ screen, session }, text) =>
    text === "" ? listCommands(screen) : explain(screen, text.toLowerCase(), session.machine.program),
};

const QUIT: Command = {
  name: "quit",
  aliases: ["q", "exit"],
  summary: "Leave the debugger",
  run: (context) => void (context.hasQuit = true),
};

export const GROUPS: Readonly<Record<string, readonly Command[]>> = {
  Running: RUNNING,
  "Going backwards": BACKWARDS,
  Stopping: STOPPING,
  Looking: [INFO, ...VALUES, ...MEMORY, FIND, ...CODE, ...STACK, ...LAYOUT],
  "Changing course": DETOURS,
  Scripting: SCRIPTING,
  "The architecture": MODELS,
  "The session": [RELOAD, HELP, QUIT],
};

export const COMMANDS: readonly Command[] = Object.values(GROUPS).flat();
export const COMMAND_NAMES: readonly string[] = COMMANDS.map(({ name }) => name);

/** These have first claim to the starts of their names: `pr` is `print`, not `profile`. Add none, so that no habit changes. */
const EVERYDAY = `run start continue step next stepi nexti finish until reverse-continue reverse-step reverse-next
  reverse-stepi reverse-nexti reverse-finish break tbreak watch catch condition ignore delete disable enable info print
  display undisplay set why x grid list disassemble backtrace frame up down reload help quit`.split(/\s+/);

/** Whether the first release had it. The models' commands get the starts that no everyday one has. */
const isEstablished = (command: Command): boolean => EVERYDAY.includes(command.name) || MODELS.includes(command);

export function commandsMeant(word: string): Command[] {
  const exact = COMMANDS.filter(({ name, aliases }) => name === word || aliases?.includes(word));
  const begun = COMMANDS.filter(({ name }) => name.startsWith(word));
  const everyday = begun.filter(({ name }) => EVERYDAY.includes(name));
  return [exact, everyday, begun.filter(isEstablished)].find(({ length }) => length > 0) ?? begun;
}

export function commandNamed(word: string): Command {
  const meant = word === "" ? [] : commandsMeant(word.toLowerCase());
  if (meant.length === 1) return meant[0]!;
  const names = meant.map(({ name }) => quote(name));
  if (names.length > 1) throw new Complaint(`${quote(word)} could be ${listOf(names, "or")}`);
  const isInstruction = formsNamed(word) && `That is an instruction: ${quote(`help ${word}`)} explains it.`;
  if (word === "end" || word === "silent")
    throw new Complaint(`${quote(word)} belongs in the list that \`commands\` begins`);
  const lacking = !isInstruction && lackingCommand(word.toLowerCase());
  if (lacking) throw lacking;
  const hint = isInstruction ?? didYouMean(closest(word, COMMAND_NAMES)) ?? "`help` lists them.";
  throw new Complaint(`there is no command ${quote(word)}`, hint);
}

function listCommands(screen: Screen): void {
  for (const [group, commands] of Object.entries(GROUPS)) {
    screen.say(["strong", group]);
    for (const { name, aliases = [], summary } of commands)
      screen.say(["hint", `  ${[name, ...aliases.slice(0, 1)].join(", ")}`.padEnd(24)], summary);
  }
  screen.say(
    "Enter repeats a step, and Tab completes a name. `help watch` has examples, and `help lw` explains an instruction.",
  );
}

function explain(screen: Screen, text: string, program: Program): void {
  const [word = "", service] = text.split(/\s+/);
  const forms = formsNamed(word) ?? [];
  const meant = commandsMeant(word).filter((command) => isEstablished(command) || forms.length === 0);
  if (forms.length === 0 && meant.length !== 1) {
    const hint = didYouMean(closest(word, [...COMMAND_NAMES, ...MNEMONICS]));
    throw lackingCommand(word) ?? new Complaint(`${quote(word)} is not a command or an instruction`, hint);
  }
  // `break` and `b` are both.
  if (meant.length === 1) explainCommand(screen, meant[0]!);
  for (const { name, syntax, summary, status } of service ? [] : forms) {
    const aside = status === "machine" || status === "extension" ? "" : " (a pseudo-instruction)";
    screen.say(["strong", `${name} ${syntax}`.padEnd(28)], summary, ["faint", aside]);
  }
  if (word !== "syscall") return;
  const services = listServices(program).filter(
    ({ number, name }) => !service || service === name || service === String(number),
  );
  if (services.length === 0)
    throw new Complaint(`there is no syscall ${quote(service!)}`, "`help syscall` lists them.");
  for (const { number, name, takes, does } of services)
    screen.say(["hint", `${String(number).padStart(4)} ${name}`.padEnd(28)], `${takes && `Takes ${takes}. `}${does}`);
}

function explainCommand(
  screen: Screen,
  { name, aliases = [], usage = "", summary, detail = "", note, examples = [name] }: Command,
): void {
  screen.say(["strong", `${name} ${usage}`], ["faint", aliases.length > 0 ? `   (also ${aliases.join(", ")})` : ""]);
  screen.say(`${summary}${detail}.`);
  if (note) screen.say(note);
  for (const example of examples) screen.say(["hint", `  ${example}`]);
}
