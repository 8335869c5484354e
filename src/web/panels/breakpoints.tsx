// The list of breakpoints, watchpoints and catchpoints.
import { computed, useSignal } from "@preact/signals";
import { Plus, X } from "lucide-preact";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import type { Plan } from "../../debugger/plan.js";
import { plural } from "../../program/diagnostic.js";
import { IconButton, PlaceLink } from "../controls/buttons.js";
import { Choice, TextField, labelled, VERBATIM } from "../controls/fields.js";
import { Paragraph } from "../controls/prose.js";
import { nameOf } from "../formats/files.js";
import { addBreakpoint, changeBreakpoint, listed, removeBreakpoints, type Listed } from "../state/breakpoints.js";
import { freshState } from "../state/run.js";

const VERBS = { breakpoint: "Break at", watchpoint: "Watch", catchpoint: "Catch syscall" } as const;
const EXAMPLES = {
  breakpoint: "12 or a label",
  watchpoint: "$t0 or a label",
  catchpoint: "5, or empty for all",
} as const;

const hits = computed(() => freshState.value?.hits);

function Row({ plan, place, isActive, problem, conditionProblem }: Listed): JSX.Element {
  const { number, kind, typed, pinned, path = "", line, deleted, isEnabled, isTemporary, ignored } = plan;
  const count = hits.value?.[number] ?? 0;
  const notes = [
    pinned && `that is, ${pinned}`,
    plan.access && (plan.access === "read" ? "for reads" : "for reads and writes"),
    plan.prints && `prints ${plan.prints}`,
    plan.commands && `then ${plan.commands.replaceAll("\n", "; ")}`,
    isTemporary && "once",
    count > 0 && `hit ${plural(count, "time")}`,
    ignored > 0 && `to be ignored ${plural(ignored, "time")}`,
  ];
  const what = typed === "" ? "of any kind" : (typed ?? (!place && `${nameOf(path)}:${line} ${deleted ?? ""}`));
  return (
    <li class={isActive ? "" : "inactive"}>
      <label class="tick">
        <input
          type="checkbox"
          aria-label={`Enable ${kind} ${number}`}
          checked={isEnabled}
          onChange={({ currentTarget }) => changeBreakpoint(number, { isEnabled: currentTarget.checked })}
        />
        {number}
      </label>
      <span class="what">
        {VERBS[kind]} {what && <code>{what}</code>} {place && <PlaceLink place={place} />}{" "}
        <span class="faint">{notes.filter(Boolean).join(", ")}</span>
      </span>
      <TextField
        label={`Condition of ${kind} ${number}`}
        isBare
        size={14}
        placeholder="always"
        value={plan.condition ?? ""}
        onChange={(text) => changeBreakpoint(number, { condition: text || undefined })}
      />
      <IconButton icon={X} label={`Remove ${kind} ${number}`} onClick={() => removeBreakpoints([number])} />
      {problem && <Paragraph class="problem" text={`It cannot apply: ${problem}.`} />}
      {conditionProblem && !problem && <Paragraph class="problem" text={`It stops every time: ${conditionProblem}.`} />}
    </li>
  );
}

function Adder(): JSX.Element {
  const kind = useSignal<Plan["kind"]>("breakpoint");
  const [what, condition] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const submit = (event: Event): void => {
    event.preventDefault();
    addBreakpoint(kind.value, what.current!.value.trim(), condition.current!.value.trim() || undefined);
    what.current!.value = condition.current!.value = "";
  };
  const plain = { ...VERBATIM, size: 14 };
  return (
    <form class="bar" onSubmit={submit}>
      <Choice
        label="Kind to add"
        isBare
        value={kind.value}
        options={labelled(VERBS)}
        onChange={(chosen) => (kind.value = chosen)}
      />
      <input
        {...plain}
        ref={what}
        aria-label="Where to stop"
        placeholder={EXAMPLES[kind.value]}
        required={kind.value !== "catchpoint"}
        pattern=".*\S.*"
      />
      <input {...plain} ref={condition} aria-label="Only if" placeholder="if: $t0 == 3" />
      <button class="quiet" aria-label="Add" title="Add">
        <Plus size={16} />
      </button>
    </form>
  );
}

export function BreakpointsPanel(): JSX.Element {
  return (
    <div class="body breakpoints">
      <Adder />
      <ul aria-label="Breakpoints">
        {listed.value.map((each) => (
          <Row key={each.plan.number} {...each} />
        ))}
      </ul>
      {listed.value.length === 0 && <p class="empty">Click beside a line to stop there, or add one above.</p>}
    </div>
  );
}
