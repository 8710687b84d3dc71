import { MusterError } from '../contract/errors.ts'
import { clip, oneLine } from '../contract/format.ts'

export interface Replacement {
  old: string
  new: string
  all?: boolean
}

/** Makes the replacements in turn. If one fails, the error says which, and the caller is left with no new text. */
export function replaceEach(text: string, edits: Replacement[]): string {
  return edits.reduce((edited, edit) => {
    try {
      return replaceText(edited, edit)
    } catch (error) {
      if (edits.length === 1 || !(error instanceof MusterError)) throw error
      const message = `Nothing was changed. "${clip(oneLine(edit.old), 60)}": ${error.message}`
      throw new MusterError(error.code, message, 'Mend that edit, and send them all again.')
    }
  }, text)
}

/** Replaces exact text. Models write bare line feeds, so those also match the CRLF of a file, which keeps its endings. */
function replaceText(text: string, edit: Replacement): string {
  const crlf =
    text.includes('\r\n') && !(edit.old.includes('\n') && !edit.old.includes('\r') && text.includes(edit.old))
  const inStyle = (part: string): string => (crlf ? part.replaceAll(/\r?\n/g, '\r\n') : part)
  const pieces = text.split(inStyle(edit.old))
  if (pieces.length === 1) {
    throw new MusterError('not_found', 'The old text is not in the file.', 'Read the file, and copy the text exactly.')
  }
  if (pieces.length > 2 && !edit.all) {
    const message = `The old text is in the file ${pieces.length - 1} times.`
    throw new MusterError('invalid', message, 'Add the text around it to single one out, or set all to true.')
  }
  return pieces.join(inStyle(edit.new))
}
