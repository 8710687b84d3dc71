import { createCanvas } from '@napi-rs/canvas'

const PRICES = [
  ['Item', 'Quantity', 'Unit price'],
  ['Oak desk', '12', '349.50'],
  ['Floor lamp', '', '64.20'],
]

/** A PDF whose one page is a slightly skewed picture of a ruled table above `lines` of prose, with a typed footer. */
export function scannedPdf(lines = 0, heading = 'Quotation from Northwind Supplies'): Buffer {
  const canvas = createCanvas(1654, 2339)
  const context = canvas.getContext('2d')
  context.fillStyle = '#fafafa'
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.rotate(0.025)
  Object.assign(context, { fillStyle: '#111', lineWidth: 2, font: '32px Arial, "Liberation Sans", "DejaVu Sans"' })
  context.fillText(heading, 220, 200)
  for (const [row, cells] of PRICES.entries()) {
    for (const [column, text] of cells.entries()) {
      context.strokeRect(220 + column * 320, 280 + row * 70, 320, 70)
      context.fillText(text, 240 + column * 320, 326 + row * 70)
    }
  }
  for (let line = 0; line < lines; line++)
    context.fillText(
      `The supplier delivers within ${line + 10} working days and pays the freight.`,
      220,
      600 + line * 50,
    )

  const stream = (entries: string, content: string): string =>
    `<<${entries}/Length ${content.length}>>\nstream\n${content}\nendstream`
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    '<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</XObject<</S 5 0 R>>/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>',
    stream('', 'q 595 0 0 842 0 0 cm /S Do Q BT /F 9 Tf 50 20 Td (Scanned by copier 7) Tj ET'),
    stream(
      `/Subtype/Image/Width ${canvas.width}/Height ${canvas.height}/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode`,
      canvas.encodeSync('jpeg', 70).toString('latin1'),
    ),
  ]
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('')
  return Buffer.from(`%PDF-1.4\n${body}trailer<</Root 1 0 R>>`, 'latin1')
}
