import { createRequire } from 'node:module'
import { decompressRTF } from '@kenjiuno/decompressrtf'
import type { default as Outlook, FieldsData } from '@kenjiuno/msgreader'
import type { Parsed, Reading } from '../../types.ts'
import { htmlAsMarkdown } from '../html.ts'
import { joinMail, mailbox } from '../mail.ts'
import { decodeText } from '../text.ts'

// Node and bundlers disagree on this package's default export.
const MsgReader: typeof Outlook = createRequire(import.meta.url)('@kenjiuno/msgreader').default

export async function readMsg(bytes: Buffer, name: string, reading: Reading): Promise<Parsed> {
  const open = (ansiEncoding?: string): [Outlook, FieldsData] => {
    const reader = new MsgReader(new DataView(bytes.buffer, bytes.byteOffset, bytes.length))
    reader.parserConfig = { ansiEncoding }
    return [reader, reader.getFileData()]
  }
  // An older message states its code page among its fields, so those are read twice.
  const [reader, mail] = open(`cp${open()[1].messageCodepage ?? 1252}`)
  if (mail.error) throw new Error(mail.error)
  const list = (type: string): string =>
    (mail.recipients ?? [])
      .filter(({ recipType = 'to' }) => recipType === type)
      .map((one) => mailbox(one.name, one.smtpAddress ?? one.email))
      .join(', ')
  const headers = {
    From: mailbox(mail.senderName, mail.senderSmtpAddress ?? mail.senderEmail),
    To: list('to'),
    Cc: list('cc'),
    Date: mail.clientSubmitTime ?? mail.messageDeliveryTime,
    Subject: mail.subject,
  }
  const html = mail.bodyHtml ?? (mail.html && decodeText(mail.html, name))
  const richText = async (packed: Uint8Array): Promise<string> =>
    (await reading.readEnclosed(Buffer.from(decompressRTF([...packed])), `${name}.rtf`)).text
  const body = html ? htmlAsMarkdown(html) : mail.body || (mail.compressedRtf ? await richText(mail.compressedRtf) : '')
  const attachments = (mail.attachments ?? []).map((attachment) => {
    const { fileName, content } = reader.getAttachment(attachment)
    return { name: fileName || 'attachment', bytes: Buffer.from(content) }
  })
  return joinMail({ headers, body, attachments }, reading)
}
