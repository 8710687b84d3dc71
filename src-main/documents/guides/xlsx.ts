/** How to write a workbook. An agent reads it only when it has one to write. */
export const XLSX_GUIDE = `# Writing an .xlsx workbook

Write Markdown. Muster builds a styled workbook with live formulas, sizes the columns, freezes headers and sets up printing. Write it with files_write: the answer gives each table's cells, the results and any errors. Check the results against your own estimate, and mend with files_edit.

## Where things land
- Each \`## heading\` starts a sheet and names its tab. With no \`###\` before it, the sheet's first table starts at A1, so its first data row is 2.
- A \`###\` that opens the sheet is its title, in row 1. Later ones head a block.
- Blocks run down from column A. A heading, paragraph, list item, call-out or table row takes 1 row, key figures 3, a chart 15. One empty row follows each block, except a heading.
- \`### Heading {at=E4}\` puts the heading in that cell and its table right under it. For blocks side by side, write \`::: columns\`, the parts with a line \`---\` between them, then \`:::\`. One empty column parts them.

## Formulas
A cell that is one code span starting with = is a live formula; all other text stays text. Use English names and commas. A1 references work, but these need no counting, and are stored as plain references:
- \`[@Price]\` is this row's cell under that header, and \`[^Balance]\` the one in the row above.
- \`[Amount]\` is the column without its total, and \`Costs[Amount]\` that of the table headed Costs (drop spaces: \`CashFlow[Net]\`). A sheet's first table also goes by the sheet's name.
- By a row's label: \`[Sales]\` is that row in this column, \`[<Sales]\` in the column before, and \`SUM([Rent]:[Other])\` a run of rows. From another table, \`Inputs[Tax rate]\` is the row's value (or its cell under the same header), and \`Costs[[Total],[Amount]]\` any one cell.
- \`{name=Rent}\` on a cell or header makes a real named range: \`=Rent*12\`.
Prefer INDEX and MATCH to XLOOKUP, LET and FILTER. A formula gives one value. Links to other files, HYPERLINK and INDIRECT are refused.

## Cells
$1,250.50, 12%, 2031-03-01, 1 Mar 2031 and 09:30 become real values in that format. A formula takes its format from the cells it reads unless you give one. A row whose label is bold is a total, or a section band if it holds nothing else.
Settings go in braces at the end of a cell, of a header for its column, or of a row's label with \`{row …}\`:
- \`format="$#,##0.00"\`: any Excel number format
- \`fill\`: copies the formula down the empty cells, and \`fill=right\` across
- \`input\`: marks a cell to change (yellow), with \`min=0 max=100%\` and \`hint="…"\`
- \`options="Open, Done"\`: a drop-down. For a list in a table, put \`=Rates[Name]\` in backticks as the value
- \`red="<0"\`, \`amber=">=Target"\`, \`green="Paid, Done"\`: live highlights. A formula in backticks also works, and on the table's heading it colours whole rows
- \`bars\`, \`scale\`: data bars or a colour scale. \`width=30\`: in characters, on a header
On a table's heading: \`rows=50\` adds empty rows up to that number, and \`filter\` adds filters. On a sheet's: \`protect\` locks all but the inputs. Leave widths and the page's orientation to Muster, which measures them.

## Example
## Quote
### <title>
<one line on what to change>

\`\`\`kpi
\`=Items[[Total],[Amount]]\` | <label> | <note>
\`\`\`

### Inputs
| Input | Value | Note |
|---|---|---|
| Discount | 5% {input name=Discount min=0 max=50%} | <source> |

### Items {rows=8 amber=\`=[@Qty]>100\`}
| Item {input} | Qty {input min=0} | Price {input format="$#,##0.00"} | Amount |
|---|---|---|---|
| <item> | 2 | 40 | \`=IF([@Qty]="","",[@Qty]*[@Price]*(1-Discount))\` {fill} |
| **Total** | | | \`=SUM([Amount])\` |

\`\`\`chart
{"type":"bar","title":"<title>","labels":"Items[Item]","series":[{"name":"<name>","values":"Items[Amount]"}]}
\`\`\`

Charts follow their cells. The types are bar (with "stacked" or "horizontal"), line, pie and doughnut. For a row, write \`Plan[[#Headers],[Jan]:[Dec]]\` and \`Plan[[Profit],[Jan]:[Dec]]\`. Chart only rows that are filled. A goal or limit is a dashed line, and not a second bar: "target":{"name":"<name>","values":"<a column or row that holds it>"}. To mark the bars that miss it, stack two series, one green and one red, from two columns whose formulas give the value or 0. "axis":"Year" says what the labels are, and a series takes "color" (grey for a budget or last year, red, amber, green).

## What makes a good workbook
- The first sheet answers the question: a title, a line on how to use it, the verdict, 3 or 4 key figures, the inputs, the result and a chart or two. A reader must find the overall position there without scrolling, so put it above the detail and the charts, and repeat nothing. Keep the sheet to 45 rows, which print on one page, by setting blocks side by side. Group many inputs under section bands.
- The first paragraph that is a formula, above the tables, is set as a banner: make it the verdict, in one sentence with its figures.
- Chart the question itself, such as the two lines that cross at break-even. Where the answer rests on guesses, add a live grid of it against the two that matter most. Highlight the row that decides, not whole columns.
- Build what an expert in the trade would expect beyond the literal request: its usual ratios, cumulative figures, and a variance in money and in % with amber and red thresholds that are inputs. Give each measure one definition. Keep all inputs together, on the first sheet where they fit.
- Every assumption is a marked input with its unit and source, and no formula holds a typed rate or date. Show the working in labelled steps. Round money where it is paid.
- Lay the data out as its user thinks of it. A few things that each have lines of their own, such as jobs, products or people, get a headed table each with its own total and spare rows, and not one undivided list. A name is typed once and flows everywhere by formula. A total agrees wherever it is shown, with any allowance as a line of its own. Give a figure to act on, such as a price, also rounded as it would be used.
- Tables on one sheet share column widths, so give them alike columns, with notes last. A long log or schedule gets its own sheet, spare rows, drop-downs and highlights, and its totals go on the first sheet.
- Formulas must survive empty rows, zeros and changed inputs. Add a check that shows OK, and a verdict in words, such as \`=IF(…,"Over by "&TEXT(…),"Within budget")\`. A paragraph can be a formula too.
- End with a short \`## Notes\` sheet: method, assumptions and sources. \`> [!WARNING] <title>\` is a call-out.
- Front matter between \`---\` lines takes title (printed in the footer), accent, font, logo and paper.`
