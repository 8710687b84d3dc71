// What a cell accepts, and how it is highlighted.
import { mix } from '../../../../contract/color.ts'
import { storedFormula } from '../../../formulas/check.ts'
import { addressOf, quoteText, rangeOf } from '../../../formulas/syntax.ts'
import type { Theme } from '../../look.ts'
import { type Xml, xml } from '../../office/xml.ts'
import type { Binder } from '../bind.ts'
import { isDateFormat, readValue } from '../draft/values.ts'
import { type Scope, type Sheet, type SheetTable, tablesOf } from '../types.ts'
import { argb, type Styles } from './styles.ts'

const HIGHLIGHTS = {
  red: ['#a3201a', '#fbdcd9'],
  amber: ['#8a5300', '#ffe8b8'],
  green: ['#17663f', '#d7f0df'],
} as const
const LONGEST_LIST = 255

export function rulesOf(sheet: Sheet, binder: Binder, styles: Styles, theme: Theme): Xml {
  const [highlights, validations] = [[], []] as [Xml[], Xml[]]
  for (const table of tablesOf(sheet)) {
    // The narrower scope comes first, and so wins.
    for (const scope of table.scopes.toReversed()) {
      const from = { sheet: sheet.name, row: scope.area.top, column: scope.area.left, region: table, isRule: true }
      const formula = (text: string): string => {
        const expression = binder.bind(text.slice(1), from)
        return expression ? storedFormula(expression) : ''
      }
      const add = (type: string, content: Xml, style?: number): void => {
        const rule = xml`<cfRule type="${type}"${style !== undefined && xml` dxfId="${style}"`} priority="${highlights.length + 1}">${content}</cfRule>`
        highlights.push(xml`<conditionalFormatting sqref="${rangeOf(scope.area)}">${rule}</conditionalFormatting>`)
      }
      for (const name of ['red', 'amber', 'green'] as const) {
        const [test, [color, fill]] = [scope.settings[name], HIGHLIGHTS[name]]
        if (test)
          add(
            'expression',
            xml`<formula>${formula(conditionOf(test, addressOf(from)))}</formula>`,
            styles.highlight(color, fill),
          )
      }
      const shade = (share: number): Xml => xml`<color rgb="${argb(mix(theme.accent, '#ffffff', share))}"/>`
      const ends = xml`<cfvo type="min"/><cfvo type="max"/>`
      if (scope.settings.bars)
        add('dataBar', xml`<dataBar><cfvo type="num" val="0"/><cfvo type="max"/>${shade(0.5)}</dataBar>`)
      if (scope.settings.scale) add('colorScale', xml`<colorScale>${ends}${shade(1)}${shade(0.55)}</colorScale>`)
      const validation = validationOf(scope, table, formula, (subject, cause) => binder.fault(from, subject, cause))
      if (validation) validations.push(validation)
    }
  }
  return xml`${highlights}${validations.length > 0 && xml`<dataValidations count="${validations.length}">${validations}</dataValidations>`}`
}

function literal(text: string): string {
  const { value } = readValue(text.trim())
  return typeof value === 'string' ? quoteText(value) : String(value ?? '""')
}

/** Takes a formula, a comparison such as `<0` or `>=Target`, or the values to look for. */
function conditionOf(test: string, cell: string): string {
  if (test.startsWith('=')) return test
  const [, sign, other = ''] = /^(<>|[<>]=?)\s*(.+)/.exec(test) ?? []
  if (!sign)
    return `=OR(${test
      .split(/,(?!\d{3})/)
      .map((one) => `${cell}=${literal(one)}`)
      .join()})`
  // An empty cell would count as 0, and a text as more than any number.
  if (sign === '<>') return `=AND(${cell}<>"",${cell}<>${literal(other)})`
  return `=AND(ISNUMBER(${cell}),${cell}${sign}${typeof readValue(other).value === 'number' ? literal(other) : other})`
}

function validationOf(
  { area, settings }: Scope,
  table: SheetTable,
  formula: (text: string) => string,
  fault: (subject: string, cause: string) => void,
): Xml | undefined {
  const { options, min, max, hint, input } = settings
  const first = table.rows[area.top - table.whole.top]?.[area.left - table.whole.left]
  const write = (type: string, error: string, ...bounds: string[]): Xml => {
    const prompt = hint && xml` showInputMessage="1" prompt="${hint.slice(0, 255)}"`
    return xml`<dataValidation type="${type}" allowBlank="1" showErrorMessage="1" error="${error.slice(0, 225)}"${prompt} sqref="${rangeOf(area)}">
      ${bounds.map((bound, index) => xml`<formula${index + 1}>${bound}</formula${index + 1}>`)}</dataValidation>`
  }
  if (options) {
    const list = options
      .split(',')
      .map((option) => option.trim())
      .join()
    if (!options.startsWith('=') && list.length > LONGEST_LIST)
      fault(
        'options=',
        `takes at most ${LONGEST_LIST} characters: put the choices in a table, and write options=\`=Table[Header]\``,
      )
    return write('list', 'Choose one from the list.', options.startsWith('=') ? formula(options) : quoteText(list))
  }
  const isFigure =
    !!input && (typeof first?.value === 'number' || (!first?.value && !!first?.format && first.format !== '@'))
  if (min === undefined && max === undefined && !isFigure) return hint ? write('none', '') : undefined
  const bound = (text: string): string =>
    formula(text.startsWith('=') ? text : `=${typeof readValue(text).value === 'number' ? literal(text) : text}`)
  const isDate = isDateFormat(first?.format) && /[dy]/i.test(first?.format ?? '')
  const limits = [min && `at least ${min}`, max && `at most ${max}`].filter((limit) => limit && !limit.includes('='))
  const error = `Enter a ${isDate ? 'date' : 'number'}${limits.length > 0 ? ` that is ${limits.join(' and ')}` : ''}.`
  return write(
    isDate ? 'date' : 'decimal',
    error,
    min ? bound(min) : isDate ? '1' : '-1E+15',
    max ? bound(max) : isDate ? '2958465' : '1E+15',
  )
}
