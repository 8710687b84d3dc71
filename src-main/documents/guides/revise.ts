export const REVISE_GUIDE = `# Changing a file that exists

To edit, review, update or fill in the user's own file, or an output that they have restyled, use files_revise. Never write such a file anew: that loses its design. Give "from" (the original) and "path" (the copy that the user gets) in the first call, and only "path" in later ones. Put all the changes into one call. Then reply with a short note that starts with "NOTE:". Add no citations or footnotes to their file.

## Word (.docx) and PowerPoint (.pptx): "edits"

{"from":"inputs/lease.docx","path":"lease-reviewed.docx","edits":[{"old":"within 10 days","new":"within 30 days","comment":"Ten days is too short to arrange a repair."},{"old":"at its sole discretion","comment":"Please confirm."}]}

- "old" is a short piece of the text that occurs once, or set "all": true. Headers, footnotes, text boxes, tables and speaker notes count. Only the words that differ are changed, and they keep their formatting. "new": "" deletes.
- A line feed in "new" starts a paragraph. To add one, repeat the end of the paragraph before it ("old":"last words.","new":"last words.\\nNew paragraph.") or the start of the one after it. It takes that neighbour's style and numbering, so leave out automatic numbers. Where numbers are typed and set off by a tab, write \\t after yours. Start it with "## " for a heading or "- " for a bullet. **Bold** is the only other mark.
- To fill empty cells, or to add or delete table rows, give whole rows: "old":"| Name | |","new":"| Name | Ana Ruiz |\\n| Role | Buyer |".
- Word: changes are tracked, so that the user can accept or reject each. Set "track": false only to fill in a form or a template, or where a clean copy is asked for. "comment" goes into the margin: give one wherever the reason is not obvious. It marks "old", so for a new paragraph, follow its edit with one whose "old" is some of the new words. Page pictures show the changes as accepted.
- PowerPoint: "slide": 3 limits an edit to one slide. Keep new text about as long as the old, since boxes do not grow. "slides": [1,2,2,4] sets the order first: a repeated number copies that slide, and a missing one removes it. Edits then go by the new numbers. Charts and pictures cannot be changed, so say which are out of date.

## Workbook (.xlsx): "values" and "sheets"

"values":[{"at":"Budget!B4","value":1250},{"at":"Budget!B9","value":"=SUM(B2:B8)"}] sets cells and keeps their formatting; "" clears one. "sheets" adds sheets, in the Markdown of the guide to xlsx. Write a date as 2031-03-01 and 5% as 0.05. Rows cannot be inserted: add them under the last one, and set any formula whose range must grow. A new sheet is as plain as the workbook is: the table asked for, its check directly under it, any chart, and a line that records each correction that you made, with the cell and the old value. Its periods and rates come from input cells, and are never typed into formulas. The formulas that build on a change are calculated anew, and the reply gives results and errors.

## PDF form (.pdf): "values"

Reading the form lists each page's fields as NAME [what it is for], the filled ones with their values. "values":[{"at":"NAME","value":"Ana Ruiz"},{"at":"Agree","value":true}] fills them in. Leave empty what you do not know, never sign for anyone, and list in your note what is left to fill in. A PDF's other text cannot be changed.`
