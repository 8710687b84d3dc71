import { strFromU8, unzipSync } from 'fflate'
import { openWorkbook } from '../../src-main/documents/edit/workbook/open.ts'
import { addressOf } from '../../src-main/documents/formulas/syntax.ts'

/** A workbook with every kind of block and setting. */
export const MODEL = `---
title: Rent increase calculator
---
## Calculator
### Rent increase calculator
Change the yellow cells. Everything else updates by itself.

\`\`\`kpi
\`=Result[New monthly rent]\` | New monthly rent | \`="from "&TEXT(Start,"d mmm yyyy")\`
\`=Result[Allowed increase]\` | Allowed increase
\`=SUM(Projection[Annual rent])\` {format="$#,##0"} | Rent over ten years | before costs
\`\`\`

### Inputs
| Input | Value | Note |
|---|---|---|
| Current monthly rent | $1,850.00 {input name=Rent min=0} | As in the current lease, without utilities or parking |
| Inflation (CPI) | 3.4% {input name=CPI min=0% max=20%} | Latest twelve-month figure |
| Building type | Covered {options="Covered, Exempt" name=Kind} | Buildings under 15 years old are exempt from the cap |
| Start date | 1 Mar 2031 {input name=Start} | |

### Result
| Step | Amount |
|---|---|
| Allowed increase | \`=IF(Kind="Covered",MIN(CPI+5%,10%),CPI+5%)\` {amber=">8%"} |
| Increase per month | \`=ROUND(Rent*[Allowed increase],2)\` |
| **New monthly rent** | \`=Rent+[Increase per month]\` |

> [!WARNING] Check locally
> A city ordinance may set a lower cap than the state does. This is an estimate, and no legal advice.

### Projection {rows=10}
| Year | Monthly rent | Annual rent {format="$#,##0" bars} | Change | Starts |
|---|---|---|---|---|
| 1 | \`=Result[New monthly rent]\` | \`=[@Monthly rent]*12\` {fill} | | \`=EDATE(Start,12*([@Year]-1))\` {fill} |
| \`=[^Year]+1\` {fill} | \`=ROUND([^Monthly rent]*(1+CPI),2)\` {fill} | | \`=[@Monthly rent]/[^Monthly rent]-1\` {fill} | |
| **Total** | | \`=SUM([Annual rent])\` | | |

\`\`\`chart
{"type":"bar","title":"Annual rent","labels":"Projection[Year]","series":[{"name":"Rent","values":"Projection[Annual rent]"}]}
\`\`\`

## Dashboard
### Household budget 2031
Enter spending on the Log sheet.

::: columns
### Budget
| Category | Plan {input} | Actual | Left {red="<0"} | Used {format="0%" red=">100%"} |
|---|---|---|---|---|
| Housing | $1,900 | \`=SUMIFS(Log[Amount],Log[Category],[@Category])\` {fill} | \`=[@Plan]-[@Actual]\` {fill} | \`=[@Actual]/[@Plan]\` {fill} |
| Food | $600 |
| Transport | $250 |
| Fun | $100 |
| **Total** | \`=SUM([Plan])\` | \`=SUM([Actual])\` | \`=SUM([Left])\` | \`=[@Actual]/[@Plan]\` |

### Checks
| Check | Result {green="OK" red="Look"} |
|---|---|
| All spending has a category | \`=IF(SUM(Log[Amount])=Budget[[Total],[Actual]],"OK","Look")\` |
| Spent in January | \`=SUMPRODUCT((MONTH(Log[Date])=1)*Log[Amount])\` |

---

\`\`\`chart
{"type":"doughnut","title":"Where it went","labels":"Budget[Category]","series":[{"values":"Budget[Actual]"}]}
\`\`\`
:::

::: columns
\`\`\`chart
{"type":"bar","title":"Plan and actual","labels":"Budget[Category]","series":[{"name":"Plan","values":"Budget[Plan]"},{"name":"Actual","values":"Budget[Actual]"}]}
\`\`\`
---
\`\`\`chart
{"type":"line","title":"Profit","labels":"Forecast[[#Headers],[Q1]:[Q4]]","series":[{"values":"Forecast[[Profit],[Q1]:[Q4]]"}]}
\`\`\`
:::

## Log {rows=40 filter}
| Date {input format="d mmm yyyy"} | What {input} | Category {options=\`=Budget[Category]\`} | Amount {input format="$#,##0.00" min=0} | Paid {options="Yes, No" green="Yes" red="No"} |
|---|---|---|---|---|
| 2031-01-02 | January rent | Housing | 1850 | Yes |
| 2031-01-05 | Groceries[^a] | Food | 412.35 | Yes |
| 2031-02-09 | Concert tickets | Fun | 140 | No |

## Forecast
### Forecast
| | Q1 | Q2 | Q3 | Q4 | Year |
|---|---|---|---|---|---|
| **Income** |
| Growth {row input} | 0% | 5% | 5% | 8% | |
| Sales | $120,000 | \`=[<Sales]*(1+[Growth])\` {fill=right} | | | \`=SUM([@Q1]:[@Q4])\` {fill} |
| **Costs** |
| Staff | $80,000 | $80,000 | $95,000 | $95,000 | |
| Other | \`=[Sales]*0.2\` {fill=right} | | | | \`=SUM([@Q1]:[@Q4])\` |
| **Profit** | \`=[Sales]-SUM([Staff]:[Other])\` {fill=right} | | | | |

## Notes
- **Cap.** 5% plus inflation, at most 10%, in any twelve months. See [the statute](https://example.org/law) for the exemptions that apply to single-family homes and to new buildings.
- Amounts are rounded to cents. =A1 is text.

[^a]: receipts.pdf, p. 2: "412.35"
`

/** The stored value of each cell that has one, by its address with the sheet. */
export function storedValues(bytes: Uint8Array) {
  const cells = openWorkbook(bytes, 'a.xlsx').sheets.flatMap(({ name, grid }) =>
    grid
      .flat()
      .flatMap((cell) =>
        cell.value === null || cell.value === '' ? [] : [[`${name}!${addressOf(cell)}`, cell.value] as const],
      ),
  )
  return Object.fromEntries(
    cells.map(([at, value]) => [at, typeof value === 'number' ? Number(value.toPrecision(12)) : value]),
  )
}

export const partOf = (bytes: Uint8Array, name: string) => strFromU8(unzipSync(bytes)[`xl/${name}.xml`]!)
