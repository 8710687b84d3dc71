import { isArray, words } from './arrays.ts'
import { isKnownFunction, localNames, type Names, withoutNames } from './calculate.ts'
import { areaOf, everyNode, type Expression, FormulaFault, isOnSheet, mapNodes, printFormula } from './syntax.ts'

/** These fetch, run or open something, or tell of the reader's computer. A function that the engine lacks is refused too. */
const OUTSIDE =
  /(?<![a-z\d])(WEBSERVICE|FILTERXML|HYPERLINK|INDIRECT|IMAGE|RTD|DDE|CALL|EXEC|REGISTER[.\w]*|IMPORT\w*|GOOGLE\w*|CUBE\w*|STOCKHISTORY|PY|INFO|CELL)\s*\(/i
/** Excel before 2021 and LibreOffice before 24.8 show #NAME? for these. */
const RECENT =
  words(`XLOOKUP XMATCH LET LAMBDA FILTER SORT SORTBY UNIQUE SEQUENCE RANDARRAY TEXTBEFORE TEXTAFTER TEXTSPLIT
  VSTACK HSTACK TAKE DROP TOCOL TOROW WRAPROWS WRAPCOLS CHOOSECOLS CHOOSEROWS EXPAND MAP REDUCE SCAN BYROW BYCOL MAKEARRAY
  VALUETOTEXT ARRAYTOTEXT REGEXTEST REGEXEXTRACT REGEXREPLACE`)
/** Files hold the functions that came after Excel 2007 under a prefix. So do nearly all whose names have a dot. */
const LATER = words(`IFS SWITCH IFNA XOR CONCAT TEXTJOIN MAXIFS MINIFS DAYS ISOWEEKNUM ISFORMULA FORMULATEXT NUMBERVALUE
  UNICHAR UNICODE RRI PDURATION SHEET SHEETS ARABIC BASE DECIMAL COMBINA PERMUTATIONA GAMMA GAUSS PHI MUNIT ACOT ACOTH COT
  COTH CSC CSCH SEC SECH BITAND BITOR BITXOR BITLSHIFT BITRSHIFT`)
const DOTTED_WITHOUT_PREFIX = words('ERROR.TYPE NETWORKDAYS.INTL WORKDAY.INTL ISO.CEILING')

/** How a formula reaches outside its workbook, if it does. It need not be one that Muster can parse. */
export function wayOutside(formula: string): string | undefined {
  // Texts, and the names of the workbook's own sheets, may hold any word.
  const bare = formula.replaceAll(/"[^"]*"|'(?:[^']|'')*'/g, (quoted) =>
    /^'.*(?:[[\\/]|\.xl\w+'$)/is.test(quoted) ? "'['" : "''",
  )
  if (/'\['|\][\p{L}\d_. ]*!|\.xl\w+!/iu.test(bare)) return 'another file'
  const code = bare.replaceAll(/\[[^[\]]*\]/g, '')
  return code.includes('|') ? 'another program' : OUTSIDE.exec(code)?.[1]?.toUpperCase()
}

/** Throws for a formula that no spreadsheet program would take. Fields must have been resolved. */
export function checkFormula(expression: Expression, sheets: string[], names: Names): void {
  const nodes = everyNode(expression)
  for (const node of nodes) {
    if (node.kind === 'call' && !isKnownFunction(node.name))
      throw new FormulaFault(`uses ${node.name}, which Muster cannot calculate: use another function`)
    if (node.kind === 'name' && !names.has(node.text.toLowerCase()) && !localNames(nodes).has(node.text.toLowerCase()))
      throw new FormulaFault(`uses the name ${node.text}, which no cell has`)
    if (node.kind !== 'cells') continue
    if (!isOnSheet(areaOf(node.text))) throw new FormulaFault(`points past the end of the sheet (${node.text})`)
    if (node.sheet !== undefined && !sheets.some((name) => name.toLowerCase() === node.sheet?.toLowerCase()))
      throw new FormulaFault(`names the sheet "${node.sheet}", but the sheets are ${sheets.join(', ')}`)
  }
}

export function checkOneValue(expression: Expression, names: Names): void {
  if (isArray(withoutNames(expression, names)))
    throw new FormulaFault("gives several values, and a cell holds one: for this row's cell write [@Header]")
}

export function recentFunctions(expression: Expression): string[] {
  return everyNode(expression).flatMap((node) => (node.kind === 'call' && RECENT.has(node.name) ? node.name : []))
}

/** The formula as a file holds it. */
export function storedFormula(expression: Expression): string {
  const locals = localNames(everyNode(expression))
  const stored = mapNodes(expression, (node) => {
    if (node.kind === 'name' && locals.has(node.text.toLowerCase())) return { ...node, text: `_xlpm.${node.text}` }
    if (node.kind !== 'call') return node
    const { name } = node
    const isLater = RECENT.has(name) || LATER.has(name) || (name.includes('.') && !DOTTED_WITHOUT_PREFIX.has(name))
    return isLater ? { ...node, name: `_xlfn.${/^(?:FILTER|SORT)$/.test(name) ? '_xlws.' : ''}${name}` } : node
  })
  return printFormula(stored)
}
