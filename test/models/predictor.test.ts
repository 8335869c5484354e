import { expect, test } from "vitest";
import { parsePredictor, Predictor, PREDICTORS } from "../../src/models/predictor.js";
import { Sites } from "../../src/models/sites.js";
import { INDEX_SHIFT, PREDICTED_TAKEN, TAKEN, Trace } from "../../src/machine/trace.js";
import { start } from "../support/programs.js";
import { randomSource } from "../support/random.js";
import { analyze } from "./support.js";

const predictorOf = (text: string, source: string) =>
  analyze(source, { predictors: [parsePredictor(text)] }).predictor!;

// The inner branch goes T T T N, three times over. The outer goes T T N.
const NESTED =
  "li $t0, 3 | outer: li $t1, 4 | inner: addi $t1, $t1, -1 | bnez $t1, inner | addi $t0, $t0, -1 | bnez $t0, outer | j z | z:";

test.for([
  ["not-taken", 9, 2],
  ["taken", 3, 1],
  // Wrong on entering a loop, and on leaving it.
  ["1-bit", 6, 2],
  // From weakly not taken: wrong on the very first, and then only on leaving.
  ["2-bit", 4, 2],
  // With one entry, the outer branch meets the inner's N and is wrong when taken; it then sets the inner right.
  ["1-bit:1", 4, 2],
] as const)("%s mispredicts the inner branch %i times and the outer %i", ([text, inner, outer]) => {
  expect(predictorOf(text, NESTED)).toMatchObject({
    branches: 15,
    taken: 11,
    mispredictions: inner + outer,
    byBranch: [
      { line: 4, executed: 12, mispredictions: inner, accuracy: 1 - inner / 12 },
      { line: 6, executed: 3, mispredictions: outer },
    ],
  });
});

test("gshare learns a branch that alternates, which two bits never do", () => {
  const source = "li $t0, 100 | again: andi $t1, $t0, 1 | beqz $t1, even | even: addi $t0, $t0, -1 | bnez $t0, again";
  // T N T N: the counter swings between its two weak states, always a step behind.
  expect(predictorOf("2-bit", source).byBranch[0].mispredictions).toBe(100);
  // Two outcomes of history: it is wrong on meeting 00 and on first meeting 01, both of which lead to taken.
  expect(predictorOf("gshare:1024:2", source).byBranch[0].mispredictions).toBe(2);
});

test.for([
  ["3-bit", "there is no predictor `3-bit`"],
  ["2-bit:1000", "the table size, 1000, is not a power of two"],
  ["2-bit:0", "the table size, `0`, must be"],
  ["gshare:16:5", "the history, `5`, must be from 0 to 4 bits"],
  ["1-bit:16:2", "too many numbers"],
])("%s is refused, naming what is wrong", ([text, message]) => {
  expect(() => parsePredictor(text)).toThrow(message);
});

/** Each state's name says what it predicts, and it has a next state for not taken and for taken. */
const MACHINES = {
  "not-taken": { N: ["N", "N"] },
  taken: { T: ["T", "T"] },
  "1-bit": { N: ["N", "T"], T: ["N", "T"] },
  "2-bit": { weakN: ["N", "weakT"], N: ["N", "weakN"], weakT: ["weakN", "T"], T: ["weakT", "T"] },
};

test("on random traces, each predicts as a table of state machines does", () => {
  const { machine } = start("z: " + "beqz $t0, z\n".repeat(40));
  for (let seed = 0; seed < 100; seed++) {
    const { below, pick } = randomSource(seed);
    const [kind, bits, sites] = [pick(PREDICTORS), below(7), new Sites(machine.program)];
    const predictor = new Predictor(parsePredictor(`${kind}:${2 ** bits}`), sites);
    const [states, table, outcomes] = [MACHINES[kind] ?? MACHINES["2-bit"], new Map(), [0]];
    const [trace, expected] = [new Trace(machine.storage.buffer), []];
    for (let i = 0; i < 300; i++) {
      const address = 0x400000 + 4 * below(40);
      const outcome = Number(below(16) < address % 17);
      const history = kind === "gshare" ? parseInt(outcomes.slice(-20).join(""), 2) : 0;
      const entry = ((address / 4) ^ history) % 2 ** bits;
      const state = table.get(entry) ?? Object.keys(states)[0];
      expected.push(state.endsWith("T"));
      const site = sites.siteFor(address, machine.code.fetch(address)!);
      sites.define(site);
      trace.entries[trace.length++] = (site.index << INDEX_SHIFT) | (outcome ? TAKEN : 0);
      table.set(entry, states[state][outcome]);
      outcomes.push(outcome);
    }
    predictor.run(trace, true);
    const actual = expected.map((_, i) => (trace.entries[i] & PREDICTED_TAKEN) !== 0);
    expect(actual, `seed ${seed}`).toEqual(expected);
  }
});
