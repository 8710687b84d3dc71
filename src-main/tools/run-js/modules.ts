// This function runs inside QuickJS. It is sent there as source text, so it can use nothing from outside itself.
import type { Files, Host } from './globals.ts'

// oxlint-disable-next-line typescript/no-explicit-any -- The libraries exist only inside the sandbox.
type Library = any

/** Gives a script `require`, with as much of Node's `fs` and `path` as saving a document takes. */
export function installModules(host: Host, { listFiles, readBytes, writeFile }: Files): void {
  const refuse = (message: string) => (): never => {
    throw new Error(message)
  }
  const write = writeFile ?? refuse('This code may only read.')

  function readFileSync(path: string, options?: string | { encoding?: string }): unknown {
    const { buffer } = readBytes(path)
    const encoding = typeof options === 'string' ? options : options?.encoding
    return encoding ? host.decode(buffer as ArrayBuffer, encoding) : load('buffer').Buffer.from(buffer)
  }
  const writeFileSync = (path: string, data: unknown, encoding?: unknown): void =>
    write(
      path,
      typeof data === 'string' && (encoding === 'base64' || encoding === 'binary') ? host.encode(data, encoding) : data,
    )
  function readdirSync(folder: string): string[] {
    const depth = folder.split('/').filter((name) => name && name !== '.').length
    return [...new Set(listFiles(folder).map((path) => path.split('/')[depth] ?? ''))]
  }
  // A write makes its folders.
  const calls = { readFile: readFileSync, writeFile: writeFileSync, readdir: readdirSync, mkdir() {} }
  const promises: Library = {}
  const fs: Library = { promises, existsSync: (path: string) => listFiles(path).length > 0 }
  for (const [name, call] of Object.entries<Library>(calls)) {
    fs[`${name}Sync`] = call
    promises[name] = async (...values: unknown[]) => call(...values)
    fs[name] = (...values: Library[]) => {
      const done = typeof values.at(-1) === 'function' ? values.pop() : undefined
      const result = call(...values)
      done?.(null, result)
    }
  }
  const join = (...parts: string[]): string => parts.filter(Boolean).join('/')
  const extname = (path: string): string => /\.[^./]*$/.exec(path)?.[0] ?? ''
  const basename = (path: string, end = ''): string => (path.split('/').at(-1) ?? '').replace(end, '')
  const dirname = (path: string): string => path.replace(/\/?[^/]*$/, '') || '.'

  const loaded = new Map<string, Library>(
    Object.entries({
      fs,
      'fs/promises': promises,
      path: { join, resolve: join, extname, basename, dirname, sep: '/' },
      // PptxGenJS loads it for pictures on the web.
      https: { get: refuse('There is no network here.') },
    }),
  )

  /** The browser builds of these libraries cannot reach files by themselves. */
  const adapters: Record<string, (library: Library) => void> = {
    exceljs({ Workbook }) {
      Object.assign(Object.getPrototypeOf(new Workbook().xlsx), {
        readFile(this: Library, path: string) {
          return this.load(readBytes(path))
        },
        // Compressing is far quicker outside the sandbox.
        async writeFile(this: Library, path: string) {
          write(path, await this.writeBuffer({ zip: { compression: 'STORE' } }))
        },
      })
    },
    xlsx(library) {
      library.readFile = (path: string, options?: object) => library.read(readBytes(path), options)
      library.writeFile = (book: object, path: string, options?: object) =>
        write(path, library.write(book, { bookType: extname(path).slice(1), ...options, type: 'buffer' }))
    },
    'pdf-lib'({ PDFFont, PDFDocument }) {
      const [{ encodeText }, { embedFont }] = [PDFFont.prototype, PDFDocument.prototype]
      // The library draws a letter that its font lacks as a question mark, without a word.
      PDFFont.prototype.encodeText = function (text: string): unknown {
        const known: Set<number> = (this.known ??= new Set(this.getCharacterSet()))
        const missing = Array.from(text).find((sign) => sign.trim() && !known.has(sign.codePointAt(0) ?? 0))
        if (missing)
          throw new Error(
            `The font has no "${missing}". Embed require('fonts').regular, or write the PDF from Markdown.`,
          )
        return encodeText.call(this, text)
      }
      PDFDocument.prototype.embedFont = function (font: unknown, options?: object): unknown {
        if (typeof font !== 'string') this.registerFontkit(load('fontkit'))
        return embedFont.call(this, font, { subset: true, ...options })
      }
    },
  }

  function load(given: string): Library {
    const name = given.replace(/^(?:node:|@cantoo\/|@pdf-lib\/|@e965\/)/, '')
    if (name === 'fonts') return { regular: host.load('fonts/regular'), bold: host.load('fonts/bold') }
    if (!loaded.has(name)) {
      const unit = { exports: {} }
      // PptxGenJS reads and saves files only where it finds Node.
      const node = name === 'pptxgenjs' ? { versions: { node: '24' }, release: { name: 'node' } } : undefined
      const define: Library = host.load(name)
      define.call(unit.exports, unit, unit.exports, load, node)
      adapters[name]?.(unit.exports)
      loaded.set(name, unit.exports)
    }
    const library = loaded.get(name)
    // Code that was written as a module asks for the default export.
    if (!('default' in library)) Object.defineProperty(library, 'default', { value: library })
    return library
  }

  loaded.set('module', { createRequire: () => load })
  Object.assign(globalThis, { require: load, __dirname: '.' })
  Object.defineProperty(globalThis, 'Buffer', { configurable: true, get: () => load('buffer').Buffer })
}
