import { PDFDocument } from '@cantoo/pdf-lib'
import { clip } from '../../../contract/format.ts'

/** Where the template left room. `x` and `y` are from the page's top left corner. */
export interface Field {
  kind: 'text' | 'tick'
  name: string
  page: number
  x: number
  y: number
  width: number
  height: number
}

/** Lays invisible fields over the boxes and lines, so that a form can be filled in on screen as well as on paper. */
export async function addFields(bytes: Uint8Array, fields: Field[]): Promise<Uint8Array> {
  const pdf = await PDFDocument.load(bytes, { updateMetadata: false })
  const form = pdf.getForm()
  const counts = new Map<string, number>()
  for (const { kind, name: label, page: number, x, y, width, height } of fields) {
    // A dot in a name would make a group of fields.
    const base = clip(label.replaceAll(/[\s.:]+/g, ' ').trim(), 60) || 'Field'
    const count = (counts.get(base) ?? 0) + 1
    counts.set(base, count)
    const name = count > 1 ? `${base}: ${count}` : base
    const page = pdf.getPage(number - 1)
    const box = {
      x,
      y: page.getHeight() - y - height,
      width,
      height,
      borderWidth: 0,
      borderColor: undefined,
      backgroundColor: undefined,
    }
    if (kind === 'tick') {
      form.createCheckBox(name).addToPage(page, box)
      continue
    }
    const field = form.createTextField(name)
    if (height > 30) field.enableMultiline()
    field.addToPage(page, box)
    field.setFontSize(10)
  }
  return pdf.save()
}
