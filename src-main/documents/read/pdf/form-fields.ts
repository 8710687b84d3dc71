import { clip, oneLine } from '../../../contract/format.ts'
import type { Box, Stretch } from './lines.ts'

/** One box of a form, as pdf.js gives it. */
export interface Widget {
  fieldName?: string
  alternativeText?: string
  fieldValue?: string | string[] | null
  checkBox?: boolean
  radioButton?: boolean
  pushButton?: boolean
  /** What the field's value is when this box or button is the chosen one. */
  exportValue?: string
  buttonValue?: string
  options?: { displayValue: string }[]
  maxLen?: number
  readOnly?: boolean
  hidden?: boolean
}

/** In points. Words further from a field than this are not its label. */
const FARTHEST_LABEL = 250

export interface Field extends Widget {
  box: Box
}

const choiceOf = ({ checkBox, radioButton, buttonValue, exportValue }: Widget): string | undefined =>
  checkBox || radioButton ? (buttonValue ?? exportValue ?? '') : undefined

/** Empty for a field that is not filled in or ticked. */
function valueOf(widget: Widget): string {
  const [value, choice] = [[widget.fieldValue ?? []].flat().join(', '), choiceOf(widget)]
  return choice === undefined ? value : value === choice ? '☑' : ''
}

/** The page's words with its tick boxes where they stand, since in a grid only its place says what a tick means. */
export function withTicks(words: Stretch[], fields: Field[]): Stretch[] {
  const all = [...words]
  for (const field of fields.filter((one) => choiceOf(one) !== undefined && !one.hidden)) {
    const { left, right, top, bottom } = field.box
    const mark = valueOf(field) || '☐'
    const line = all.filter((word) => word.y > top && word.y - word.size < bottom)
    const label = line.find((word) => word.left > left && word.left - right < 1.5 * word.size)
    const before = line.findLast((word) => word.left < left)
    if (label) all[all.indexOf(label)] = { ...label, left, text: `${mark} ${label.text}` }
    else if (before) all.splice(all.indexOf(before) + 1, 0, { ...before, left, right, text: mark })
  }
  return all
}

/** A line for each field that is filled in, and one for all the others. */
export function describeFields(fields: Field[], words: Stretch[]): string[] {
  const filled = fields.filter((field) => !field.pushButton && valueOf(field))
  const empty = fields.filter((field) => !(field.pushButton || field.readOnly || field.hidden || valueOf(field)))
  const names = empty.map((field) => nameOf(field, words)).join('; ')
  return [
    ...filled.map((field) => `(Form field ${nameOf(field, words)}: ${valueOf(field)})`),
    ...(names ? [`(Empty form fields, by names that the page does not show: ${names})`] : []),
  ]
}

/** A field's name, and what an agent needs to know to fill it in. */
function nameOf(field: Field, words: Stretch[]): string {
  const { fieldName = '', alternativeText, radioButton, options, maxLen, box } = field
  const choice = choiceOf(field)
  // Many forms name their fields f1_01, so only the words beside one say what it is for.
  const label = oneLine(alternativeText || labelNear(box, words, choice !== undefined))
  const facts = [
    label && !fieldName.includes(label.replace(/[\s:]+$/, '')) && `"${clip(label, 150)}"`,
    choice !== undefined && (radioButton || choice !== 'Yes' ? `tick with "${choice}"` : 'tick box'),
    options?.length && `one of ${clip(options.map(({ displayValue }) => displayValue).join(' / '), 600)}`,
    maxLen && `at most ${maxLen} characters`,
  ].filter(Boolean)
  return `${fieldName}${facts.length > 0 ? ` [${facts.join('; ')}]` : ''}`
}

/** A label stands before its field or above it, and that of a tick box often after it. */
function labelNear({ left, right, top, bottom }: Box, words: Stretch[], isTick: boolean): string {
  function distanceTo(word: Stretch): number {
    const isOnLine = word.y > top && word.y - word.size < bottom
    if (isOnLine && word.left < left) return Math.max(left - word.right, 0) + (isTick ? word.size : 0)
    if (isOnLine) return isTick || word.left < right ? Math.max(word.left - right, 0) : Infinity
    // A line above counts as further away, since it may belong to the field before.
    return word.y <= top && word.left < right && word.right > left ? 40 + (top - word.y) * 8 : Infinity
  }
  const labels = words.filter((word) => /\p{L}/u.test(word.text) && distanceTo(word) < FARTHEST_LABEL)
  return labels.toSorted((a, b) => distanceTo(a) - distanceTo(b))[0]?.text.replaceAll(/\*\*|[_.]{3,}/g, '') ?? ''
}
