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

/** Pastes a picture that is in no file, as a screenshot is. */
export async function pastePicture(target: Locator) {
  await target.evaluate(async (element) => {
    const canvas = new OffscreenCanvas(64, 48)
    canvas.getContext('2d')!.fillRect(0, 0, 32, 48)
    const clipboardData = new DataTransfer()
    clipboardData.items.add(new File([await canvas.convertToBlob()], 'image.png', { type: 'image/png' }))
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
  })
}
