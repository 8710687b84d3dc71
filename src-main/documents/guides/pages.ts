/** How to write a Word or PDF file. An agent reads it only when it has one to write. */
export const PAGES_GUIDE = `# Writing a .docx or .pdf

Write Markdown, and Muster typesets it in the user's look or template. Write it with files_write: the answer gives the page count and the room left on each page, and if you can see pictures, the pages come with it, so do not call files_look as well. A page holds about 500 words of prose, or 300 among tables and panels. Where a length is asked for, fill it to about 10% left: a page with more than a third left needs more substance, more room to write or a larger fontsize. Make all changes in one files_edit call.

## Front matter
It stands between two \`---\` lines at the very top, and every key is optional.
- label (small, above the title), title, subtitle, author and date (only if you were given them) make the title block. Do not repeat the title as a heading.
- \`banner: true\` sets the title on a band of colour. \`cover: true\` gives it a page, and \`toc: true\` adds a contents list: use both only from about 6 pages.
- header, footer: text on every page. Page numbers are added by themselves.
- lang (such as en-GB), paper (a4, letter, a5, a3, legal), \`orientation: landscape\`, margins (narrow, wide), fontsize (9 to 14, or more for large print). Paper follows the user's region, so set it only if the brief shows where the readers are.
- accent (#rrggbb), font, headingfont, logo (a path), template (the path of a .docx whose styles, header and footer to use). Set these only if the brief or its files call for them.

## Text
Sections are \`##\`, and their parts \`###\`. A new line is a line break, as in an address. Lines that each start with \`**Label:**\` are aligned. \`\\hfill\` pushes the rest of a line to the right margin. \`\\newpage\` on its own line starts a page: use it only for a part that must stand alone, such as an answer key. Equations are LaTeX in \`$…$\` or \`$$…$$\`; x<sup>2</sup>, H<sub>2</sub>O and <br> also work. No other HTML does. Use no emoji.

## Exhibits
A table is fitted to the page, and a very wide one gets a landscape page. \`Table: <caption>\` goes above it, and \`Source: <source>\` below. \`{width=40%}\` in a header cell sets that column's width. A last row all in bold is a total. With an empty header it is a list of labels and values.

> [!NOTE] <title>
> <text>

The tones are NOTE, IMPORTANT, TIP (green), WARNING (amber) and CAUTION (red, for danger).

\`\`\`kpi
<value> | <label> | <comparison>
\`\`\`
\`\`\`chart
{"type":"bar","title":"<what is measured>","unit":"<unit>","labels":["<a>","<b>"],"series":[{"name":"<name>","values":[1,2]}]}
\`\`\`
The types are bar (also "stacked" or "horizontal": true), line, pie, doughnut and waterfall. A series takes "color" (red, amber, green, grey or #rrggbb), so that a colour keeps its meaning from chart to chart. "highlight":["<b>"] marks the bars that the title is about. "axis" says what the labels are, and "target":{"name":"<name>","values":[2,2]} is a dashed line for a goal or limit. "height":25 is its share of the page in percent (usually about 30): use it to fill a gap or to make room.
\`\`\`mermaid
flowchart TD
A([<start>]) --> B{<question>}
B -->|Yes| C[<step>] --> D[<result>]:::done
B -->|No| E[<what to do instead>]:::stop
\`\`\`
The main path runs straight down, with each way out beside its step. :::stop is red and :::done is green. Keep a diagram to 12 boxes. LR suits a chain of up to 5. A picture is \`![<caption>](inputs/a.png){width=60%}\`.

A line \`::: <name>\` and a line \`:::\` enclose: cards or columns (each \`###\` or a line \`---\` starts one), steps (a numbered list), timeline (a list of \`**<date>** <event>\`), keep (on one page), small, center, right or landscape.

## To fill in
These can be filled in on paper and on screen.
- \`[lines: 3]\` on the line after a question gives answer lines that stay with it.
- \`________\` is a blank, and \`Signature: ______________________ Date: ______________\` fills its line.
- \`[ ]\` is a tick box, in a line, a table cell or a list (\`- [ ] <choice>\`, indented under its question).
- A table with an empty column or empty rows gets room to write.
- A questions block frames each practice or test question with its room for working and its answer line:
\`\`\`questions
1. <question> [lines: 3] Answer: __________ <unit>
2. <question> [ ] <choice> [ ] <choice>
\`\`\`
- A scale block rates each statement. Its first line is a range with the meaning of its ends, or the points in words (\`Never | Sometimes | Often\`):
\`\`\`scale
0-10 | <lowest> | <highest>
<statement>
\`\`\`
- A form block is a grid of labelled boxes, a row a line. What follows a colon stands in the box:
\`\`\`form
<label> {60%} | <label>
<label> [lines: 3]
<label>: [ ] <choice> [ ] <choice> | <label>
\`\`\`

## What readers expect
- Report or proposal: the conclusion first, with 3 or 4 key figures and the decision in a call-out. Headings state findings. Each main comparison is a chart, exact figures are a table, and the argument is prose. The first page holds only the summary and what is asked of the reader.
- Handout or worksheet: a banner, short sections, a sentence on what it is for, a worked example as a table of steps, a diagram for each procedure with what to do where a check fails, and at most two call-outs a page. Practice has a Name and Date line, an instruction and a questions block with more lines than the model answer takes. Its key shows the working, on a page of its own.
- Form: narrow margins, a blank for the issuer's name if it is unknown, a line on how to fill it in and return it, every field that the office will need, numbered sections of form blocks, scales and Yes/No tables, then the declaration and signature.
- Proposal or quote to a client: a letter to them, with a salutation, the offer and price first, what they get at each stage, the terms, and a sign-off before the acceptance.
- Memo: \`label: Memo\` and the subject as title, then To, From and Date as labelled lines, then the point.
- Letter: the sender as title and their address as author, then date, recipient, bold subject line, prose and sign-off. No panels.
- CV: the name as title, the role as subtitle, contacts as author, narrow margins, and \`### <role>, <employer> \\hfill <dates>\` above results in bullets.`
