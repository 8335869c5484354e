import { CircleX, TriangleAlert } from "lucide-preact";
import type { JSX } from "preact";
import { PlaceLink } from "../controls/buttons.js";
import { Prose } from "../controls/prose.js";
import { problems } from "../state/run.js";

export function Problems(): JSX.Element {
  if (problems.value.length === 0) return <p class="empty">No problems.</p>;
  return (
    <ul class="body problems" aria-label="Problems">
      {problems.value.map(({ severity, message, hint, place, trail }) => (
        <li class={severity}>
          {severity === "error" ? (
            <CircleX size={16} aria-label="Error" />
          ) : (
            <TriangleAlert size={16} aria-label="Warning" />
          )}
          <div>
            <strong>
              <Prose text={message} />
            </strong>
            {hint && (
              <p>
                <Prose text={hint} />
              </p>
            )}
            {trail.map((line) => (
              <p class="faint">
                <Prose text={line} />
              </p>
            ))}
          </div>
          {place && <PlaceLink place={place} />}
        </li>
      ))}
    </ul>
  );
}
