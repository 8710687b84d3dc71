const PRESENT = new Map(
  Object.entries({
    Added: 'Add',
    Archived: 'Archive',
    Asked: 'Ask',
    Cancelled: 'Cancel',
    Changed: 'Change',
    Checked: 'Check',
    Edited: 'Edit',
    Fetched: 'Fetch',
    Listed: 'List',
    Looked: 'Look',
    Ran: 'Run',
    Retried: 'Retry',
    Searched: 'Search',
    Used: 'Use',
    Wrote: 'Write',
  }),
)

/** A tool's sentence for a call that has not taken effect: "Wrote a.md" becomes "Write a.md". */
export function asIntent(sentence: string): string {
  return sentence.replace(/^\w+/, (verb) => PRESENT.get(verb) ?? verb)
}

/** A call's input as names and values, without JSON's marks. */
export function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join(', ')
  if (typeof value !== 'object' || value === null) return String(value)
  return Object.entries(value)
    .map(([name, part]) => `${name}: ${inWords(part)}`)
    .join('\n')
}
