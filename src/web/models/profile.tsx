// Where the instructions have gone. The editor's gutter shows the same as heat.
import type { ComponentChildren, JSX } from "preact";
import { grouped } from "../../program/diagnostic.js";
import { RunLink } from "../controls/buttons.js";
import type { ModelsView } from "../worker/models.js";
import type { RunState } from "../worker/views/state.js";
import { Figures, Live, percentOf } from "./shared.js";

const MOST_ROUTINES = 12;
const MOST_LINES = 5;

interface Row {
  readonly name: ComponentChildren;
  readonly detail?: ComponentChildren;
  readonly count: number;
}

interface SharesProps {
  readonly titles: readonly [name: string, detail?: string];
  readonly rows: readonly Row[];
  readonly whole: number;
  readonly most?: number;
}

function Shares({ titles, rows, whole, most }: SharesProps): JSX.Element {
  const largest = rows.toSorted((a, b) => b.count - a.count).slice(0, most);
  return (
    <table class="results shares">
      <thead>
        <tr>
          <th colSpan={titles[1] ? 1 : 2}>{titles[0]}</th>
          {titles[1] && <th>{titles[1]}</th>}
          <th colSpan={3}>Instructions</th>
        </tr>
      </thead>
      <tbody>
        {largest.map(({ name, detail, count }) => (
          <tr>
            <td>{name}</td>
            <td>{detail}</td>
            <td>
              <span class="share" style={{ width: `${(100 * count) / Math.max(1, largest[0]!.count)}%` }} />
            </td>
            <td>{grouped(count)}</td>
            <td class="faint">{percentOf(count, whole)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Results({ view: { profile, instructions } }: { view: ModelsView }): JSX.Element {
  const { routines, byLine, neverRun, mix, deepestStack } = profile;
  const hottest = byLine.toSorted((a, b) => b.instructions - a.instructions).slice(0, MOST_LINES);
  return (
    <>
      <Figures
        figures={{
          Instructions: instructions,
          "Lines run": `${byLine.length} of ${byLine.length + neverRun.length}`,
          "Deepest call": deepestStack.calls,
          "Stack bytes": deepestStack.bytes,
        }}
      />
      <Shares
        titles={["Routine", "Calls"]}
        whole={instructions}
        most={MOST_ROUTINES}
        rows={routines.map(({ name, calls, self }) => ({
          name: <code title={name}>{name}</code>,
          detail: grouped(calls),
          count: self,
        }))}
      />
      <Shares
        titles={["Hottest line", "Runs"]}
        whole={instructions}
        rows={hottest.map(({ file, line, count, instructions: own }) => ({
          name: <RunLink place={{ path: file, line }} />,
          detail: grouped(count),
          count: own,
        }))}
      />
      <Shares
        titles={["Kind"]}
        whole={instructions}
        rows={Object.entries(mix).map(([name, count]) => ({ name, count }))}
      />
    </>
  );
}

export function ProfilePanel({ now }: { now: RunState }): JSX.Element {
  return <Live now={now}>{(view) => <Results view={view} />}</Live>;
}
