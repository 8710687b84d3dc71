/** How to write a deck. An agent reads it only when it has one to write. */
export const PPTX_GUIDE = `# Writing a .pptx deck

Write Markdown. Muster lays it out as native, editable slides, in the user's look or template, and fits the text by measurement. Write it with files_write: the answer gives the slide count and names each slide that overflows, is crowded or is half empty. Mend those with files_edit.

## Slides
- Front matter between \`---\` lines makes the cover, which counts as a slide: title, subtitle, author, date. It also takes footer, lang, accent (#rrggbb), font, headingfont, logo (a path) and template (the path of a .pptx whose design to use).
- Each \`## heading\` starts a slide. A \`# heading\` with at most one line under it is a section divider, or the closing slide. Use dividers only in a deck of more than 12 slides. \`[toc]\` is an agenda.
- A paragraph that starts with "Source:" or "Note:", and footnotes, go to the slide's foot.
- Speaker notes go between a line \`::: notes\` and a line \`:::\`. The cover's stand right after the front matter.

## What makes a good deck
- A title is the slide's conclusion as a sentence of at most 14 words, with its figure. Read alone, the titles tell the story.
- Give the answer on the first slide after the cover, and end on decisions or next steps with owners and dates.
- One message and one main exhibit a slide, in 40 to 90 words. Detail goes in the notes.
- Spend the slides on what was asked for. Each recommendation, or part of the case, gets its own slide with its evidence, its worth and how that was worked out. Show the downside too.
- Never assume a date or a name: count in "Month 1", and use roles or a [placeholder].
- Name a source as the audience knows it ("Company accounts"), never by a file's name, and say there how a derived figure was calculated.
- Choose the form that suits the content, and vary it. Plain bullets are the last choice.

## Forms
Summary rows (3 to 5). Number the list for priorities or decisions:
- **Short lead.** One sentence of evidence.

Key figures (2 to 5). 🟢 or 🔴 before a value colours it as good or bad news. Before a chart, table or cards they are a row above it, and after a chart they stand beside it:
\`\`\`kpi
<value> | <label> | <comparison>
\`\`\`

A chart or picture (\`![caption](inputs/a.png)\`) followed by a \`### heading\` and 2 to 4 bullets, or by 3 or 4 short headings with a sentence each, gets them in a panel beside it. Two charts, or a chart and a small table, stand side by side.
\`\`\`chart
{"type":"bar","title":"<what is measured>","unit":"<unit>","labels":["<a>","<b>"],"series":[{"name":"<name>","values":[1,2]}],"highlight":["<b>"]}
\`\`\`
The types are bar, line, pie, doughnut and waterfall (a start, its changes and an end; "totals" names any further levels). Bars take "stacked" and "horizontal". Sort a ranking, and highlight the bars that the title is about. Give colour one meaning throughout: a series takes "color" (red for the problem, green for the target, grey for the comparison, amber or #rrggbb), which its highlighted bars take too. "target":{"name":"<name>","values":[2,2]} is a dashed line for a goal or limit. A course over time, and above all a projection, is a line chart. "axis" says what the labels are. A unit of % or a currency sign is printed on each value.

Cards (2 to 6) for options, pillars or a comparison. They can hold bullets, and a short bold line with a number is set large. To recommend one card, put its heading in bold. 🟢 🟡 🔴 before a heading colours it, so that a setback never looks like a win:
::: cards
### <heading>
<text>
### <heading>
<text>
:::

A process (3 to 6 steps) or a timeline (3 to 6 dates). Give each item 15 to 30 words, or a nested list:
::: steps
1. **<step>** <what happens>
:::
::: timeline
- **<date>** **<milestone>.** <what happens>
:::

A table has up to 9 rows and 7 columns. A row in bold is highlighted. 🟢 🟡 🔴 become status dots.

A roadmap is a table with a column for each period and 3 to 6 workstreams. \`== words\` starts a bar, \`==\` carries it on, and \`◆ words\` is a milestone:
| Workstream | Owner | Month 1 | Month 2 | Month 3 | Month 4 |
|---|---|---|---|---|---|
| <name> | <role> | == <first phase> | == | == <second phase> | == |
| Checkpoints | <role> | | ◆ <test to pass> | | ◆ <decision> |

Two columns of anything: \`::: columns\`, the two parts with a line \`---\` between them, then \`:::\`.
A \`\`\`mermaid block with "flowchart LR" is a diagram of up to 10 boxes. A \`> quotation\` that ends in a line "— name" is set large.

A paragraph right under the title is its subtitle. End a slide on its "so what" only where the title and panel do not already say it, on half of the slides at most:
> [!IMPORTANT] <two words>
> <one sentence>
[!IMPORTANT] is a solid bar; [!NOTE] and [!WARNING] are quiet ones.`
