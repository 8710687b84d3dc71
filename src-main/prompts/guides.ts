// What agents are told, so that they write what the renderers draw and the checks verify. Small models copy an example
// into their work, so the citations are shown with blanks.

export const DOCUMENT_GUIDE = `Write documents in Markdown, also for .docx and .pdf; for .xlsx, one table per sheet, each under a heading.
Only where real figures call for a chart (bar, line or pie), write it in this form:
\`\`\`chart
{"type":"bar","title":"<title>","unit":"<unit>","labels":["<a>","<b>"],"series":[{"name":"<name>","values":[1,2]}]}
\`\`\``

export const CITING_GUIDE = `Cite in footnotes, and only what was really read; code checks each one, and the figures in its sentence. Cite an attached file with its page or cell, if it has them, and a short exact quote:
[^1]: <file name>, p. <page>: "<quote>"
[^2]: <file name>, <sheet>!<cell>: "<value>"
[^3]: <title>, <URL>
[^4]: Calculation <number under a tool's result>: <what it works out>`

/** For a task whose reply only later tasks read. They cannot cite what it does not pass on. */
export const CITING_NOTES =
  'With each fact that you took from a file or page, give its source: the URL, or the file with its page or cell and a short exact quote. With a computed figure, give its "Calculation <number>".'
