import type { TextRun } from '../contract/files.ts'
import type { Preview } from '../contract/files.ts'
import type { Materials } from './materials.ts'
import type { SharedText } from './shared-text.ts'

/** Dates are ISO text: `2031-12-31`, or `2031-12-31 14:30:00`. */
export type Cell = string | number | boolean | null

export interface Table {
  /** The sheet's name. Empty for a CSV file. */
  name: string
  columns: string[]
  rows: Cell[][]
  /** Lines above the header, and why a column was left as text. */
  notes: string[]
}

/** Text in one style. */
export interface Span {
  /** A line break is `\n`. */
  text: string
  bold?: boolean
  italic?: boolean
  strike?: boolean
  code?: boolean
  raised?: boolean
  /** The file holds it and does not show it. */
  hidden?: boolean
  link?: string
  /** It stands for this footnote, counted from 1. */
  note?: number
  /** The footnote was already cited earlier. */
  again?: boolean
}

/** A page, a slide, a sheet or a file inside a mail or an archive. It runs from `start` to the start of the next. */
export interface Part {
  kind: 'page' | 'slide' | 'sheet' | 'attachment'
  name: string
  start: number
  /** Some or all of its text was recognised from a picture, so a figure in it may be wrong. */
  recognised?: true
  /** Why what it shows could not be read, as a sentence. */
  unreadable?: string
}

export interface DocumentText {
  /** With marks to cite: `[Page 3]`, `[Sheet Sales]`, column letters and row numbers. */
  text: string
  /** Empty where the format has no such parts. */
  parts: Part[]
}

/** All that one parse gives. */
export interface Parsed extends DocumentText {
  tablesJson?: SharedText
  /** It has scans or pictures whose text was not recognised yet. */
  hasScans?: true
  /** Where the start of `text` would not do. */
  preview?: Preview
}

/** `name` is what messages call the file. */
export type Reader = (bytes: Buffer, name: string, reading: Reading) => Parsed | Promise<Parsed>

/** What a reader can call on. */
export interface Reading {
  /** The text of these pages of a file, by their numbers. `draw` gives a page's picture, if it is not known yet. */
  recognise: (
    file: Buffer,
    pages: number[],
    draw: (page: number) => Promise<Uint8Array>,
  ) => Promise<Map<number, Recognised>>
  readEnclosed: (bytes: Buffer, name: string) => Promise<Parsed>
}

export interface Recognised {
  text: string
  /** It shows writing that could not be made out. */
  isIllegible: boolean
}

export interface Recognition {
  /** Where recognised pages are kept, so that no later process recognises them again. */
  folder?: string
  /** The languages besides English, each a file in `folder`. */
  languages?: { folder: string; codes: string[] }
}

/** In pages. */
export interface Progress {
  done: number
  total: number
}

/** Makes a file from its source, which is Markdown for a binary format. Bare bytes come without remarks. */
export type Writer = (
  source: string,
  name: string,
  materials: Materials,
) => Uint8Array | Written | Promise<Uint8Array | Written>

/** What a script writes, other than text. `tablesJson` holds each sheet's name and rows. */
export type FileData = { bytes: Uint8Array } | { tablesJson: string }

/** What a write tells its author. */
export interface WriteReport {
  /** The pages or slides of the real file. */
  pages?: number
  /** How much of each page is empty, in percent. */
  room?: number[]
  /** Sentences on what overflows or needs mending. The file is written all the same. */
  remarks: string[]
  /** Something did not fit where its author put it, and the remarks say what. */
  overflows?: boolean
}

/** What every writer returns. One that cannot make a sound file throws instead. */
export interface Written extends WriteReport {
  bytes: Uint8Array
}

export type PagedFormat = 'pdf' | 'docx' | 'pptx'

export interface PageRequest {
  /** The pages to draw, counted from 1. With none, the pages are only counted. */
  pages?: number[]
  /** Of each picture, in pixels. */
  width?: number
  /** Also gives where each page's text stands. */
  runs?: boolean
}

export interface Pages {
  count: number
  pictures: { page: number; png: Uint8Array; runs?: TextRun[] }[]
}

/** A picture for a model, in any format and of any size. */
export interface PictureSource {
  /** What it shows, such as "page 3 of inputs/q3.pdf". */
  label: string
  bytes: Uint8Array
  /** The page of a TIFF file, counted from 1. */
  frame?: number
  /** The part to show, in percent of the width and the height. */
  zoom?: { left: number; top: number; right: number; bottom: number }
}

/** A message to a model. The agent loop scales and stores its pictures, or says that the model cannot see them. */
export interface Illustrated {
  text: string
  pictures?: PictureSource[]
}

export interface EnclosedPictures {
  count: number
  pictures: { number: number; name: string; bytes: Uint8Array }[]
}

/** A picture as a PNG or JPEG that every provider takes. */
export interface Fitted {
  bytes: Uint8Array
  format: 'png' | 'jpeg'
  width: number
  height: number
}

/** A file that is laid out. `draw` takes page numbers in rising order. */
export interface Opened {
  count: number
  draw: (
    pages: number[],
    width: number,
    withRuns?: boolean,
  ) => AsyncIterable<[page: number, png: Uint8Array, runs?: TextRun[]]>
  close: () => Promise<void>
}
