import { MusterError } from '../contract/errors.ts'

export interface Replacement {
  old: string
  new: string
  all?: boolean
}

/** Replaces exact text. Models write bare line feeds, so those also match the CRLF of a file, which keeps its endings. */
export function replaceText(text: string, edit: Replacement): string {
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
