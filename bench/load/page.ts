import type { Page } from 'playwright'

/** Goes to `hash`, and gives the time until each selector was painted, by the page's own clock. */
export function timeTo(page: Page, hash: string, selectors: string[]): Promise<number[]> {
  return page.evaluate(`(async () => {
    const start = performance.now()
    location.hash = ${JSON.stringify(hash)}
    const times = []
    for (const selector of ${JSON.stringify(selectors)}) {
      while (!document.querySelector(selector)) await new Promise(requestAnimationFrame)
      await new Promise((resolve) => setTimeout(resolve))
      times.push(performance.now() - start)
    }
    return times
  })()`)
}
