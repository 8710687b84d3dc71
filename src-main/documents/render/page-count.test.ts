import { expect, test } from 'vitest'
import { NO_MATERIALS } from '../materials.ts'
import { writeDocx } from '../write/docx.ts'
import { openPackage } from '../write/office/package.ts'
import { createCanvas } from './canvas.ts'
import { drawPages } from './pages.ts'

const DOCUMENT = '/word/document.xml'
const word = async (markdown: string) =>
  openPackage((await writeDocx(markdown, 'a.docx', { ...NO_MATERIALS, style: { paper: 'a4' } })).bytes)

test('single-spaced lines of Calibri are 1.22 times as high as the type', async () => {
  const file = await word('Hi')
  const line = `<w:p><w:pPr><w:spacing w:after="0" w:line="240" w:lineRule="auto"/></w:pPr><w:r><w:t>Line</w:t></w:r></w:p>`
  const empty = file.text(DOCUMENT)
  const pagesFor = async (lines: number) => {
    file.put(DOCUMENT, { markup: empty.replace(/(?<=<w:body>).*(?=<w:sectPr>)/s, line.repeat(lines)) })
    return (await drawPages(file.zip(), 'a.docx')).count
  }
  // The page has 722 points for lines of 13.4.
  expect([await pagesFor(53), await pagesFor(55)]).toEqual([1, 2])
})

test('a heading after a page break has no space above it for programs to disagree on', async () => {
  const file = await word('One\n\\newpage\n## Two\n\nThree')
  expect(file.text(DOCUMENT)).toMatch(/<w:pageBreakBefore\/>\s*<w:spacing w:before="0"/)
})

test('a serif font that is not installed is measured as another serif font', () => {
  const context = createCanvas(1, 1).getContext('2d')
  const widthIn = (fonts: string) => {
    context.font = `20px ${fonts}`
    return context.measureText('Weigh the target mass in the tared boat').width
  }
  expect(widthIn('"Book Antiqua", "Liberation Sans"')).not.toBe(widthIn('"Liberation Sans"'))
})
