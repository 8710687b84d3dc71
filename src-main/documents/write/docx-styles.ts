import {
  BorderStyle,
  type IBorderOptions,
  type ILevelsOptions,
  type ISpacingProperties,
  type IStylesOptions,
} from 'docx'
import { LOOK } from './page-look.ts'

/** Every system has Arial or a font of its measures. Word finds the fonts for other scripts itself. */
export const FONT = 'Arial'
export const INDENT = 400

/** Word measures lengths in twentieths of a point. */
export const twips = (points: number): number => Math.round(points * 20)
export const hex = (color: string): string => color.slice(1)

/** Line spacing in 240ths. Without the rule, LibreOffice takes it as fixed and crops whatever is taller. */
export function leading(line: number): ISpacingProperties {
  return { line, lineRule: 'auto' }
}

export function line(color: string, size = 4, space = 0): IBorderOptions {
  return { style: BorderStyle.SINGLE, color: hex(color), size, space }
}

export function documentStyles(eastAsia: string): IStylesOptions {
  const heading = (level: number): object => ({
    run: { size: (LOOK.headings[level] ?? LOOK.text) * 2, bold: true, color: hex(LOOK.heading) },
    paragraph: {
      keepNext: true,
      keepLines: true,
      outlineLevel: level,
      spacing: { before: level < 2 ? 360 : 240, after: level === 0 ? 220 : 110, ...leading(250) },
    },
  })
  const small = { size: LOOK.small * 2, color: hex(LOOK.muted) }
  return {
    default: {
      document: {
        run: {
          font: { ascii: FONT, hAnsi: FONT, cs: FONT },
          size: LOOK.text * 2,
          color: hex(LOOK.ink),
          language: { eastAsia },
        },
        paragraph: { spacing: { after: 150, ...leading(280) } },
      },
      ...Object.fromEntries(LOOK.headings.map((_, level) => [`heading${level + 1}`, heading(level)])),
      hyperlink: { run: { color: hex(LOOK.link), underline: {} } },
      listParagraph: { paragraph: { spacing: { after: 100 } } },
      footnoteText: { run: small, paragraph: { spacing: { after: 30, ...leading(240) } } },
    },
    paragraphStyles: [
      { id: 'Normal', name: 'Normal', quickFormat: true },
      { id: 'Footer', name: 'footer', basedOn: 'Normal', run: small },
      {
        id: 'Caption',
        name: 'caption',
        basedOn: 'Normal',
        run: { bold: true },
        paragraph: { keepNext: true, spacing: { before: 160, after: 60 } },
      },
      {
        id: 'TableText',
        name: 'Table Text',
        basedOn: 'Normal',
        run: { size: LOOK.table * 2 },
        paragraph: { spacing: { after: 0, ...leading(250) } },
      },
      {
        id: 'Quote',
        name: 'Quote',
        basedOn: 'Normal',
        run: { color: hex(LOOK.muted) },
        paragraph: { indent: { left: 280 }, border: { left: line(LOOK.rule, 18, 10) } },
      },
      {
        id: 'Code',
        name: 'Code',
        basedOn: 'Normal',
        run: { font: 'Courier New', size: 18 },
        paragraph: { spacing: { ...leading(250) }, shading: { type: 'clear', fill: hex(LOOK.tint) } },
      },
    ],
  }
}

/** The nine levels of a bulleted list, or of one numbered from `start`. */
export function listLevels(start: number | null): ILevelsOptions[] {
  return Array.from({ length: 9 }, (_, level) => ({
    level,
    ...(start === null
      ? { format: 'bullet', text: level % 2 ? '–' : '•' }
      : { format: 'decimal', text: `%${level + 1}.`, start }),
    style: { paragraph: { indent: { left: INDENT * (level + 1), hanging: INDENT - 60 } } },
  }))
}
