// What can be told from a command line without parsing it.

/** The commands that are in the bundle of `servers.ts`, with their lines of help. */
export const SERVERS = {
  lsp: "serve an editor with errors, help, renaming and formatting (the Language Server Protocol)",
  dap: "serve an editor with the debugger (the Debug Adapter Protocol)",
};

export function isServer([first = "", second = ""]: readonly string[]): boolean {
  return Object.hasOwn(SERVERS, first === "help" ? second : first);
}

export function asksForHelp(words: readonly string[]): boolean {
  return words.length === 0 || ["help", "-h", "--help"].some((word) => words.includes(word));
}

/** False if the first word even looks like the name of another command, or if an option needs what is left out. */
export function isPlainRun(words: readonly string[]): boolean {
  if (asksForHelp(words) || words.some((word) => /^--(?:screenshot|midi|trace|compare-trace)\b/.test(word)))
    return false;
  return words[0] === "run" || !/^[a-z][a-z-]*$/.test(words[0]!);
}
