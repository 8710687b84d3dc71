/** Base UI keeps a hidden input behind each of its controls. */
export function firstField(box: HTMLElement | null): HTMLElement | null | undefined {
  return box?.querySelector<HTMLElement>('input:not([aria-hidden]), textarea, [type=submit]')
}

/** As a `ref`, it moves the focus into a part that has replaced the button that was pressed. */
export function takeFocus(box: HTMLElement | null): void {
  // What loads late behind an open dialog must not take its keys.
  if (document.activeElement?.closest('[role=dialog]')?.contains(box) === false) return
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

/** A view may have one centre for a wide window and one for a narrow. */
function findCentre(): HTMLElement | undefined {
  return [...document.querySelectorAll<HTMLElement>('[data-centre]')].find((centre) => centre.checkVisibility())
}

function offerCentre(): void {
  const centre = isIdle() ? findCentre() : undefined
  // The ring around a whole view waits until a key is pressed in it.
  centre?.focus(centre.matches('div') ? { preventScroll: true, focusVisible: false } : undefined)
}

/** As a `ref`, it makes a view's graph, list or message box the place where the keyboard starts, and to which it returns. */
export function asCentre(box: HTMLElement | Window | null): (() => void) | undefined {
  if (!(box instanceof HTMLElement)) return undefined
  box.toggleAttribute('data-centre', true)
  offerCentre()
  return () => box.removeAttribute('data-centre')
}

/** Moves the focus to the centre of this view, or frees it for that of a view that is about to open. */
export function toCentre(): void {
  const focused = document.activeElement
  if (focused instanceof HTMLElement && !focused.closest('[role=dialog]')) focused.blur()
  offerCentre()
}

/** As a `ref`, it hands the focus back to the centre when the element goes with the focus in it. */
export function returnsFocus(box: HTMLElement | null): () => void {
  return () => {
    if (box?.contains(document.activeElement)) findCentre()?.focus({ preventScroll: true })
  }
}
