import { localDay, startOf } from '../contract/format.ts'

export const section = (heading: string, body: string | false | null | undefined): string =>
  body ? `# ${heading}\n\n${body}` : ''

export const joinSections = (...sections: (string | false | null | undefined)[]): string =>
  sections.filter(Boolean).join('\n\n')

export const today = (): string => `Today is ${localDay()}.`

export function listSome(items: string[], most: number): string {
  const rest = items.length > most ? [`and ${items.length - most} more`] : []
  return [...items.slice(0, most), ...rest].map((item) => `- ${item}`).join('\n')
}

/** A cut says how long the whole is and how to read on. */
export function excerpt(text: string, limit: number, readOn: (offset: number) => string): string {
  if (text.length <= limit) return text
  const shown = startOf(text, limit)
  return `${shown}\n[Cut at ${shown.length} of ${text.length} characters. Read the rest with ${readOn(shown.length)}.]`
}

export const viaTaskOutput =
  (task: string) =>
  (offset: number): string =>
    `task_output ${JSON.stringify({ task, offset })}`

export const briefSection = (brief: string, limit: number): string =>
  section('The brief', excerpt(brief, limit, viaTaskOutput('brief')))
