export const SCRIPT_GUIDE = `# Making a file with a script

Markdown gives the best result for most documents. Use run_js for a layout that it cannot give, such as a poster, a certificate, labels or a freely drawn slide, and for a file that is made from data. To change the user's own file use files_revise, since these libraries lose parts of a file that they load.

writeTable(path, rows) takes objects, or lists with the header first. For several sheets give {"Sales": rows, "Costs": rows}. Text stays text, so it makes no formulas.
writeFile(path, data) takes bytes, or text as files_write does: Markdown for a .docx, .pdf, .pptx or .xlsx file. So a script can build Markdown from data.
readBytes(path) gives a file's bytes, such as a logo's. fs, path and Buffer work too, on paths inside the project.

Load a library with require or import, and await its last step:

- pptxgenjs 4: const deck = new (require('pptxgenjs'))(); deck.layout = 'LAYOUT_WIDE' (13.33 by 7.5 inches); ...; await deck.writeFile({ fileName: 'deck.pptx' }). Colours have no "#". Nothing is fitted for you, so leave room in each box. Put titles into a placeholder of defineSlideMaster.
- docx 9: writeFile('letter.docx', await Packer.toBuffer(document)). Give tables and their cells widths in DXA, and a picture its type.
- exceljs 4: await book.xlsx.writeFile('model.xlsx'). Write a formula as { formula: 'B2*C2' }: Muster calculates it and reports errors. It makes no charts. xlsx (SheetJS) and jszip are there too.
- pdf-lib: writeFile('poster.pdf', await pdf.save()). The standard fonts have only Western letters. For others, await pdf.embedFont(require('fonts').regular), or .bold.

The reply gives each file's page count, and if you can see pictures its pages come with it, so do not call files_look as well. A run has 20 seconds. The script is kept with the files that it wrote: files_read with source: true shows it, and files_edit on such a file changes the script and runs it again, so never send it twice.`
