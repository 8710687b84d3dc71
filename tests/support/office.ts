// Files made by other software, and a second opinion on the files that Muster makes.
import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join, parse } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { onPath } from './programs.ts'

const soffice = onPath('soffice')

export const NO_LIBREOFFICE = soffice ? undefined : 'LibreOffice (soffice) is not installed'

/** Has LibreOffice convert files within `folder`, and gives the new paths. `format` is as for `--convert-to`. */
export async function convert(folder: string, format: string, files: string[]) {
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, 'profile')).href}`
  await promisify(execFile)(soffice!, [profile, '--headless', '--convert-to', format, '--outdir', folder, ...files])
  return files.map((file) => join(folder, `${parse(file).name}.${format.split(':')[0]}`))
}

function writeFlat(file: string, type: string, styles: string, body: string) {
  const spaces = Object.entries({
    office: 'office',
    text: 'text',
    table: 'table',
    style: 'style',
    number: 'datastyle',
    fo: 'xsl-fo-compatible',
  })
    .map(([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`)
    .join(' ')
  writeFileSync(
    file,
    `<?xml version="1.0" encoding="UTF-8"?><office:document ${spaces} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${type}">
    <office:automatic-styles>${styles}</office:automatic-styles><office:body><office:${type}>${body}</office:${type}></office:body></office:document>`,
  )
  return file
}

/** A Writer document with one paragraph on each page. */
export function writePages(folder: string, name: string, pages: string[]) {
  const style =
    '<style:style style:name="page" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/></style:style>'
  const body = pages.map((text) => `<text:p text:style-name="page">${text}</text:p>`).join('')
  return writeFlat(join(folder, `${name}.fodt`), 'text', style, body)
}

type Value = string | number | Date | null

/** A Calc document. */
export function writeSheets(folder: string, name: string, sheets: Record<string, Value[][]>) {
  const style = `<number:date-style style:name="dmy"><number:day/><number:text>/</number:text><number:month/><number:text>/</number:text><number:year/></number:date-style>
    <style:style style:name="date" style:family="table-cell" style:data-style-name="dmy"/>`
  const cell = (value: Value) => {
    if (value === null) return '<table:table-cell/>'
    if (typeof value === 'number') return `<table:table-cell office:value-type="float" office:value="${value}"/>`
    if (typeof value === 'string')
      return `<table:table-cell office:value-type="string"><text:p>${value}</text:p></table:table-cell>`
    return `<table:table-cell table:style-name="date" office:value-type="date" office:date-value="${value.toISOString().slice(0, 19)}"/>`
  }
  const row = (values: Value[]) => `<table:table-row>${values.map(cell).join('')}</table:table-row>`
  const body = Object.entries(sheets).map(
    ([sheet, rows]) => `<table:table table:name="${sheet}">${rows.map(row).join('')}</table:table>`,
  )
  return writeFlat(join(folder, `${name}.fods`), 'spreadsheet', style, body.join(''))
}
