import { MusterError } from '../../contract/errors.ts'
import { extensionOf, type Format, formatOf } from '../formats.ts'
import type { Materials } from '../materials.ts'
import type { Written } from '../types.ts'
import type { Revision } from './revision.ts'

interface Editor {
  takes: (keyof Revision)[]
  edit: (bytes: Buffer, name: string, revision: Revision, materials: Materials) => Promise<Written>
}

const EDITORS: Partial<Record<Format, Editor>> = {
  docx: {
    takes: ['edits'],
    edit: async (bytes, _, revision) => (await import('./docx.ts')).editDocx(bytes, revision),
  },
  pptx: {
    takes: ['edits', 'slides'],
    edit: async (bytes, _, revision) => (await import('./pptx.ts')).editPptx(bytes, revision),
  },
  xlsx: {
    takes: ['values', 'sheets'],
    edit: async (bytes, name, { values = [], sheets }, materials) =>
      (await import('./xlsx.ts')).editWorkbook(bytes, name, { cells: values, sheets }, materials),
  },
  pdf: {
    takes: ['values'],
    edit: async (bytes, name, { values = [] }) => (await import('./pdf-form.ts')).fillForm(bytes, name, values),
  },
}

/** The file with these changes and no others. If one of them cannot be made, it throws and none is. */
export async function reviseBytes(
  bytes: Buffer,
  name: string,
  revision: Revision,
  materials: Materials,
): Promise<Written> {
  const editor = EDITORS[formatOf(name)]
  if (!editor) {
    const next = 'Only .docx, .pptx, .xlsx and .pdf files can be. Write a new file instead.'
    throw new MusterError('invalid', `${name} cannot be revised.`, next)
  }
  for (const field of ['edits', 'slides', 'values', 'sheets'] as const) {
    if (!revision[field]?.length || editor.takes.includes(field)) continue
    const message = `A ${extensionOf(name)} file takes ${editor.takes.join(' and ')}, and no ${field}.`
    throw new MusterError('invalid', message, 'files_guide {"format":"revise"} shows what can be changed.')
  }
  return editor.edit(bytes, name, revision, materials)
}
