// A cache: what it holds, and how its latest accesses fared.
import type { JSX } from "preact";
import type { LiveCache } from "../../debugger/live-models.js";
import { binaryDigits, hex } from "../../isa/hex.js";
import type { CacheAccess } from "../../models/cache/trace.js";
import { range } from "../../program/counting.js";
import { grouped } from "../../program/diagnostic.js";
import { RunLink } from "../controls/buttons.js";
import { Choice, labelled, optionsOf } from "../controls/fields.js";
import { BitFields } from "../controls/prose.js";
import { BLOCK_SIZES, CACHE_SETS, CACHE_WAYS, type ModelSettings } from "../formats/project.js";
import { models } from "../state/project.js";
import type { RunState } from "../worker/views/state.js";
import { Figures, Live, percentOf, setModels } from "./shared.js";

type Chosen = ModelSettings["cache"];

const kindOf = ({ outcome }: CacheAccess): string => (outcome === "hit" ? "hit" : "miss");
const outcomeOf = ({ outcome }: CacheAccess): string => (outcome === "hit" ? "Hit" : `Miss (${outcome})`);

function Latest({ cache, access }: { cache: LiveCache; access: CacheAccess }): JSX.Element {
  const { tagBits, indexBits } = cache;
  const bits = binaryDigits(access.address);
  const parts = [
    { name: `tag 0x${access.tag.toString(16)}`, bits: bits.slice(0, tagBits) },
    { name: `set ${access.index}`, bits: bits.slice(tagBits, tagBits + indexBits) },
    { name: `offset ${access.offset}`, bits: bits.slice(tagBits + indexBits) },
  ];
  return (
    <div class="access">
      <p>
        <strong class={kindOf(access)}>{outcomeOf(access)}</strong>
        <span>
          {access.kind} of <code>{hex(access.address)}</code>
          {access.evicted !== undefined && (
            <>
              , evicting <code>{hex(access.evicted)}</code>
            </>
          )}
        </span>
        <RunLink place={{ path: access.file, line: access.line }} />
      </p>
      <BitFields fields={parts.filter((part) => part.bits !== "")} />
    </div>
  );
}

function Contents({ cache: { sets, ways, blocks, blockSize, trace } }: { cache: LiveCache }): JSX.Element {
  const held = new Map(blocks.map((block) => [block.set * ways + block.way, block]));
  const latest = trace.at(-1);
  return (
    <div class="sets">
      <table aria-label="The cache's contents">
        <thead>
          <tr>
            <th>Set</th>
            {range(0, ways).map((way) => (
              <th scope="col" style={{ width: `${94 / ways}%` }}>
                Way {way}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {range(0, sets).map((set) => (
            <tr>
              <th scope="row">{set}</th>
              {range(0, ways).map((way) => {
                const block = held.get(set * ways + way);
                if (!block) return <td class="vacant">empty</td>;
                const extent = `${hex(block.address)}–${hex(block.address + blockSize - 1).slice(-2)}`;
                return (
                  <td
                    class={latest?.index === set && latest.way === way ? kindOf(latest) : ""}
                    title={`Tag 0x${block.tag.toString(16)}, holding ${extent}${block.dirty ? ", dirty" : ""}`}
                  >
                    <span>
                      <code>{block.tag.toString(16)}</code>
                      {ways <= 2 && <code class="faint">{extent}</code>}
                      <b class={block.dirty ? "" : "clean"} aria-label="dirty">
                        D
                      </b>
                    </span>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Results({ cache }: { cache: LiveCache }): JSX.Element {
  const { accesses, hits, misses, compulsory, capacity, conflict, trace, size } = cache;
  const latest = trace.at(-1);
  return (
    <>
      <Figures
        figures={{
          "Hit rate": percentOf(hits, accesses),
          Hits: hits,
          Misses: misses,
          Compulsory: compulsory,
          Capacity: capacity,
          Conflict: conflict,
        }}
      />
      <ol class="trace" aria-label="The latest accesses, the oldest first">
        {trace.map((access) => (
          <li class={kindOf(access)} title={`${outcomeOf(access)}: ${access.kind} of ${hex(access.address)}`}>
            {access.outcome === "hit" ? "h" : "M"}
          </li>
        ))}
      </ol>
      {latest ? <Latest cache={cache} access={latest} /> : <p class="faint">Nothing has been loaded or stored yet.</p>}
      <Contents cache={cache} />
      <p class="faint small">{grouped(size)} bytes in all. Each block shows its tag, and D if it is dirty.</p>
    </>
  );
}

export function CachePanel({ now }: { now: RunState }): JSX.Element {
  const chosen = models.value.cache;
  const set = (change: Partial<Chosen>): void => setModels({ cache: { ...chosen, ...change } });
  return (
    <>
      <div class="bar">
        <Choice
          label="What it holds"
          isBare
          value={chosen.holds}
          options={labelled({ data: "Data", instructions: "Instructions" })}
          onChange={(holds) => set({ holds })}
        />
        <Choice label="Sets" value={chosen.sets} options={optionsOf(CACHE_SETS)} onChange={(sets) => set({ sets })} />
        <Choice label="Ways" value={chosen.ways} options={optionsOf(CACHE_WAYS)} onChange={(ways) => set({ ways })} />
        <Choice
          label="Block"
          value={chosen.blockSize}
          options={BLOCK_SIZES.map((size) => [size, `${size} bytes`] as const)}
          onChange={(blockSize) => set({ blockSize })}
        />
      </div>
      <div class="bar">
        <Choice
          label="Replace"
          value={chosen.replacement}
          options={labelled({ lru: "LRU", fifo: "FIFO", random: "At random" })}
          onChange={(replacement) => set({ replacement })}
        />
        <Choice
          label="Write"
          value={chosen.writes}
          options={labelled({ back: "Back, and allocate", through: "Through, and do not allocate" })}
          onChange={(writes) => set({ writes })}
        />
      </div>
      <Live now={now}>{(view) => <Results cache={(view.cache ?? view.icache)!} />}</Live>
    </>
  );
}
