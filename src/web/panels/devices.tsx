// The lab and the bot, once the program uses them, and any device that it uses in vain.
import type { JSX } from "preact";
import { hex } from "../../isa/hex.js";
import { DEVICE_NAMES, DEVICE_TITLES, type DeviceName } from "../../program/devices.js";
import { textInBase } from "../controls/value-text.js";
import type { Base } from "../state/preferences.js";
import { configure, settings } from "../state/project.js";
import { run } from "../state/run.js";
import type { ShownRegister } from "../worker/views/devices.js";
import type { RunState } from "../worker/views/state.js";
import { BotField } from "./bot.js";
import { Lab } from "./lab.js";

export function DeviceRegisters({ registers, base }: { registers: readonly ShownRegister[]; base: Base }): JSX.Element {
  return (
    <dl>
      {registers.map(({ name, address, value, isByte, isChanged }) => (
        <div>
          <dt>
            {name} <code>{hex(address)}</code>
          </dt>
          <dd class={`value ${isChanged ? "changed" : ""}`}>
            {isByte ? textInBase(value, "hex", 1) : textInBase(value, base)}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Missing({ name }: { name: DeviceName }): JSX.Element {
  const connect = (): void => {
    const devices = DEVICE_NAMES.filter((each) => each === name || settings.peek().devices?.includes(each));
    configure({ settings: { ...settings.peek(), devices } });
    void run();
  };
  return (
    <p class="missing" role="alert">
      The program uses {DEVICE_TITLES[name]}, which Settings leaves out.
      <button type="button" onClick={connect}>
        Connect it and run again
      </button>
    </p>
  );
}

export function DevicesPanel({ now }: { now: RunState }): JSX.Element | null {
  const { shown, missing, hasKeyboard } = now.deviceUse;
  if (shown.length + missing.length === 0)
    return <p class="empty">Digital Lab Sim and MarsBot appear here when the program uses them.</p>;
  // One steers the bot from the keypad, so both drawings must be in view.
  const isShared = shown.length > 1;
  return (
    <div class={`bench ${isShared ? "shared" : ""}`}>
      {missing.map((name) => (
        <Missing name={name} />
      ))}
      {now.bench?.map(({ name, registers, displays, keypad, bot }) => (
        <section key={name} class="devices" aria-label={DEVICE_TITLES[name]}>
          <h2>{DEVICE_TITLES[name]}</h2>
          {displays && keypad && <Lab displays={displays} keypad={keypad} hasKeyboard={hasKeyboard} />}
          {bot && <BotField bot={bot} wakesAt={now.wakesAt} />}
          {!isShared && <DeviceRegisters registers={registers} base="signed" />}
        </section>
      ))}
      {isShared && (
        <section class="devices" aria-label="Devices’ registers">
          <DeviceRegisters registers={now.bench?.flatMap(({ registers }) => registers) ?? []} base="signed" />
        </section>
      )}
    </div>
  );
}
