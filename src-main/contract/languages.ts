import { z } from 'zod'
import { method } from './method.ts'

/** What text recognition can learn besides English, by Tesseract's codes. */
export const LANGUAGES = {
  ara: 'Arabic',
  chi_sim: 'Chinese, simplified',
  chi_tra: 'Chinese, traditional',
  ces: 'Czech',
  dan: 'Danish',
  nld: 'Dutch',
  fin: 'Finnish',
  fra: 'French',
  deu: 'German',
  ell: 'Greek',
  heb: 'Hebrew',
  hin: 'Hindi',
  hun: 'Hungarian',
  ita: 'Italian',
  jpn: 'Japanese',
  kor: 'Korean',
  nor: 'Norwegian',
  pol: 'Polish',
  por: 'Portuguese',
  ron: 'Romanian',
  rus: 'Russian',
  spa: 'Spanish',
  swe: 'Swedish',
  tha: 'Thai',
  tur: 'Turkish',
  ukr: 'Ukrainian',
  vie: 'Vietnamese',
}

export type LanguageCode = keyof typeof LANGUAGES

export interface Language {
  code: LanguageCode
  name: string
  added: boolean
}

export const languageCode = z.enum(Object.keys(LANGUAGES) as LanguageCode[])

export const languageMethods = {
  'languages.list': method({}).returns<Language[]>(),
  /** Downloads the language, so that scans in it are recognised from then on. */
  'languages.add': method({ code: languageCode }).returns(),
  'languages.remove': method({ code: languageCode }).returns(),
}
