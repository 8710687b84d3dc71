/** Tells an agent how to write what the renderers draw and the checks verify. */
export const DOCUMENT_GUIDE = `Write documents in Markdown, also for .docx and .pdf; for .xlsx, one table per sheet, each under a heading.
For a chart (bar, line or pie), write:
\`\`\`chart
{"type":"bar","title":"Revenue","unit":"€m","labels":["Q1","Q2"],"series":[{"name":"2030","values":[1.2,1.5]}]}
\`\`\`
Cite in footnotes. Cite only URLs that were fetched or given. Cite an attached file with its page or cell, if it has them, and a short exact quote. Code checks each one.
[^1]: report.pdf, p. 4: "margins fell to 12%"
[^2]: sales.xlsx, Sheet1!B7: "1250"`

/** For a task whose reply only later tasks read. They cannot cite what it does not pass on. */
export const CITING_NOTES = `With each fact that you took from a file or page, give its source: the URL, or the file with its page or cell and a short exact quote, as in report.pdf, p. 4: "margins fell to 12%".`
