/** Base UI keeps a hidden input behind each of its controls. */
export function firstField(box: HTMLElement | null): HTMLElement | null | undefined {
  return box?.querySelector<HTMLElement>('input:not([aria-hidden]), textarea, [type=submit]')
}

/** As a `ref`, it moves the focus into a part that has replaced the button that was pressed. */
export function takeFocus(box: HTMLElement | null): void {
  const target = firstField(box) ?? box?.querySelector('button')
  target?.focus()
}

/** Nothing has the focus, or only the mark at the start of a view. */
function isIdle(): boolean {
  return document.activeElement?.matches('body, [data-view-start]') ?? true
}

/** As a `ref`, it focuses the element's first field, or the element itself, unless the user is somewhere else. */
export function takeIdleFocus(box: HTMLElement | null): void {
  if (isIdle()) (firstField(box) ?? box)?.focus()
}
