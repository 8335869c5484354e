// Prints the seconds that a fresh process takes to assemble a file, or only to lex it with a plain moo lexer.
import fs from "node:fs";
import moo from "moo";

const [job, path] = process.argv.slice(2);
const text = fs.readFileSync(path, "utf8");
const { assemble } = await import("../dist/index.js");
const lexer = moo.compile({
  space: /[ \t]+/,
  comment: /#.*/,
  string: /".*"/,
  register: /\$\w+/,
  number: /-?\d\w*/,
  name: /[\w.]+/,
  punctuation: [",", ":", "(", ")"],
  newline: { match: "\n", lineBreaks: true },
});

const started = performance.now();
if (job === "lex") for (lexer.reset(text); lexer.next(););
else if (!assemble(text).program) process.exit(1);
console.log((performance.now() - started) / 1000);
