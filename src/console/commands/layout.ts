import { Complaint } from "../../program/complaint.js";
import { listOf, quote } from "../../program/diagnostic.js";
import { CODE_VIEWS } from "../views/layout.js";
import { abbreviates, splitCommand, type Command, type Context } from "./command.js";
import { lackingForm } from "./lacking.js";

const WORDS = [...CODE_VIEWS, "regs", "next", "prev", "memory", "off"] as const;

function choose({ layout, screen, session, frontEnd }: Context, text: string): void {
  if (!frontEnd.hasKeyboardAndScreen)
    throw new Complaint(
      "`layout` needs a terminal, with the commands typed at it",
      "Here, `display` shows a value at every stop.",
    );
  const [typed, rest] = splitCommand(text);
  const word = text === "" ? "regs" : WORDS.find((each) => each.startsWith(typed));
  if (!word || (rest !== "" && word !== "memory"))
    throw new Complaint(`there is no layout ${quote(text)}`, `It takes ${listOf([...WORDS], "or")}.`);
  if (word === "memory") {
    if (rest !== "") session.parse(rest);
    layout.memory.expression = rest || undefined;
  }
  const { code } = layout;
  if (word === "off") layout.code = undefined;
  else if (word === "regs" || word === "memory") layout.code ??= "src";
  else if (word === "next" || word === "prev")
    layout.code = code
      ? CODE_VIEWS.at((CODE_VIEWS.indexOf(code) + (word === "next" ? 1 : -1)) % CODE_VIEWS.length)
      : "src";
  else layout.code = word;
  screen.hasPanes = layout.code !== undefined;
}

export const LAYOUT: readonly Command[] = [
  {
    name: "layout",
    usage: "[src or asm or split or next or off or memory ADDRESS]",
    summary: "Fill the terminal with the source, registers, memory and output",
    detail: ", which follow each step",
    examples: ["layout", "layout split", "layout memory $sp", "layout off"],
    words: WORDS,
    run: choose,
  },
  {
    name: "tui",
    usage: "enable or disable",
    summary: "The same as `layout` and `layout off`",
    examples: ["tui enable", "tui disable"],
    words: ["enable", "disable"],
    run: (context, text) => {
      const [word, rest] = splitCommand(text);
      if (abbreviates(word, "enable") || abbreviates(word, "reg")) return choose(context, "");
      if (abbreviates(word, "disable")) return choose(context, "off");
      if (abbreviates(word, "layout")) return choose(context, rest);
      throw (
        lackingForm("tui", word) ?? new Complaint("`tui` takes `enable` or `disable`", "`layout` chooses the panes.")
      );
    },
  },
];
