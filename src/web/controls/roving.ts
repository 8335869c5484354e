// Arrow keys within a group that takes one stop of the Tab key: tabs, menus and grids.

/** `columns` is the length of a row. In a single row or column, the ends meet. */
export function rove(
  event: KeyboardEvent & { currentTarget: HTMLElement },
  selector: string,
  columns: number | "row",
): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const here = items.findIndex((item) => item === document.activeElement);
  const down = columns === "row" ? NaN : columns;
  const moves: Record<string, number> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ArrowUp: -down,
    ArrowDown: down,
    Home: -here,
    End: items.length - 1 - here,
  };
  const move = moves[event.key] ?? NaN;
  if (Number.isNaN(move) || event.altKey || event.ctrlKey || event.metaKey) return undefined;
  event.preventDefault();
  const next = columns === "row" || columns === 1 ? items.at((here + move) % items.length) : items[here + move];
  next?.focus();
  return next;
}
