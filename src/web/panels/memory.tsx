import { ChevronDown, ChevronUp, Grid3x3 } from "lucide-preact";
import type { JSX } from "preact";
import { hex } from "../../isa/hex.js";
import { contains, LAYOUTS } from "../../program/layout.js";
import { IconButton } from "../controls/buttons.js";
import { Choice, Count, TextField, labelled } from "../controls/fields.js";
import { Paragraph } from "../controls/prose.js";
import { rove } from "../controls/roving.js";
import { glimpseText, realText, textInBase } from "../controls/value-text.js";
import { BaseChoice, CellValue } from "../controls/values.js";
import { analysis } from "../state/analysis.js";
import { prefer, preferences } from "../state/preferences.js";
import { settings } from "../state/project.js";
import { memory, memoryShape, type MemoryChoice } from "../state/view.js";
import { UNIT_WIDTHS, type MemoryCell, type MemoryUnit } from "../worker/views/memory.js";
import type { RunState } from "../worker/views/state.js";

const LONGEST_SIDE = 64;
const MOST_SUGGESTIONS = 200;

const UNITS = labelled<MemoryUnit>({
  declared: "Declared",
  word: "Words",
  half: "Halves",
  byte: "Bytes",
  single: "Singles",
  double: "Doubles",
});

function choose(change: Partial<MemoryChoice>): void {
  memory.value = { ...memory.peek(), ...change };
}

/** Addresses to suggest: the program's data labels, and the usual places. */
export function Addresses({ id }: { id: string }): JSX.Element {
  const layout = analysis.value?.layout ?? LAYOUTS[settings.value.layout];
  const labels =
    analysis.value?.definitions.filter(({ address }) => address !== undefined && contains(layout.data, address)) ?? [];
  const places = {
    "Static data": layout.dataBase,
    "Global data": layout.externBase,
    "Where $gp starts": layout.globalPointer,
    Heap: layout.heapBase,
    Devices: layout.devices.start,
  };
  return (
    <datalist id={id}>
      {labels.slice(0, MOST_SUGGESTIONS).map(({ name }) => (
        <option value={name} />
      ))}
      {Object.entries(places)
        .filter(([, address]) => contains(layout.data, address) || contains(layout.devices, address))
        .map(([name, address]) => (
          <option value={hex(address)} label={name} />
        ))}
      <option value="$sp" label="Stack" />
    </datalist>
  );
}

function cellText({ place: { real, width }, bits }: MemoryCell): string {
  if (bits === undefined) return "–";
  return real ? realText(bits, real) : textInBase(Number(bits), preferences.value.memoryBase, width);
}

function Table({ cells }: { cells: readonly MemoryCell[] }): JSX.Element {
  const { isGrid, unit } = memory.value;
  const width = UNIT_WIDTHS[unit];
  const hasText = !isGrid && width < 8;
  const { rows, columns } = memoryShape(memory.value);
  const lines = Array.from({ length: rows }, (_, row) => cells.slice(row * columns, (row + 1) * columns)).filter(
    (line) => line.length > 0,
  );
  return (
    <table
      class={isGrid ? "cells grid" : "cells"}
      aria-label="Memory"
      onKeyDown={(event) => rove(event, "button", columns)}
    >
      <thead>
        <tr>
          <th>{isGrid ? "" : "Address"}</th>
          {lines[0]?.map((_, column) => (
            <th scope="col">{isGrid ? column : `+${column * width}`}</th>
          ))}
          {hasText && <th class="text">Text</th>}
        </tr>
      </thead>
      <tbody>
        {lines.map((line, row) => (
          <tr>
            <th scope="row">{isGrid ? row : hex(line[0]!.address)}</th>
            {line.map(
              (cell, i) =>
                line[i - 1]?.place.address !== cell.place.address && (
                  <td colSpan={line[i + 1]?.place.address === cell.place.address ? 2 : 1}>
                    {!isGrid && cell.labels.length > 0 && (
                      <span class="label clipped" title={cell.labels.join(", ")}>
                        {cell.labels.join(", ")}
                      </span>
                    )}
                    <CellValue cell={cell} isFirst={cell === cells[0]} text={cellText(cell)} />
                  </td>
                ),
            )}
            {hasText && <td class="text">{line.map(({ value = 0 }) => glimpseText(value, width)).join("")}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function MemoryPanel({ now }: { now: RunState }): JSX.Element {
  const choice = memory.value;
  const { rows, columns } = memoryShape(choice);
  const turn = (pages: number): void =>
    choose({ offset: choice.offset + pages * rows * columns * UNIT_WIDTHS[choice.unit] });
  return (
    <>
      <div class="bar">
        <TextField
          label="From"
          size={10}
          list="memory-addresses"
          placeholder=".data"
          value={choice.from}
          onChange={(from) => choose({ from, offset: 0 })}
        />
        <Addresses id="memory-addresses" />
        <Choice label="Unit" isBare value={choice.unit} options={UNITS} onChange={(unit) => choose({ unit })} />
        <BaseChoice
          label="Base of memory"
          value={preferences.value.memoryBase}
          onChange={(memoryBase) => prefer({ memoryBase })}
        />
        <span class="group end">
          <IconButton
            icon={Grid3x3}
            label="As a grid"
            isPressed={choice.isGrid}
            onClick={() => choose({ isGrid: !choice.isGrid })}
          />
          <IconButton icon={ChevronUp} label="Lower addresses" onClick={() => turn(-1)} />
          <IconButton icon={ChevronDown} label="Higher addresses" onClick={() => turn(1)} />
        </span>
      </div>
      {choice.isGrid && (
        <div class="bar">
          <Count label="Rows" most={LONGEST_SIDE} value={rows} onChange={(count) => choose({ rows: count })} />
          <Count label="Columns" most={LONGEST_SIDE} value={columns} onChange={(count) => choose({ columns: count })} />
          {now.memory && !("refusal" in now.memory) && (
            <span class="faint end">
              from <code>{[hex(now.memory[0]!.address), ...now.memory[0]!.labels].join(" ")}</code>
            </span>
          )}
        </div>
      )}
      <div class="body">
        {now.memory &&
          ("refusal" in now.memory ? (
            <Paragraph class="empty" role="alert" text={now.memory.refusal} />
          ) : (
            <Table cells={now.memory} />
          ))}
      </div>
    </>
  );
}
