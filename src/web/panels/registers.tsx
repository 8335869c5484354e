import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { pairBits } from "../../runner/places/places.js";
import { describeMode, isPlainInteger, registerValue } from "../../isa/float-control.js";
import { CAUSE, CONTROL, FCSR, FLAG, FLOAT, HI, LO, slotName, SPECIAL_REGISTERS } from "../../isa/registers.js";
import { EXCEPTION_NAMES } from "../../machine/trap.js";
import { Choice, labelled } from "../controls/fields.js";
import { FillButton } from "../controls/fill.js";
import { rove } from "../controls/roving.js";
import { realText, textInBase } from "../controls/value-text.js";
import { range } from "../../program/counting.js";
import { BaseChoice, ValueButton } from "../controls/values.js";
import { prefer, preferences, REAL_BASES, type Base } from "../state/preferences.js";
import { state } from "../state/run.js";
import type { RunState } from "../worker/views/state.js";

const BANKS = {
  main: [...range(0, 32), HI, LO],
  single: [...range(FLOAT, 32), ...range(FLAG, 8), FCSR],
  double: range(FLOAT, 16, 2),
  control: [...SPECIAL_REGISTERS.values()].filter((slot) => slot >= CONTROL && slot < HI),
};

type Bank = keyof typeof BANKS;

const BANK_NAMES = labelled<Bank>({ main: "Registers", single: "Singles", double: "Doubles", control: "Exceptions" });

function Row({ now, bank, base, slot }: { now: RunState; bank: Bank; base: Base; slot: number }): JSX.Element {
  const { registers, changed, pointees } = now;
  const pointee =
    slot === CAUSE
      ? EXCEPTION_NAMES[(registers[slot]! >> 2) & 31]
      : slot === FCSR
        ? describeMode(registers[slot]!)
        : bank === "single" && slot < CONTROL && isPlainInteger(registers[slot]!)
          ? `integer ${registers[slot]}`
          : pointees[slot];
  const name = slotName(slot);
  const slots = bank === "double" ? [slot, slot + 1] : [slot];
  const isReal = (bank === "single" || bank === "double") && slot < CONTROL;
  const text = isReal
    ? realText(bank === "double" ? pairBits(registers[slot]!, registers[slot + 1]!) : registers[slot]!, bank, base)
    : slot === FCSR
      ? textInBase(registerValue(registers, slot), "hex")
      : slot >= FLAG
        ? String(registers[slot])
        : textInBase(registers[slot]!, base);
  return (
    <tr>
      <th scope="row" title={slot < FLOAT ? `$${slot}` : undefined}>
        {name}
      </th>
      <td class="pointee clipped" title={pointee}>
        {pointee}
      </td>
      <td>
        <ValueButton
          expression={bank === "double" ? `${name}.d` : name}
          name={name}
          text={text}
          isChanged={slots.some((each) => changed[each])}
          isZero={slots.every((each) => registerValue(registers, each) === 0)}
          isFirst={slot === BANKS[bank][0]}
        />
      </td>
    </tr>
  );
}

export function Registers(): JSX.Element {
  const bank = useSignal<Bank>("main");
  const now = state.value;
  const isReal = bank.value === "single" || bank.value === "double";
  const preference = isReal ? "realBase" : "registerBase";
  const base = preferences.value[preference];
  const body = useRef<HTMLDivElement>(null);
  // A small window has room for only some of them.
  useLayoutEffect(() => {
    if (now?.activity === "paused") body.current!.querySelector(".changed")?.scrollIntoView({ block: "nearest" });
  }, [now?.step, now?.activity]);
  return (
    <section class={`pane registers ${bank.value} ${base}`} aria-label="Registers" data-pane>
      <header>
        <Choice
          label="Register bank"
          isBare
          value={bank.value}
          options={BANK_NAMES}
          onChange={(chosen) => (bank.value = chosen)}
        />
        <BaseChoice
          label="Base of registers"
          among={isReal ? REAL_BASES : undefined}
          value={base}
          onChange={(chosen) => prefer({ [preference]: chosen })}
        />
        <FillButton pane="registers" />
      </header>
      <div class="body" ref={body} onKeyDown={(event) => rove(event, "button", 1)}>
        {now && (
          <table aria-label="Values">
            <tbody>
              <tr class="pc">
                <th scope="row">pc</th>
                <td class="pointee clipped" title={now.routine}>
                  {now.routine}
                </td>
                <td>
                  <span class="value">{textInBase(now.pc, "hex")}</span>
                </td>
              </tr>
              {BANKS[bank.value].map((slot) => (
                <Row key={slot} now={now} bank={bank.value} base={base} slot={slot} />
              ))}
            </tbody>
          </table>
        )}
      </div>
    </section>
  );
}
