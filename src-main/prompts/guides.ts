// What agents are told, so that they write what the renderers draw and the checks verify. Small models copy an example
// into their work, so the citations are shown with blanks.

export const DOCUMENT_GUIDE = `Write documents in Markdown. Before you write a .docx, .pdf, .pptx or .xlsx file, read its guide with files_guide.
Only where real figures call for a chart (bar, line or pie), write it in this form:
\`\`\`chart
{"type":"bar","title":"<title>","unit":"<unit>","labels":["<a>","<b>"],"series":[{"name":"<name>","values":[1,2]}]}
\`\`\``

/** For a task that hands the user a document, a deck or a workbook. */
export const CRAFT_GUIDE = `# The standard

Hand over what a senior expert of the user's profession would be proud to sign. The brief is the least that is wanted, so first think through who will use the file, what they must decide or do with it, and what such an expert always includes that the brief did not think to name.
- Be complete and specific. Give the reader the parts that the genre expects, the reason behind each point, the exceptions, and what to do next. Use the whole length that is allowed, with substance and never padding. Where a short piece is asked for, keep it short.
- Hand over all that is needed to use it. What must not stand in the file itself, such as the answers and marking for a test, is a short second file written in the same turn, and never only a part of your note.
- Lead with the answer. Give each page or slide one topic, and the most room to what matters most. Each recommendation stands with its evidence, its size and its risk.
- Show each main comparison in a chart of its own, titled with its finding. A colour means one thing throughout.
- Work out every figure with a tool, and say what it rests on.
- Never assume a fact that only the user knows, such as a name, a signatory, a date of issue or a deadline, and derive nothing from one. Today's date is not the document's date. Leave a visible placeholder such as [Date of issue], or count from an event ("week 2"). Keep placeholders few, and name them in your note.
- Write for the file's readers, in their spelling and units. Name a source as they would know it ("Sales records, 2030"), and show readers outside the user's desk no working file's name, no calculation number and no remark on your work.
- In the user's own file, make each change as a careful professional would word it, keep its defined terms, and follow it through to every place that it affects. What you add matches its look.

Write a new file with files_write, so that you can mend it. Then read the result as its most critical reader: is anything missing, thin, cramped, lopsided or half empty? Mend all of it in one files_edit call. If the layout that the job needs is beyond the guide, as for a poster, a certificate or labels, read the guide "script" and make the file with run_js.`

export const CITING_GUIDE = `Cite in footnotes, and only what was really read; code checks each one, and the figures in its sentence. Cite an attached file with its page or cell, if it has them, and a short exact quote:
[^1]: <file name>, p. <page>: "<quote>"
[^2]: <file name>, <sheet>!<cell>: "<value>"
[^3]: <title>, <URL>
[^4]: Calculation <number under a tool's result>: <what it works out>
A file for clients, a board, a class or the public has footnotes only for sources that those readers can open. The user's own notes and data get a plain source line there, or none.`

/** For a task whose reply only later tasks read. They cannot cite what it does not pass on. */
export const CITING_NOTES =
  'With each fact that you took from a file or page, give its source: the URL, or the file with its page or cell and a short exact quote. With a computed figure, give its "Calculation <number>".'
