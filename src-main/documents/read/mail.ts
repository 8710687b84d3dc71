import PostalMime, { type Address } from 'postal-mime'
import { factsOf, formatOfMediaType } from '../formats.ts'
import type { Parsed, Reading } from '../types.ts'
import { htmlAsMarkdown } from './html.ts'
import { type Enclosed, joinEnclosed } from './parts.ts'

export interface Mail {
  headers: Record<'From' | 'To' | 'Cc' | 'Date' | 'Subject', string | undefined>
  body: string
  attachments: Enclosed[]
}

export const mailbox = (name: string | undefined, address: string | undefined): string =>
  name && address && name !== address ? `${name} <${address}>` : ((name || address) ?? '')

export function joinMail({ headers, body, attachments }: Mail, reading: Reading): Promise<Parsed> {
  const lines = Object.entries({ ...headers, Attachments: attachments.map(({ name }) => name).join(', ') })
  const head = lines.flatMap(([title, value]) => (value ? `${title}: ${value}` : []))
  return joinEnclosed(`${head.join('\n')}\n\n${body.replaceAll('\r\n', '\n').trim()}\n\n`, attachments, reading)
}

export async function readEml(bytes: Buffer, _name: string, reading: Reading): Promise<Parsed> {
  // An old Mac ends its lines with a carriage return alone.
  const lines = bytes.includes(10) ? bytes : bytes.map((byte) => (byte === 13 ? 10 : byte))
  const mail = await PostalMime.parse(lines, { forceRfc822Attachments: true })
  if (!mail.from && !mail.subject && !mail.to) throw new Error('The mail has no headers.')
  const list = (people: Address[] = []): string =>
    people
      .flatMap((one) => one.group ?? one)
      .map(({ name, address }) => mailbox(name, address))
      .join(', ')
  const headers = {
    From: list(mail.from && [mail.from]),
    To: list(mail.to),
    Cc: list(mail.cc),
    // As written, since the sender's time zone decides the day.
    Date: mail.headers.find(({ key }) => key === 'date')?.value,
    Subject: mail.subject,
  }
  const attachments = mail.attachments.map(({ filename, mimeType, content }, at) => ({
    name: filename || `attachment-${at + 1}${factsOf(formatOfMediaType(mimeType) ?? 'text').extensions[0] ?? ''}`,
    bytes: typeof content === 'string' ? Buffer.from(content) : Buffer.from(new Uint8Array(content)),
  }))
  // The HTML version keeps tables and struck text.
  return joinMail({ headers, body: mail.html ? htmlAsMarkdown(mail.html) : (mail.text ?? ''), attachments }, reading)
}
