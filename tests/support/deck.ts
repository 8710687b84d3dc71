const chart = (type: string, more: object = {}) =>
  `\`\`\`chart\n${JSON.stringify({ type, title: 'Margin', unit: '%', labels: ['North', 'South', 'West'], series: [{ name: '2030', values: [0.4, 1.2, 1.6] }], ...more })}\n\`\`\``
const twoSeries = { series: ['2030', '2031'].map((name) => ({ name, values: [3, 4, 5] })) }

/** The body of one slide of each form. */
export const SLIDE_FORMS = {
  bullets: '- Demand is steady\n  - Most of all in the north\n- Prices & costs <rise>\n\n::: notes\nPause here.\n:::',
  summary: '1. **Grow.** Open two depots.\n2. **Save.** Close one.\n\n> [!IMPORTANT] Today\n> Approve the budget.',
  figures: `\`\`\`kpi\n$4m | Revenue | up 8%\n12% | Margin\n\`\`\`\n\n${chart('line')}`,
  takeaways: `${chart('bar', { highlight: 'West' })}\n\n- The west leads[^1]\n\nSource: Accounts\n\n[^1]: Before tax.`,
  charts: `${chart('waterfall')}\n\n${chart('bar', { stacked: true, ...twoSeries })}`,
  shares: `${chart('pie')}\n\n${chart('doughnut')}`,
  table: '| Region | Sales | State |\n|-|-|-|\n| North | 1,250.50 | 🟢 Good |\n| South | 980.00 | 🔴 Weak |',
  columns: '::: columns\n- Left side\n\n---\n\n- Right side, with [a link](https://example.org/?a=1&b=2)\n:::',
  cards: '::: cards\n### Build\nFull control.\n### Buy\nLive in May.\n:::',
  steps: '::: steps\n1. **Measure** Find the cost.\n2. **Decide** Set a floor.\n:::',
  timeline: '::: timeline\n- **May** **Pilot.** Two sites.\n- **June** All sites.\n:::',
  diagram: '```mermaid\nflowchart LR\nA([Order]) --> B{In stock?}\nB -->|Yes| C[Ship]\n```',
  quotation: '> It simply works.\n>\n> — A customer',
}

/** A cover and as many more slides as make `slides`, going through the forms. */
export function deckOf(slides: number) {
  const forms = Object.entries(SLIDE_FORMS)
  const rest = Array.from({ length: slides - 1 }, (_, index) => forms[index % forms.length]!)
  return ['# Depot review\n\nFor the board', ...rest.map(([name, body]) => `## The ${name}\n\n${body}`)].join('\n\n')
}
