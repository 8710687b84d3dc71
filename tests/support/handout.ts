const fence = (language: string, body: string) => `\`\`\`${language}\n${body}\n\`\`\``
const months = (cell: (month: number) => string) => Array.from({ length: 12 }, (_, month) => cell(month + 1)).join('|')

/** Each form that a Word or PDF file can hold, but for pictures. */
export const PAGE_FORMS = {
  prose: `Costs & prices <rise>, from $5 to $10, and CO<sub>2</sub> falls.[^a] See [the list](https://example.org/a).\n\n[^a]: Roughly.`,
  details: '**To:** All staff\n**From:** The office',
  entry: '### Engineer \\hfill 2020 to 2024\n- Built the bridge',
  callout: '> [!WARNING] Mind the gap\n> It is wide.',
  cards: '::: cards\n### Before\nWash.\n### After\nSign.\n:::',
  columns: '::: columns\nLeft side\n\n---\n\n| A |\n|-|\n| 1 |\n:::',
  figures: fence('kpi', '48.2m | Revenue | Up 12%\n31% | Margin'),
  table:
    'Table: Sales\n\n| Region | Sum |\n|-|-|\n| North | 1 250 |\n| South | 750 |\n| **Total** | **2 000** |\n\nSource: the ledger.',
  chart: fence('chart', '{"type":"bar","title":"Share","labels":["A","B"],"series":[{"values":[0.4,0.25]}]}'),
  flow: fence('mermaid', 'flowchart TD\nA([Start]) --> B{Is it safe?}\nB -->|Yes| C[Go on]\nB -. No .-> A'),
  math:
    String.raw`With $a_1^2$:` +
    '\n\n' +
    String.raw`$$\bar{x} = \frac{-b \pm \sqrt{b^2}}{2} \sum_{i=1}^n \left(\begin{matrix}1&2\end{matrix}\right) \boxed{5%}$$`,
  steps: '::: steps\n1. **Stop** at once.\n2. **Look** around.\n:::',
  questions: '1. Why is that?\n[lines: 2]\n2. Which one?\n   - [ ] This\n   - [x] That',
  form: fence('form', 'Full name {60%} | Born\nAddress [lines: 2]\nReach me by: [ ] Phone [ ] Mail'),
  practice: fence('questions', '1. How far? [lines: 2] Answer: ________ km\n2. Which way?\n- [ ] Up\n- [ ] Down'),
  scale: fence('scale', '0-10 | None | Worst imaginable\nToday'),
  signature: 'Signature: ____________________ Date: ______________',
  code: `${fence('js', 'const a = 1')}\n\n> A saying.\n\n---`,
  wide: `|Line|${months((month) => `M${month}`)}|\n|-|${months(() => '-')}|\n|Revenue|${months((month) => `$1,204,5${month + 10}`)}|`,
}

const EVERY_PAGE_FORM = Object.entries(PAGE_FORMS)
  .map(([name, markdown]) => `## The ${name}\n\n${markdown}`)
  .join('\n\n')

export const prose = (paragraphs: number) =>
  `${'Demand is strongest where oil boilers are near the end of their life, and buyers choose the installer first. '.repeat(4)}\n\n`.repeat(
    paragraphs,
  )

/** A report with a cover, a contents list and every form, and about two more pages for each chapter. */
export function reportOf(chapters: number) {
  const chapter = (number: number) =>
    [`## Chapter ${number}`, prose(11), PAGE_FORMS.table, PAGE_FORMS.chart, PAGE_FORMS.callout].join('\n\n')
  const body = Array.from({ length: chapters }, (_, index) => chapter(index + 1)).join('\n\n')
  return `---\ntitle: Review: all of it\nheader: Draft\ncover: true\ntoc: true\npaper: a4\n---\n${EVERY_PAGE_FORM}\n\n${body}`
}
