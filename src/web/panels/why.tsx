// "Why this value?": the instructions that made it, the newest first.
import { useSignal } from "@preact/signals";
import { Binary, Eye, History, Pencil } from "lucide-preact";
import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { castExpression, type MemoryPlace } from "../../runner/places/places.js";
import { hex } from "../../isa/hex.js";
import type { Precision } from "../../isa/operations.js";
import { grouped } from "../../program/diagnostic.js";
import { IconButton, RunLink } from "../controls/buttons.js";
import { Choice, labelled } from "../controls/fields.js";
import { Paragraph } from "../controls/prose.js";
import { addBreakpoint } from "../state/breakpoints.js";
import { inform } from "../state/notices.js";
import { seek, state } from "../state/run.js";
import { question } from "../state/view.js";
import { answer, asked, askWhy, follow, keepAnswered } from "../state/why.js";
import { request } from "../state/workers.js";
import type { WhyRow } from "../worker/views/why.js";
import { Bits } from "./bits.js";

const READINGS = labelled<"word" | Precision>({ word: "Word", single: "Single", double: "Double" });

function watch(name: string): void {
  addBreakpoint("watchpoint", name);
  inform(`Watching ${name}. It is listed under Breakpoints.`);
}

function setValue(expression: string, value: string): void {
  void request("setValue", expression, value).then((reply) => reply && inform(reply));
}

function askValue(expression: string, name: string): void {
  question.value = {
    title: `Set ${name}`,
    field: { label: "New value, such as 5, 0x10, 2.5 or $t0 + 1", value: "" },
    button: "Set",
    answer: (value) => setValue(expression, value),
  };
}

function Reading({ place }: { place: MemoryPlace }): JSX.Element {
  const read = (as: "word" | Precision): void =>
    askWhy(castExpression({ width: 4, real: as === "word" ? undefined : as }, hex(place.address)));
  return <Choice label="Read as" isBare value={place.real ?? "word"} options={READINGS} onChange={read} />;
}

function Row({ place, step, statement, explanation, operands }: WhyRow): JSX.Element {
  return (
    <li>
      <code>{statement}</code>
      <RunLink place={place} />
      <code class="faint">{explanation}</code>
      <IconButton icon={History} label={`Go back to step ${grouped(step)}`} onClick={() => seek(step)} />
      {operands.some(({ isFollowed }) => !isFollowed) && (
        <span class="operands">
          Follow
          {operands.map(({ name, index, isFollowed }) => (
            <button
              type="button"
              aria-label={`Follow ${name}`}
              aria-pressed={isFollowed}
              onClick={() => follow(step, index)}
            >
              {name}
            </button>
          ))}
        </span>
      )}
    </li>
  );
}

/** Why there is no answer for this moment. */
function Unanswered({ expression }: { expression: string }): JSX.Element {
  const { activity } = state.value ?? {};
  if (activity === "paused") return <p class="faint">Looking back through the run…</p>;
  if (activity === "running")
    return <p class="faint">The program is running. Pause it to see where this value came from.</p>;
  return (
    <p class="faint">
      The run has moved on.{" "}
      <button type="button" class="link" onClick={() => askWhy(expression)}>
        Look again
      </button>
    </p>
  );
}

export function WhyPanel(): JSX.Element {
  useLayoutEffect(keepAnswered, []);
  const showsBits = useSignal(false);
  if (!asked.value || !state.value)
    return <p class="empty">Click a register or a word of memory to see which instructions gave it its value.</p>;
  const { expression } = asked.value;
  const why = answer.value;
  if (why && "refusal" in why) return <Paragraph class="empty" text={why.refusal} />;
  const name = why?.name ?? expression;
  return (
    <div class="body why">
      <div class="heading">
        <strong>
          <code>{why?.subject ?? expression}</code>
        </strong>
        {why && <span class="faint">at step {grouped(why.step)}</span>}
        <span class="group end">
          {why?.place.kind === "memory" && why.place.width >= 4 && <Reading place={why.place} />}
          <IconButton
            icon={Binary}
            caption="Bits"
            label="Bits: flip them, and read them as a real"
            isPressed={showsBits.value}
            onClick={() => (showsBits.value = !showsBits.value)}
          />
          <IconButton icon={Eye} caption="Watch" label="Watch: stop when it changes" onClick={() => watch(name)} />
          <IconButton icon={Pencil} caption="Set" label="Set a new value" onClick={() => askValue(expression, name)} />
        </span>
      </div>
      {why && showsBits.value && (
        <Bits
          key={`${expression} ${why.bits}`}
          held={why.bits}
          width={why.place.width}
          name={name}
          onSet={(bits) => setValue(expression, bits)}
        />
      )}
      <ol>
        {why?.rows.map((row) => (
          <Row {...row} />
        ))}
      </ol>
      {why ? <Paragraph class="faint" text={why.ending} /> : <Unanswered expression={expression} />}
    </div>
  );
}
