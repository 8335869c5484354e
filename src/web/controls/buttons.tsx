import type { LucideIcon } from "lucide-preact";
import type { JSX } from "preact";
import type { FileLine } from "../formats/project.js";
import { nameOf } from "../formats/files.js";
import { keyText, type Action } from "../state/actions.js";
import { placeNow } from "../state/run.js";
import { goTo } from "../state/view.js";

interface IconButtonProps {
  readonly icon: LucideIcon;
  /** Shown beside the icon. */
  readonly caption?: string;
  /** For the tooltip and for screen readers, unless the caption says it all. */
  readonly label?: string;
  readonly keys?: string | undefined;
  readonly isEnabled?: boolean | undefined;
  readonly isPressed?: boolean | undefined;
  readonly onClick: () => unknown;
}

type Named = { readonly label: string } | { readonly caption: string };

/** It is never truly disabled, which would drop the focus in the middle of a row of steps. */
export function IconButton(props: IconButtonProps & Named): JSX.Element {
  const { icon: Icon, caption, label = caption, keys, isEnabled = true, isPressed, onClick } = props;
  return (
    <button
      type="button"
      class="quiet"
      aria-label={label}
      title={keys ? `${label} (${keyText(keys)})` : label}
      aria-keyshortcuts={keys && keyText(keys).replace("Ctrl", "Control")}
      aria-disabled={!isEnabled}
      aria-pressed={isPressed}
      onClick={() => isEnabled && onClick()}
    >
      <Icon size={16} />
      {caption && <span class="caption">{caption}</span>}
    </button>
  );
}

interface ActionButtonProps extends Pick<IconButtonProps, "icon" | "caption" | "isPressed"> {
  readonly action: Action;
}

export function ActionButton({ action: { label, keys, isEnabled, perform }, ...rest }: ActionButtonProps): JSX.Element {
  return <IconButton {...rest} label={label} keys={keys[0]} isEnabled={isEnabled?.()} onClick={perform} />;
}

/** To a line that the run tells of. */
export function RunLink({ place }: { place: FileLine | undefined }): JSX.Element {
  return <PlaceLink place={place && placeNow(place)} />;
}

export function PlaceLink({ place }: { place: FileLine | undefined }): JSX.Element {
  if (!place) return <span class="faint">no source</span>;
  return (
    <button type="button" class="link" title={`Go to ${place.path}:${place.line}`} onClick={() => goTo(place)}>
      {nameOf(place.path)}:{place.line}
    </button>
  );
}
