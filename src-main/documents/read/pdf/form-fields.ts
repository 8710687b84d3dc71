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

/** A field's name and value, and what an agent needs to know to fill it in. */
export function describeField(widget: Widget, box: Box, words: Stretch[]): string[] {
  const { fieldName = '', alternativeText, checkBox, radioButton, options, maxLen } = widget
  const value = [widget.fieldValue ?? []].flat().join(', ')
  if (widget.pushButton || ((widget.readOnly || widget.hidden) && !value)) return []
  const choice = checkBox || radioButton ? (widget.buttonValue ?? widget.exportValue ?? '') : undefined
  // Many forms name their fields f1_01, so only the words beside one say what it is for.
  const label = oneLine(alternativeText || labelNear(box, words, choice !== undefined))
  const facts = [
    label && !fieldName.includes(label.replace(/[\s:]+$/, '')) && `"${clip(label, 150)}"`,
    choice !== undefined && (radioButton || choice !== 'Yes' ? `tick with "${choice}"` : 'tick box'),
    options?.length && `one of ${clip(options.map(({ displayValue }) => displayValue).join(' / '), 600)}`,
    maxLen && `at most ${maxLen} characters`,
  ].filter(Boolean)
  const shown = choice === undefined ? value || 'empty' : value === choice ? '☑' : '☐'
  return [`(Form field ${fieldName}${facts.length > 0 ? ` [${facts.join('; ')}]` : ''}: ${shown})`]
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
