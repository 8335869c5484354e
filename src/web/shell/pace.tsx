// How far a step goes, and how fast a run does.
import { Check, Gauge } from "lucide-preact";
import type { JSX } from "preact";
import { grouped } from "../../program/diagnostic.js";
import { Choice, labelled } from "../controls/fields.js";
import { Group, MenuItem, Menu } from "../controls/menu.js";
import { isCompact } from "../state/panes.js";
import { grain, speed, SPEEDS } from "../state/run.js";

const GRAINS = labelled({ line: "By line", instruction: "By instruction" });

const speedText = (each: number): string => (each === Infinity ? "Full speed" : `${grouped(each)} a second`);

function Speed(): JSX.Element {
  const text = speedText(speed.value);
  return (
    <label class="speed" title="Speed (Alt+, and Alt+.)">
      <input
        type="range"
        aria-label="Speed"
        aria-valuetext={text}
        min={0}
        max={SPEEDS.length - 1}
        value={SPEEDS.indexOf(speed.value)}
        style={{ "--filled": SPEEDS.indexOf(speed.value) / (SPEEDS.length - 1) }}
        onInput={({ currentTarget }) => (speed.value = SPEEDS[currentTarget.valueAsNumber]!)}
      />
      <span aria-hidden>{text}</span>
    </label>
  );
}

function items(): JSX.Element {
  return (
    <>
      <Group title="Step">
        {GRAINS.map(([each, text]) => (
          <MenuItem icon={each === grain.value ? Check : undefined} onClick={() => (grain.value = each)}>
            {text}
          </MenuItem>
        ))}
      </Group>
      <Group title="Run at">
        {SPEEDS.toReversed().map((each) => (
          <MenuItem icon={each === speed.value ? Check : undefined} onClick={() => (speed.value = each)}>
            {speedText(each)}
          </MenuItem>
        ))}
      </Group>
    </>
  );
}

export function PaceChoice(): JSX.Element {
  if (isCompact.value)
    return (
      <span class={speed.value === Infinity ? "pace" : "pace slowed"}>
        <Menu label="Pace" items={items}>
          <Gauge size={16} />
          <span class="unseen">{speedText(speed.value)}</span>
        </Menu>
      </span>
    );
  return (
    <>
      <Choice label="Step by" isBare value={grain.value} options={GRAINS} onChange={(each) => (grain.value = each)} />
      <Speed />
    </>
  );
}
