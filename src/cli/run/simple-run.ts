// Most runs name their files and a few settings. Loading commander to read that would be a sixth of our start-up.
import { countOf } from "../../program/diagnostic.js";
import { choicesOf, entriesOf, flagOf, seedOf, type Setting } from "../../program/settings.js";
import type { RunFlags } from "./options.js";

/** What commander would give. Undefined for any other command line, and so for every one with a mistake in it. */
export function readSimpleRun(words: readonly string[]): { names: string[]; flags: RunFlags } | undefined {
  const settings = entriesOf();
  const names: string[] = [];
  const flags: Record<string, unknown> = { arguments: [] };
  for (const [name, setting] of settings) if (setting.kind === "choice") flags[name] = choicesOf(setting)[0];

  const rest = words.slice(words[0] === "run" ? 1 : 0);
  for (let word; (word = rest.shift()) !== undefined;) {
    // A word without a dot may be the name of a command.
    if (!word.startsWith("-") && word.includes(".")) {
      names.push(word);
      continue;
    }
    const [name, setting] = settings.find(([, each]) => flagOf(each) === word) ?? [];
    const value = setting && (setting.kind === "flag" || valueOf(setting, rest.shift()));
    if (name === undefined || value === undefined || setting?.needs) return undefined;
    flags[name] = value;
  }
  return names.length > 0 ? { names, flags } : undefined;
}

function valueOf(setting: Setting, text: string | undefined): unknown {
  if (text === undefined || text.startsWith("-")) return undefined;
  if (setting.kind === "choice") return choicesOf(setting).includes(text) ? text : undefined;
  if (setting.kind === "count") return countOf(text);
  if (setting.kind === "seed") return seedOf(text);
  return setting.kind === "file" ? text : undefined;
}
