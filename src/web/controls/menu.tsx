import { useSignal } from "@preact/signals";
import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { rove } from "./roving.js";

interface MenuProps {
  readonly label: string;
  /** The face of its button. */
  readonly children: ComponentChildren;
  /** Called only while the menu is open. */
  readonly items: () => ComponentChildren;
}

const MARGIN = 6;

/** Under its button, and inside the window. */
function place(menu: HTMLElement, button: HTMLElement): void {
  const { left, bottom } = button.getBoundingClientRect();
  Object.assign(menu.style, {
    left: `${Math.max(MARGIN, Math.min(left, innerWidth - menu.offsetWidth - MARGIN))}px`,
    top: `${bottom + MARGIN}px`,
    maxHeight: `${innerHeight - bottom - 2 * MARGIN}px`,
  });
}

export function Menu({ label, children, items }: MenuProps): JSX.Element {
  const isOpen = useSignal(false);
  const [button, menu] = [useRef<HTMLButtonElement>(null), useRef<HTMLDivElement>(null)];
  const dismiss = (): void => void (isOpen.value = false);
  const close = (): void => {
    button.current!.focus();
    dismiss();
  };
  useLayoutEffect(() => {
    if (!isOpen.value) return undefined;
    place(menu.current!, button.current!);
    menu.current!.querySelector("button")?.focus();
    const listening = new AbortController();
    const dismissFromOutside = (event: Event): void => {
      if (!event.composedPath().some((each) => each === menu.current || each === button.current)) dismiss();
    };
    for (const name of ["pointerdown", "focusin", "resize"])
      addEventListener(name, dismissFromOutside, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [isOpen.value]);
  return (
    <>
      <button
        type="button"
        class="quiet menu-button"
        ref={button}
        title={label}
        aria-haspopup="menu"
        aria-expanded={isOpen.value}
        onClick={() => (isOpen.value = !isOpen.value)}
      >
        <span class="unseen">{label}: </span>
        {children}
      </button>
      {isOpen.value && (
        <div
          class="menu"
          ref={menu}
          role="menu"
          aria-label={label}
          onClick={close}
          onKeyDown={(event) => (event.key === "Tab" || event.key === "Escape" ? close() : rove(event, "button", 1))}
        >
          {items()}
        </div>
      )}
    </>
  );
}

interface ItemProps {
  readonly icon?: LucideIcon | undefined;
  readonly detail?: string | undefined;
  readonly onClick: () => void;
  readonly children: ComponentChildren;
}

export function MenuItem({ icon: Icon, detail, onClick, children }: ItemProps): JSX.Element {
  return (
    <button type="button" role="menuitem" tabIndex={-1} onClick={onClick}>
      {Icon ? <Icon size={15} /> : <span class="no-icon" />}
      <span class="clipped">{children}</span>
      {detail && <span class="detail">{detail}</span>}
    </button>
  );
}

export function Group({ title, children }: { title?: string; children: ComponentChildren }): JSX.Element {
  return (
    <div role="group" aria-label={title}>
      {title && (
        <div class="heading clipped" aria-hidden>
          {title}
        </div>
      )}
      {children}
    </div>
  );
}
