// What follows `run` or `set args`: the program's arguments as a shell takes them, and `< FILE`.
import { Complaint } from "../../program/complaint.js";
import { quote } from "../../program/diagnostic.js";
import { diskOf, type Context } from "./command.js";

const WORD = /[<>|]|(?:"[^"]*"|'[^']*'|\\ |[^\s"'<>|])+|["']/g;

interface Launch {
  readonly words: readonly string[];
  readonly input: string | undefined;
}

/** A backslash is kept unless a space follows it, since paths on Windows are full of them. */
function unquoted(word: string): string {
  return word.replace(/"[^"]*"|'[^']*'|\\ /g, (piece) => (piece === "\\ " ? " " : piece.slice(1, -1)));
}

function parseLaunch(text: string): Launch {
  const words: string[] = [...(text.match(WORD) ?? [])];
  if (words.includes('"') || words.includes("'")) throw new Complaint("an argument lacks its closing quote");
  const sent = words.find((word) => word === ">" || word === "|");
  if (sent)
    throw new Complaint(
      `the debugger cannot send the program's output elsewhere with ${quote(sent)}`,
      "Use `mips-run FILE > OUTPUT` for that.",
    );
  const [arrow, input] = words.includes("<") ? words.splice(words.indexOf("<"), 2) : [];
  if (arrow && (input === undefined || input === "<" || words.includes("<")))
    throw new Complaint("`<` needs one file after it", "For example: `run < moves.txt`.");
  return { words: words.map(unquoted), input: input && unquoted(input) };
}

/** As in gdb, it replaces both the arguments and the input, for every run from now on. */
export function setLaunch(context: Context, text: string): Launch {
  const launch = parseLaunch(text);
  const disk = launch.input === undefined ? context.frontEnd.disk : diskOf(context, "`<`");
  disk?.redirectInput(launch.input);
  context.session.setArguments(launch.words);
  context.isLaunchChanged = true;
  return launch;
}

export function setArguments(context: Context, text: string): void {
  const { words, input } = setLaunch(context, text);
  const given = words.map((word) => JSON.stringify(word)).join(" ") || "no arguments";
  context.screen.say(
    `The next \`run\` or \`start\` gets ${given}${input === undefined ? "" : `, and reads ${input}`}.`,
  );
}
