import type { Span } from '../types.ts'

/** What a style says that changes the meaning of its text. */
export function styleOf(declarations: string): Omit<Span, 'text'> {
  const isRemoved = /^\s*none/i.test(
    declarations
      .split(/(?<![\w-])display\s*:/i)
      .slice(1)
      .at(-1) ?? '',
  )
  return {
    ...(/text-decoration(?:-line)?\s*:[^;]*line-through/i.test(declarations) && { strike: true }),
    ...((isRemoved || /(?<![\w-])visibility\s*:\s*hidden/i.test(declarations)) && { hidden: true }),
    ...(/vertical-align\s*:\s*super|text-position\s*:\s*super/i.test(declarations) && { raised: true }),
  }
}

/** Adds the declarations of a sheet's simple selectors, such as `.old`, `span.old` and `#note`. */
export function addRules(rules: Map<string, string>, sheet: string): void {
  let depth = 0
  let selectors = ''
  for (const [, text = '', brace] of sheet.replaceAll(/\/\*[^]*?(?:\*\/|$)/g, '').matchAll(/([^{}]*)([{}]|$)/g)) {
    if (brace === '{' && ++depth === 1) selectors = text
    // Deeper rules hold only for some screens, or for print.
    if (brace !== '}' || --depth > 0) continue
    for (const selector of selectors.split(/[,;]/).map((one) => one.trim()))
      rules.set(selector, `${rules.get(selector) ?? ''};${text}`)
  }
}
