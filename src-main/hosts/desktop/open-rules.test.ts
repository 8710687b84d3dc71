import { expect, test } from 'vitest'
import { isSafeToOpen, isWebLink } from './open-rules.ts'

test('only documents are opened', () => {
  const documents = ['report.docx', 'DATA.XLSX', 'notes.md']
  const others = [
    'run.sh',
    'report.pdf.exe',
    'a.desktop',
    'a.command',
    'a.js',
    'page.html',
    'macro.xlsm',
    'a.md.',
    'md',
  ]
  expect([...documents, ...others].filter((name) => isSafeToOpen(name, 0o644))).toEqual(documents)
  expect(isSafeToOpen('notes.txt', 0o755)).toBe(false)
})

test('only http and https are links', () => {
  const links = ['https://example.test/', 'HTTP://example.test']
  expect([...links, 'file:///notes.txt', 'smb://share.test', 'mailto:a@b.test'].filter(isWebLink)).toEqual(links)
})
