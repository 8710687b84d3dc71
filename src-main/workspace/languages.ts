import { mkdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { promisify } from 'node:util'
import { gunzip } from 'node:zlib'
import writeAtomically from 'write-file-atomic'
import { MusterError } from '../contract/errors.ts'
import { type LanguageCode, languageCode, type languageMethods, LANGUAGES } from '../contract/languages.ts'
import type { Handlers } from '../contract/method.ts'
import type { Http } from '../net/http.ts'
import type { Core, Feature } from '../store/core.ts'
import { addedLanguages, languagesFolder } from './inputs/recognition.ts'

/** The recognition engine's own packages. A published version never changes. */
const PACKAGES = 'https://cdn.jsdelivr.net/npm/@tesseract.js-data'
const MOST_BYTES = 50e6

export function languagesFeature({
  home,
  env,
  http,
}: Core & { http: Http }): Feature<Handlers<typeof languageMethods>> {
  const fileOf = (code: LanguageCode): string => join(languagesFolder(home), `${code}.traineddata`)

  async function download(code: LanguageCode): Promise<Buffer> {
    const source = env.MUSTER_LANGUAGES_URL?.replace(/\/+$/, '') || PACKAGES
    const failure = (cause: string): MusterError =>
      new MusterError(
        'unavailable',
        `${LANGUAGES[code]} could not be downloaded from ${source}: ${cause}.`,
        'Try again later.',
      )
    const url = `${source}/${code}@1.0.0/4.0.0_best_int/${code}.traineddata.gz`
    const response = await http.send({ url, headers: {}, silenceMs: 60_000 }).catch(() => {
      throw failure('there is no connection')
    })
    if (response.statusCode !== 200) {
      response.destroy()
      throw failure(`it answered with status ${response.statusCode}`)
    }
    let received = 0
    response.on('data', ({ length }: Buffer) => (received += length) > MOST_BYTES && response.destroy())
    // Unpacking checks the file against its own checksum.
    return buffer(response)
      .then((packed) => promisify(gunzip)(packed, { maxOutputLength: MOST_BYTES }))
      .catch(() => {
        throw failure('the file came incomplete or damaged')
      })
  }

  return {
    handlers: {
      'languages.list'() {
        const added = addedLanguages(home)
        return languageCode.options.map((code) => ({ code, name: LANGUAGES[code], added: added.includes(code) }))
      },
      async 'languages.add'({ code }) {
        const data = await download(code)
        await mkdir(languagesFolder(home), { recursive: true })
        await writeAtomically(fileOf(code), data)
      },
      'languages.remove': ({ code }) => rm(fileOf(code), { force: true }),
    },
  }
}
