import type { Locator } from 'playwright'

/** Drops real files, as the system does. */
export async function dropOn(target: Locator, ...files: string[]) {
  const page = target.page()
  const session = await page.context().newCDPSession(page)
  await target.hover()
  const { x, y, width, height } = (await target.boundingBox())!
  const data = { items: [], files, dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x: x + width / 2, y: y + height / 2, data })
  }
}
