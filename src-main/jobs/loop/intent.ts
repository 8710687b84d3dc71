const PRESENT = new Map(
  Object.entries({
    Added: 'Add',
    Appended: 'Append',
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
