import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import * as fontkit from '@cantoo/fontkit'
import {
  PDFDict,
  PDFCheckBox,
  PDFDocument,
  PDFDropdown,
  type PDFField,
  type PDFFont,
  PDFName,
  PDFOptionList,
  PDFRadioGroup,
  PDFTextField,
} from '@cantoo/pdf-lib'
import { MusterError } from '../../contract/errors.ts'
import { passwordProtected } from '../read/office.ts'
import type { Written } from '../types.ts'
import type { FieldValue } from './revision.ts'

const [YES, NO] = [/^(?:true|yes|on|x|1|checked)$/i, /^(?:false|no|off|0|unchecked|)$/i]
/** In points. */
const [SMALLEST, LARGEST, PADDING] = [6, 11, 4]

type Lettered = PDFTextField | PDFDropdown | PDFOptionList

/** Sets a form's fields, which stay fillable. The changes are appended, so the original's bytes all remain. */
export async function fillForm(bytes: Uint8Array, name: string, values: FieldValue[]): Promise<Written> {
  const pdf = await open(bytes, name)
  const form = pdf.getForm()
  const fields = new Map(form.getFields().map((field) => [field.getName(), field]))
  if (fields.size === 0) {
    const next = 'Write a new document that gives the answers, and say that the original could not be filled in.'
    throw new MusterError('invalid', `${name} has no form fields, and the text of a PDF cannot be changed.`, next)
  }
  const [faults, remarks]: [string[], string[]] = [[], []]
  for (const { at, value } of values) {
    const field = fields.get(at)
    const fault = field ? setValue(field, String(value)) : 'There is no such field. files_read shows their names.'
    if (fault) faults.push(`"${at}": ${fault}`)
    else if (field instanceof PDFTextField || field instanceof PDFDropdown || field instanceof PDFOptionList)
      remarks.push(...(await draw(pdf, field, String(value))))
  }
  if (faults.length > 0)
    throw new MusterError(
      'invalid',
      `Nothing was changed.\n${faults.join('\n')}`,
      'Mend these, and send all the values again.',
    )
  return { bytes: await pdf.save({ updateFieldAppearances: false }), remarks, pages: pdf.getPageCount() }
}

/** Many official forms are encrypted with an empty password. Such a one has to be written anew. */
async function open(bytes: Uint8Array, name: string): Promise<PDFDocument> {
  const pdf = await PDFDocument.load(bytes, {
    updateMetadata: false,
    forIncrementalUpdate: true,
    ignoreEncryption: true,
  })
  if (!pdf.isEncrypted) return pdf
  return PDFDocument.load(bytes, { updateMetadata: false, password: '' }).catch(() =>
    Promise.reject(passwordProtected(name)),
  )
}

/** Gives the reason if the field cannot take the value. */
function setValue(field: PDFField, value: string): string | undefined {
  const among = (options: string[]): number => options.findIndex((one) => one.toLowerCase() === value.toLowerCase())
  if (field.isReadOnly()) return 'The form does not let this field be changed.'
  if (field instanceof PDFTextField) {
    const most = field.getMaxLength()
    if (most && value.length > most) return `It takes at most ${most} characters.`
    field.setText(value)
    return undefined
  }
  if (field instanceof PDFCheckBox || field instanceof PDFRadioGroup) {
    const widgets = field.acroField.getWidgets()
    const states = widgets.map((widget) => widget.getOnValue()?.decodeText() ?? 'Yes')
    const options = field instanceof PDFRadioGroup ? field.getOptions() : states
    const chosen = [among(options), among(states), widgets.length === 1 && YES.test(value) ? 0 : -1].find(
      (at) => at >= 0,
    )
    if (chosen === undefined && !NO.test(value))
      return `Give ${widgets.length === 1 ? 'true or false' : `one of ${options.join(', ')}`}.`
    // The library ticks only the first of several boxes that share a name.
    const state = PDFName.of(states[chosen ?? -1] ?? 'Off')
    field.acroField.dict.set(PDFName.of('V'), state)
    for (const widget of widgets) widget.setAppearanceState(widget.getOnValue() === state ? state : PDFName.of('Off'))
    return undefined
  }
  if (!(field instanceof PDFDropdown || field instanceof PDFOptionList)) return 'Only a person can sign or press it.'
  const options = field.getOptions()
  const chosen = options[among(options)] ?? (field instanceof PDFDropdown && field.isEditable() ? value : undefined)
  if (chosen === undefined && value) return `Give one of ${options.join(', ')}.`
  field.select(chosen ?? [])
  return undefined
}

const unicodeFonts = new WeakMap<PDFDocument, PDFFont>()

/** Helvetica has only Western letters, and the library would draw any other as a question mark. */
async function fontFor(pdf: PDFDocument, text: string): Promise<PDFFont | undefined> {
  const shows = (has: (code: number) => boolean): boolean =>
    Array.from(text.replaceAll(/\s/g, '')).every((sign) => has(sign.codePointAt(0) ?? 0))
  const helvetica = pdf.getForm().getDefaultFont()
  if (shows((code) => helvetica.getCharacterSet().includes(code))) return helvetica
  const file = readFileSync(
    createRequire(import.meta.url).resolve('pdfjs-dist/standard_fonts/LiberationSans-Regular.ttf'),
  )
  pdf.registerFontkit(fontkit)
  const font = unicodeFonts.get(pdf) ?? (await pdf.embedFont(file))
  unicodeFonts.set(pdf, font)
  const codes = new Set(font.getCharacterSet())
  return shows((code) => codes.has(code)) ? font : undefined
}

/** Draws the value into the field, and gives remarks on what will not show. */
async function draw(pdf: PDFDocument, field: Lettered, text: string): Promise<string[]> {
  const font = await fontFor(pdf, text)
  if (!font) {
    for (const widget of field.acroField.getWidgets()) widget.dict.delete(PDFName.of('AP'))
    return [`"${field.getName()}" is in a script that the PDF viewer has to draw with its own fonts.`]
  }
  const fits = !(field instanceof PDFTextField) || fitText(field, font, text)
  field.updateAppearances(font)
  declareFont(pdf, font)
  return fits ? [] : [`The text is too long for "${field.getName()}" and is cut off. Shorten it.`]
}

/** A viewer that draws a field anew, as when the user types in it, looks for its font among the form's resources. */
function declareFont(pdf: PDFDocument, font: PDFFont): void {
  const dictIn = (parent: PDFDict, key: string): PDFDict => {
    if (!parent.has(PDFName.of(key))) parent.set(PDFName.of(key), pdf.context.obj({}))
    return parent.lookup(PDFName.of(key), PDFDict)
  }
  const fonts = dictIn(dictIn(pdf.getForm().acroForm.dict, 'DR'), 'Font')
  if (!fonts.has(PDFName.of(font.name))) fonts.set(PDFName.of(font.name), font.ref)
}

/** Keeps the form's size of type where the text fits, and otherwise makes it smaller. */
function fitText(field: PDFTextField, font: PDFFont, text: string): boolean {
  const [widget] = field.acroField.getWidgets()
  if (!widget || field.isCombed()) return true
  const { width, height } = widget.getRectangle()
  const appearance = widget.getDefaultAppearance() ?? field.acroField.getDefaultAppearance() ?? '0 g'
  function fitsAt(size: number): boolean {
    const lines = text
      .split('\n')
      .map((line) => font.widthOfTextAtSize(line.replaceAll(/\s/g, ' '), size) / (width - PADDING))
    if (!field.isMultiline()) return lines.reduce((sum, share) => sum + share, 0) <= 1 && size <= height
    // Lines break between words, which wastes some of each.
    return lines.reduce((sum, share) => sum + (share <= 1 ? 1 : Math.ceil(share * 1.08)), 0) * size * 1.15 <= height
  }
  let size = Number(/([\d.]+)\s+Tf/.exec(appearance)?.[1]) || LARGEST
  while (size > SMALLEST && !fitsAt(size)) size -= 0.5
  const sized = `${appearance.replaceAll(/\/\S+\s+[\d.]+\s+Tf/g, '')} /${font.name} ${size} Tf`
  for (const holder of [field.acroField, ...field.acroField.getWidgets()]) holder.setDefaultAppearance(sized)
  return fitsAt(size)
}
