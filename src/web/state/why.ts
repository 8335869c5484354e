// The question in the Why panel. Its answer holds for one moment of the run, and is asked for again at the next.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Turns } from "../../debugger/provenance.js";
import type { Refused } from "../worker/views/memory.js";
import type { RunState } from "../worker/views/state.js";
import type { Why } from "../worker/views/why.js";
import { isInView } from "./panes.js";
import { record } from "./project.js";
import { state } from "./run.js";
import { drawer, showDrawer } from "./view.js";
import { request } from "./workers.js";

interface Question {
  readonly project: string;
  readonly expression: string;
  readonly turns: Turns;
}

const latest = signal<Question | undefined>(undefined);
const reply = signal<{ readonly to: Question; readonly moment: string; readonly why: Why | Refused } | undefined>(
  undefined,
);
const asking = signal(0);
const busyAt = signal<RunState | undefined>(undefined);

export const asked = computed(() => (latest.value?.project === record.value.id ? latest.value : undefined));

/** Undefined until there is one for the present moment. While another operand is looked into, it is the last. */
export const answer = computed(() => {
  const { to, moment, why } = reply.value ?? {};
  return to?.expression === asked.value?.expression && moment === state.value?.moment ? why : undefined;
});

async function ask(question: Question, mayInterrupt: boolean): Promise<void> {
  const now = state.peek();
  asking.value = asking.peek() + 1;
  const got = await request("why", question.expression, question.turns, mayInterrupt);
  batch(() => {
    if (got && latest.peek() === question) reply.value = { to: question, ...got };
    // With no answer the machine was busy, and its next state brings the question round again.
    if (!got) busyAt.value = now;
    asking.value--;
  });
}

export function askWhy(expression: string, turns: Turns = {}): void {
  const question = { project: record.peek().id, expression, turns };
  // The answer would be out of date before it was seen.
  if (state.peek()?.activity !== "running") void ask(question, true);
  latest.value = question;
  showDrawer("why");
}

/** At the instruction of that step, follows another operand. */
export function follow(step: number, index: number): void {
  const { expression, turns } = asked.peek()!;
  askWhy(expression, { ...turns, [step]: index });
}

/** For as long as the panel is shown. Returns what ends that. */
export function keepAnswered(): () => void {
  return effect(() => {
    const [question, isPaused] = [asked.value, state.value?.activity === "paused" && state.value !== busyAt.value];
    const isSeen = drawer.value === "why" && isInView("drawer");
    if (question && isPaused && isSeen && !answer.value && asking.value === 0) void ask(question, false);
  });
}
