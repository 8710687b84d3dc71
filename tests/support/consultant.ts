// A consultant's job: 30 interviews as PDF files and a spreadsheet become a Word report, of which two sections then change.
import { PASSED, type Script, useTool } from './model-server.ts'
import { convert, writePages, writeSheets } from './office.ts'

const NUMBERS = Array.from({ length: 30 }, (_, index) => index + 1)

export const BRIEF = 'Write a ten-page Word report on the Nordic heat pump market from these interviews and sales.'
export const CHANGES = [
  { old: 'We advise a pilot in Tampere.', new: 'We advise pilots in both Tampere and Oulu.' },
  { old: 'The main risk is the end of the subsidy.', new: 'The main risk is a shortage of installers.' },
]

export async function makeInputs(folder: string) {
  const interviews = NUMBERS.map((number) =>
    writePages(folder, `interview-${number}`, [
      `Interview ${number}, with an installer of heat pumps.`,
      `We asked about demand. Our waiting list grew to ${number + 3} weeks last winter, they said.`,
    ]),
  )
  const sales = writeSheets(folder, 'sales', {
    Sales: [
      ['Heat pump sales'],
      [null],
      ['Country', 'Counted', 'Units'],
      ['Sweden', new Date('2030-12-31'), 215_300],
      ['Finland', new Date('2030-11-02'), 196_000],
      [null],
      ['Norway', new Date('2030-12-31T14:30Z'), 156_300],
    ],
    Prices: [
      ['Type', 'Price'],
      ['Air', 8200.5],
    ],
  })
  return [...(await convert(folder, 'pdf', interviews)), ...(await convert(folder, 'xlsx', [sales]))]
}

const plan = {
  title: 'Nordic heat pump market',
  tasks: [
    {
      key: 'read',
      title: 'Read',
      role: 'analyst',
      each: 'inputs/*.pdf',
      instructions: 'Note the key quote in {file}.',
    },
    { key: 'figures', title: 'Figures', role: 'analyst', instructions: 'Read the units sold from inputs/sales.xlsx.' },
    {
      key: 'write',
      title: 'Report',
      role: 'writer',
      dependsOn: ['read', 'figures'],
      instructions: 'Write the report.',
      output: 'report.docx',
      checks: { words: [4000, 6000], headings: ['Summary', 'Risks'] },
    },
  ],
}

const ANALYSIS =
  'Demand is strongest where oil boilers are near the end of their life, and buyers there choose the installer before they choose the brand. ' +
  'A newcomer therefore wins by training and supplying installers rather than by advertising to households. ' +
  'Margins hold up through the winter, when orders peak, and thin out in summer, when firms compete for the same few building sites. ' +
  'Spare parts and quick answers to technical questions matter more to this firm than a lower list price, and it would add a second supplier that could promise both. ' +
  'It expects replacement sales to overtake first installations within five years.\n\n' +
  'For a new supplier the lesson is to start small and stay close. One trainer and one van of parts can serve a whole region, ' +
  'and a firm that has fitted twenty units without a callback rarely changes brand again. ' +
  'The cost of winning such a firm is earned back in its second winter, if the warranty terms match those it has today.'

/** Built only from what the earlier tasks really passed on. */
function report(prompt: string) {
  const notes = [...prompt.matchAll(/^interview-\d+\.pdf, p\. \d+: "(.*)"$/gm)]
  const sales = [...prompt.matchAll(/^(\d+): (\w+) \| (\d{4}-\d\d-\d\d).* \| (\d+)$/gm)]
  const chart = {
    type: 'bar',
    title: 'Units sold in 2030',
    labels: sales.map((row) => row[2]),
    series: [{ name: 'Units', values: sales.map((row) => Number(row[4])) }],
  }
  return [
    '# The Nordic heat pump market',
    '## Summary',
    `Installers, not demand, limit growth. **Sweden** is the largest market.[^sales] ${CHANGES[0]!.old}`,
    '## Market size',
    [
      '| Country | Counted | Units |',
      '|---|---|---|',
      ...sales.map((row) => `| ${row[2]} | ${row[3]} | ${Number(row[4]).toLocaleString('en-US')} |`),
    ].join('\n'),
    `\`\`\`chart\n${JSON.stringify(chart)}\n\`\`\``,
    '## What installers say',
    ...notes.map(([, quote], index) => `### Installer ${index + 1}\n\nThis firm's ${quote}.[^${index}] ${ANALYSIS}`),
    '## Risks',
    `${CHANGES[1]!.old} Makers in Japan (三菱電機) and Greece (Θερμική) are entering too.`,
    `[^sales]: sales.xlsx, Sales!C${sales[0]?.[1]}: "215,300"`,
    ...notes.map(([note], index) => `[^${index}]: ${note}`),
  ].join('\n\n')
}

export const consultantScript: Script = ({ kind, task, prompt, turn, last }) => {
  if (kind === 'plan') return JSON.stringify(plan)
  if (kind === 'review') return PASSED
  if (task === 'Report' && !prompt.includes('# Changes asked for')) return report(prompt)
  if (task === 'Report') {
    const calls = CHANGES.map((change) => ({ name: 'files_edit', input: { path: 'report.docx', ...change } }))
    if (turn === 0) return useTool('files_read', { path: 'report.docx' })
    return turn === 1 ? { calls } : 'I changed the summary and the risks.'
  }
  const name = /key quote in inputs\/(\S+\.pdf)/.exec(prompt)?.[1] ?? 'sales.xlsx'
  if (turn === 0) return useTool('files_read', { path: `inputs/${name}` })
  if (task === 'Figures') return last
  const [, page, quote] = /\[Page (\d+)\]\n[^[]*(waiting list grew to \d+ weeks)/.exec(last) ?? []
  return `${name}, p. ${page}: "${quote}"`
}
