import { Command } from "commander";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { defineRun } from "../../src/cli/run/options.js";
import { readSimpleRun } from "../../src/cli/run/simple-run.js";
import { choicesOf, entriesOf } from "../../src/program/settings.js";

function readByCommander(words) {
  const root = new Command().exitOverride().configureOutput({ writeErr: () => {} });
  const command = root.command("run", { isDefault: true }).action(() => {});
  defineRun(command);
  root.parse(words, { from: "user" });
  return { names: command.args, flags: { ...command.opts(), arguments: [] } };
}

const VALUES = ["7", "1e6", "0x1f", "-3", "-", "x", "", "in.txt", "run", "--isa"];
const pieces = fc.oneof(
  fc.constantFrom(["a.asm"], ["lab 1/b.s"], ["."], ["run"], ["--"], ["--stats"], ["--isa=r2000"]),
  ...entriesOf().flatMap(([, setting]) => {
    const [flag, value] = setting.option?.[0].split(/,? /) ?? [];
    if (!flag) return [];
    return value ? fc.constantFrom(...choicesOf(setting), ...VALUES).map((each) => [flag, each]) : fc.constant([flag]);
  }),
);

test("a command line that is read without commander means what it would have meant", () => {
  const lines = fc.sample(fc.tuple(fc.array(pieces, { maxLength: 2 }), fc.array(pieces, { maxLength: 1 })), {
    numRuns: 1500,
    seed: 1,
  });
  const simple = lines.map(([before, after]) => [before, "p.asm", after].flat(2)).filter(readSimpleRun);
  expect(simple.length).toBeGreaterThan(200);
  for (const words of simple) expect([words, readSimpleRun(words)]).toEqual([words, readByCommander(words)]);
});

test.for([[], ["run"], ["--isa", "r2000"], ["p.asm", "--isa"], ["p.asm", "--isa", "r3000"], ["p.asm", "--chek"]])(
  "a mistake is left to commander: %j",
  (words) => expect(readSimpleRun(words)).toBeUndefined(),
);
